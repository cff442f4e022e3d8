//! What the doctor should say of each mistake. The numbers are worked out from the engine's own values.

use glam::{DMat4, DVec2, DVec3, dvec2};

use crate::mistakes::Slip::{self, *};
use crate::world::*;

#[derive(Debug)]
pub enum Fact {
    Says(&'static str),
    Omits(&'static str),
    /// These words are followed by these numbers, to within a tolerance.
    Gives(&'static str, Vec<f64>, f64),
}
use Fact::{Gives, Omits, Says};

pub struct Case {
    pub slip: Slip,
    /// The cause that is the mistake, which must be named, and then any that have the same effect.
    pub causes: &'static [&'static str],
    pub facts: Vec<Fact>,
}

/// The camera and the scene can be moved so as to give the same picture.
pub const POSES: &[&str] = &["StalePose", "StaleScene", "ForgottenParent", "WrongCamera", "OtherWorldSpace"];

pub fn case<const N: usize>(slip: Slip, causes: &'static [&'static str], facts: [Fact; N]) -> Case {
    Case { slip, causes, facts: facts.into() }
}

pub fn pixels(words: &'static str, at: DVec2, tolerance: f64) -> Fact {
    Gives(words, at.to_array().into(), tolerance)
}

pub fn units(words: &'static str, at: DVec3) -> Fact {
    Gives(words, at.to_array().into(), 0.002)
}

/// A factor, and the coordinate that it leaves in place.
pub fn scaled(words: &'static str, factor: f64, about: f64) -> Fact {
    Gives(words, vec![factor, about], 0.002)
}

pub fn before_the_ray() -> Vec<Case> {
    let (middle, aspect) = (CORNER + SIZE / 2.0, SIZE.x / SIZE.y);
    let (x, y) = ("x scaled by", "y scaled by");
    let swapped = dvec2(middle.y, middle.x) - middle;
    vec![
        case(
            TitleBar,
            &["ConstantOffset", "OffCentreProjection"],
            [pixels("by a constant", dvec2(0.0, 45.0), 0.1), Says("(0 px across and 45 px down)")],
        ),
        case(ScaleRounded, &["RenderScale"], [scaled(x, 2.0 / SCALE, 0.0), scaled(y, 2.0 / SCALE, 0.0)]),
        case(
            LogicalPixels,
            &["LogicalForPhysical", "RenderScale"],
            [Gives(x, vec![1.0 / SCALE], 0.002), Says("one over the display scale")],
        ),
        case(AxesSwapped, &[], [Says("x and y swapped"), pixels("centre moved by", swapped, 0.5)]),
        // The doctor's samples are some tens of pixels apart.
        case(ClampedToOldWindow, &[], [Gives("right only between", vec![CORNER.x, CORNER.y, 1024.0, 600.0], 40.0)]),
        case(
            WindowSize,
            &["WrongViewport"],
            [scaled(x, SIZE.x / WINDOW.x, CORNER.x), scaled(y, SIZE.y / WINDOW.y, CORNER.y), Says("1600 by 1000 px")],
        ),
        // The clicks are up to 6 px from the objects' middles.
        case(
            NoCorner,
            &[
                "CornerLeftOut",
                "ConstantOffset",
                "OffCentreProjection",
                "StalePose",
                "StaleScene",
                "ForgottenParent",
                "WrongCamera",
                "OtherWorldSpace",
            ],
            [pixels("by a constant", CORNER, 6.0), Says("px right and"), Says("px down)")],
        ),
        case(
            CornerFromBottom,
            &["ConstantOffset", "OffCentreProjection"],
            [pixels("by a constant", dvec2(0.0, CORNER.y - (WINDOW.y - CORNER.y - SIZE.y)), 1.0), Says("px up)")],
        ),
        case(ZeroToOne, &["DeviceRange"], [scaled(x, 0.5, CORNER.x + SIZE.x), scaled(y, 0.5, CORNER.y)]),
        case(
            NotDoubled,
            &["DeviceRange", "WrongFov", "WrongViewport"],
            [scaled(x, 0.5, middle.x), scaled(y, 0.5, middle.y)],
        ),
        case(NoFlip, &["FlippedY"], [Gives("y mirrored about", vec![middle.y], 0.5)]),
        case(
            BothByWidth,
            &[
                "WrongViewport",
                "ConstantOffset+Letterbox",
                "StaleAspect+ConstantOffset",
                "Letterbox+OffCentreProjection",
                "StaleAspect+OffCentreProjection",
            ],
            [Says("x unchanged"), scaled(y, 1.0 / aspect, CORNER.y), Says("1280 by 1280 px")],
        ),
        case(
            IntegerAspect,
            &["StaleAspect", "Letterbox", "WrongViewport"],
            [Gives("the projection's is", vec![1.0, aspect], 0.002)],
        ),
        case(NearZero, &[], [Says("the projection has no inverse, as when near is 0")]),
        case(
            HorizontalFov,
            &["WrongFov", "WrongViewport"],
            [Gives(x, vec![aspect], 0.005), Gives(y, vec![aspect], 0.005), Says("(the aspect ratio)")],
        ),
        case(ViewNotInverted, &["PoseNotInverted"], [Says("through the view matrix, and not its inverse")]),
        case(
            LeftHandedView,
            POSES,
            [Gives("a turn of", vec![180.0], 0.5), units("looks along", (EYE - TARGET).normalize())],
        ),
    ]
}

pub fn from_the_ray_on() -> Vec<Case> {
    let nodes = nodes();
    let place = |matrix: DMat4| matrix.w_axis.truncate();
    let after = || Says("the fault comes after the ray is made");
    let origins = || Says("The origins are right");
    let behind = || Says("behind the nearest hit: that one is skipped, or loses the comparison");
    vec![
        case(DirectionAsPoint, &["DirectionAsPoint"], [origins(), Says("they point behind the camera")]),
        case(FarPointAsDirection, &["DirectionAsPoint"], [origins(), Says("take the ray's origin off the point")]),
        case(Backward, &["ReversedRay"], [origins(), Says("180° off: they are negated")]),
        case(
            OriginAtZero,
            &["WrongOrigin", "StalePose", "WrongCamera", "OtherWorldSpace", "PoseNotInverted+Transposed"],
            [units("All the rays start at", DVec3::ZERO), Says("The directions are right"), units("a move by", -EYE)],
        ),
        // Objects 4, 5 and 7 are those that have parents. The parents are scaled, so no move puts them right.
        case(
            ParentIgnored,
            &[],
            [
                after(),
                Says("it finds nothing, where raypick finds objects 4, 5 and 7"),
                Says("object 4 placed without the transform of object 3, as when a parent is forgotten"),
                Omits("fit the scene's after"),
            ],
        ),
        case(
            ParentIgnoredInScene,
            &[],
            [
                Says("wrong for objects 4, 5 and 7"),
                Says("Object 4 would be at your pixel as a child of object 3"),
                pixels("You saw object 4 at", drawn_at(place(world_of(&nodes, 3))), 6.1),
            ],
        ),
        case(
            ChildTimesParent,
            &[],
            [
                Says(
                    "object 4 placed with its own transform multiplied on the wrong side of that of its parent, object 3",
                ),
                Says(
                    "object 7 placed with its own transform multiplied on the wrong side of that of its parent, object 6",
                ),
            ],
        ),
        case(ScaleIgnored, &[], [Says("placed without the scale")]),
        case(
            StaleCollider,
            &["StaleObjects", "ForgottenParent", "DrawnElsewhere"],
            [units("object 8 fit the scene's after a move by", DVec3::X * -0.8)],
        ),
        case(LocalDistance, &[], [Says("the distance of those points is in the object's own units")]),
        case(BoundsOnly, &[], [Says("on the objects' boxes along the world's axes")]),
        case(BehindTheEye, &[], [Says("on object 10, but behind the camera: a negative t is let through")]),
        case(ShortRay, &[], [Gives("wrong where the distance is", vec![12.0 + NEAR; 2], 0.2)]),
        case(Parallelograms, &[], [Says("in the planes of the objects' triangles")]),
        case(EveryOtherTriangle, &[], [Says("wrong on triangles of odd number, and right on the others")]),
        case(CullsFronts, &["ReversedWinding", "FarRoot"], [Says("on back faces, behind the nearest hit")]),
        case(FirstInList, &["FirstHitTaken", "WrongRanking"], [after(), behind()]),
        case(Farthest, &["WrongRanking", "FirstHitTaken"], [after(), behind()]),
        case(PicksHidden, &[], [Says("on object 9, but on objects that are hidden")]),
        case(IndexForId, &[], [Says("only the id is wrong"), Gives("Each is off by", vec![-1.0], 0.0)]),
        case(LocalPoint, &["PointInLocalSpace"], [Says("Those points are in the object's own space")]),
        // The turned objects' yaws in the world run from the wall's 10° to the load's 30° + 25°.
        case(
            LocalNormal,
            &[],
            [Gives("Those normals are", vec![10.0, 55.0], 0.1), Says("they are in the object's own space")],
        ),
        case(NormalByModel, &[], [Says("put through the model matrix, and not its inverse transpose")]),
        case(StripNotAlternated, &[], [Says("5 triangles wound against the rest")]),
        case(MirroredOnImport, &[], [Says("wound inside out")]),
    ]
}
