//! Captures past a limit are refused, and small ones cannot ask for much memory or work.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use raypick::detective::{Capture, CaptureError, Parts, Question};
use raypick::*;
use serde_json::{Value, json};

use crate::captures::VERSION_1;
use crate::support::*;

const MEGABYTE: u64 = 1 << 20;

/// The file of a pick at the middle of the picture, to be edited.
fn file_of(scene: &Scene) -> Value {
    serde_json::from_slice(&scene.capture(&camera(), CENTER).unwrap().to_bytes().unwrap()).unwrap()
}

/// A file with its last object repeated, and each copy changed.
fn repeated(mut file: Value, count: usize, change: impl Fn(&mut Value, usize)) -> Value {
    let objects = file["objects"].as_array_mut().unwrap();
    let mut object = objects.pop().unwrap();
    objects.extend((0..count).map(|copy| {
        change(&mut object, copy);
        object.clone()
    }));
    file
}

fn open(file: &Value) -> Result<Capture, CaptureError> {
    Capture::from_bytes(file.to_string().as_bytes())
}

#[track_caller]
fn assert_too_large(file: &Value, expected: &str) {
    let error = open(file).unwrap_err();
    assert!(matches!(error, CaptureError::TooLarge { .. }) && error.to_string().contains(expected), "{error}");
}

/// The most memory that it takes to open a file, replay it and draw all of it.
fn megabytes_for(file: &Value) -> u64 {
    let bytes = file.to_string().into_bytes();
    let run = || assert!(!Capture::from_bytes(&bytes).unwrap().replay().explanation.draw(Parts::ALL).is_empty());
    allocation_counter::measure(run).bytes_max / MEGABYTE
}

/// Triangles over the middle of the picture, `step` apart.
fn stack(count: u16, step: f32) -> Mesh {
    let triangle = |z: f32| [[-1.0, -1.0, z], [1.0, -1.0, z], [0.0, 1.0, z]];
    let corners: Vec<_> = (0..count).flat_map(|layer| triangle(-4.0 - step * f32::from(layer))).collect();
    Mesh::new(corners, Indices::None).unwrap()
}

#[test]
fn limits_are_kept_in_saving_and_in_opening() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.raypick");
    fs::File::create(&path).unwrap().set_len(Capture::MAX_BYTES as u64 + 1).unwrap();
    assert_eq!(Capture::open(&path).unwrap_err().to_string(), "a capture holds at most 1073741824 bytes");

    let mut scene = scene_of([wall()]);
    let mut file = file_of(&scene);
    scene.set_sections([Plane::new([0.0; 3], -Vec3::Z).unwrap(); Capture::MAX_SECTIONS + 1]);
    assert!(matches!(scene.capture(&camera(), CENTER), Err(CaptureError::TooLarge { limit: 64, .. })));

    let (text, object) = (file.to_string(), file["objects"][0].to_string());
    let crowded = text.replace(&object, &vec![&object[..]; Capture::MAX_OBJECTS + 1].join(","));
    let message = Capture::from_bytes(crowded.as_bytes()).unwrap_err().to_string();
    assert_eq!(message, "a capture holds at most 100000 objects");

    file["about"] = json!(vec!["removed"; Capture::MAX_OBJECTS + 1]);
    assert_too_large(&file, "100000 objects");
}

#[test]
fn sharing_a_buffer_does_not_get_round_the_limits() {
    let mesh = file_of(&scene_of([Mesh::new(quad_corners(1.0, -4.0), vec![0; 300_000]).unwrap()]));
    assert!(open(&repeated(mesh.clone(), 2000, |_, _| ())).is_ok());
    assert_too_large(&repeated(mesh.clone(), 2001, |_, _| ()), "200000000 triangles");

    // With origins of their own these are no instances, and each could earn an index.
    let moved = |object: &mut Value, copy| object["geometry"]["mesh"]["vertices"]["origin"][0] = json!(copy);
    assert!(open(&repeated(mesh.clone(), 20, moved)).is_ok());
    assert_too_large(&repeated(mesh.clone(), 40, moved), "not instances");

    // A shape's finest approximation need not be its largest.
    let mut shapes = mesh;
    shapes["buffers"] = json!(["A".repeat(96 * 20_000), ""]);
    let approximations = json!([{"segments": 64, "triangles": 0}, {"segments": 65, "triangles": 1}]);
    shapes["objects"][0]["geometry"] =
        json!({"custom": {"min": [0, 0, 0], "max": [1, 1, 1], "rays": [], "approximations": approximations}});
    assert_too_large(&repeated(shapes, 300, |_, _| ()), "not instances");
}

#[test]
fn deep_or_long_json_is_refused_in_little_memory() {
    let (deep, long) = ("[".repeat(1_000_000) + &"]".repeat(1_000_000), format!("[{}0]", "0,".repeat(1_000_000)));
    for (value, field) in [(&deep, "\"radius\":5.0"), (&long, "\"radius\":5.0"), (&deep, "\"held_by\":null")] {
        let text = VERSION_1.replace(field, &format!("{}:{value}", field.split(':').next().unwrap()));
        let refuse = || assert!(matches!(Capture::from_bytes(text.as_bytes()), Err(CaptureError::Damaged { .. })));
        assert!(allocation_counter::measure(refuse).bytes_max < 4 * MEGABYTE, "{field}");
    }
}

#[test]
fn a_long_name_is_not_copied_for_each_collision() {
    let mut file = file_of(&scene_of([stack(64, 0.1)]));
    file["objects"][0]["name"] = json!("é".repeat(1 << 20));
    assert!(megabytes_for(&file) < 8);
    file["held_by"] = file["objects"][0]["name"].take();
    assert!(megabytes_for(&file) < 8);
}

#[test]
fn instances_take_no_memory_for_each_hit_or_edge() {
    let coincident = repeated(file_of(&scene_of([stack(2000, 0.0)])), 250, |_, _| ());
    assert!(megabytes_for(&coincident) < 64);
    let layered = repeated(file_of(&scene_of([stack(64, 0.1)])), 4000, |_, _| ());
    assert!(megabytes_for(&layered) < 64);
}

/// A wall that counts how often it is asked.
#[derive(Debug)]
struct Counting(Arc<AtomicUsize>);

impl CustomShape for Counting {
    fn bounds(&self) -> Aabb {
        Aabb::new([-1.0, -1.0, -2.0], [1.0, 1.0, -2.0])
    }

    fn cross(&self, _: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        self.0.fetch_add(1, Relaxed);
        crossing(2.0, Vec3::Z);
    }
}

#[test]
fn the_winner_is_not_searched_again_for_each_collision_behind_it() {
    let asked = Arc::new(AtomicUsize::new(0));
    let scene = scene_of([Object::new(Shape::custom(Counting(asked.clone()))), stack(64, 0.1).into()]);
    assert_eq!(scene.explain(&camera(), Question::at(CENTER)).collisions.len(), 65);
    assert!(asked.load(Relaxed) < 10, "{asked:?}");
}

#[test]
fn instances_share_an_index_and_a_pose_is_stored_once() {
    let mesh = stack(1000, 0.01).with_normals(vec![[0.0, 0.0, 1.0]; 3000]).unwrap();
    let posed = Rig::new(mesh).posed(Pose::rest()).unwrap();
    let [one, many] = [1, 10].map(|count| scene_of(vec![posed.clone(); count]).capture(&camera(), CENTER).unwrap());
    // Positions and normals, in base64.
    assert!(many.to_bytes().unwrap().len() < 2 * 3000 * 16 + 10_000);
    [&one, &many].map(Capture::scene).into_iter().for_each(Scene::prepare);
    assert!(many.scene().index_memory() < 2 * one.scene().index_memory());
}
