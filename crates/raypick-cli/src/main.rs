//! The raypick command line.

fn main() {}
