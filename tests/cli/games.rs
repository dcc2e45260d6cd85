//! `chiplab games`
