//! Box and lasso selection, and snapping.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Rect, Vec2, Vec3};
use raypick::{Camera, Hit, Query, Region, Selected, SnapKind, Snapping};

use crate::RaypickScene;
use crate::convert::{self, vector};
use crate::mirror::entity_of;
use crate::rules::Rules;
use crate::views::Views;

/// Selects and snaps through a camera. It sees what a pointer sees there, in the frame that was last drawn. Positions are
/// a pointer's: logical pixels from the window's top left.
///
/// Nothing is found through a camera that has not drawn yet, nor in a region that is not finite.
///
/// ```
/// use bevy_camera::Camera;
/// use bevy_ecs::prelude::*;
/// use bevy_math::Rect;
/// use bevy_raypick::ScreenQuery;
///
/// fn marquee(screen: ScreenQuery, camera: Single<Entity, With<Camera>>) {
///     for entity in screen.select_box(*camera, Rect::new(100.0, 100.0, 300.0, 200.0)) {
///         println!("{entity} is in the box");
///     }
/// }
/// # bevy_ecs::system::assert_is_system(marquee);
/// ```
#[derive(SystemParam)]
pub struct ScreenQuery<'w, 's> {
    mirror: Res<'w, RaypickScene>,
    views: Views<'w, 's>,
    rules: Rules<'w, 's>,
}

/// Where a pointer snapped to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SnapHit {
    /// The entity with the mesh.
    pub entity: Entity,
    /// Whether it is a vertex, the middle of an edge, a point of an edge or one of a face.
    pub kind: SnapKind,
    /// The point, in world space.
    pub point: Vec3,
    /// The ends of its edge, if it is on one.
    pub edge: Option<[Vec3; 2]>,
    /// The normal on the side that the camera sees, if it is on a face.
    pub normal: Option<Vec3>,
}

impl ScreenQuery<'_, '_> {
    /// The entities that can be seen in a rectangle.
    pub fn select_box(&self, camera: Entity, rect: Rect) -> Vec<Entity> {
        let region = Region::rectangle(convert::pixel(rect.min), convert::pixel(rect.max));
        region.map(|region| self.select(camera, &region)).unwrap_or_default()
    }

    /// The entities that can be seen within a path.
    pub fn select_lasso(&self, camera: Entity, path: &[Vec2]) -> Vec<Entity> {
        let region = Region::lasso(path.iter().copied().map(convert::pixel));
        region.map(|region| self.select(camera, &region)).unwrap_or_default()
    }

    /// The entities in any region, which may also take what is hidden, or only what it contains.
    pub fn select(&self, camera: Entity, region: &Region) -> Vec<Entity> {
        let handles = self.over_all(camera, |query, view| query.select(view, region));
        self.mirror.entities(handles).filter(|&entity| self.rules.pickable(entity).is_hoverable).collect()
    }

    /// The same, with the numbers of each one's triangles, segments or points there.
    pub fn select_primitives(&self, camera: Entity, region: &Region) -> Vec<(Entity, Vec<u32>)> {
        self.hoverable(self.over_all(camera, |query, view| query.select_primitives(view, region)))
    }

    /// The same, with the numbers of its vertices.
    pub fn select_vertices(&self, camera: Entity, region: &Region) -> Vec<(Entity, Vec<u32>)> {
        self.hoverable(self.over_all(camera, |query, view| query.select_vertices(view, region)))
    }

    /// The visible vertex, midpoint, edge or face near a position. Exclude the entities that are being dragged.
    pub fn snap(&self, camera: Entity, position: Vec2, snapping: Snapping, exclude: &[Entity]) -> Option<SnapHit> {
        let eye = self.views.eye(camera).filter(|_| self.rules.check_camera(camera).is_ok())?;
        let admitted = |hit: &Hit| self.rules.check(entity_of(hit.id), camera).is_ok();
        let snap = eye.ask(self.mirror.scene(), &self.mirror.handles(exclude), Some(&admitted), |query| {
            query.snap(eye.camera.as_ref()?, convert::pixel(position), snapping)
        })?;
        let (edge, normal) = (snap.edge.map(|ends| ends.map(vector)), snap.normal.map(vector));
        Some(SnapHit { entity: entity_of(snap.id), kind: snap.kind, point: vector(snap.point), edge, normal })
    }

    /// Asks about a whole region. A filter would be asked at each pixel, so what does not count is excluded beforehand.
    fn over_all<T>(&self, camera: Entity, ask: impl FnOnce(Query, &Camera) -> Vec<T>) -> Vec<T> {
        let (scene, eye) = (self.mirror.scene(), self.rules.check_camera(camera).ok().and(self.views.eye(camera)));
        let Some((eye, view)) = eye.and_then(|eye| Some((eye, eye.camera?))) else { return Vec::new() };
        let counts = |id| self.rules.check(entity_of(id), camera).is_ok();
        let exclude: Vec<_> = scene.iter().filter(|(_, object)| !counts(object.id)).map(|(handle, _)| handle).collect();
        eye.ask(scene, &exclude, None, |query| ask(query, &view))
    }

    fn hoverable(&self, selected: Vec<Selected>) -> Vec<(Entity, Vec<u32>)> {
        let parts = selected.into_iter().map(convert::parts);
        parts.filter(|&(entity, _)| self.rules.pickable(entity).is_hoverable).collect()
    }
}
