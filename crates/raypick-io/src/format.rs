//! Which format a file is in, and what to do about one that is not read.

use std::path::Path;

use crate::Format;
use crate::source::refuse_lfs_pointer;

/// The extensions of the files that [`load`](crate::load) reads, in lower case.
pub const EXTENSIONS: &[&str] = &[
    #[cfg(feature = "gltf")]
    "glb",
    #[cfg(feature = "gltf")]
    "gltf",
    #[cfg(feature = "obj")]
    "obj",
    #[cfg(feature = "stl")]
    "stl",
    #[cfg(feature = "ply")]
    "ply",
    #[cfg(feature = "3mf")]
    "3mf",
    #[cfg(feature = "las")]
    "las",
    #[cfg(feature = "laz")]
    "laz",
    #[cfg(feature = "xyz")]
    "xyz",
    #[cfg(feature = "xyz")]
    "pts",
    #[cfg(feature = "xyz")]
    "xyzrgb",
    #[cfg(feature = "xyz")]
    "xyzn",
    #[cfg(feature = "xyz")]
    "asc",
    #[cfg(feature = "xyz")]
    "csv",
    #[cfg(feature = "xyz")]
    "txt",
];

const SUPPORTED: &str = "raypick reads glTF, GLB, OBJ, STL, PLY, 3MF, LAS, LAZ, XYZ and PTS";

const FROM_CAD: &str = "export it as 3MF or STL from a CAD program, such as FreeCAD";
const FROM_SCENE: &str = "convert it to glTF or GLB, with Blender for example";
const FROM_SCAN: &str = "convert it to LAZ or PLY, with CloudCompare for example";
const FROM_GRID: &str = "convert it to XYZ, with gdal_translate for example";
const UNPACK: &str = "unpack it, and open the model inside";
const DOWNLOAD: &str = "download the model itself";

/// Extensions, and what to do with their files.
const OTHER_NAMES: [(&str, &str); 10] = [
    (
        "step stp iges igs brep sat x_t x_b sldprt sldasm ipt iam f3d catpart prt fcstd 3dm jt dwg dxf amf scad",
        FROM_CAD,
    ),
    ("fbx dae blend usd usda usdc usdz 3ds max c4d ma mb abc skp x3d wrl vrml lwo drc vox", FROM_SCENE),
    ("e57 pcd ptx fls fws rcp rcs zlas pod", FROM_SCAN),
    ("ifc ifczip rvt", "convert it to GLB, with IfcConvert from IFC for example"),
    ("off vtk vtp vtu", "convert it to PLY, with MeshLab or ParaView for example"),
    ("splat ksplat spz sog", "convert it to PLY, with splat-transform for example"),
    ("tif tiff dem hgt", FROM_GRID),
    ("xlsx xls ods", "save it as CSV"),
    ("mtl", "open the OBJ file that uses it"),
    ("zip gz 7z rar", UNPACK),
];

/// How files start, what they then are, and what to do with them.
const OTHER_STARTS: [(&[u8], &str, &str); 11] = [
    (b"Kaydara FBX", "an FBX file", FROM_SCENE),
    (b"BLENDER", "a Blender file", FROM_SCENE),
    (b"PXR-USDC", "a USD file", FROM_SCENE),
    (b"ISO-10303-21", "a STEP or IFC file", FROM_CAD),
    (b"ASTM-E57", "an E57 file", FROM_SCAN),
    (b"# .PCD", "a PCD file", FROM_SCAN),
    (b"ncols", "an Esri grid", FROM_GRID),
    (b"PK\x03\x04", "a ZIP archive", UNPACK),
    (b"\x1f\x8b\x08", "a gzip archive", UNPACK),
    (b"<!doctype html", "a web page", DOWNLOAD),
    (b"<html", "a web page", DOWNLOAD),
];

/// The place in a LAS header of the point format, whose top bit says that the points are compressed.
const POINT_FORMAT: usize = 104;

impl Format {
    /// The format of a file, by its name and its first bytes.
    pub(crate) fn of(path: &Path, start: &[u8]) -> Result<Self, String> {
        refuse_lfs_pointer(start)?;
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let starts_with = |magic: &[u8]| match (magic, extension.as_str()) {
            // A binary STL starts with eighty bytes of anything, such as its exporter's name.
            (b"BLENDER" | b"ncols", "stl") | (b"PK\x03\x04", "3mf") => false,
            ([b'<', ..] | b"ncols", _) => start.trim_ascii_start().to_ascii_lowercase().starts_with(magic),
            _ => start.starts_with(magic),
        };
        let by_name = OTHER_NAMES.iter().find(|(names, _)| names.split(' ').any(|name| name == extension));
        let by_start = OTHER_STARTS.iter().find(|(magic, ..)| starts_with(magic));
        let is_compressed = start.get(POINT_FORMAT).is_some_and(|&format| format >= 0x80);
        let las = if is_compressed { Self::Laz } else { Self::Las };
        match (extension.as_str(), start, by_name, by_start) {
            (_, [], ..) => Err("the file is empty".into()),
            (_, [b'g', b'l', b'T', b'F', 1 | 2, 0, ..], ..) => Ok(Self::Gltf),
            (_, [b'p', b'l', b'y', b'\n' | b'\r', ..], ..) => Ok(Self::Ply),
            (_, [b'L', b'A', b'S', b'F', ..], ..) if extension != "stl" => Ok(las),
            (_, _, Some((_, advice)), _) => Err(format!("unsupported format .{extension}; {advice}")),
            (.., Some((_, what, advice))) => Err(format!("unsupported format: this is {what}; {advice}")),
            ("gltf" | "glb", ..) => Ok(Self::Gltf),
            ("obj", ..) => Ok(Self::Obj),
            ("stl", ..) => Ok(Self::Stl),
            ("ply", ..) => Ok(Self::Ply),
            ("3mf", ..) => Ok(Self::ThreeMf),
            ("las" | "laz", ..) => Ok(las),
            ("xyz" | "xyzrgb" | "xyzn" | "asc" | "csv" | "txt", ..) => Ok(Self::Xyz),
            ("pts", ..) => Ok(Self::Pts),
            ("", ..) => Err(format!("unsupported format: the name has no extension; {SUPPORTED}")),
            _ => Err(format!("unsupported format .{extension}; {SUPPORTED}, so convert it to one of those")),
        }
    }

    /// Its usual name, such as `glTF`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gltf => "glTF",
            Self::Obj => "OBJ",
            Self::Stl => "STL",
            Self::Ply => "PLY",
            Self::ThreeMf => "3MF",
            Self::Las => "LAS",
            Self::Laz => "LAZ",
            Self::Xyz => "XYZ",
            Self::Pts => "PTS",
        }
    }

    /// The feature of this crate that reads it.
    pub(crate) fn feature(self) -> String {
        if self == Self::Pts { Self::Xyz } else { self }.name().to_lowercase()
    }

    /// The share of a load that goes to reading the file. A reader that then unpacks it reports the rest itself.
    pub(crate) fn share_of_reading(self) -> f32 {
        match self {
            #[cfg(feature = "gltf")]
            Self::Gltf => crate::gltf::SHARE_OF_READING,
            Self::ThreeMf | Self::Laz => 0.0,
            _ => 0.95,
        }
    }
}
