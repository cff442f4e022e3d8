//! An engine's own picker, which is right unless it is told to make a mistake.

use std::cell::Cell;

use glam::{DMat4, DVec2, DVec3, dvec2};

use crate::mistakes::Slip::{self, *};
use crate::second_set::Blunder::*;
use crate::world::*;

pub struct Hit {
    pub id: u64,
    pub point: DVec3,
    pub normal: DVec3,
    pub distance: f64,
}

pub struct Picker {
    slip: Option<Slip>,
    nodes: Vec<Node>,
    last_pointer: Cell<Option<DVec2>>,
}

impl Picker {
    pub fn new(slip: Option<Slip>) -> Self {
        Self { slip, nodes: nodes(), last_pointer: Cell::new(None) }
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
            Some(Second(PointerLate)) => self.last_pointer.replace(Some(physical)).unwrap_or(physical),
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
            Some(Second(IntegerDevice)) => {
                ((pointer - CORNER) * 2.0 / size).trunc() * dvec2(1.0, -1.0) + dvec2(-1.0, 1.0)
            }
            Some(Second(FlipWithoutOne)) => (unit - DVec2::Y) * 2.0 - 1.0,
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
            Some(Second(AlwaysForward)) => TARGET - EYE,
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
            Some(Second(blunder @ (ConjugateRotation | ScaleAfterRotation))) => {
                let (scale, rotation, translation) = node.local.to_scale_rotation_translation();
                let local = if blunder == ConjugateRotation {
                    DMat4::from_scale_rotation_translation(scale, rotation.conjugate(), translation)
                } else {
                    DMat4::from_translation(translation) * DMat4::from_scale(scale) * DMat4::from_quat(rotation)
                };
                node.parent.map_or(local, |parent| self.model(parent) * local)
            }
            _ => world,
        }
    }

    /// Whether the ray gets past the broad phase, which the right picker does without.
    fn may_hit(&self, index: usize, origin: DVec3, direction: DVec3) -> bool {
        let model = self.model(index);
        // Every mesh is symmetric about its origin.
        let half = self.nodes[index].triangles.iter().flatten().fold(DVec3::ZERO, |half, corner| half.max(*corner));
        match self.slip {
            Some(Second(SphereTooSmall)) => {
                let (scale, _, centre) = model.to_scale_rotation_translation();
                (centre - origin).cross(direction).length() <= (half * scale).max_element()
            }
            Some(Second(BoxFromTwoCorners)) => {
                let [a, b] = [-half, half].map(|corner| (model.transform_point3(corner) - origin) / direction);
                a.min(b).max_element() <= a.max(b).min_element()
            }
            _ => true,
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
        let ((distance, normal), [a, b, c]) = triangles
            .into_iter()
            .step_by(if self.has(EveryOtherTriangle) { 2 } else { 1 })
            .filter_map(|triangle| Some((self.triangle(from, along, triangle)?, triangle)))
            .min_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
        let local = from + along * distance;
        let point = match self.slip {
            Some(LocalPoint) => local,
            Some(Second(WeightsRotated)) => {
                let weight = |p: DVec3, q: DVec3| (p - local).cross(q - local).length() / (b - a).cross(c - a).length();
                model.transform_point3(a * weight(c, a) + b * weight(a, b) + c * weight(b, c))
            }
            _ => origin + direction * distance,
        };
        let normal = match self.slip {
            Some(LocalNormal) => normal,
            Some(NormalByModel) => model.transform_vector3(normal),
            _ => inverse.transpose().transform_vector3(normal),
        };
        Some(Hit {
            id: if self.has(IndexForId) { index as u64 } else { node.id },
            point,
            normal: normal.normalize(),
            distance,
        })
    }

    pub fn pick(&self, physical: DVec2) -> Option<Hit> {
        let (origin, direction) = self.ray(physical);
        let reach = if self.has(ShortRay) { 12.0 } else { FAR };
        let mut ray = (origin, direction);
        let mut hits = (0..self.nodes.len())
            .filter(|&index| !self.nodes[index].hidden || self.has(PicksHidden))
            .filter(|&index| self.may_hit(index, origin, direction))
            .filter_map(|index| {
                let hit = self.object(index, ray.0, ray.1);
                if self.has(Second(RayOverwritten)) {
                    let inverse = self.model(index).inverse();
                    ray = (inverse.transform_point3(ray.0), inverse.transform_vector3(ray.1));
                }
                hit.map(|hit| {
                    if self.has(Second(RayOverwritten)) {
                        Hit { point: origin + direction * hit.distance, ..hit }
                    } else {
                        hit
                    }
                })
            })
            .filter(|hit| hit.distance <= reach);
        let centre = |hit: &Hit| self.model(hit.id as usize - 1).w_axis.truncate().distance(origin);
        let hit = match self.slip {
            Some(FirstInList) => hits.next(),
            Some(Farthest) => hits.max_by(|a, b| a.distance.total_cmp(&b.distance)),
            Some(Second(NearestCentre)) => hits.min_by(|a, b| centre(a).total_cmp(&centre(b))),
            Some(Second(SharedRecord)) => {
                let mut hits: Vec<Hit> = hits.collect();
                hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
                hits.into_iter().reduce(|best, hit| Hit { normal: hit.normal, ..best })
            }
            _ => hits.min_by(|a, b| a.distance.total_cmp(&b.distance)),
        }?;
        let forward = (TARGET - EYE).normalize();
        let distance = match self.slip {
            Some(Second(DepthForDistance)) => (hit.point - EYE).dot(forward),
            Some(Second(FractionForDistance)) => hit.distance * direction.dot(forward) / (FAR - NEAR),
            _ => hit.distance,
        };
        Some(Hit { distance, ..hit })
    }
}
