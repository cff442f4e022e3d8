//! `--csv`, read back by a parser that refuses rows of unequal length.

use crate::support::{DOWN_Z, Folder, TWO_SQUARES};

#[test]
fn each_command_has_a_row_for_each_answer() {
    let folder = Folder::new();
    let table = |line: &str, names| folder.run(&format!("{line} --csv").replace("CAMERA", DOWN_Z)).columns(names);
    let picks = table("pick squares.obj --at 450,200 --at 90000,0 CAMERA", "at_x at_y object kind face x z front_face");
    assert_eq!(picks, ["450|200|Near|triangle|0|0.5|-2|true", "90000|0||||||"]);
    let casts = table("cast squares.obj --ray 0.5,0,0,0,0,-1 --ray 0,0,0,0,0,1 --all", "ox dz id distance normal_z");
    assert_eq!(casts, ["0.5|-1|0|2|1", "0.5|-1|1|4|1", "0|1|||"]);
    let closest = table("closest squares.obj --point 0,0,1 --point 0,0,9 --within 5", "to_z inside object distance");
    assert_eq!(closest, ["1|false|Near|3", "9|false||"]);
    assert_eq!(
        table("snap squares.obj --at 497,204 CAMERA", "kind x y z pixels edge_x0 radius"),
        ["midpoint|1|0|-2|5|1|"]
    );
    assert_eq!(table("select squares.obj --rect 0,0,800,400 CAMERA", "id object node"), ["0|Near|", "1|Wall|"]);
    assert_eq!(table("info squares.obj", "object triangles splats min_x"), ["Near|2|0|-1", "Wall|2|0|-50"]);
    let verdicts = table("explain squares.obj --at 400,200 --capture a.raypick CAMERA", "object verdict by gap");
    assert_eq!(verdicts, ["Near|picked||", "Wall|occluded|Near|2"]);
    assert_eq!(table("replay a.raypick", "object distance"), ["Near|2"]);
}

#[test]
fn a_list_of_any_length_gets_one_header() {
    let run = |rays: &str| Folder::new().run_with_input("cast squares.obj --rays - --csv", rays).columns("object");
    assert_eq!(run(""), [""; 0]);
    assert_eq!(run(&"0 0.5 0 0 0 -1\n".repeat(20_000)), ["Near"; 20_000]);
}

#[test]
fn names_from_a_file_stay_text() {
    let model = TWO_SQUARES.replace("Near", "=HYPERLINK(\"x\",\"y\")").replace("Wall", "007");
    let folder = Folder::new().with("a.obj", model).with("a.csv", "x,y,z,@SUM(A1),id\n0,0,0,-5,6\n");
    for command in ["pick --at 400,200 --all", "select --rect 0,0,800,400", "explain --at 400,200"] {
        let run = folder.run(&format!("{command} a.obj {DOWN_Z} --csv"));
        assert_eq!(run.columns("object"), ["'=HYPERLINK(\"x\",\"y\")", "'007"], "{command}");
    }
    let verdicts = folder.run(&format!("explain a.obj --at 400,200 {DOWN_Z} --csv")).columns("by");
    assert_eq!(verdicts[1], "'=HYPERLINK(\"x\",\"y\")");
    // A property's name is text too, and one that a column already has gets a prefix. A negative number stays a number.
    assert_eq!(folder.run("closest a.csv --point 0,0,0 --csv").columns("'@SUM(A1) id properties.id"), ["-5|0|6"]);
}
