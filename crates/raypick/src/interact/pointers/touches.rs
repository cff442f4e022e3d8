//! Which fingers make a gesture, and when it ends.

use super::gesture::TwoFingers;
use super::pointer::Round;
use super::{Button, Input, PointerId, Pointers};

impl Pointers {
    /// Ends the gesture, if this input takes one of its fingers away.
    pub(super) fn end_gesture(&mut self, input: Input, round: &mut Round) {
        let is_about = |gesture: &mut TwoFingers| input.pointer().is_none_or(|id| gesture.fingers.contains(&id));
        let end = match input {
            Input::Release(_, Button::Primary) | Input::Leave(_) => TwoFingers::finish,
            // A finger that lands again has lost its release, and one that turns into a ray has no place on screen.
            Input::Cancel(_) | Input::CancelAll | Input::Press(_, Button::Primary) | Input::Aim(..) => {
                TwoFingers::cancel
            }
            _ => return,
        };
        if let Some(gesture) = self.gesture.take_if(is_about) {
            end(gesture, round);
        }
    }

    /// Takes a finger that has just landed for a gesture, if another is down, and says whether it did. A third finger is
    /// taken too, and does nothing.
    pub(super) fn join_gesture(&mut self, id: PointerId, round: &mut Round) -> bool {
        let mut others = self.pointers.iter().filter(|&(&other, pointer)| other != id && pointer.is_touching());
        let partner = others.next().map(|(&other, _)| other);
        let can_join = (self.gestures || self.gesture.is_some()) && self.pointers[&id].can_touch(&round.stage);
        let Some(partner) = partner.filter(|_| can_join) else { return false };

        let fingers = [partner, id];
        let taken = if self.gesture.is_some() { &fingers[1..] } else { &fingers };
        for (_, pointer) in self.pointers.iter_mut().filter(|(id, _)| taken.contains(id)) {
            pointer.give_to_gesture(round);
        }
        if self.gesture.is_none() {
            self.gesture = Some(TwoFingers::start(fingers, self.places(fingers, round), round));
        }
        true
    }

    /// Tells the gesture where its fingers are now.
    pub(super) fn move_gesture(&mut self, round: &Round) {
        if let Some(mut gesture) = self.gesture.take() {
            gesture.move_to(self.places(gesture.fingers, round));
            self.gesture = Some(gesture);
        }
    }

    fn places(&self, fingers: [PointerId; 2], round: &Round) -> [[f64; 2]; 2] {
        fingers.map(|finger| round.stage.camera.viewport().logical(self.pointers[&finger].pixel))
    }
}
