//! What an editor does with objects: groups, parts, thin things and undoing, through the public API.

#[expect(dead_code, reason = "it also serves the `library` tests")]
#[path = "../library/support.rs"]
mod support;

#[cfg(feature = "serde")]
mod captures;
mod drawn;
mod extremes;
mod groups;
mod interleaved;
mod parts;
mod shelf;
mod split;
mod thin;
