//! Opening, saving and closing.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Event, Key, Modifiers, PointerButton, ViewportCommand, ViewportEvent, ViewportId, vec2};
use raypick::Matrix4;

use super::driver::Driver;

pub const SAIL: &str = "o Sail\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n";
const FIN: &str = "solid Fin\nfacet normal 0 0 1\nouter loop\nvertex 2 0 0\nvertex 3 0 0\nvertex 2 1 0\nendloop\nendfacet\nendsolid\n";

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn drop_file(driver: &mut Driver, name: &str, text: &str) {
    let path = driver.folder.path().join(name);
    fs::write(&path, text).unwrap();
    driver.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    driver.settle();
}

fn moved_playground() -> Driver {
    let mut driver = Driver::playground();
    driver.drag(driver.over(0), vec2(40.0, -50.0));
    driver
}

fn sent(driver: &Driver, command: ViewportCommand) -> bool {
    driver.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&command)
}

/// Presses the window's close button, and says whether the window may close.
pub fn close(driver: &mut Driver) -> bool {
    driver.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    driver.harness.step();
    let closes = !sent(driver, ViewportCommand::CancelClose);
    driver.settle();
    closes
}

#[test]
#[ignore = "needs a GPU"]
fn files_open_together_from_the_command_line_and_alone_from_a_drop_or_the_dialog() {
    let mut driver = Driver::with_files(&[("sail.obj", SAIL), ("fin.stl", FIN)]);
    assert!(driver.shows("Sail") && driver.shows("Fin") && driver.shows("2 objects, 2 triangles"));
    driver.click(driver.on_screen([2.2, 0.2, 0.0]));
    assert_eq!(driver.selection(), [1]);

    drop_file(&mut driver, "dropped.obj", SAIL);
    assert_eq!((driver.app().document().name(), driver.selection()), ("dropped.obj", vec![]));

    driver.chord(Modifiers::COMMAND, Key::O);
    driver.enter_path(Path::new(&format!(" \"{}\"", driver.folder.path().join("fin.stl").display())));
    assert_eq!(driver.app().document().name(), "fin.stl");

    // A name is taken from the folder of the open file, and a folder is entered.
    fs::create_dir(driver.folder.path().join("more")).unwrap();
    fs::write(driver.folder.path().join("more/jib.obj"), SAIL).unwrap();
    driver.chord(Modifiers::COMMAND, Key::O);
    ["more", "jib.obj"].into_iter().for_each(|name| driver.enter_path(Path::new(name)));
    assert_eq!(driver.app().document().name(), "jib.obj");
}

#[test]
#[ignore = "needs a GPU"]
fn a_bad_file_shows_its_error_and_keeps_the_scene() {
    let mut driver = moved_playground();
    let place = driver.place(0);
    drop_file(&mut driver, "bad.obj", "v 0 0 0\nf 1 2 3\n");
    assert!(driver.shows("bad.obj: line 2"));
    assert_eq!((driver.app().document().name(), driver.place(0)), ("Playground", place));
    driver.choose("Dismiss");
    assert!(!driver.shows("bad.obj"));
}

#[test]
#[ignore = "needs a GPU"]
fn a_saved_layout_reopens_as_it_was() {
    let mut driver = moved_playground();
    driver.chord(Modifiers::COMMAND, Key::S);
    assert!(driver.shows("leaves out the hierarchy"));
    driver.enter_path(&driver.folder.path().join("layout"));
    assert!(driver.shows("Saved layout.glb"));

    // The second save asks nothing.
    driver.drag(driver.over(2), vec2(-20.0, -30.0));
    driver.chord(Modifiers::COMMAND, Key::S);
    assert!(close(&mut driver));

    let reopened = Driver::start(vec![driver.folder.path().join("layout.glb")], 1.0);
    for node in 0..driver.app().document().objects().len() {
        let corner = |matrix: Matrix4| matrix.transform_point([0.5; 3]);
        assert!(corner(reopened.transform(node)).distance(corner(driver.transform(node))) < 1e-9);
    }
    assert!(reopened.shows("Coral cube"));
}

#[test]
#[ignore = "needs a GPU"]
fn a_save_asks_before_it_replaces_a_file_and_asks_again_if_it_fails() {
    let mut driver = moved_playground();
    let taken = driver.folder.path().join("taken.glb");
    fs::write(&taken, "precious").unwrap();
    driver.chord(Modifiers::COMMAND, Key::S);
    driver.enter_path(&driver.folder.path().join("no such folder/scene.glb"));
    assert!(driver.shows("cannot write it"));

    driver.enter_path(&taken);
    driver.choose("Cancel");
    assert_eq!(fs::read(&taken).unwrap(), b"precious");

    let writable = taken.metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&taken, read_only).unwrap();
    driver.chord(Modifiers::COMMAND, Key::S);
    driver.enter_path(&taken);
    driver.choose("Replace");
    assert!(driver.shows("read-only") && fs::read(&taken).unwrap() == b"precious");

    fs::set_permissions(&taken, writable).unwrap();
    driver.enter_path(&taken);
    driver.choose("Replace");
    assert!(fs::read(&taken).unwrap().starts_with(b"glTF"));
}

#[test]
#[ignore = "needs a GPU"]
fn a_save_that_leaves_things_out_never_replaces_one_of_the_scenes_own_files() {
    let folder = tempfile::tempdir().unwrap();
    let (path, model) = (folder.path().join("cubes.glb"), raypick_viewer::playground::model());
    raypick_io::save_meshes(&path, &model, &model.pose(None)).unwrap();
    for (copies, expected) in [(2, "this file is an input"), (1, "Saved cubes.glb")] {
        let mut driver = Driver::start(vec![path.clone(); copies], 1.0);
        driver.chord(Modifiers::COMMAND, Key::S);
        driver.enter_path(&path);
        driver.choose("Replace");
        assert!(driver.shows(expected) && raypick_io::load(&path).unwrap().nodes.len() == model.nodes.len());
    }
}

#[test]
#[ignore = "needs a GPU"]
fn unsaved_moves_are_asked_about_before_closing_or_opening() {
    let mut driver = moved_playground();
    assert!(!close(&mut driver) && driver.shows("Save your moves?"));
    driver.choose("Cancel");

    drop_file(&mut driver, "sail.obj", SAIL);
    driver.key(Key::Escape);
    assert_eq!(driver.app().document().name(), "Playground");

    drop_file(&mut driver, "sail.obj", SAIL);
    driver.choose("Save");
    driver.enter_path(&driver.folder.path().join("kept.glb"));
    assert!(driver.app().document().name() == "sail.obj" && driver.folder.path().join("kept.glb").exists());

    driver.drag(driver.over(0), vec2(30.0, 0.0));
    assert!(!close(&mut driver));
    driver.choose("Discard");
    assert!(close(&mut driver));
}

#[test]
#[ignore = "needs a GPU"]
fn moves_that_were_undone_need_no_saving() {
    let mut driver = moved_playground();
    driver.chord(Modifiers::COMMAND, Key::Z);
    assert!(close(&mut driver));
}

#[test]
#[ignore = "needs a GPU and ../shared"]
fn a_skinned_and_animated_figure_is_dragged_by_its_skeleton_and_saved_so() {
    let fox = crate::oracle::shared_models::models().into_iter().find(|path| path.ends_with("Fox.glb")).unwrap();
    let mut driver = Driver::start(vec![fox], 1.0);
    let bounds = |driver: &Driver| {
        let document = driver.app().document();
        let moment = raypick_io::Moment { clip: 1, seconds: 0.3 };
        [document.pose(), &document.model().pose(Some(moment))]
            .map(|pose| crate::oracle::shared_models::bounds(document.model(), pose).center())
    };
    let [rest, walking] = bounds(&driver);
    driver.drag(driver.on_screen(rest + raypick::Vec3::Y * 10.0), vec2(50.0, 0.0));
    let offset = bounds(&driver)[0] - rest;
    assert!(offset.length() > 10.0);

    driver.chord(Modifiers::COMMAND, Key::S);
    assert!(driver.shows("Everything in the file is kept"));
    driver.enter_path(&driver.folder.path().join("fox.glb"));
    let saved = bounds(&Driver::start(vec![driver.folder.path().join("fox.glb")], 1.0));
    assert!(saved[0].distance(rest + offset) < 1e-3 && saved[1].distance(walking + offset) < 1e-3);
}

#[test]
#[ignore = "needs a GPU"]
fn a_rescue_saves_the_moves_and_replaces_no_file() {
    let mut driver = Driver::with_files(&[("sail.obj", SAIL)]);
    let [taken, free] = ["sail-moved.glb", "sail-moved.rescued.glb"].map(|name| driver.folder.path().join(name));
    fs::write(&taken, "precious").unwrap();
    assert!(driver.app().document().rescue() == "no moves were unsaved" && !free.exists());

    driver.drag(driver.over(0), vec2(30.0, 0.0));
    assert!(driver.app().document().rescue().ends_with("sail-moved.rescued.glb"));
    assert_eq!(fs::read(&taken).unwrap(), b"precious");
    assert!(Driver::start(vec![free], 1.0).place(0).distance(driver.place(0)) < 1e-6);
}

#[test]
#[ignore = "needs a GPU"]
fn an_exit_that_cannot_ask_keeps_unsaved_moves_in_a_new_file() {
    let (mut driver, path) = saved_playground();
    let saved = fs::read(&path).unwrap();
    driver.key(Key::H);
    assert_eq!(driver.exit(), None);

    driver.chord(Modifiers::COMMAND, Key::Z);
    driver.drag(driver.over(0), vec2(-20.0, -30.0));
    assert!(!close(&mut driver) && driver.exit().unwrap().ends_with("a.rescued.glb"));
    assert_saved(&driver, &path.with_extension("rescued.glb"));
    assert_eq!(fs::read(&path).unwrap(), saved);
}

#[test]
#[ignore = "needs a GPU"]
fn an_exit_finishes_a_save_and_keeps_nothing_that_was_discarded() {
    let (mut driver, path) = saved_playground();
    driver.drag(driver.over(0), vec2(-20.0, -30.0));
    driver.send(with_control(Key::S));
    assert_eq!(driver.exit(), None);
    assert_saved(&driver, &path);

    driver.drag(driver.over(0), vec2(30.0, 0.0));
    close(&mut driver);
    driver.choose("Discard");
    assert_eq!((driver.exit(), driver.folder.path().read_dir().unwrap().count()), (None, 1));
}

#[test]
#[ignore = "needs a GPU"]
fn moves_are_rescued_elsewhere_if_their_folder_cannot_be_written() {
    let (mut driver, _) = saved_playground();
    driver.drag(driver.over(0), vec2(-20.0, -30.0));
    fs::remove_dir_all(driver.folder.path()).unwrap();
    let outcome = driver.exit().unwrap();
    let rescued = Path::new(outcome.strip_prefix("your moves are saved in ").expect(&outcome));
    assert_saved(&driver, rescued);
    fs::remove_file(rescued).unwrap();
}

/// A moved playground, and the file that it is saved in.
fn saved_playground() -> (Driver, PathBuf) {
    let mut driver = moved_playground();
    let path = driver.folder.path().join("a.glb");
    driver.chord(Modifiers::COMMAND, Key::S);
    driver.enter_path(&path);
    (driver, path)
}

fn with_control(key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::COMMAND }
}

fn in_one_frame(driver: &mut Driver, events: impl IntoIterator<Item = Event>) {
    driver.harness.input_mut().events.extend(events);
    driver.settle();
}

#[track_caller]
fn assert_saved(driver: &Driver, path: &Path) {
    assert!(
        raypick_io::load(path).unwrap().pose(None).world_from_node[0].translation().distance(driver.place(0)) < 1e-9
    );
}

#[test]
#[ignore = "needs a GPU"]
fn a_save_comes_after_what_was_done_before_it_in_the_same_frame() {
    let (mut driver, path) = saved_playground();
    let moved = driver.place(0);
    in_one_frame(&mut driver, [Key::Z, Key::S].map(with_control));
    assert_ne!(driver.place(0), moved);
    assert_saved(&driver, &path);

    let (button, pos) = (PointerButton::Primary, driver.over(0) + vec2(-30.0, -30.0));
    driver.press(button, driver.over(0));
    driver.move_to(pos);
    assert!(driver.app().document().selection().contains(&0));
    let release = Event::PointerButton { pos, button, pressed: false, modifiers: Modifiers::NONE };
    in_one_frame(&mut driver, [release.clone(), with_control(Key::S)]);
    assert_saved(&driver, &path);

    // An Escape that comes first still cancels.
    let start = driver.place(2);
    driver.press(button, driver.over(2));
    driver.move_to(pos);
    assert_ne!(driver.place(2), start);
    in_one_frame(&mut driver, [with_control(Key::Escape), release]);
    assert_eq!(driver.place(2), start);
}

#[test]
#[ignore = "needs a GPU"]
fn a_file_that_is_saved_on_the_way_to_opening_it_opens_as_it_was_saved() {
    let (mut driver, path) = saved_playground();
    driver.drag(driver.over(0), vec2(-20.0, -30.0));
    assert!(!driver.shows("Saved a.glb"));
    let moved = driver.place(0);
    driver.chord(Modifiers::COMMAND, Key::O);
    driver.enter_path(&path);
    driver.choose("Save");
    assert!(driver.app().document().name() == "a.glb" && driver.place(0).distance(moved) < 1e-9);
}

#[test]
#[ignore = "needs a GPU"]
fn a_save_that_leaves_something_out_says_so_before_the_window_closes() {
    let mut driver = Driver::playground();
    fs::write(driver.folder.path().join("sail.mtl"), "newmtl Cloth\nmap_Kd cloth.png\n").unwrap();
    fs::write(driver.folder.path().join("cloth.png"), "no image").unwrap();
    let textured = SAIL.replace("f 1 2 3", "vt 0 0\nusemtl Cloth\nf 1/1 2/1 3/1");
    drop_file(&mut driver, "sail.obj", &format!("mtllib sail.mtl\n{textured}"));
    driver.choose("Dismiss");
    driver.drag(driver.over(0), vec2(30.0, 0.0));
    assert!(!close(&mut driver));
    driver.choose("Save");
    driver.enter_path(&driver.folder.path().join("kept.glb"));
    assert!(driver.shows("a texture is left out") && !sent(&driver, ViewportCommand::Close));
}
