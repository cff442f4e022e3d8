//! The digest of hits, which CI compares across instruction sets.

mod scene;

#[test]
fn every_path_gives_one_digest() {
    let [scanned, earning, prepared] = scene::digests();
    assert_eq!([earning, prepared], [scanned; 2]);
    println!("digest of hits: {scanned:016x}");
}
