//! What the detective is asked.

use std::fmt;

use super::Subject;
use crate::camera::Pixel;
use crate::scene::{Handle, InstanceRef};

/// A pointer to explain, and what you know about it. A bare [`Pixel`] converts into one.
///
/// ```
/// use raypick::Pixel;
/// use raypick::detective::Question;
///
/// let names = |_handle, id| (id == 7).then(|| "Wheel".to_owned());
/// let question = Question::at(Pixel::logical(320, 200)).about_id(7).with_names(&names);
/// ```
#[derive(Clone)]
pub struct Question<'a> {
    pub(super) pointer: Pixel,
    /// If there are none, the question is about whatever is near the pointer.
    pub(super) topics: Vec<Topic>,
    pub(super) held_by: Option<String>,
    names: Option<&'a dyn Fn(Handle, u64) -> Option<String>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Topic {
    Object(Handle),
    Id(u64),
}

impl Topic {
    pub fn id(&self) -> Option<u64> {
        if let Self::Id(id) = *self { Some(id) } else { None }
    }
}

impl<'a> Question<'a> {
    /// Asks about every object that the pointer's ray meets, and the few that it comes nearest to on screen.
    pub fn at(pointer: Pixel) -> Self {
        Self { pointer, topics: Vec::new(), held_by: None, names: None }
    }

    /// Asks about this object, wherever it is, in place of the nearby ones. Call it again to add another.
    #[must_use]
    pub fn about(mut self, object: Handle) -> Self {
        self.topics.push(Topic::Object(object));
        self
    }

    /// As [`about`](Self::about), for every object that has this [`id`](crate::Object::id).
    #[must_use]
    pub fn about_id(mut self, id: u64) -> Self {
        self.topics.push(Topic::Id(id));
        self
    }

    /// Says that the pointer is over this part of your UI, so that it never reaches the scene.
    #[must_use]
    pub fn held_by_ui(self, name: impl Into<String>) -> Self {
        Self { held_by: Some(name.into()), ..self }
    }

    /// Gives objects names, from their handle and id. One without a name is called by its id.
    #[must_use]
    pub fn with_names(self, names: &'a dyn Fn(Handle, u64) -> Option<String>) -> Self {
        Self { names: Some(names), ..self }
    }

    pub(super) fn subject(&self, instance: InstanceRef) -> Subject {
        let (handle, id) = (instance.handle, instance.object.id);
        Subject { handle: Some(handle), id: Some(id), name: self.names.and_then(|names| names(handle, id)) }
    }
}

impl From<Pixel> for Question<'_> {
    fn from(pointer: Pixel) -> Self {
        Self::at(pointer)
    }
}

impl fmt::Debug for Question<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Question");
        fields.field("pointer", &self.pointer).field("topics", &self.topics).field("held_by", &self.held_by);
        fields.finish_non_exhaustive()
    }
}
