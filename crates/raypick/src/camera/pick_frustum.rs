//! The picture as seen from one pixel: the regions around it, and the point of a primitive that appears nearest to it.
//!
//! Nothing is divided by w until it has been clipped, so geometry may cross the near plane or pass behind the eye.

use smallvec::SmallVec;

use super::{Camera, Pixel};
use crate::geometry::ScreenPadding;
use crate::math::{Angle, HalfSpace, Plane, Vec3, clip, sides_of};
use crate::tolerance::{FINEST_DETAIL, SAME_PIXEL, VANISHING};

impl Camera {
    /// The direction in which it sees a point, of no set length.
    #[inline]
    pub(crate) fn sight_to(&self, point: Vec3) -> Vec3 {
        if self.is_orthographic() { self.forward() } else { point - self.position }
    }

    /// The half-spaces, in world space, of all that appears in a rectangle of logical pixels: its left, right, top and
    /// bottom, then the near and far planes. An endless side holds everything.
    pub(crate) fn half_spaces(&self, min: [f64; 2], max: [f64; 2]) -> [HalfSpace; 6] {
        sides(self, self.logical_rows(), min, max).map(|side| side.about(-self.position))
    }

    /// The same, around the vertices of all that reaches into the rectangle, where it is drawn this far beyond them.
    pub(crate) fn half_spaces_around(&self, [min, max]: [[f64; 2]; 2], padding: ScreenPadding) -> [HalfSpace; 6] {
        let mut sides = self.half_spaces(min.map(|at| at - padding.pixels), max.map(|at| at + padding.pixels));
        sides.iter_mut().take(4).filter(|_| padding.world > 0.0).for_each(|side| *side = side.grown(padding.world));
        sides
    }
}

fn sides(camera: &Camera, [x, y, w]: [HalfSpace; 3], min: [f64; 2], max: [f64; 2]) -> [HalfSpace; 6] {
    let side = |row: HalfSpace, at: f64, sign: f64| {
        if at.is_finite() { (row - w * at) * sign } else { HalfSpace::EVERYWHERE }
    };
    let [left, top] = [side(x, min[0], 1.0), side(y, min[1], 1.0)];
    [left, side(x, max[0], -1.0), top, side(y, max[1], -1.0), camera.rows.near, camera.rows.far]
}

/// A camera and a pointer. All its pixels are logical.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PickFrustum<'c> {
    pub camera: &'c Camera,
    pointer: [f64; 2],
    /// A point, measured from the camera's position, appears `(x / w, y / w)` away from the pointer.
    rows: [HalfSpace; 3],
    /// The corners of the part of the window in which things count, measured from the pointer.
    window: [[f64; 2]; 2],
    forward: Vec3,
    /// A radius pick looks only at what these planes keep, as if they were sections.
    pub floors: &'c [Plane],
}

/// The point of a primitive that appears nearest to the pointer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NearestPoint {
    pub point: Vec3,
    /// Of the primitive's corners.
    pub weights: [f64; 3],
    /// Where it appears.
    pub pixel: Pixel,
    /// How far that is from the pointer; exactly zero inside a triangle.
    pub pixels: f64,
}

impl<'c> PickFrustum<'c> {
    /// Only what appears in the viewport counts.
    pub fn new(camera: &'c Camera, pointer: Pixel) -> Self {
        let ([x, y, w], viewport) = (camera.logical_rows(), camera.viewport());
        let pointer = viewport.logical(pointer);
        let corner = |side: f64| viewport.logical(viewport.pixel_at([side; 2]));
        let window = [corner(-1.0), corner(1.0)].map(|[x, y]| [x - pointer[0], y - pointer[1]]);
        Self {
            camera,
            pointer,
            rows: [x - w * pointer[0], y - w * pointer[1], w],
            window,
            forward: camera.forward(),
            floors: &[],
        }
    }

    pub fn pointer(&self) -> [f64; 2] {
        self.pointer
    }

    /// How far right of the pointer a pixel is, and how far below.
    pub fn offset_of(&self, pixel: Pixel) -> [f64; 2] {
        let [x, y] = self.camera.viewport().logical(pixel);
        [x - self.pointer[0], y - self.pointer[1]]
    }

    /// What appears up to `pixels` outside the viewport counts too. That may be infinite.
    pub fn widened(&self, pixels: f64) -> Self {
        Self { window: [self.window[0].map(|at| at - pixels), self.window[1].map(|at| at + pixels)], ..*self }
    }

    /// World half-spaces around all that counts within `reach` pixels of the pointer.
    pub fn region(&self, reach: f64) -> [HalfSpace; 6] {
        let [min, max] = self.window;
        let min = [0, 1].map(|axis| self.pointer[axis] + min[axis].max(-reach));
        self.camera.half_spaces(min, [0, 1].map(|axis| self.pointer[axis] + max[axis].min(reach)))
    }

    /// World half-spaces around all that appears on a line out from the pointer, between two distances along it. `None`
    /// if the line has left the window by then.
    pub fn spoke(&self, direction: Angle, [start, end]: [f64; 2]) -> Option<[HalfSpace; 6]> {
        let ([x, y, w], [min, max], (sin, cos)) = (self.rows, self.window, direction.sin_cos());
        let to_side = |axis: usize, rate: f64| (if rate < 0.0 { min[axis] } else { max[axis] } / rate).abs();
        let (end, turned) = (end.min(to_side(0, cos)).min(to_side(1, sin)), [x * cos + y * sin, y * cos - x * sin, w]);
        let sides = sides(self.camera, turned, [start, -SAME_PIXEL], [end, SAME_PIXEL]);
        // The long sides come first, since they rule out the most.
        (start < end).then(|| [2, 3, 0, 1, 4, 5].map(|side| sides[side].about(-self.camera.position)))
    }

    /// [`depth`](Self::depth), as a function.
    pub fn depth_plane(&self) -> HalfSpace {
        HalfSpace::beyond(self.camera.position, self.forward)
    }

    /// How far a point lies along the view direction.
    pub fn depth(&self, point: Vec3) -> f64 {
        self.forward.dot(point - self.camera.position)
    }

    /// The steps from a point, parallel to the picture, that move it one pixel right and one pixel down.
    pub fn pixel_steps(&self, point: Vec3) -> [Vec3; 2] {
        let [x, y, w] = self.rows;
        let (right, down) = (y.gradient.cross(self.forward), self.forward.cross(x.gradient));
        [right, down].map(|step| step * (w.at(point - self.camera.position) / x.gradient.dot(right)))
    }

    /// The most pixels by which a step of `length` moves a point between `corners` that ends up within `reach` of the
    /// pointer. It is infinite if the step could take it behind the eye.
    pub fn pixel_error(&self, corners: &[Vec3], length: f64, reach: f64) -> f64 {
        let ([x, y, w], slope) = (self.rows, self.rows[2].gradient.length());
        let least = corners.iter().map(|&at| w.at(at - self.camera.position)).fold(f64::INFINITY, f64::min);
        let rate = x.gradient.length() + y.gradient.length() + if slope > 0.0 { reach * slope } else { 0.0 };
        if least > length * slope { length * rate / least } else { f64::INFINITY }
    }

    /// The nearest spot of a point, a segment or a triangle, given by its world corners, once the window, the near and
    /// far planes and `cuts` have clipped it.
    pub fn nearest(&self, corners: &[Vec3], cuts: impl Iterator<Item = HalfSpace> + Clone) -> Option<NearestPoint> {
        // A linear function is known by its values at the corners, and a point by its weights.
        let world = [0, 1, 2].map(|corner| corners[corner.min(corners.len() - 1)]);
        let relative = world.map(|corner| corner - self.camera.position);
        let values = |row: HalfSpace| Vec3::new(row.at(relative[0]), row.at(relative[1]), row.at(relative[2]));
        let ([x, y, w], depth) = (self.rows.map(values), Vec3::from(world.map(|corner| self.depth(corner))));
        let view = sides(self.camera, self.rows, self.window[0], self.window[1]).map(values);
        let ahead = w - Vec3::splat(VANISHING * w.abs().max_element());
        // Only the clips that pass between its corners matter, and mostly there are none.
        let mut clips = SmallVec::<[Vec3; 4]>::new();
        for clip in view.into_iter().chain([ahead]).chain(cuts.map(|cut| Vec3::from(world.map(|at| cut.at(at))))) {
            if clip.max_element() < 0.0 {
                return None;
            } else if !(clip.x >= 0.0 && clip.y >= 0.0 && clip.z >= 0.0) {
                clips.push(clip);
            }
        }
        (x + y + w).is_finite().then_some(())?;
        let length = |[right, down]: [f64; 2]| (right * right + down * down).sqrt();
        let spot = |weights: Vec3, [right, down]: [f64; 2]| NearestPoint {
            point: world[0] * weights.x + world[1] * weights.y + world[2] * weights.z,
            weights: weights.to_array(),
            pixel: Pixel::Logical([self.pointer[0] + right, self.pointer[1] + down]),
            pixels: length([right, down]),
        };
        // The weights at which x and y both vanish.
        let areas = x.cross(y);
        let under = areas / (areas.x + areas.y + areas.z);
        let is_inside = (0..3).all(|corner| under[corner] >= 0.0) && clips.iter().all(|clip| clip.dot(under) >= 0.0);
        if corners.len() == 3 && is_inside {
            return Some(spot(under.abs(), [0.0; 2]));
        }
        let whole = &[Vec3::X, Vec3::Y, Vec3::Z][..corners.len()];
        let clipped = (!clips.is_empty())
            .then(|| clip(whole, clips.iter().map(|&gradient| HalfSpace { gradient, constant: 0.0 })));
        let (kept, mut nearest) = (clipped.as_deref().unwrap_or(whole), (f64::INFINITY, Vec3::ZERO, [0.0; 2]));
        for ends in sides_of(kept).take(if kept.len() == 2 { 1 } else { usize::MAX }) {
            let weights = nearest_between(ends, [x, y, w], depth);
            let offset = [x.dot(weights) / w.dot(weights), y.dot(weights) / w.dot(weights)];
            if length(offset) < nearest.0 {
                nearest = (length(offset), weights, offset);
            }
        }
        nearest.0.is_finite().then(|| spot(nearest.1, nearest.2))
    }
}

/// The point of a segment whose offset from the pointer is square to the segment on screen, or else its nearer end.
#[inline(always)]
fn nearest_between([from, to]: [Vec3; 2], rows: [Vec3; 3], depth: Vec3) -> Vec3 {
    let at = |end: Vec3| Vec3::new(rows[0].dot(end), rows[1].dot(end), rows[2].dot(end));
    let (a, b) = (at(from), at(to));
    // The segment on screen, times both ws.
    let across = Vec3::new(b.x * a.z - a.x * b.z, b.y * a.z - a.y * b.z, 0.0);
    let (before, after) = (-a.dot(across), b.dot(across));
    if across.length() <= FINEST_DETAIL * a.z * b.z {
        if depth.dot(to) < depth.dot(from) { to } else { from }
    } else if before <= 0.0 {
        from
    } else if after <= 0.0 {
        to
    } else {
        from * (after / (before + after)) + to * (before / (before + after))
    }
}
