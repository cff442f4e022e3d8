//! Links against the Embree that `run` has fetched.

fn main() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/data/embree/lib");
    println!("cargo::rustc-link-search={folder}");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    println!("cargo::rerun-if-changed=build.rs");
}
