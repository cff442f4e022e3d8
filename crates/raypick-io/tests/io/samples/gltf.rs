//! glTF documents, built a piece at a time.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::SQUARE;

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// One node and one mesh of one primitive, which has no attributes yet.
    pub fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "Square", "mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}], "accessors": [], "bufferViews": [],
        });
        Self { json, buffer: Vec::new() }
    }

    /// Sets the value at a path such as `nodes/0/scale`. An index just past a list's end adds to the list.
    pub fn with(mut self, path: &str, value: impl Into<Value>) -> Self {
        let path = path.replace("primitive/", "meshes/0/primitives/0/");
        *path.split('/').fold(&mut self.json, |parent, key| match key.parse::<usize>() {
            Ok(index) => {
                let mut list = parent.as_array().cloned().unwrap_or_default();
                list.resize(list.len().max(index + 1), Value::Null);
                *parent = list.into();
                &mut parent[index]
            }
            Err(_) => &mut parent[key],
        }) = value.into();
        self
    }

    /// Adds a buffer view, and puts its index at `path`.
    pub fn with_view(mut self, path: &str, bytes: &[u8]) -> Self {
        let index = self.count("bufferViews");
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.with(&format!("bufferViews/{index}"), view).with(path, index)
    }

    /// Adds an accessor, and puts its index at `path`.
    pub fn with_accessor(self, path: &str, (component, shape, count): (u32, &str, usize), bytes: &[u8]) -> Self {
        let index = self.count("accessors");
        self.with(&format!("accessors/{index}"), json!({"componentType": component, "type": shape, "count": count}))
            .with_view(&format!("accessors/{index}/bufferView"), bytes)
            .with(path, index)
    }

    pub fn with_floats<const N: usize>(self, path: &str, elements: &[[f32; N]]) -> Self {
        let shape = if N == 16 { "MAT4" } else { ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1] };
        self.with_accessor(path, (5126, shape, elements.len()), &bytes_of(elements.as_flattened()))
    }

    /// Makes the first clip move one property of one node.
    pub fn with_keys<const N: usize>(self, (node, path): (usize, &str), times: &[f32], values: &[[f32; N]]) -> Self {
        self.with("animations/0/channels/0", json!({"sampler": 0, "target": {"node": node, "path": path}}))
            .with_floats::<1>("animations/0/samplers/0/input", times.as_chunks().0)
            .with_floats("animations/0/samplers/0/output", values)
    }

    /// Adds a channel to the first clip, which sets what `pointer` points to at 0 and 1 seconds.
    pub fn with_pointer<const N: usize>(self, pointer: &str, values: &[[f32; N]]) -> Self {
        let index = self.json["animations"][0]["channels"].as_array().map_or(0, Vec::len);
        let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        self.with(&format!("animations/0/channels/{index}"), json!({"sampler": index, "target": target}))
            .with_floats(&format!("animations/0/samplers/{index}/input"), &[[0.0], [1.0]])
            .with_floats(&format!("animations/0/samplers/{index}/output"), values)
    }

    fn count(&self, list: &str) -> usize {
        self.json[list].as_array().unwrap().len()
    }

    /// As JSON, with its buffer in a data URI.
    pub fn text(&self) -> Vec<u8> {
        let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&self.buffer));
        self.text_with_uri(&uri)
    }

    pub fn text_with_uri(&self, uri: &str) -> Vec<u8> {
        self.clone().with("buffers/0", json!({"byteLength": self.buffer.len(), "uri": uri})).json.to_string().into()
    }

    pub fn binary(&self) -> Vec<u8> {
        let mut json =
            self.clone().with("buffers/0", json!({"byteLength": self.buffer.len()})).json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.buffer.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }
}

pub fn bytes_of(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

/// Two texels: the left one is clear, and the right one opaque.
pub fn half_clear_png() -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = image::RgbaImage::from_raw(2, 1, vec![9, 9, 9, 0, 9, 9, 9, 255]).unwrap();
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Eight texels by four, as the Basis Universal encoder writes them in ETC1S and in UASTC with Zstandard. The left half
/// is clear, and the right half an opaque (40, 160, 40).
pub fn half_clear_ktx2() -> [Vec<u8>; 2] {
    let etc1s = "q0tUWCAyMLsNChoKAAAAAAEAAAAIAAAABAAAAAAAAAAAAAAAAQAAAAEAAAABAAAAaAAAADwAAACkAAAAJAAAAMgAAAAAAAAAiwAA\
        AAAAAABTAQAAAAAAAAIAAAAAAAAAAAAAAAAAAAA8AAAAAAAAAAIAOACjAQIAAwMAAAgIAAAAAAAAAAA/AAAAAAAAAAAA/////0AAPw8AAAAAAAAAAP//\
        //8fAAAAS1RYd3JpdGVyAEJhc2lzIFVuaXZlcnNhbCAyLjUwAAADAAIALAAAAAkAAAAuAAAAAAAAAAAAAAAAAAAAAQAAAAEAAAABAAAAFMCUAAAAAAAA\
        UjwAAUwEAAAAAAAgCQSACQABAAAAAEQBYAIAAAAAAAABQAEEAAAAUFVVVQUAwUQAAAAAAADy3yvAADABIAAAAACAeASYECAAAAAAgrApBQATAAAAAAAA\
        CCAAGhU=";
    let uastc = "q0tUWCAyMLsNChoKAAAAAAEAAAAIAAAABAAAAAAAAAAAAAAAAQAAAAEAAAACAAAAaAAAACwAAACUAAAAJAAAAAAAAAAAAAAAAAAA\
        AAAAAAC4AAAAAAAAAB4AAAAAAAAAIAAAAAAAAAAsAAAAAAAAAAIAKACmAQIAAwMAABAAAAAAAAAAAAB/AwAAAAAAAAAA/////x8AAABLVFh3cml0ZXIA\
        QmFzaXMgVW5pdmVyc2FsIDIuNTAAACi1L/0gIK0AAGgXBRQFQA0oABcFFOVfAgAzjSYAFw==";
    [etc1s, uastc].map(|text| BASE64_STANDARD.decode(text).unwrap())
}

/// Each of these is the unit square, stored in another way or with something added.
impl Gltf {
    pub fn square() -> Self {
        Self::new().with_floats("primitive/attributes/POSITION", &SQUARE).with_accessor(
            "primitive/indices",
            (5121, "SCALAR", 6),
            &[0, 1, 2, 0, 2, 3],
        )
    }

    /// Zeros, three of which are replaced.
    pub fn sparse() -> Self {
        let sparse = json!({"count": 3, "indices": {"componentType": 5121}});
        Self::square()
            .with("accessors/0", json!({"componentType": 5126, "type": "VEC3", "count": 4, "sparse": sparse}))
            .with_view("accessors/0/sparse/indices/bufferView", &[1, 2, 3])
            .with_view("accessors/0/sparse/values/bufferView", &bytes_of(SQUARE[1..].as_flattened()))
    }

    /// Skinned half and half to nodes 1 and 2, with a morph target that lifts it by 1 along z. In one second the clip
    /// takes node 2 from the origin to x = 8.
    pub fn rigged() -> Self {
        let identity = std::array::from_fn::<f32, 16, _>(|index| f32::from(index % 5 == 0));
        Self::square()
            .with("nodes", json!([{"name": "Square", "mesh": 0, "skin": 0}, {"children": [2]}, {}]))
            .with("scenes/0/nodes/1", 1)
            .with("skins/0/joints", [1, 2])
            .with_floats("skins/0/inverseBindMatrices", &[identity; 2])
            .with_accessor("primitive/attributes/JOINTS_0", (5121, "VEC4", 4), [[0, 1, 0, 0]; 4].as_flattened())
            .with_floats("primitive/attributes/WEIGHTS_0", &[[0.5, 0.5, 0.0, 0.0]; 4])
            .with_floats("primitive/targets/0/POSITION", &[[0.0, 0.0, 1.0]; 4])
            .with_keys((2, "translation"), &[0.0, 1.0], &[[0.0; 3], [8.0, 0.0, 0.0]])
    }

    /// Once in place, and once at x = 5 and twice as large. It has a camera too.
    pub fn instanced() -> Self {
        let attributes = "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes";
        Self::square()
            .with_floats(&format!("{attributes}/TRANSLATION"), &[[0.0; 3], [5.0, 0.0, 0.0]])
            .with_floats(&format!("{attributes}/SCALE"), &[[1.0; 3], [2.0; 3]])
            .with("cameras/0", json!({"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}))
            .with("nodes/1", json!({"camera": 0, "rotation": [0, 1, 0, 0]}))
    }

    /// Cut away where x is below a half.
    pub fn leaf() -> Self {
        let material = json!({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
        Self::square()
            .with_floats("primitive/attributes/TEXCOORD_0", &SQUARE.map(|[x, y, _]| [x, y]))
            .with("primitive/material", 0)
            .with("materials/0", material)
            .with("textures/0", json!({"source": 0, "sampler": 0}))
            .with("samplers/0/magFilter", 9728)
            .with_view("images/0/bufferView", &half_clear_png())
    }

    /// The same, by a KTX2 image.
    pub fn basis_leaf(image: &[u8]) -> Self {
        Self::leaf()
            .with("extensionsRequired/0", "KHR_texture_basisu")
            .with("textures/0", json!({"sampler": 0, "extensions": {"KHR_texture_basisu": {"source": 0}}}))
            .with_view("images/0/bufferView", image)
    }

    /// The stream is what draco-core's encoder makes of the square, with eight bits for each coordinate.
    pub fn draco() -> Self {
        let stream =
            "RFJBQ08CAgEBAAAABAIAAgAAAR//AREB/wAAAQAJAwAAAgEBAQADAwEwARADACiCmAAAAAAA/wAAAAAAAAAAAAAAAAAAAAAAgD8I";
        let extension = "primitive/extensions/KHR_draco_mesh_compression";
        Self::new()
            .with("extensionsRequired/0", "KHR_draco_mesh_compression")
            .with("accessors/0", json!({"componentType": 5126, "type": "VEC3", "count": 4}))
            .with("primitive/attributes/POSITION", 0)
            .with(&format!("{extension}/attributes/POSITION"), 0)
            .with_view(&format!("{extension}/bufferView"), &BASE64_STANDARD.decode(stream).unwrap())
    }

    /// Its indices are a meshopt sequence: a header, each step from the last index, and four bytes of padding.
    pub fn meshopt() -> Self {
        let steps = [0, 1, 1, -2, 2, 1].map(|step: i8| (((step << 1) ^ (step >> 7)) << 1) as u8);
        let stream = [&[0xd1], &steps[..], &[0; 4]].concat();
        let gltf = Self::square().with_view("accessors/1/bufferView", &stream);
        let source = gltf.json["bufferViews"][2].clone();
        let extension = "bufferViews/2/extensions/EXT_meshopt_compression";
        gltf.with("extensionsRequired/0", "EXT_meshopt_compression")
            .with("accessors/1/componentType", 5123)
            .with("buffers/1", json!({"byteLength": 12, "extensions": {"EXT_meshopt_compression": {"fallback": true}}}))
            .with("bufferViews/2", json!({"buffer": 1, "byteLength": 12}))
            .with(extension, source)
            .with(&format!("{extension}/mode"), "INDICES")
            .with(&format!("{extension}/byteStride"), 2)
            .with(&format!("{extension}/count"), 6)
    }
}
