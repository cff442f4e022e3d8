//! The rule that what a pointer begins, it ends once.

use raypick::interact::{Event, EventKind, Target};

/// What one pointer has begun and not ended.
#[derive(Debug, Default, PartialEq)]
pub struct Open {
    pub entered: Option<Target>,
    pub pressed: Option<Target>,
    pub dragged: Option<Target>,
}

impl Open {
    pub fn check(&mut self, event: &Event) {
        let target = Some(event.target);
        match event.kind {
            EventKind::Enter => assert_eq!((self.entered.replace(event.target), self.pressed), (None, None)),
            EventKind::Leave => assert_eq!((self.entered.take(), self.pressed), (target, None)),
            EventKind::Press(_) => {
                assert_eq!((self.pressed.replace(event.target), self.dragged), (None, None));
                assert_eq!(self.entered.unwrap_or(Target::Background), event.target);
            }
            EventKind::Release(_) => assert_eq!(self.pressed.take(), target),
            EventKind::DragStart(_) => assert_eq!((self.dragged.replace(event.target), self.pressed), (None, target)),
            EventKind::Drag(_) => assert_eq!(self.dragged, target),
            EventKind::Drop(grab) => assert!(self.dragged == Some(grab.target) && self.dragged != target),
            EventKind::DragEnd(_) => assert_eq!(self.dragged.take(), target),
            EventKind::Cancel(_) => {
                assert_eq!(self.pressed.take(), target);
                self.dragged = None;
            }
            _ => assert_eq!((self.pressed, self.dragged), (None, None)),
        }
    }
}
