//! `chiplab discover`
