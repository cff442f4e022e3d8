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

#[test]
fn nor_may_an_image_that_an_obj_or_a_ply_names_and_picking_never_reads() {
    let library = b"newmtl used\nmap_Kd a.png\nmap_Bump -bm 0.5 b.png\nnorm a.png\nnewmtl spare\nmap_Kd c.png\n";
    let cloud = "ply\nformat ascii 1.0\ncomment TextureFile a.png\ncomment TextureFile b.png\ncomment TextureFile c.png\n\
        element vertex 1\nproperty float x\nproperty float y\nproperty float z\nend_header\n0 0 0\n";
    let folder = folder(&[
        ("a.obj", b"mtllib a.mtl\nusemtl used\nv 0 0 0\n"),
        ("a.mtl", library),
        ("a.ply", cloud.as_bytes()),
        ("a.png", b""),
        ("b.png", b""),
        ("c.png", b""),
    ]);
    for (name, count) in [("a.obj", 5), ("a.ply", 4)] {
        let files = raypick_io::load(folder.path().join(name)).unwrap().files;
        let is_refused = |name| refuse_to_overwrite(folder.path().join(name), &files).is_err();
        assert!(["a.png", "b.png", "c.png"].into_iter().all(is_refused) && files.len() == count, "{files:?}");
    }
}
