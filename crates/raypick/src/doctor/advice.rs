//! What the doctor says of each mistake.

use super::Mistake::{self, *};

/// A clause that names it, what to change, and a check that tells it from its look-alikes.
pub(super) fn words(mistake: Mistake) -> [&'static str; 3] {
    match mistake {
        CornerLeftOut => [
            "the viewport's corner is left out",
            "Take the viewport's top left corner off the pointer's position.",
            "Put the viewport in the window's corner: the error goes.",
        ],
        CornerTakenOffTwice => [
            "the viewport's corner is taken off twice",
            "Take it off once: the pointer may already be relative to the viewport.",
            "Move the viewport: the error follows its corner.",
        ],
        LogicalForPhysical => [
            "logical pixels are used as physical ones",
            "Multiply by the display scale, so that the pointer and the viewport are in the same unit.",
            "Set the display scale to 1: the error goes.",
        ],
        PhysicalForLogical => [
            "physical pixels are used as logical ones",
            "Divide by the display scale, so that the pointer and the viewport are in the same unit.",
            "Set the display scale to 1: the error goes.",
        ],
        FlippedY => [
            "y is flipped never, or twice",
            "Add or remove one flip. Pixel rows grow downward, and so does device y only in Vulkan.",
            "Print the device y at the top of the picture: it should be 1, or -1 in Vulkan.",
        ],
        StaleAspect => [
            "the aspect ratio is stale, or miscalculated",
            "Rebuild the projection from the viewport's size whenever that changes.",
            "Divide the projection's entry for y by that for x: it should be the picture's width over its height.",
        ],
        WrongFov => [
            "the field of view is not the one drawn with",
            "Pick with the projection that you draw with; check vertical against horizontal, and half against whole.",
            "Print the projection where you pick and where you draw: the entries for x and y differ.",
        ],
        DegreesForRadians => [
            "the field of view is in degrees where radians are expected",
            "Convert it with `to_radians`.",
            "Print the angle that the projection is built from: it is over 3.14.",
        ],
        WrongDepthConvention => [
            "the depth convention is wrong",
            "Use the near and far depths that the projection gives, and never unproject an infinite far plane.",
            "Print the two unprojected points: the first should be on the near plane.",
        ],
        PerspectiveOnOrthographic => [
            "the perspective recipe is used on an orthographic camera",
            "Start each ray at its own point of the near plane, and aim them all along the view direction.",
            "Print the rays at two pixels: they should be parallel.",
        ],
        StalePose => [
            "the camera's pose is stale, local to its parent, or built otherwise than the renderer's",
            "Use the world transform that the camera had in the frame on screen.",
            "Print the view matrix where you pick and where you draw, in one frame: they differ, for the same camera.",
        ],
        PoseNotInverted => [
            "the camera's pose is not inverted",
            "The view matrix is the inverse of the camera's world transform.",
            "Put the eye through the view matrix: it should come out at zero.",
        ],
        Transposed => [
            "a matrix is transposed",
            "Check whether its array holds columns or rows.",
            "Print the view matrix: its last row should be (0, 0, 0, 1).",
        ],
        WrongOrder => [
            "the view and the projection are in the wrong order",
            "With column vectors the view acts first: projection * view.",
            "Put the eye through the product: in perspective, x, y and w should be zero.",
        ],
        NoDivideByW => [
            "unprojected points are not divided by w",
            "Divide x, y and z by w after the inverse projection.",
            "Print the w of an unprojected point: it is not 1.",
        ],
        TransformTwice => [
            "the model transform is applied twice",
            "Find the value that is already in world space, and do not put it through the model matrix again.",
            "Give an object the identity for its transform: it is picked rightly.",
        ],
        TransformLeftOut => [
            "the model transform is left out",
            "Put the vertices through the model matrix, or the ray through its inverse.",
            "Point at the world's origin: it finds objects that are drawn elsewhere.",
        ],
        PlaneOffsetSign => [
            "a plane's offset has the wrong sign",
            "For the plane n·x + d = 0 through p, d is -n·p, and the ray meets it at t = -(n·origin + d) / (n·direction).",
            "Put a corner of a face into its plane's equation: it should give zero.",
        ],
        ReversedWinding => [
            "the winding is reversed",
            "Swap two corners of each triangle, or cull the other side: a front face has n·direction < 0.",
            "Turn culling off: the near faces are hit.",
        ],
        F32FarFromOrigin => [
            "f32 is too coarse this far from the origin",
            "Work relative to the camera, or keep world positions and matrices in f64.",
            "Move the scene and the camera to the origin: the error goes.",
        ],
        ConstantOffset => [
            "the pointer is off by a constant, such as a title bar, a border or a scroll",
            "Measure the pointer and the viewport from the same corner.",
            "Print the pointer at the picture's top left: it should be the viewport's corner.",
        ],
        Letterbox => [
            "letterbox bars are taken for part of the picture",
            "Make the viewport the picture's own rectangle, without the bars.",
            "Size the window so that there are no bars: the error goes.",
        ],
        RenderScale => [
            "the pointer and the picture's size are in different pixels, as with dynamic resolution or page zoom",
            "Divide the pointer by the size at which the picture is shown, and not that at which it is rendered.",
            "Render at the size that is shown: the error goes.",
        ],
        WrongViewport => [
            "the viewport is not the rectangle that the picture is shown in",
            "Use the picture's present corner and size, and not the window's or those before a resize.",
            "Print the device coordinates at two opposite corners of the picture: they should be -1 and 1.",
        ],
        DeviceRange => [
            "device coordinates do not run from -1 to 1",
            "Map the pointer's share of the picture by 2 * share - 1.",
            "Print the pointer's share of the picture and its device coordinates: 0 should give -1, and 1 give 1.",
        ],
        FlippedX => [
            "x is mirrored",
            "Remove the sign on x, or mirror the pointer if the picture is shown mirrored.",
            "Print the device x at the picture's right edge: it should be 1.",
        ],
        OffCentreProjection => [
            "a lens shift or a jitter is in only one of the two projections",
            "Pick with the projection that you draw with.",
            "Print the projection where you pick and where you draw: the entries that shift x and y differ.",
        ],
        WrongCamera => [
            "the ray is cast from another viewpoint, such as another camera, the other eye or the player",
            "Take the ray's origin and direction from the camera that drew this viewport.",
            "Hold everything still for a few frames: the error stays, and the ray does not pass through the eye or the pixel.",
        ],
        OtherWorldSpace => [
            "the camera and the objects are in world spaces with different origins, units or axes",
            "Bring the ray into the objects' space, through the same root transform or floating origin.",
            "Put the camera at an object, and print both positions as the picker has them: they differ.",
        ],
        Handedness => [
            "left-handed and right-handed spaces are mixed",
            "Use one handedness, and one sign for the view direction, throughout.",
            "Print the camera's right, up and forward where you pick and where you draw: one is negated, or two are swapped.",
        ],
        RayInViewSpace => [
            "the ray is left in view space",
            "Put its origin and its direction through the inverse of the view matrix.",
            "Turn the camera: the ray stays as it was, and the view matrix does not.",
        ],
        DirectionAsPoint => [
            "the ray's direction is a point",
            "Transform a direction with w = 0, or take the ray's origin off the point.",
            "Put the camera at the origin: the error goes.",
        ],
        ReversedRay => [
            "the ray's direction is negated",
            "Take the near point from the far one, and not the reverse.",
            "Print the dot product of the ray and the view direction: it should be positive.",
        ],
        StaleScene => [
            "the copy of the scene is stale: everything has moved since it was made",
            "Update every object's transform before you pick.",
            "Print one object's world position where you pick and where you draw: they differ, and the view matrices do not.",
        ],
        StaleObjects => [
            "one object or a subtree is stale",
            "When a node moves, update the world transforms of it and of all its descendants.",
            "Build the picker's scene afresh: the error goes.",
        ],
        ForgottenParent => [
            "a parent's transform is forgotten",
            "Place each object by the product of all the transforms from the root down to it.",
            "Build the picker's scene afresh: the error stays, until the parent's transform is the identity.",
        ],
        DrawnElsewhere => [
            "an object is drawn away from its transform, by a skin, a shader or a pivot",
            "Give the picker the same pose or offset as the renderer.",
            "Draw the picker's triangles with a plain shader: they are not on the object, though the transforms agree.",
        ],
        FirstHitTaken => [
            "the first or the last hit found is taken for the nearest",
            "Test everything, and keep a hit only if it is nearer than the best so far.",
            "Reverse the order of the objects and their triangles: the answers change.",
        ],
        WrongRanking => [
            "hits are not ranked by their least distance in the world",
            "Compare the hits' own distances in world units, and keep the least.",
            "Print every hit along one ray, with the number that it is ranked by: the nearest is there, and loses.",
        ],
        ObjectsSkipped => [
            "some objects are never tested",
            "See that they are in the picker's scene, and pass its masks and bounds.",
            "Leave only such an object in the scene: it is still missed.",
        ],
        FarRoot => [
            "the ray's exit from an object is taken for its entry",
            "Take the lesser of the two distances, unless it is negative.",
            "Turn culling off: the far faces are still hit.",
        ],
        PointInLocalSpace => [
            "the hit's point is left in the object's own space",
            "Put it through the model matrix.",
            "Move an object, and point at the same spot on it: the point stays as it was.",
        ],
        NegatedNormal => [
            "the hit's normal is negated",
            "Swap the two edges in its cross product, or remove a sign.",
            "Pick an object away from the origin: its points are right, and its normals still point inward.",
        ],
        WrongOrigin => [
            "the ray starts from another point than the eye",
            "Start it at the translation of the inverse view matrix, in the same units as the objects.",
            "Print the ray's origin beside that translation: they differ, though the view matrix is the one drawn with.",
        ],
    }
}
