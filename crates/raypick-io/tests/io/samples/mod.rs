//! Small sound files of every format, which between them use every feature. They seed the fuzzers too.

pub mod gltf;
pub mod las;
pub mod splats;
pub mod three_mf;

use self::gltf::Gltf;

/// The unit square in the plane z = 0, counter-clockwise from +z.
pub const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

pub const OBJ: &str = "mtllib parts.mtl\no Square\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 1\nvn 0 0 1\n\
    usemtl Red\nf 1/1/1 2/1/1 3/2/1\nf 1//1 3//1 4//1\n\
    g Arrow\nv 0.0 0.0 -1.5 1 0 0\nv 2.25 1.0 -1.5\nv 0.0 2.0 -1.5\nv 1.0 1.0 -1.5\nusemtl Leaf\nf -4 -3 -2 -1\n\
    l 1 2 3\np 4\n";

pub const MTL: &str = "newmtl Red\nKd 1 0 0\nNs 20\nTr 0.25\n\
    newmtl Leaf\nd 1\nmap_Kd -s 2 2 1 -o 0.5 0 -clamp on leaf.png\nmap_d leaf.png\n";

pub const TEXT_STL: &str = "solid Square\n\
    facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 1 0\nendloop\nendfacet\n\
    facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 1 0\nvertex 0 1 0\nendloop\nendfacet\n\
    endsolid Square\n";

pub fn binary_stl(header: &str) -> Vec<u8> {
    let mut bytes = [format!("{header:80}").as_bytes(), &2_u32.to_le_bytes()].concat();
    for [a, b, c] in [[0, 1, 2], [0, 2, 3]] {
        let numbers = [[0.0, 0.0, 1.0], SQUARE[a], SQUARE[b], SQUARE[c]].into_iter().flatten();
        bytes.extend(numbers.flat_map(f32::to_le_bytes).chain([0, 0]));
    }
    bytes
}

pub const PLY_FORMATS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];

/// A PLY file from the lines of its header, and rows in which each number ends in `b`, `i`, `f` or `d` for its type.
pub fn ply(format: &str, header: &str, rows: &str) -> Vec<u8> {
    let mut bytes = format!("ply\nformat {format} 1.0\n{header}end_header\n").into_bytes();
    if format == "ascii" {
        return [bytes, rows.replace(['b', 'i', 'f', 'd'], "").into_bytes()].concat();
    }
    for (number, kind) in rows.split_whitespace().map(|word| word.split_at(word.len() - 1)) {
        let number: f64 = number.parse().unwrap();
        let mut stored = match kind {
            "b" => vec![number as u8],
            "i" => (number as i32).to_le_bytes().into(),
            "f" => (number as f32).to_le_bytes().into(),
            _ => number.to_le_bytes().into(),
        };
        if format == "binary_big_endian" {
            stored.reverse();
        }
        bytes.extend(stored);
    }
    bytes
}

pub fn plain_ply(format: &str) -> Vec<u8> {
    let header = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
        element face 2\nproperty list uchar int vertex_indices\n";
    ply(format, header, "0f 0f 0f\n1f 0f 0f\n1f 1f 0f\n0f 1f 0f\n3b 0i 1i 2i\n3b 0i 2i 3i\n")
}

/// The same square as a quad, with an edge, and with much that a reader does not know.
pub fn cluttered_ply(format: &str) -> Vec<u8> {
    let header = "obj_info scanned\nmade by hand\nelement camera 1\nproperty list uchar double pose\n\
        element vertex 4\nproperty double z\nproperty int flags\nproperty double x\nproperty double y\n\
        property uchar red\nproperty uchar green\nproperty uchar blue\n\
        element face 1\nproperty uchar kind\nproperty list int int vertex_index\nproperty list uchar float texcoord\n\
        element edge 1\nproperty int vertex1\nproperty int vertex2\n";
    let rows = "2b 7d 8d\n0d 9i 0d 0d 255b 0b 0b\n0d 9i 1d 0d 0b 255b 0b\n0d 9i 1d 1d 0b 0b 255b\n0d 9i 0d 1d 0b 0b 0b\n\
        5b 4i 0i 1i 2i 3i 2b 0.5f 0.5f\n0i 2i\n";
    ply(format, header, rows)
}

/// The same square as a strip.
pub fn strip_ply(format: &str) -> Vec<u8> {
    let header = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
        element tristrips 1\nproperty list int int vertex_indices\n";
    ply(format, header, "0f 0f 0f\n1f 0f 0f\n1f 1f 0f\n0f 1f 0f\n5i 1i 2i 0i 3i -1i\n")
}

/// A surveyor's table, with its columns in another order and decimal commas.
pub const XYZ: &str = "Site A\nid;northing;easting;elevation;code\n1;0,25;0,75;0;kerb\n2;1,5;2;-3,25;\"tree; oak\"\n";

/// Two scans.
pub const PTS: &str = "2\n0.75 0.25 0 -1200 255 0 0\n1 0.25 0 30 0 255 0\n1\n2 2 2.5 2047 0 0 255\n";

/// The documents of 3MF archives, before they are [packed](three_mf::packed).
pub fn three_mf_documents() -> [String; 3] {
    [three_mf::square(), three_mf::project(), three_mf::volumes()]
}

/// Each model under a file name.
pub fn models() -> Vec<(String, Vec<u8>)> {
    let mut models = vec![
        ("parts.obj".into(), OBJ.into()),
        ("text.stl".into(), TEXT_STL.into()),
        ("binary.stl".into(), binary_stl("solid")),
        ("table.xyz".into(), XYZ.into()),
        ("scans.pts".into(), PTS.into()),
        ("project.3mf".into(), three_mf::packed(three_mf::project())),
        ("old.las".into(), las::three_points(3, false)),
        ("extra.las".into(), las::with_extra_bytes(false)),
        ("old.laz".into(), las::three_points(3, true)),
        ("layered.laz".into(), las::with_extra_bytes(true)),
        ("splats-plain.ply".into(), splats::plain(splats::PLAIN, &[splats::BAR, splats::FLOATER].concat())),
        ("splats-packed.ply".into(), splats::compressed(18, 1, &[[0xc000_0000, 0x2008_0200, 0, u32::MAX]; 2])),
    ];
    for format in PLY_FORMATS {
        let kinds = [("plain", plain_ply(format)), ("cluttered", cluttered_ply(format)), ("strip", strip_ply(format))];
        models.extend(kinds.map(|(kind, bytes)| (format!("{kind}-{format}.ply"), bytes)));
    }
    let [etc1s, uastc] = gltf::half_clear_ktx2().map(|image| Gltf::basis_leaf(&image));
    for (name, gltf) in [
        ("square", Gltf::square()),
        ("sparse", Gltf::sparse()),
        ("rigged", Gltf::rigged()),
        ("instanced", Gltf::instanced()),
        ("leaf", Gltf::leaf()),
        ("pointer", Gltf::leaf().with_pointer("/materials/0/alphaCutoff", &[[0.5], [1.0]])),
        ("etc1s", etc1s),
        ("uastc", uastc),
        ("draco", Gltf::draco()),
        ("meshopt", Gltf::meshopt()),
        ("splats", splats::gltf()),
    ] {
        models.extend([(format!("{name}.gltf"), gltf.text()), (format!("{name}.glb"), gltf.binary())]);
    }
    models
}

pub const LISTS: [&str; 4] = [
    "Clicks\nid;Y;X\n1;300,5;\"1.400,25\"\n;;\n",
    "400,300\r\n(1e2, -3.5) # two\r\n7\t8",
    "ox,oy,oz,dx,dy,dz\n0,0,5,0,0,-1\n",
    "0,0,5  0,0,-1\n[1 2 3] [4 5 6]\n",
];
