//! 3MF archives, and the documents in them.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};

pub const ROOT: &str = "3D/3dmodel.model";

/// The unit square in the plane z = 0.
pub const MESH: &str = r#"<mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="1" y="1" z="0"/><vertex x="0" y="1" z="0"/>
</vertices><triangles><triangle v1="0" v2="1" v3="2"/><triangle v1="0" v2="2" v3="3"/></triangles></mesh>"#;

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for &(name, bytes) in files {
        let (mut entry, config) =
            archive.new_file(name).compression_method(CompressionMethod::DEFLATE).start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(bytes).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

pub fn document(resources: &str, build: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" requiredextensions="p">
<resources>{resources}</resources><build>{build}</build></model>"#
    )
}

pub fn square() -> String {
    document(&format!(r#"<object id="1" name="Square">{MESH}</object>"#), r#"<item objectid="1"/>"#)
}

/// An archive of a root document and, after a zero byte each, a document of parts and a slicer's settings. Damage to an
/// archive itself seldom gets past its checksums.
pub fn packed(documents: impl AsRef<[u8]>) -> Vec<u8> {
    let names = [ROOT, "3D/Objects/parts.model", "Metadata/model_settings.config"];
    zip(&Vec::from_iter(names.into_iter().zip(documents.as_ref().split(|&byte| byte == 0))))
}

/// As Bambu Studio writes a project: `Lid` is a red square, and a modifier 5 above it.
pub fn project() -> String {
    let group = r#"<object id="3"><components><component p:path="/3D/Objects/parts.model" objectid="1"/>
<component p:path="/3D/Objects/parts.model" objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 5"/></components></object>"#;
    let parts = format!(
        r##"<basematerials id="9"><base name="PLA" displaycolor="#FF0000FF"/></basematerials>
<object id="1" pid="9" pindex="0">{MESH}</object><object id="2" type="other">{MESH}</object>"##
    );
    let settings = r#"<config><object id="3"><metadata key="name" value="Lid"/>
<part id="1" subtype="normal_part"><metadata key="name" value="Top"/></part><part id="2" subtype="modifier_part"/>
</object><plate><metadata key="name" value="Plate"/></plate></config>"#;
    [&document(group, r#"<item objectid="3"/>"#), &document(&parts, ""), settings].join("\0")
}

/// As PrusaSlicer writes one: the square's second triangle is a negative volume.
pub fn volumes() -> String {
    let settings = r#"<config><object id="1">
<volume firstid="0" lastid="0"><metadata key="name" value="Body"/><metadata key="volume_type" value="ModelPart"/></volume>
<volume firstid="1" lastid="1"><metadata key="name" value="Hole"/><metadata key="volume_type" value="NegativeVolume"/></volume>
</object></config>"#;
    format!("{}\0\0{settings}", square())
}
