//! The pinned moves without the page, which would take too long to build a second time.

mod pinned_moves;

fn main() {}
