//! The `gfxkit` command.

fn main() {}
