//! A binary of its own, because it is built with `--release`.

mod published;
