//! 3D mouse picking for any Rust program: a pixel becomes a ray, and the ray finds the object, triangle and point that
//! the user sees.
//!
//! ```
//! use raypick::{Angle, Camera, Lens, Matrix4, Mesh, Object, Pixel, Scene, Vec3, Viewport};
//!
//! let corners = vec![[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
//! let square = Mesh::new(corners, [0, 1, 2, 0, 2, 3])?;
//! let mut scene = Scene::new();
//! scene.insert(Object::new(square).with_id(7), Matrix4::from_translation([0.0, 0.0, -4.0]))?;
//!
//! let lens = Lens::perspective(Angle::degrees(60.0));
//! let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(1280, 720))?;
//!
//! let hit = scene.pick(&camera, Pixel::physical(640, 360)).unwrap();
//! assert_eq!((hit.id, hit.distance), (7, 4.0));
//! # Ok::<(), raypick::Error>(())
//! ```
//!
//! Put geometry in a [`Scene`], make a [`Camera`] from the matrices that you draw with, and ask. [`Query`] has every
//! question, and [`Options`] narrow them. For one ray with no scene, see [`BorrowedMesh`] and [`Shape::cast`].
//!
//! Your own vectors and matrices pass straight in, in `f32` or `f64`, and results come back through [`Vec3::to`] and
//! [`Matrix4::to`]. Matrices need your maths crate's `mint` feature: see [`IntoMatrix`].

mod bvh;
mod camera;
pub mod detective;
pub mod doctor;
pub mod draw;
mod error;
mod geometry;
pub mod interact;
mod math;
mod parallel;
mod process;
mod query;
mod scene;
mod tolerance;

pub use bvh::Indexing;
pub use camera::{Camera, ClipSpace, DepthRange, Lens, Pixel, ScreenPoint, Viewport};
pub use error::{Error, Result};
pub use geometry::{AlphaMask, Cutout, TextureFilter, VertexLayout, Wrap};
pub use geometry::{BorrowedMesh, Buffer, Geometry, Indices, IntoPositions, Mesh, Positions, Shape, VertexIndex};
pub use geometry::{BoxContents, CustomHit, CustomShape, Detail, IntoVectors, SurfaceHit, TriangleHit};
pub use geometry::{Diagonal, Heightfield};
pub use geometry::{Influence, MorphTarget, Pose, PosedMesh, Rig, Skin};
pub use geometry::{Lines, PointHit, Points, SegmentHit, SpriteHit, SpriteSize, Sprites};
pub use geometry::{SplatHit, Splats};
pub use math::{Aabb, Angle, IntoMatrix, Matrix4, Plane, Ray, Scalar, Vec3};
pub use query::{Circle, Coverage, Cycle, Depth, Region, Selected, Snap, SnapKind, Snapping};
pub use query::{Faces, Hit, Observer, Options, Query, Rejection, TestedBox};
pub use query::{HitImage, Piece, PixelHit, Volume};
pub use scene::*;

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
