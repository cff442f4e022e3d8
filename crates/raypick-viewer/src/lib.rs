//! The raypick viewer.
