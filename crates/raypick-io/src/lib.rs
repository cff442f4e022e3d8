//! Model files for raypick.
