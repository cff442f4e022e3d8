//! 3MF.

use raypick::Vec3;
use raypick_io::Model;

use crate::samples::three_mf::{MESH, ROOT, document, packed, project, square, volumes, zip};
use crate::support::{Staged, assert_near, assert_refused, assert_square, load};

fn staged(documents: &str) -> Staged {
    Staged::new(load("a.3mf", packed(documents)))
}

fn name_under(staged: &Staged, x: f64, y: f64) -> Option<&str> {
    staged.under(x, y).map(|hit| &staged.model.nodes[hit.id as usize].name[..])
}

#[test]
fn a_mesh_keeps_its_name_and_unit_and_has_z_up() {
    let model = load("a.3MF", packed(square().replace("Square", "Nut &amp; b&#246;lt").replace("millimeter", "inch")));
    assert_square(&model);
    assert_eq!((&model.nodes[0].name[..], model.unit, model.up_axis()), ("Nut & bölt", Some("in"), Vec3::Z));
    assert_eq!(load("a.3mf", packed(square().replace(r#"unit="millimeter""#, ""))).unit, Some("mm"));
}

#[test]
fn the_build_places_objects_and_their_components() {
    // The component is twice as long. One item is turned a quarter from x to y, and one is mirrored.
    let resources = format!(
        r#"<object id="1">{MESH}</object><object id="7" name="Unused">{MESH}</object><object id="2" name="Pair">
        <components><component objectid="1" transform="2 0 0 0 1 0 0 0 1 1 0 3"/></components></object>"#
    );
    let build = r#"<item objectid="2" transform="0 1 0 -1 0 0 0 0 1 10 20 30"/>
        <item objectid="1" transform="-1 0 0 0 1 0 0 0 1 0 0 0"/>"#;
    let staged = staged(&document(&resources, build));
    assert_near(staged.under(9.5, 22.9).unwrap().point, [9.5, 22.9, 33.0]);
    let names = [(9.5, 21.1), (9.5, 20.9), (-0.5, 0.5), (0.5, 0.5)].map(|(x, y)| name_under(&staged, x, y));
    assert_eq!(names, [Some("Pair"), None, Some("object 1"), None]);
    assert!(staged.under(-0.5, 0.2).unwrap().front_face);
    assert_eq!(staged.model.meshes.len(), 1);
}

#[test]
fn a_slicers_project_has_its_names_and_hides_what_is_not_printed() {
    let project = staged(&project());
    assert_eq!((name_under(&project, 0.5, 0.2), &project.model.nodes[0].name[..]), (Some("Top"), "Lid"));
    assert_near(project.under(0.5, 0.2).unwrap().point, [0.5, 0.2, 0.0]);
    assert!(project.model.warnings[0].contains("modifiers are hidden"));

    let volumes = staged(&volumes());
    assert_eq!([name_under(&volumes, 0.8, 0.2), name_under(&volumes, 0.2, 0.8)], [Some("Body"), None]);
}

#[test]
fn broken_settings_are_only_a_warning() {
    let model = load("a.3mf", packed(square() + "\0\0<config><object>"));
    assert_square(&model);
    assert!(model.warnings[0].starts_with("the slicer's names and modifiers are left out"));
}

#[test]
fn colours_go_by_the_object_or_the_corner() {
    let base_color = |model: &Model, node| model.material_of(&model.parts_of(node)[0]).base_color;
    assert_eq!(base_color(&load("a.3mf", packed(project())), 1), [1.0, 0.0, 0.0, 1.0]);

    let group = r##"<m:colorgroup id="5"><m:color color="#00FF00"/><m:color color="#0000ff"/></m:colorgroup><object"##;
    let text = square().replace("<object", group).replace(r#"v3="3""#, r#"v3="3" pid="5" p1="0" p2="1" p3="0""#);
    let model = load("a.3mf", packed(text));
    let (part, [green, blue]) = (&model.parts_of(0)[0], [[0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]]);
    assert_eq!(part.colors.as_ref().unwrap()[2..], [[1.0; 4], green, blue, green]);
    assert_eq!(Vec::from_iter(part.vertices_of(1).map(|vertex| part.vertex_in_file(vertex))), [0, 2, 3]);
}

#[test]
fn the_root_is_where_the_relationships_say_in_any_spelling() {
    let relationships = r#"<Relationships><Relationship Target="/Metadata/a.png" Type="a/thumbnail"/>
        <Relationship Target="/3D/My%20Part.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
        </Relationships>"#;
    let files = [("_rels/.rels", relationships.as_bytes()), ("3d/my part.model", &square().into_bytes())];
    assert_square(&load("a.3mf", zip(&files)));
}

#[test]
fn a_document_may_be_written_in_any_way_that_xml_allows() {
    for text in [
        format!("\u{feff}{}", square()),
        square().replace('\n', "\r\n").replace('"', "'"),
        square().replace("/><", "/>\n\t<!-- <vertex/> --><"),
        square().replace(r#"z="0"/>"#, r#"z = " -0.0E+0 " ></vertex>"#),
        square().replace(r#"x="1" y="0""#, r#"y="0" q:x="9" x="+1""#),
        square()
            .replace("</", "<\0")
            .replace("<?", "\x01")
            .replace("<", "<c:")
            .replace("c:\0", "/c:")
            .replace('\x01', "<?"),
    ] {
        assert_square(&load("a.3mf", packed(text)));
    }
}

#[test]
fn a_bad_document_is_refused_with_its_place_and_cause() {
    let own_component = r#"<components><component objectid="1"/></components></object>"#;
    for (sound, bad, message) in [
        (r#"v3="3""#, r#"v3="4""#, "vertex 4 is out of range: the object has 4"),
        (r#"v3="3""#, r#"v3="-1""#, "expected a whole number"),
        (r#" v3="3""#, "", "`triangle` needs v1, v2 and v3"),
        (r#"y="1""#, r#"y="1,5""#, "expected a finite number with a decimal point, not `1,5`"),
        (r#"y="1""#, r#"y="NaN""#, "a.3mf: 3d/3dmodel.model, byte "),
        ("millimeter", "furlong", "`furlong` is not a unit of 3MF"),
        ("production/2015/06", "beamlattice/2017/02", "beamlattice/2017/02` is not supported; export plain meshes"),
        (r#"objectid="1""#, r#"objectid="2""#, "has no object 2"),
        (r#"objectid="1""#, r#"objectid="1" p:path="/gone.model""#, "the archive has no `gone.model`"),
        (r#"objectid="1""#, r#"objectid="1" transform="1 0 0""#, "a transform has 12 numbers"),
        (r#"<item objectid="1"/>"#, "", "its build holds no object"),
        ("</object>", r#"</object><object id="1"/>"#, "two objects have the id 1"),
        ("</object>", own_component, "an object is among its own components"),
        ("</model>", "", "cut short"),
    ] {
        assert_refused("a.3mf", packed(square().replace(sound, bad)), message);
    }
}

#[test]
fn a_name_counts_toward_the_limit_for_each_volume_that_has_it() {
    let triangles = r#"<triangle v1="0" v2="1" v3="2"/>"#.repeat(998) + "</triangles>";
    let model = square().replace("Square", &"a".repeat(1 << 20)).replace("</triangles>", &triangles);
    let volume = |at| format!(r#"<volume firstid="{at}" lastid="{at}"><metadata key="name" value="b"/></volume>"#);
    let settings = format!(r#"<config><object id="1">{}</object></config>"#, String::from_iter((0..1000).map(volume)));
    assert_refused("a.3mf", packed(format!("{model}\0\0{settings}")), "expands past the limit");
}

#[test]
fn a_bad_archive_is_refused() {
    assert_refused("a.3mf", square(), "a 3MF file is a ZIP archive, and this is not");
    assert_refused("a.3mf", zip(&[("part.stl", b"solid")]), "the archive has no `3d/3dmodel.model`");
    assert_refused("a.3mf", zip(&[(&"a".repeat(1025), b"")]), "more bytes in the name of a file than the limit");
    // The checksum is 16 bytes into the file's entry in the directory.
    let mut archive = zip(&[(ROOT, square().as_bytes())]);
    let entry = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[entry + 16] ^= 1;
    assert_refused("a.3mf", archive, "checksum");
}
