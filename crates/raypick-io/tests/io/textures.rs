//! The holes that textures cut, however their images are stored and named.

use std::io::Cursor;

use image::{DynamicImage, GrayImage, ImageFormat, RgbImage, RgbaImage};
use raypick_io::{Model, Moves, Original, save_meshes};
use serde_json::json;

use crate::samples::gltf::{Gltf, half_clear_ktx2, half_clear_png};
use crate::support::{Staged, assert_refused, assert_square, decode, folder, load};

const LEAF: &str = "mtllib leaf.mtl\nusemtl Leaf\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Black on the left, and white on the right.
fn stencil() -> GrayImage {
    GrayImage::from_raw(4, 1, vec![0, 0, 255, 255]).unwrap()
}

fn obj_leaf(maps: &str, images: &[(&str, &[u8])]) -> (Staged, Vec<u8>) {
    let library = format!("newmtl Leaf\n{maps}");
    let folder = folder(&[&[("leaf.obj", LEAF.as_bytes()), ("leaf.mtl", library.as_bytes())], images].concat());
    let model = raypick_io::load(folder.path().join("leaf.obj")).unwrap();
    let drawn = decode(&model, model.materials[0].texture.unwrap().image).unwrap().rgba;
    (Staged::new(model), drawn)
}

#[track_caller]
fn assert_left_half_is_cut(leaf: &Staged) {
    assert_eq!([0.25, 0.75].map(|x| leaf.under(x, 0.4).is_some()), [false, true]);
    assert_eq!([&leaf.model.warnings[..], &leaf.placed.warnings].concat(), [""; 0]);
}

#[test]
fn an_opacity_map_cuts_by_its_alpha_or_else_by_its_brightness() {
    let with_alpha = RgbaImage::from_fn(4, 1, |x, _| [0, 0, 0, stencil()[(x, 0)][0]].into());
    let colors = encoded(RgbImage::from_raw(2, 1, vec![1, 2, 3, 4, 5, 6]).unwrap(), ImageFormat::Png);
    for (name, mask) in [
        ("mask.png", encoded(stencil(), ImageFormat::Png)),
        ("mask.png", encoded(DynamicImage::from(stencil()).into_rgba8(), ImageFormat::Png)),
        ("mask.png", encoded(with_alpha.clone(), ImageFormat::Png)),
        ("mask.TGA", encoded(with_alpha, ImageFormat::Tga)),
        ("mask.bmp", encoded(stencil(), ImageFormat::Bmp)),
    ] {
        let (leaf, drawn) = obj_leaf(&format!("map_Kd a.png\nmap_d {name}\n"), &[("a.png", &colors), (name, &mask)]);
        assert_left_half_is_cut(&leaf);
        assert_eq!(drawn, [[1, 2, 3, 0], [1, 2, 3, 0], [4, 5, 6, 255], [4, 5, 6, 255]].as_flattened());
        assert_left_half_is_cut(&obj_leaf(&format!("map_d {name}\n"), &[(name, &mask)]).0);
    }
}

#[test]
fn an_opacity_maps_options_say_how_it_is_read() {
    let texels = [[255, 0, 0, 255], [0, 100, 0, 255], [0, 0, 1, 0], [0, 0, 0, 50]];
    let image = encoded(RgbaImage::from_raw(4, 1, texels.concat()).unwrap(), ImageFormat::Png);
    for (options, alphas) in [
        ("-colorspace linear", [255, 255, 0, 50]),
        ("-imfchan r", [255, 0, 0, 0]),
        ("-imfchan g", [0, 100, 0, 0]),
        ("-imfchan b", [0, 0, 1, 0]),
        ("-imfchan m", [255, 255, 0, 50]),
        ("-imfchan l", [55, 72, 1, 0]),
        ("-mm 0.5 0.5", [255, 255, 128, 153]),
        ("-mm 1 -1 -imfchan g", [255, 155, 255, 255]),
        ("-MM -0.5 -blendu on", [128, 128, 0, 0]),
    ] {
        for color in ["", "map_Kd a.png\n"] {
            let (leaf, drawn) = obj_leaf(&format!("{color}map_d {options} a.png #mask\n"), &[("a.png", &image)]);
            assert_eq!([3, 7, 11, 15].map(|at| drawn[at]), alphas, "{options}");
            let is_picked = [0.125, 0.375, 0.625, 0.875].map(|x| leaf.under(x, 0.4).is_some());
            assert_eq!(is_picked, alphas.map(|alpha| alpha > 0), "{options}");
        }
    }
}

#[test]
fn two_materials_may_read_one_opacity_map_differently() {
    let red = encoded(RgbImage::from_raw(1, 1, vec![255, 0, 0]).unwrap(), ImageFormat::Png);
    let text = format!("{LEAF}v 2 0 0\nusemtl Twig\nf 2/1 5/2 3/3\n");
    let library = b"newmtl Leaf\nmap_d -imfchan g a.png\nnewmtl Twig\nmap_d -imfchan r a.png\n";
    let home = folder(&[("a.obj", text.as_bytes()), ("leaf.mtl", library), ("a.png", &red)]);
    let plant = Staged::new(raypick_io::load(home.path().join("a.obj")).unwrap());
    assert_eq!([0.5, 1.2].map(|x| plant.under(x, 0.4).is_some()), [false, true]);
}

/// The model as it loads from a save of its meshes, far from its own files, and what the save left out.
fn saved_as_meshes(model: &Model) -> (Staged, Vec<String>) {
    let elsewhere = folder(&[]);
    let left_out = save_meshes(elsewhere.path().join("b.glb"), model, &model.pose(None)).unwrap();
    (Staged::new(raypick_io::load(elsewhere.path().join("b.glb")).unwrap()), left_out)
}

#[test]
fn a_save_of_meshes_keeps_the_holes_and_the_colours() {
    let colors = encoded(RgbImage::from_raw(2, 1, vec![1, 2, 3, 4, 5, 6]).unwrap(), ImageFormat::Bmp);
    let mask = encoded(image::imageops::flip_horizontal(&stencil()), ImageFormat::Png);
    // The offset of a half swaps the mask's sides.
    let library = b"newmtl Leaf\nmap_Kd a.bmp\nmap_d -o 0.5 0 mask.png\n";
    let home = folder(&[("a.obj", LEAF.as_bytes()), ("leaf.mtl", library), ("a.bmp", &colors), ("mask.png", &mask)]);
    let (saved, left_out) = saved_as_meshes(&raypick_io::load(home.path().join("a.obj")).unwrap());
    assert_left_half_is_cut(&saved);
    let expected = [[1, 2, 3, 255], [1, 2, 3, 255], [4, 5, 6, 0], [4, 5, 6, 0]];
    assert_eq!((decode(&saved.model, 0).unwrap().rgba, left_out), (expected.concat(), vec![]));

    let [ktx2, _] = half_clear_ktx2();
    for leaf in [Gltf::leaf(), Gltf::basis_leaf(&ktx2)] {
        let model = load("a.glb", leaf.with("materials/0/extensions/KHR_materials_unlit", json!({})).binary());
        let (saved, _) = saved_as_meshes(&model);
        assert_left_half_is_cut(&saved);
        assert_eq!(saved.model.materials, model.materials);
    }
}

#[test]
fn a_save_of_meshes_names_an_image_that_does_not_decode_and_copies_none_of_it() {
    let library = b"newmtl Leaf\nmap_Kd notes.png\n";
    let home = folder(&[("a.obj", LEAF.as_bytes()), ("leaf.mtl", library), ("notes.png", &half_clear_png()[..45])]);
    let (saved, left_out) = saved_as_meshes(&raypick_io::load(home.path().join("a.obj")).unwrap());
    assert!(left_out.len() == 1 && left_out[0].starts_with("a texture is left out: notes.png: "), "{left_out:?}");
    assert!(saved.model.images.is_empty() && saved.under(0.25, 0.4).is_some());
}

#[test]
fn the_black_of_a_colour_image_is_no_hole() {
    let (leaf, _) = obj_leaf("map_Kd a.png\nmap_d a.png\n", &[("a.png", &encoded(stencil(), ImageFormat::Png))]);
    assert!(leaf.under(0.25, 0.4).is_some());
}

#[test]
fn files_that_are_named_in_latin_1_are_found() {
    let latin = |text: &str| text.chars().map(|letter| letter as u8).collect::<Vec<_>>();
    let folder = folder(&[
        ("leaf.obj", &latin(&LEAF.replace("leaf.mtl", "Bäume.mtl").replace("Leaf", "Grün"))),
        ("Bäume.mtl", &latin("newmtl Grön\nd 0\nnewmtl Grün\nmap_d Größe\\feuille d'été.png\n")),
        ("Größe/feuille d'été.png", &encoded(stencil(), ImageFormat::Png)),
    ]);
    assert_left_half_is_cut(&Staged::new(raypick_io::load(folder.path().join("leaf.obj")).unwrap()));
}

#[test]
fn a_ktx2_image_cuts_holes_and_is_saved_with_its_model() {
    for image in half_clear_ktx2() {
        let gltf = Gltf::basis_leaf(&image).with("images/0", json!({"uri": "maps/leaf.ktx2"}));
        let (home, elsewhere) = (folder(&[("a.gltf", &gltf.text()), ("maps/leaf.ktx2", &image)]), folder(&[]));
        let (source, saved) = (home.path().join("a.gltf"), elsewhere.path().join("b.glb"));
        let leaf = Staged::new(raypick_io::load(&source).unwrap());
        assert_left_half_is_cut(&leaf);
        let pixels = decode(&leaf.model, 0).unwrap();
        let last = pixels.rgba.last_chunk::<4>().unwrap();
        assert!(last.iter().zip([40, 160, 40, 255]).all(|(found, given)| found.abs_diff(given) < 8), "{last:?}");

        assert_eq!(Original::read(&source).unwrap().save(&saved, &leaf.model, &Moves::new()).unwrap(), [""; 0]);
        assert_left_half_is_cut(&Staged::new(raypick_io::load(saved).unwrap()));
    }
}

#[test]
fn a_tga_image_stays_in_its_file_where_it_can_still_be_read() {
    let image = encoded(image::load_from_memory(&half_clear_png()).unwrap(), ImageFormat::Tga);
    let gltf = Gltf::leaf().with("images/0", json!({"uri": "leaf.tga"}));
    let folder = folder(&[("a.gltf", &gltf.text()), ("leaf.tga", &image), ("else where/.keep", b"")]);
    let (source, saved) = (folder.path().join("a.gltf"), folder.path().join("else where/b.glb"));
    let model = raypick_io::load(&source).unwrap();
    let left_out = Original::read(&source).unwrap().save(&saved, &model, &Moves::new()).unwrap();
    assert!(left_out[0].contains("`leaf.tga` is referred to"), "{left_out:?}");
    assert_left_half_is_cut(&Staged::new(raypick_io::load(saved).unwrap()));
}

#[test]
fn a_texture_of_an_unknown_kind_is_refused_only_where_it_would_cut_holes() {
    let leaf = Gltf::leaf().with("textures/0", json!({"extensions": {"EXT_texture_avif": {"source": 0}}}));
    assert_refused("a.glb", leaf.binary(), "materials[0]: its alpha needs `EXT_texture_avif`");
    assert_square(&load("a.glb", leaf.clone().with("materials/0/alphaMode", "OPAQUE").binary()));
    let with_fallback = leaf.with("textures/0/source", 1).with_view("images/1/bufferView", &half_clear_png());
    assert_left_half_is_cut(&Staged::gltf(&with_fallback.with("textures/0/sampler", 0)));
}
