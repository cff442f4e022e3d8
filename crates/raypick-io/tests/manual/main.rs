//! The Rust snippets of the manual, each run word for word, with the values that it takes for granted around it.
//!
//! `coverage` fails if a page has a snippet that no test holds. rustfmt is kept off the modules that hold them.

mod coverage;
#[rustfmt::skip]
mod explaining;
#[rustfmt::skip]
mod images;
#[rustfmt::skip]
mod interaction;
#[rustfmt::skip]
mod picking;
#[rustfmt::skip]
mod space;
mod splats;
#[rustfmt::skip]
mod terrain;

use std::path::{Path, PathBuf};
use std::sync::Once;

use raypick::{Angle, Camera, Handle, Lens, Matrix4, Mesh, Object, Scene, Vec3, Viewport};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Snippets name files by relative paths. This moves the process to an empty folder with a copy of the sample model.
fn enter_scratch_folder() {
    static ENTERED: Once = Once::new();
    ENTERED.call_once(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("manual");
        if folder.exists() {
            std::fs::remove_dir_all(&folder).unwrap();
        }
        ["assets", "tests"].iter().for_each(|name| std::fs::create_dir_all(folder.join(name)).unwrap());
        std::fs::copy(repository().join("assets/windmill.gltf"), folder.join("assets/windmill.gltf")).unwrap();
        std::env::set_current_dir(folder).unwrap();
    });
}

/// The pixel (x, y) looks along ((x - 400) / 200, (200 - y) / 200, -1). At z = -4, a unit is 50 pixels.
fn camera() -> Camera {
    let lens = Lens::perspective(Angle::degrees(90.0));
    Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400)).unwrap()
}

const CORNERS: [[f32; 3]; 4] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
const TRIANGLES: [u32; 6] = [0, 1, 2, 0, 2, 3];

fn square(id: u64) -> Object {
    Object::new(Mesh::new(CORNERS, TRIANGLES).unwrap()).with_id(id)
}

fn at(x: f64, y: f64, z: f64) -> Matrix4 {
    Matrix4::from_translation([x, y, z])
}

/// The README's scene: object 7 covers the pixels from (350, 150) to (450, 250).
fn one_square() -> (Scene, Handle) {
    let mut scene = Scene::new();
    let handle = scene.insert(square(7), at(0.0, 0.0, -4.0)).unwrap();
    (scene, handle)
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f64; 3]) {
    assert!(found.distance(expected.into()) < 1e-5, "{found} is not {expected:?}");
}
