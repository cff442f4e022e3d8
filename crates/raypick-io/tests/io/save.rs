//! Nothing is lost.

use std::{fs, io};

use raypick_io::{refuse_to_overwrite, write_atomically};

use crate::samples::gltf::Gltf;
use crate::support::folder;

#[test]
fn the_old_file_stays_whole_until_the_new_one_is() {
    let folder = folder(&[("out", b"old")]);
    let path = folder.path().join("out");
    let error = write_atomically(&path, |out| {
        out.write_all(&[0; 100_000])?;
        assert_eq!(fs::read(&path)?, b"old");
        Err(io::Error::other("the disk is full"))
    });
    assert!(error.unwrap_err().to_string().ends_with("out: cannot write it: the disk is full"));
    assert_eq!((fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (b"old".into(), 1));
    write_atomically(&path, |out| out.write_all(b"new")).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
}

#[test]
fn no_file_of_a_model_may_be_an_output_under_any_name() {
    let gltf = Gltf::square().with("images/0/uri", "normals.png");
    let folder = folder(&[
        ("a.gltf", &gltf.text_with_uri("a.bin")),
        ("a.bin", &gltf.buffer),
        ("normals.png", b""),
        ("old/b.png", b""),
    ]);
    fs::hard_link(folder.path().join("a.bin"), folder.path().join("link")).unwrap();
    let model = raypick_io::load(folder.path().join("a.gltf")).unwrap();
    let is_refused = |name| refuse_to_overwrite(folder.path().join(name), &model.files).is_err();
    assert!(["a.gltf", "old/../a.bin", "normals.png", "link"].into_iter().all(is_refused));
    assert!(!is_refused("old/b.png") && !is_refused("new.png"));
}
