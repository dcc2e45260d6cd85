//! `chiplab report`
