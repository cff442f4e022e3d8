//! The rays and the picks of a [`Program`], in `f32` and in `f64`.

use glam_old::{DMat4, DVec2};
use raypick::DepthRange;
use raypick::doctor::{Mistake::*, TheirHit};

use super::planted::Program;

pub type Picker<'a> = Box<dyn Fn(DVec2) -> Option<TheirHit> + 'a>;

macro_rules! picker {
    ($name:ident, $float:ty, $vector:ident, $matrix:ident) => {
        #[allow(clippy::unnecessary_cast)]
        pub mod $name {
            use glam_old::{$matrix as Matrix, $vector as Vector};

            use super::*;

            fn narrow(matrix: DMat4) -> Matrix {
                Matrix::from_cols_array(&matrix.to_cols_array().map(|entry| entry as $float))
            }

            pub fn rays(program: &Program) -> impl Fn(DVec2) -> (Vector, Vector) {
                let drawn = &program.drawn;
                let space = if program.has(WrongDepthConvention) { program.wrong_clip_space } else { drawn.clip_space };
                let low = if space.depth == DepthRange::ZeroToOne { 0.0 } else { -1.0 };
                let [first, second] = program.matrices().map(narrow);
                let (inverse, eye) = ((second * first).inverse(), first.inverse().w_axis.truncate());
                move |mut pixel| {
                    pixel /= if program.has(LogicalForPhysical) { drawn.scale } else { 1.0 };
                    pixel *= if program.has(PhysicalForLogical) { drawn.scale } else { 1.0 };
                    let (corner, size) = program.rectangle();
                    let mut device = (pixel - corner) / size;
                    device = if program.has(DeviceRange) { device } else { device * 2.0 - 1.0 };
                    device.x *= if program.has(FlippedX) { -1.0 } else { 1.0 };
                    device.y *= if drawn.clip_space.y_down != program.has(FlippedY) { 1.0 } else { -1.0 };
                    let [near, far] = if space.reversed_depth { [1.0, low] } else { [low, 1.0] }.map(|z| {
                        let point = inverse * Vector::new(device.x as $float, device.y as $float, z).extend(1.0);
                        point.truncate() / if program.has(NoDivideByW) { 1.0 } else { point.w }
                    });
                    let origin = if program.has(PerspectiveOnOrthographic) { eye } else { near };
                    let direction = if program.has(DirectionAsPoint) { far } else { far - origin };
                    (origin, direction.normalize() * if program.has(ReversedRay) { -1.0 } else { 1.0 })
                }
            }

            /// Meets each of a cube's six planes, then tests whether the point is inside one of that face's triangles.
            pub fn picker<'a>(program: &'a Program, cubes: &[DMat4]) -> Picker<'a> {
                let twice = (program.has(TransformTwice)).then_some(program.variant % 4);
                let again = move |stage, model: &Matrix, point| {
                    if twice == Some(stage) { model.transform_point3(point) } else { point }
                };
                let mut faces = Vec::new();
                for (&model, id) in cubes.iter().zip(0..) {
                    let model = narrow(program.misplacement(id) * model);
                    for face in [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]] {
                        let [a, b, c, d] = face.map(|bits: u8| {
                            let local = Vector::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
                            let world = again(0, &model, model.transform_point3(local));
                            if program.has(TransformLeftOut) { local } else { world }
                        });
                        let [b, d] = if program.has(ReversedWinding) { [d, b] } else { [b, d] };
                        let normal = (b - a).cross(c - a).normalize();
                        let sign = if program.has(PlaneOffsetSign) { 1.0 } else { -1.0 };
                        faces.push((id, model, [a, b, c, d], normal, sign * normal.dot(again(1, &model, a))));
                    }
                }
                let (culls, ray) = (program.culls || program.has(ReversedWinding), rays(program));
                Box::new(move |pixel| {
                    let (origin, direction) = ray(pixel);
                    let mut nearest = (<$float>::INFINITY, None);
                    for &(id, ref model, [a, b, c, d], normal, offset) in &faces {
                        let distance = -(normal.dot(origin) + offset) / normal.dot(direction);
                        if (culls && normal.dot(direction) >= 0.0) || !(distance > 0.0 && distance < nearest.0) {
                            continue;
                        }
                        if program.has(FirstHitTaken) && nearest.1.is_some_and(|first: TheirHit| first.id != id) {
                            break;
                        }
                        let point = origin + direction * distance;
                        let tested = again(2, model, point);
                        let beside = |from: Vector, to: Vector| (to - from).cross(tested - from).dot(normal) >= 0.0;
                        let inside = |a, b, c| beside(a, b) && beside(b, c) && beside(c, a);
                        if inside(a, b, c) || inside(a, c, d) {
                            let local = model.inverse().transform_point3(point);
                            let hit = TheirHit::new(
                                id,
                                if program.has(PointInLocalSpace) { local } else { again(3, model, point) },
                            );
                            nearest =
                                (distance, Some(if program.gives_normals { hit.with_normal(normal) } else { hit }));
                        }
                    }
                    nearest.1
                })
            }
        }
    };
}

picker!(single, f32, Vec3, Mat4);
picker!(double, f64, DVec3, DMat4);
