//! `chiplab prove`
