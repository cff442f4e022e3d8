//! A mesh picking backend for Bevy.
