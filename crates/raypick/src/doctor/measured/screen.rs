//! The map on screen that takes raypick's pixels to the user's.

use super::{gap, number, numbers};
use crate::doctor::fit::{linear, rms};
use crate::doctor::rig::Rig;

/// An affine map of physical pixels: yours is `linear * ours + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScreenMap {
    /// By rows.
    pub linear: [[f64; 2]; 2],
    /// Where it takes the window's corner.
    pub offset: [f64; 2],
    /// The error that it leaves, in physical pixels, as a root mean square.
    pub error: f64,
    /// Whether that error is within the evidence's noise. If not, this is only the nearest such map.
    pub fits: bool,
}

impl ScreenMap {
    /// Your pixel for one of raypick's.
    pub fn apply(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.linear[axis][0] * x + self.linear[axis][1] * y + self.offset[axis])
    }

    /// Whether your x follows raypick's y, and your y its x.
    pub fn swaps_axes(&self) -> bool {
        let [[a, b], [c, d]] = self.linear;
        a.abs() + d.abs() < 0.02 * b.abs().min(c.abs())
    }

    /// The factors that give your x and your y. A negative one is a mirror.
    pub fn scale(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.linear[axis][axis ^ usize::from(self.swaps_axes())])
    }

    /// The x and the y that stay where they are; `None` along an axis that is not scaled.
    pub fn fixed_point(&self) -> [Option<f64>; 2] {
        let ([[a, b], [c, d]], [x, y]) = (self.linear, self.offset);
        let fixed = match [b, c] {
            [0.0, 0.0] => [(x, 1.0 - a), (y, 1.0 - d)],
            _ => [(1.0 - d) * x + b * y, c * x + (1.0 - a) * y].map(|top| (top, (1.0 - a) * (1.0 - d) - b * c)),
        };
        fixed.map(|(top, bottom)| (bottom.abs() > 5e-4).then(|| top / bottom))
    }

    pub(super) fn is_identity(&self) -> bool {
        self.fits && self.linear == [[1.0, 0.0], [0.0, 1.0]] && self.offset == [0.0; 2]
    }

    /// Such as "scaled by 0.5 about (0, 0), the window's corner".
    fn words(&self, rig: &Rig, display_scale: f64) -> String {
        let ([[a, b], [c, d]], scale, fixed) = (self.linear, self.scale(), self.fixed_point());
        let (centre, [width, height]) = (rig.centre(), rig.size);
        let shift = [0, 1].map(|axis| self.apply(centre)[axis] - centre[axis]);
        let factor = |factor: f64| {
            let known = [
                (display_scale, "the display scale"),
                (display_scale * display_scale, "the display scale squared"),
                (width / height, "the aspect ratio"),
                ((width / height).powi(2), "the aspect ratio squared"),
            ];
            let is = |value: f64| (value - 1.0).abs() > 0.01 && (factor.abs() / value - 1.0).abs() < 2e-3;
            let name = known.iter().find_map(|&(value, name)| {
                is(value)
                    .then(|| format!(" ({name})"))
                    .or_else(|| is(1.0 / value).then(|| format!(" (one over {name})")))
            });
            format!("{}{}", number(factor.abs()), name.unwrap_or_default())
        };
        let place = |axis: usize, at: f64| {
            let edges = [["left edge", "right edge"], ["top edge", "bottom edge"]][axis];
            let known = [
                (centre[axis], "the viewport's", "middle"),
                (rig.corner[axis], "the viewport's", edges[0]),
                (rig.corner[axis] + rig.size[axis], "the viewport's", edges[1]),
                (0.0, "the window's", edges[0]),
            ];
            let name = known.iter().find(|(known, ..)| (known - at).abs() < 1.5 + 4.0 * self.error.min(2.0));
            format!(
                "{} = {}{}",
                ["x", "y"][axis],
                number(at.round()),
                name.map(|(_, of, part)| format!(" ({of} {part})")).unwrap_or_default()
            )
        };
        if [b, c] != [0.0; 2] {
            let change = if self.swaps_axes() {
                format!("with x and y swapped, and scaled by {}", numbers(scale))
            } else if (a - d).abs() + (b + c).abs() < 0.01 {
                format!(
                    "turned clockwise by {}° and scaled by {}",
                    number(libm::atan2(c, a).to_degrees()),
                    number(libm::hypot(a, c))
                )
            } else {
                format!("sheared or turned, by the matrix with rows {} and {}", numbers([a, b]), numbers([c, d]))
            };
            return format!("{change}, with the viewport's centre moved by {} px", numbers(shift));
        }
        if fixed == [None; 2] {
            const BY_SCALE: &str = ", as when the viewport's corner is off by the display scale";
            let known = [
                (rig.corner, ", as far as the viewport's corner is from the window's"),
                (rig.corner.map(|at| at * (1.0 - 1.0 / display_scale)), BY_SCALE),
                (rig.corner.map(|at| at * (display_scale - 1.0)), BY_SCALE),
                ([0.0, height], ", which is the viewport's height"),
                ([width, 0.0], ", which is the viewport's width"),
                ([0.5 * width, 0.5 * height], ", which is half the viewport"),
            ];
            let tolerance = (0.1 * gap(shift, [0.0; 2])).min(1.0 + 2.0 * self.error);
            let name = known.iter().find(|(size, _)| gap(shift.map(f64::abs), *size) < tolerance).map_or("", |it| it.1);
            return format!("moved by a constant {} px{name}", numbers(shift));
        }
        let along = |axis: usize| {
            let name = ["x", "y"][axis];
            match (fixed[axis], scale[axis]) {
                (None, _) if shift[axis].abs() < 0.05 + self.error => format!("{name} unchanged"),
                (None, _) => format!("{name} moved by {} px", number(shift[axis])),
                (Some(_), by) if by.abs() < 5e-4 => format!("{name} stuck at {}", number(centre[axis] + shift[axis])),
                (Some(at), by) if (by + 1.0).abs() < 2e-3 => format!("{name} mirrored about {}", place(axis, at)),
                (Some(at), by) => format!(
                    "{name} {}scaled by {} about {}",
                    if by < 0.0 { "mirrored and " } else { "" },
                    factor(by),
                    place(axis, at)
                ),
            }
        };
        format!("with {}, and {}", along(0), along(1))
    }
}

/// A way in which pixels can be displaced, as a function of their place from the viewport's centre.
type Term = fn([f64; 2]) -> [f64; 2];

const SHIFT: [Term; 2] = [|_| [1.0, 0.0], |_| [0.0, 1.0]];
const ZOOM: Term = |place| place;
const STRETCH: [Term; 2] = [|[x, _]| [x, 0.0], |[_, y]| [0.0, y]];
const SHEAR: [Term; 2] = [|[_, y]| [y, 0.0], |[x, _]| [0.0, x]];
/// Lenses bulge in square pixels, and shaders often in the picture's own proportions.
const BULGE: [Term; 5] = [
    |[x, _]| [x * x * x, 0.0],
    |[x, y]| [x * y * y, 0.0],
    |[x, y]| [0.0, y * x * x],
    |[_, y]| [0.0, y * y * y],
    |[x, y]| [x, y].map(|along| along * (x * x + y * y).powi(2)),
];

/// The pairs of pixels, raypick's first, and the simplest map that takes one to the other within the tolerance.
pub(super) struct ScreenFit<'a> {
    pub rig: &'a Rig,
    pub pairs: Vec<[[f64; 2]; 2]>,
    pub tolerance: f64,
}

impl ScreenFit<'_> {
    /// The displacement of any pixel by the best sum of these terms, and the error that it leaves.
    fn solve(&self, terms: Vec<Term>) -> (impl Fn([f64; 2]) -> [f64; 2], f64) {
        let (centre, unit) = (self.rig.centre(), 0.5 * self.rig.size[1]);
        let place = move |pixel: [f64; 2]| [0, 1].map(|axis| (pixel[axis] - centre[axis]) / unit);
        let columns: Vec<_> =
            terms.iter().map(|term| self.pairs.iter().flat_map(|pair| term(place(pair[0]))).collect()).collect();
        let target: Vec<_> = self.pairs.iter().flat_map(|[from, to]| [to[0] - from[0], to[1] - from[1]]).collect();
        let weights = linear(&columns, &target);
        let shift = move |pixel: [f64; 2]| {
            [0, 1].map(|axis| {
                terms.iter().zip(&weights).map(|(term, weight)| weight * term(place(pixel))[axis]).sum::<f64>()
            })
        };
        let error = rms(self.pairs.iter().map(|&[from, to]| gap(shift(from), [to[0] - from[0], to[1] - from[1]])));
        (shift, error)
    }

    pub fn map(&self) -> Option<ScreenMap> {
        let models = [
            vec![],
            SHIFT.into(),
            vec![SHIFT[0], SHIFT[1], STRETCH[0]],
            vec![SHIFT[0], SHIFT[1], STRETCH[1]],
            vec![SHIFT[0], SHIFT[1], ZOOM],
            [SHIFT, STRETCH].concat(),
            [SHIFT, STRETCH, SHEAR].concat(),
        ];
        let mut best = None;
        // A model with as many terms as there are pairs would say nothing, but one pair still has an offset.
        for terms in models.into_iter().filter(|terms| !self.pairs.is_empty() && terms.len() < self.pairs.len().max(3))
        {
            let (shift, error) = self.solve(terms);
            let offset = shift([0.0; 2]);
            let [along_x, along_y] = [shift([1.0, 0.0]), shift([0.0, 1.0])];
            let linear = [
                [1.0 + (along_x[0] - offset[0]), along_y[0] - offset[0]],
                [along_x[1] - offset[1], 1.0 + (along_y[1] - offset[1])],
            ];
            best = Some(ScreenMap { linear, offset, error, fits: error <= self.tolerance });
            if error <= self.tolerance {
                break;
            }
        }
        best
    }

    /// What a map that is not the identity does. The subject is a plural, such as "your rays".
    pub fn finding(&self, map: &ScreenMap, subject: &str, display_scale: f64) -> String {
        let words = map.words(self.rig, display_scale);
        if map.fits {
            return format!("On screen, {subject} are raypick's {words}.");
        }
        let errors = || self.pairs.iter().map(|&[from, to]| gap(from, to));
        let (size, left, whole) = (super::range(errors()), number(map.error), rms(errors()));
        let (shift, error) = self.solve([&SHIFT[..], &STRETCH, &BULGE].concat());
        let ([x, y], [width, height]) = (self.rig.centre(), self.rig.size);
        if self.pairs.len() >= 10 && error < 0.2 * map.error {
            let outward = |share: f64| {
                let by = shift([x + share * width, y + share * height]);
                number((by[0] * width + by[1] * height) / libm::hypot(width, height))
            };
            format!(
                "On screen, {subject} are bent about the centre, as by a lens, or by angles taken for their tangents: {} px outward half way to a corner, and {} px at it.",
                outward(0.25),
                outward(0.5)
            )
        } else if map.error < 0.35 * whole {
            format!(
                "On screen, {subject} are roughly raypick's {words}. That leaves {left} px, which is more than noise."
            )
        } else {
            format!(
                "On screen, {subject} are {size} px from raypick's, and no shift, scaling or mirror accounts for it."
            )
        }
    }
}
