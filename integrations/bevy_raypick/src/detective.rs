//! Why a pointer does, or does not, hover an entity.

use std::cmp::Reverse;
use std::fmt;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_picking::hover::HoverMap;
use bevy_picking::pointer::PointerId;
use raypick::detective::plumbing::printable;
use raypick::detective::{Explanation, Question, Verdict};
use raypick::{Handle, Hit};

use crate::mirror::entity_of;
use crate::rules::Rules;
use crate::views::{View, Views};
use crate::{RaypickScene, Reason};

/// Says why a pointer does, or does not, hover an entity. Use it in `Update` or in a pointer event's observer, where it
/// sees what the backend saw.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_picking::pointer::PointerId;
/// use bevy_raypick::Detective;
///
/// #[derive(Component)]
/// struct Door;
///
/// fn why_not_the_door(detective: Detective, door: Single<Entity, With<Door>>) {
///     // "missed Door by 3 px, past edge 1 of triangle 0", "Door shares no RenderLayers with the camera", ...
///     println!("{}", detective.explain(PointerId::Mouse, *door));
/// }
/// # bevy_ecs::system::assert_is_system(why_not_the_door);
/// ```
#[derive(SystemParam)]
pub struct Detective<'w, 's> {
    mirror: Res<'w, RaypickScene>,
    views: Views<'w, 's>,
    rules: Rules<'w, 's>,
    hovered: Option<Res<'w, HoverMap>>,
    names: Query<'w, 's, Option<&'static Name>>,
}

/// The answer about one entity. It prints as one sentence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The entity's `Name`, or its number.
    pub name: String,
    /// The camera that was looked through: of those under the pointer, the last drawn that can pick the entity.
    pub camera: Option<Entity>,
    /// What stands in the way on Bevy's side, if anything does.
    pub reason: Option<Reason>,
    /// The pick itself, frozen, with a verdict on the entity's geometry. `None` if there was no pixel to pick at.
    pub explanation: Option<Explanation>,
    sentence: String,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence)
    }
}

impl Detective<'_, '_> {
    /// Why this pointer does, or does not, hover this entity.
    pub fn explain(&self, pointer: PointerId, entity: Entity) -> Report {
        let admits = |view: &View| self.rules.check_camera(view.camera).and(self.rules.check(entity, view.camera));
        let views = self.views.iter().filter(|view| view.pointer == pointer);
        let view = views.max_by_key(|view| (admits(view).is_ok(), view.order, view.camera));
        let object = if self.names.contains(entity) { self.mirror.find(entity) } else { Err(Reason::Gone) };
        let explanation = view.as_ref().and_then(|view| self.look(view, object.clone().ok()));

        let verdict = object.and_then(|handle| {
            let view = view.as_ref().ok_or(Reason::NoCamera)?;
            admits(view)?;
            let explanation = explanation.as_ref().ok_or(Reason::OwnRay)?;
            if explanation.hit.is_some_and(|hit| hit.object == handle) {
                self.check_hover(pointer, entity)?;
            }
            match explanation.finding(handle).map(|finding| &finding.verdict) {
                // The entity is admitted, so the filter can only have been culling.
                Some(Verdict::Filtered { .. }) if view.eye.inverts_culling => return Err(Reason::InvertedCamera),
                Some(Verdict::BackFace) if self.mirror.is_turned_over(handle) => return Err(Reason::Mirrored),
                _ => {}
            }
            Ok(explanation.finding(handle).map_or_else(|| explanation.summary(), ToString::to_string))
        });
        let name = self.name(entity);
        let sentence = verdict.clone().unwrap_or_else(|reason| match reason {
            Reason::Covered(by) => format!("{name} is under the pointer, but {} blocks it", self.name(by)),
            reason => format!("{name} {reason}"),
        });
        Report { name, camera: view.map(|view| view.camera), reason: verdict.err(), explanation, sentence }
    }

    /// A verdict on every mesh under or near the pointer, through the last drawn camera that hits any. `None` if the
    /// pointer is over no camera that picks.
    ///
    /// This is about geometry: the nearest mesh counts as picked, whether or not it blocks. For the full answer about one
    /// entity, ask [`explain`](Self::explain).
    pub fn explain_pointer(&self, pointer: PointerId) -> Option<Explanation> {
        let views =
            self.views.iter().filter(|view| view.pointer == pointer && self.rules.check_camera(view.camera).is_ok());
        let explained = views.filter_map(|view| Some((self.look(&view, None)?, view.order)));
        // With no hit anywhere, the first camera is likely the one that shows the world.
        let rank = |(explanation, order): &(Explanation, isize)| (explanation.hit.map(|_| *order), Reverse(*order));
        explained.max_by_key(rank).map(|(explanation, _)| explanation)
    }

    fn look(&self, view: &View, subject: Option<Handle>) -> Option<Explanation> {
        let (camera, pixel) = view.source.as_ref()?;
        let counts = |hit: &Hit| {
            let entity = entity_of(hit.id);
            // What lets the pointer through hides nothing from the subject.
            let matters =
                subject.is_none_or(|subject| subject == hit.object) || self.rules.pickable(entity).should_block_lower;
            matters && self.rules.check(entity, view.camera).is_ok()
        };
        let names = |_, id| Some(self.name(entity_of(id)));
        let question = subject.into_iter().fold(Question::at(*pixel).with_names(&names), Question::about);
        Some(view.eye.ask(self.mirror.scene(), &[], Some(&counts), |query| query.explain(camera, question)))
    }

    /// Whether an entity that the backend reported came through Bevy's own sorting of all backends' hits.
    fn check_hover(&self, pointer: PointerId, entity: Entity) -> Result<(), Reason> {
        if !self.rules.pickable(entity).is_hoverable {
            return Err(Reason::NotHoverable);
        }
        let hovered =
            self.hovered.as_ref().and_then(|map| map.get(&pointer)).filter(|hovered| !hovered.contains_key(&entity));
        let blocker =
            hovered.and_then(|hovered| hovered.keys().find(|&&other| self.rules.pickable(other).should_block_lower));
        blocker.map_or(Ok(()), |&blocker| Err(Reason::Covered(blocker)))
    }

    fn name(&self, entity: Entity) -> String {
        let name = self.names.get(entity).ok().flatten().filter(|name| !name.is_empty());
        name.map_or_else(|| format!("entity {entity}"), |name| printable(name))
    }
}
