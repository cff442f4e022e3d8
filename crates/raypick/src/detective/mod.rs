//! Why a pick found what it did: in words, as data, and as lines to draw.
//!
//! ```
//! use raypick::detective::{Parts, Question, Verdict};
//! use raypick::{Angle, Camera, Lens, Matrix4, Object, Pixel, Scene, Shape, Vec3, Viewport};
//!
//! let sail = Shape::triangle([[-1.0, -1.0, -4.0], [1.0, -1.0, -4.0], [1.0, 1.0, -4.0]]);
//! let mut scene = Scene::new();
//! scene.insert(Object::new(sail).with_id(7), Matrix4::IDENTITY)?;
//! let lens = Lens::perspective(Angle::degrees(90.0));
//! let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400))?;
//!
//! let explanation = scene.explain(&camera, Pixel::physical(453, 200));
//! assert_eq!(explanation.summary(), "missed object 7 by 3 px, past edge 1 of triangle 0");
//!
//! // Keep it, and draw it in every frame while you fly around.
//! let drawing = explanation.draw(Parts::default());
//!
//! let about_8 = scene.explain(&camera, Question::at(Pixel::physical(453, 200)).about_id(8));
//! assert_eq!(about_8.findings[0].verdict, Verdict::NoGeometry);
//! # Ok::<(), raypick::Error>(())
//! ```
//!
//! The answer in an [`Explanation`] comes from the real query, and each verdict from the real query's rules, so it
//! cannot disagree with [`pick`](crate::Query::pick).

#[cfg(feature = "serde")]
mod capture;
mod drawing;
mod explanation;
mod inquiry;
mod judge;
mod near_miss;
mod nearby;
mod objects;
mod observers;
#[doc(hidden)]
pub mod plumbing;
mod question;
mod rivalry;
mod sentence;
mod splats;
mod verdict;

#[cfg(feature = "serde")]
pub use capture::{Capture, CaptureError, RecordedHit, Replay};
pub use drawing::{Part, Parts};
pub use explanation::Explanation;
pub use question::Question;
pub use splats::SplatLayer;
pub use verdict::{Collision, Filter, Finding, NearMiss, Subject, TieRule, TriangleMiss, Verdict};
