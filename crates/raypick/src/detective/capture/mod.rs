//! One pick in one file.

mod answers;
mod buffers;
mod camera;
mod closest;
mod custom;
mod error;
mod geometry;
mod instances;
mod object;
mod record;
mod replay;
mod schema;
mod stage;
mod text;
mod whole_scene;

use std::io::Read;
use std::path::Path;
use std::{fmt, fs};

pub use error::CaptureError;
use error::{Result, at_most};
pub use replay::{RecordedHit, Replay};
use schema::File;
use stage::Stage;

use super::{Question, Subject};
use crate::camera::Camera;
use crate::detective::plumbing::{replace_file, write_json};
use crate::query::{Options, Query};
use crate::scene::{Handle, Scene};

/// One pick with all that it needs: the camera, the pointer, the options, the objects that mattered as they were posed,
/// and the answer. Attach its file to a bug report, open it in the viewer, or keep it as a test.
///
/// Your filter and your own shapes are recorded by their answers. Each object in it is there whole.
///
/// ```
/// use raypick::detective::Capture;
/// # use raypick::{Angle, Camera, Lens, Matrix4, Object, Pixel, Scene, Shape, Vec3, Viewport};
/// # let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, Lens::orthographic(4.0), Viewport::new(800, 400))?;
/// # let mut scene = Scene::new();
/// # scene.insert(Object::new(Shape::sphere([0.0, 0.0, -3.0], 1.0)).with_id(7), Matrix4::IDENTITY)?;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("miss.raypick");
///
/// scene.capture(&camera, Pixel::physical(400, 200))?.save(&path)?;
///
/// let replay = Capture::open(&path)?.replay();
/// assert!(replay.agrees());
/// assert_eq!(replay.explanation.summary(), "picked object 7, 2 away");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Capture {
    file: File,
    stage: Stage,
}

impl Scene {
    /// Records a pick: [`Query::capture`].
    pub fn capture<'q>(&self, camera: &Camera, question: impl Into<Question<'q>>) -> Result<Capture> {
        self.query(Options::new()).capture(camera, question)
    }
}

impl Query<'_> {
    /// Records the pick that [`explain`](Self::explain) explains. It fails only past one of [`Capture`]'s limits.
    pub fn capture<'q>(&self, camera: &Camera, question: impl Into<Question<'q>>) -> Result<Capture> {
        Capture::new(record::record(self, camera, &question.into())?)
    }
}

impl Capture {
    /// The usual extension of its file.
    pub const EXTENSION: &str = "raypick";
    /// The largest file.
    pub const MAX_BYTES: usize = 1 << 30;
    /// The most objects, and the most that are asked about.
    pub const MAX_OBJECTS: usize = 100_000;
    /// The most triangles, segments and points, counting each instance.
    pub const MAX_PRIMITIVES: usize = 200_000_000;
    /// The most triangles, segments and points that are not instances, beyond one for each byte of the file's buffers.
    /// Only geometry that uses the same buffers over and over, in different ways, comes near it.
    pub const MAX_REUSED_PRIMITIVES: usize = 2_000_000;
    /// The most section planes that cut one object.
    pub const MAX_SECTIONS: usize = 64;

    fn new(file: File) -> Result<Self> {
        Ok(Self { stage: Stage::new(&file)?, file })
    }

    /// Reads and checks a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (mut file, mut bytes) = (fs::File::open(path)?, Vec::new());
        at_most(file.metadata()?.len().try_into().unwrap_or(usize::MAX), Self::MAX_BYTES, "bytes")?;
        // The start is enough to turn away something else, however long that is.
        (&mut file).take(4096).read_to_end(&mut bytes)?;
        text::json_of(&bytes)?;
        file.take(Self::MAX_BYTES as u64).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// As [`open`](Self::open), from memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        at_most(bytes.len(), Self::MAX_BYTES, "bytes")?;
        Self::new(text::parse(bytes)?)
    }

    /// Writes its file. A file that is already there is replaced whole, or left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let bytes = self.to_bytes()?;
        Ok(replace_file(path.as_ref(), |out| out.write_all(&bytes))?)
    }

    /// The bytes of its file, for where there is no file system.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        write_json(&mut bytes, &self.file)?;
        bytes.push(b'\n');
        at_most(bytes.len(), Self::MAX_BYTES, "bytes").map(|()| bytes)
    }

    /// Runs the pick again. Its explanation cuts a name short after 256 bytes; [`name`](Self::name) gives all of it.
    pub fn replay(&self) -> Replay {
        let recorded = self.file.answer.as_ref().map(|answer| {
            let (object, handle) = (&self.file.objects[answer.object], self.stage.handles[answer.object]);
            RecordedHit {
                subject: Subject { handle: Some(handle), id: Some(object.id), name: object.name.clone() },
                primitive: answer.primitive,
                point: answer.point.into(),
                normal: answer.normal.into(),
                distance: answer.distance,
                front_face: answer.front_face,
            }
        });
        Replay { explanation: self.stage.replay(&self.file), recorded }
    }

    /// Its objects, with their own ids and new handles.
    pub fn scene(&self) -> &Scene {
        &self.stage.scene
    }

    /// What an object of its [`scene`](Self::scene) was called.
    pub fn name(&self, object: Handle) -> Option<&str> {
        self.file.objects[*self.stage.numbers.get(&object)?].name.as_deref()
    }

    /// Adds some text of your own, such as your program's version or the frame's number.
    #[must_use]
    pub fn with_note(mut self, key: impl Into<String>, text: impl Into<String>) -> Self {
        self.file.notes.insert(key.into(), text.into());
        self
    }

    /// The text that was added under a key.
    pub fn note(&self, key: &str) -> Option<&str> {
        self.file.notes.get(key).map(String::as_str)
    }
}

impl fmt::Debug for Capture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Capture({} objects)", self.file.objects.len())
    }
}
