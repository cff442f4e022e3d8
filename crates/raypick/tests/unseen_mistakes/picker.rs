//! An engine's own picker, which is right unless it is told to make a mistake.

use glam::{DMat4, DVec2, DVec3, dvec2};

use crate::mistakes::Slip::{self, *};
use crate::world::*;

pub struct Hit {
    pub id: u64,
    pub point: DVec3,
    pub normal: DVec3,
    distance: f64,
}

pub struct Picker {
    slip: Option<Slip>,
    nodes: Vec<Node>,
}

impl Picker {
    pub fn new(slip: Option<Slip>) -> Self {
        Self { slip, nodes: nodes() }
    }

    fn has(&self, slip: Slip) -> bool {
        self.slip == Some(slip)
    }

    fn device(&self, physical: DVec2) -> DVec2 {
        let pointer = match self.slip {
            Some(TitleBar) => physical + dvec2(0.0, 45.0),
            Some(ScaleRounded) => physical / SCALE * SCALE.round(),
            Some(AxesSwapped) => dvec2(physical.y, physical.x),
            Some(ClampedToOldWindow) => physical.min(dvec2(1024.0, 600.0)),
            _ => physical,
        };
        let size = match self.slip {
            Some(WindowSize) => WINDOW,
            Some(BothByWidth) => DVec2::splat(SIZE.x),
            _ => SIZE,
        };
        let unit = (pointer - CORNER) / size;
        let unit = if self.has(NoFlip) { unit } else { dvec2(unit.x, 1.0 - unit.y) };
        match self.slip {
            Some(ZeroToOne) => unit,
            Some(NotDoubled) => unit - 0.5,
            _ => unit * 2.0 - 1.0,
        }
    }

    /// The origin, and a direction of unit length.
    pub fn ray(&self, physical: DVec2) -> (DVec3, DVec3) {
        let device = self.device(physical);
        let pose = if self.has(ViewNotInverted) { view() } else { view().inverse() };
        let in_view = |depth| projection().inverse().project_point3(device.extend(depth));
        let (near, far) = (pose.transform_point3(in_view(-1.0)), pose.transform_point3(in_view(1.0)));
        let direction = match self.slip {
            Some(DirectionAsPoint) => pose.transform_point3(in_view(-1.0) / NEAR),
            Some(FarPointAsDirection) => far,
            Some(Backward) => near - far,
            _ => far - near,
        };
        (if self.has(OriginAtZero) { DVec3::ZERO } else { near }, direction.normalize())
    }

    fn model(&self, index: usize) -> DMat4 {
        let (node, world) = (&self.nodes[index], world_of(&self.nodes, index));
        match self.slip {
            Some(ParentIgnored) => node.local,
            Some(ChildTimesParent) => node.parent.map_or(node.local, |parent| node.local * self.model(parent)),
            Some(ScaleIgnored) => {
                let (_, rotation, translation) = world.to_scale_rotation_translation();
                DMat4::from_rotation_translation(rotation, translation)
            }
            Some(StaleCollider) if node.id == 8 => DMat4::from_translation(DVec3::X * -0.8) * world,
            _ => world,
        }
    }

    /// Möller and Trumbore's test.
    fn triangle(&self, origin: DVec3, direction: DVec3, [a, b, c]: [DVec3; 3]) -> Option<(f64, DVec3)> {
        let (ab, ac, s) = (b - a, c - a, origin - a);
        let (p, q) = (direction.cross(ac), s.cross(ab));
        let determinant = ab.dot(p);
        if determinant == 0.0 || (self.has(CullsFronts) && determinant > 0.0) {
            return None;
        }
        let (u, v, t) = (s.dot(p) / determinant, direction.dot(q) / determinant, ac.dot(q) / determinant);
        let inside = u >= 0.0 && v >= 0.0 && if self.has(Parallelograms) { u.max(v) <= 1.0 } else { u + v <= 1.0 };
        (inside && (t >= 0.0 || self.has(BehindTheEye))).then(|| (t, ab.cross(ac).normalize()))
    }

    fn object(&self, index: usize, origin: DVec3, direction: DVec3) -> Option<Hit> {
        let node = &self.nodes[index];
        let (mut model, mut triangles) = (self.model(index), node.triangles.clone());
        if self.has(BoundsOnly) {
            let corners = || triangles.iter().flatten().map(|&corner| model.transform_point3(corner));
            let (low, high) = (corners().reduce(DVec3::min)?, corners().reduce(DVec3::max)?);
            (model, triangles) = (DMat4::from_translation((low + high) / 2.0) * DMat4::from_scale(high - low), cube());
        }
        let inverse = model.inverse();
        let (from, along) = (inverse.transform_point3(origin), inverse.transform_vector3(direction));
        let along = if self.has(LocalDistance) { along.normalize() } else { along };
        let (distance, normal) = triangles
            .into_iter()
            .step_by(if self.has(EveryOtherTriangle) { 2 } else { 1 })
            .filter_map(|triangle| self.triangle(from, along, triangle))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        let normal = match self.slip {
            Some(LocalNormal) => normal,
            Some(NormalByModel) => model.transform_vector3(normal),
            _ => inverse.transpose().transform_vector3(normal),
        };
        Some(Hit {
            id: if self.has(IndexForId) { index as u64 } else { node.id },
            point: if self.has(LocalPoint) { from + along * distance } else { origin + direction * distance },
            normal: normal.normalize(),
            distance,
        })
    }

    pub fn pick(&self, physical: DVec2) -> Option<Hit> {
        let (origin, direction) = self.ray(physical);
        let reach = if self.has(ShortRay) { 12.0 } else { FAR };
        let mut hits = (0..self.nodes.len())
            .filter(|&index| !self.nodes[index].hidden || self.has(PicksHidden))
            .filter_map(|index| self.object(index, origin, direction))
            .filter(|hit| hit.distance <= reach);
        match self.slip {
            Some(FirstInList) => hits.next(),
            Some(Farthest) => hits.max_by(|a, b| a.distance.total_cmp(&b.distance)),
            _ => hits.min_by(|a, b| a.distance.total_cmp(&b.distance)),
        }
    }
}
