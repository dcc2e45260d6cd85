//! `chiplab plot`
