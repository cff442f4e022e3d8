//! The stated limits, each tested in a process whose memory and processor time the system caps.

use std::fmt::Write;
use std::fs::File;
use std::process::Command;

use raypick_io::limits::{CONCAVE_CORNERS, DEPTH, IMAGE_SIDE, ITEMS, LIST_HEADINGS, LIST_LINE};
use raypick_io::{ImageDecoder, Original};
use serde_json::{Value, json};

use crate::exercise;
use crate::samples::gltf::{Gltf, half_clear_ktx2, half_clear_png};
use crate::samples::{PLY_FORMATS, binary_stl, las, ply, three_mf};
use crate::support::{assert_refused, corners, decode, folder, load};

/// Runs the calling test again, alone in such a process. Past either cap it is killed.
fn capped(mebibytes: u32, test: impl FnOnce()) {
    const INSIDE: &str = "RAYPICK_TEST_IS_CAPPED";
    const SECONDS: u32 = 60;
    if std::env::var_os(INSIDE).is_some() {
        return test();
    }
    let script = format!("ulimit -d {} && ulimit -t {SECONDS} && exec \"$0\" --exact \"$1\"", mebibytes << 10);
    let mut command = Command::new("sh");
    command.args(["-c", &script]).arg(std::env::current_exe().unwrap()).arg(std::thread::current().name().unwrap());
    let output = command.env(INSIDE, "1").output().unwrap();
    let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && out.contains("1 passed"), "{}\n{out}{errors}", output.status);
}

const EXPANDS: &str = "expands past the limit";

#[test]
fn counts_that_the_file_cannot_hold_are_refused_before_any_room_is_made() {
    capped(64, || {
        let mut stl = binary_stl("");
        stl[80..84].copy_from_slice(&100_000_000_u32.to_le_bytes());
        assert_refused("a.stl", stl, "byte 80: the header counts 100000000 triangles, but the file has room for 2");
        for format in PLY_FORMATS {
            assert_refused("a.ply", ply(format, "element vertex 4000000000\nproperty float x\n", ""), "cannot fit");
            let long_list = "element vertex 0\nelement face 1\nproperty list int int vertex_indices\n";
            assert!(exercise::model("a.ply", &ply(format, long_list, "2000000000i 0i\n")).is_err());
        }
        assert_refused("a.glb", Gltf::square().with("accessors/0/count", 4e9).binary(), "do not fit");
    });
}

/// The files are mostly one hole, which takes no room on the disk.
#[test]
fn more_vertices_than_indices_or_memory_can_reach_are_refused_unread() {
    let refusal = |name: &str, start: &[u8], length: u64| {
        let folder = folder(&[(name, start)]);
        let path = folder.path().join(name);
        File::options().write(true).open(&path).unwrap().set_len(length).unwrap();
        raypick_io::load(path).unwrap_err().cause
    };
    capped(64, || {
        for (vertices, message) in [(1 << 32, "than the limit of 4294967295"), (1 << 30, "not enough memory")] {
            let triangles = u64::div_ceil(vertices, 3);
            let stl = [&[0; 80][..], &(triangles as u32).to_le_bytes()].concat();
            assert!(refusal("a.stl", &stl, 84 + 50 * triangles).contains(message));
            let header = format!("element vertex {vertices}\nproperty uchar x\nproperty uchar y\nproperty uchar z\n");
            assert!(refusal("a.ply", &ply("binary_little_endian", &header, ""), 4 * vertices).contains(message));
        }
    });
}

#[test]
fn too_many_objects_or_materials_are_refused() {
    let past = |what| format!("more {what} than the limit of 4000000");
    capped(768, || {
        for list in ["nodes", "materials"] {
            let text = format!(r#"{{"asset": {{"version": "2.0"}}, "{list}": [{}{{}}]}}"#, "{},".repeat(ITEMS));
            assert_refused("a.gltf", text, &past(list));
        }
        assert_refused("a.stl", "solid\nendsolid\n".repeat(ITEMS + 1), &past("solids"));
        assert_refused("a.obj", "o\n".repeat(ITEMS + 1), &format!("line 4000001: {}", past("objects")));
        let materials: String = (0..=ITEMS).map(|index| format!("usemtl {index}\n")).collect();
        assert_refused("a.obj", materials, &format!("line 4000001: {}", past("materials")));
    });
}

#[test]
fn data_that_expands_without_bound_is_refused() {
    capped(64, || {
        assert_refused("a.glb", Gltf::sparse().with("accessors/0/count", 1e9).binary(), EXPANDS);
        let count = "bufferViews/2/extensions/EXT_meshopt_compression/count";
        assert_refused("a.glb", Gltf::meshopt().with(count, 4e9).binary(), EXPANDS);

        // Byte 13 of the stream is its count of faces, here made 2^28 - 1.
        let mut stream = Gltf::draco().buffer;
        stream.splice(13..14, [0xff, 0xff, 0xff, 0x7f]);
        let draco = Gltf::draco().with_view("primitive/extensions/KHR_draco_mesh_compression/bufferView", &stream);
        assert_refused("a.glb", draco.binary(), "meshes[0]: primitives[0]: ");
    });
}

#[test]
fn the_counts_in_a_laz_file_are_not_taken_on_trust() {
    let sound = las::three_points(6, true);
    let word = |place: usize| u32::from_le_bytes(*sound[place..].first_chunk().unwrap()) as usize;
    let (points, damaged) = (word(96), "cut short or damaged");
    // The count of points, that of chunks in their table, and the size of the first chunk's first layer.
    let counts = [(107, EXPANDS), (word(points) + 4, damaged), (points + 8 + 30 + 4, damaged)];
    capped(64, || {
        for (place, message) in counts {
            let mut file = sound.clone();
            file[place..][..4].fill(0xff);
            assert_refused("a.laz", file, message);
        }
    });
}

#[test]
fn a_3mf_that_unpacks_or_multiplies_without_bound_is_refused() {
    // Each object holds the one before it, this many times.
    let nested = |depth: usize, copies: usize| {
        let groups = (1..depth).map(|id| {
            let components = format!(r#"<component objectid="{id}"/>"#).repeat(copies);
            format!(r#"<object id="{}"><components>{components}</components></object>"#, id + 1)
        });
        let objects = format!(r#"<object id="1">{}</object>{}"#, three_mf::MESH, String::from_iter(groups));
        three_mf::packed(three_mf::document(&objects, &format!(r#"<item objectid="{depth}"/>"#)))
    };
    // The size of a file is 24 bytes into its entry in the directory.
    let claiming = |size: u32| {
        let mut archive = three_mf::packed(three_mf::square());
        let entry = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        archive[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        archive
    };
    capped(512, || {
        assert_refused("a.3mf", nested(60, 2), EXPANDS);
        assert_refused("a.3mf", nested(DEPTH + 1, 1), "more levels of components than the limit of 10000");
        assert_refused("a.3mf", claiming(4_000_000_000), EXPANDS);
        assert_refused("a.3mf", claiming(100), "size");
    });
}

/// A PNG whose header gives this size, and whose data soon runs out.
fn png_that_claims(size: [u32; 2]) -> Vec<u8> {
    let mut png = half_clear_png();
    png[16..24].copy_from_slice(size.map(u32::to_be_bytes).as_flattened());
    let bit = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    let checksum = !png[12..29].iter().fold(u32::MAX, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), bit));
    png[29..33].copy_from_slice(&checksum.to_be_bytes());
    png
}

#[test]
fn an_image_that_expands_without_bound_is_refused() {
    capped(64, || {
        for (size, message) in [([30_000, 30_000], EXPANDS), ([IMAGE_SIDE + 1, 1], "more texels along a side")] {
            let png = png_that_claims(size);
            let file = Gltf::leaf().with_view("images/0/bufferView", &png).binary();
            assert_refused("a.glb", &file, message);
            assert!(decode(&load("a.glb", file), 0).unwrap_err().cause.contains(message));

            let [_, mut ktx2] = half_clear_ktx2();
            ktx2[20..28].copy_from_slice(size.map(u32::to_le_bytes).as_flattened());
            assert_refused("a.glb", Gltf::basis_leaf(&ktx2).binary(), message);
        }
        // Byte 96 starts the length that the first level inflates to.
        let [_, mut ktx2] = half_clear_ktx2();
        ktx2[100] = 1;
        let model = load("a.glb", Gltf::basis_leaf(&ktx2).binary());
        assert!(decode(&model, 0).unwrap_err().cause.contains("damaged"));
    });
}

/// The image alone is within the limit, and so is each copy of its bytes.
#[test]
fn images_that_share_their_bytes_share_one_limit() {
    let mut png = png_that_claims([4096; 2]);
    png.resize(70_000, 0);
    let mut gltf = Gltf::leaf().with_view("images/0/bufferView", &png);
    let [image, part] = [&gltf.json["images"][0], &gltf.json["meshes"][0]["primitives"][0]].map(Value::clone);
    for index in 1..100 {
        let material = json!({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": index}}});
        gltf = (gltf.with(&format!("images/{index}"), image.clone()))
            .with(&format!("textures/{index}/source"), index)
            .with(&format!("materials/{index}"), material)
            .with(&format!("meshes/0/primitives/{index}"), part.clone())
            .with(&format!("meshes/0/primitives/{index}/material"), index);
    }
    capped(768, || {
        assert_refused("a.glb", gltf.binary(), EXPANDS);
        let model = load("a.glb", gltf.binary());
        let mut decoder = ImageDecoder::new(&model);
        // Five times 64 MiB use up the 256, and the 24 or so that the file's size adds.
        assert_eq!((0..100).position(|image| decoder.decode(image).unwrap_err().cause.contains(EXPANDS)), Some(5));
    });
}

#[test]
fn a_file_that_many_buffers_name_is_not_kept_without_bound_for_a_save() {
    let buffers = vec![json!({"uri": "a.bin", "byteLength": 1 << 20}); 5000];
    let text = json!({"asset": {"version": "2.0"}, "buffers": buffers}).to_string();
    let folder = folder(&[("a.gltf", text.as_bytes()), ("a.bin", &[0; 1 << 20])]);
    capped(768, || assert!(Original::read(folder.path().join("a.gltf")).unwrap_err().cause.contains(EXPANDS)));
}

#[test]
fn reuse_that_multiplies_without_bound_is_refused() {
    capped(512, || {
        let part = Gltf::square().json["meshes"][0]["primitives"][0].clone();
        let gltf =
            Gltf::square().with("meshes/0/primitives", vec![part; 5000]).with("nodes", vec![json!({"mesh": 0}); 5000]);
        assert_refused("a.glb", gltf.binary(), EXPANDS);
        let name = "x".repeat(1 << 20);
        let groups: String = (0..10_000).map(|group| format!("g {group}\np 1\n")).collect();
        assert_refused("a.obj", format!("o {name}\nv 0 0 0\n{groups}"), EXPANDS);
    });
}

#[test]
fn depth_costs_no_stack_and_has_a_limit() {
    let chain = |depth: usize| {
        let nodes: Value = (1..depth).map(|child| json!({"children": [child]})).chain([json!({"mesh": 0})]).collect();
        let mut gltf = Gltf::square();
        gltf.json["nodes"] = nodes;
        gltf.binary()
    };
    capped(512, || {
        exercise::model("a.glb", &chain(DEPTH)).unwrap();
        assert_refused("a.glb", chain(100_000), "more levels of nodes than the limit of 10000");
        let nested =
            format!(r#"{{"asset": {{"version": "2.0"}}, "extras": {}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
        exercise::model("a.gltf", nested.as_bytes()).unwrap();
    });
}

#[test]
fn a_concave_polygon_has_a_limit() {
    let saw = |corners: usize| {
        let teeth: String = (2..corners).map(|x| format!("v {x} {} 0\n", x % 2)).collect();
        let face: String = (1..=corners).map(|corner| format!(" {corner}")).collect();
        format!("v 0 9 0\n{teeth}v {corners} 9 0\nf{face}\n")
    };
    capped(64, || {
        assert_eq!(load("a.obj", saw(CONCAVE_CORNERS / 10)).parts_of(0)[0].primitive_count(), CONCAVE_CORNERS / 10 - 2);
        assert_refused("a.obj", saw(CONCAVE_CORNERS + 1), "more corners in a concave polygon");
        // Each of these is within the limit by itself.
        let repeated =
            format!("v 0 0 0\nv 2 1 0\nv 0 2 0\nv 1 1 0\n{}", format!("f 1 2 3{}\n", " 4".repeat(40_000)).repeat(2));
        assert_refused("a.obj", repeated, "more large concave polygons than the limit");
    });
}

#[test]
fn a_list_that_never_reaches_a_row_is_refused() {
    capped(64, || {
        let error = raypick_io::List::<2>::new("endless", std::io::repeat(b'1')).next_batch().unwrap_err();
        assert!(error.cause.contains(&format!("longer than the limit of {LIST_LINE}")));
        assert!(exercise::list::<2>("words\n".repeat(LIST_HEADINGS + 1).as_bytes()).is_err());
    });
}

/// A cost that grew with the square of any of these counts would pass the caps many times over.
#[test]
fn many_of_anything_cost_in_step_with_the_file() {
    const MANY: usize = 200_000;
    let repeated = |text: &dyn Fn(usize) -> String| {
        (0..MANY).fold(String::new(), |mut all, index| write!(all, "{}", text(index)).map(|()| all).unwrap())
    };
    capped(768, || {
        let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
        for statement in ["o ", "usemtl ", "mtllib ", "unknown"] {
            let model =
                load("a.obj", triangle.to_owned() + &repeated(&|index| format!("{statement}{index}\nf 1 2 3\n")));
            assert_eq!(
                model.meshes.iter().flat_map(|mesh| &mesh.parts).map(|part| part.primitive_count()).sum::<usize>(),
                MANY
            );
        }
        assert_eq!(load("a.stl", repeated(&|index| format!("solid {index}\nendsolid\n"))).nodes.len(), MANY);
        let header = format!("element vertex 1\n{}", repeated(&|index| format!("property uchar p{index}\n")));
        let wide = ply(
            "binary_big_endian",
            &(header + "property uchar x\nproperty uchar y\nproperty uchar z\n"),
            &"1b ".repeat(MANY + 3),
        );
        assert_eq!(corners(&load("a.ply", wide).parts_of(0)[0]), [[1.0; 3].into()]);

        let nodes = repeated(&|index| format!(r#"{{"mesh": 0, "translation": [{index}, 0, 0]}},"#));
        let text = String::from_utf8(Gltf::square().with("scenes", json!([])).text()).unwrap();
        exercise::model("a.gltf", text.replace(r#""nodes":["#, &format!(r#""nodes":[{nodes}"#)).as_bytes()).unwrap();
    });
}
