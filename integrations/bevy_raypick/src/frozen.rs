//! Drawings through Bevy's gizmos.

use bevy_app::{App, PostUpdate};
use bevy_camera::{Camera, Camera2d};
use bevy_ecs::prelude::*;
use bevy_gizmos::config::GizmoConfigStore;
use bevy_gizmos::gizmos::Gizmos;
use bevy_math::{Isometry3d, Vec2, Vec3};
use bevy_transform::TransformSystems;
use bevy_transform::components::GlobalTransform;
use raypick::detective::{Explanation, Parts};
use raypick::draw::{Color, Drawing};

use crate::convert::{self, vector};

/// Half the width of a point's cross, in logical pixels.
const POINT_SIZE: f32 = 5.0;
/// The height of a label's letters, in logical pixels.
const LABEL_SIZE: f32 = 11.0;

/// A drawing that Bevy's gizmos show for as long as this component exists. Fly around to see a pick from the side.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_picking::prelude::*;
/// use bevy_raypick::{Detective, FrozenDrawing};
///
/// fn freeze(click: On<Pointer<Click>>, detective: Detective, mut commands: Commands) {
///     if let Some(explanation) = detective.explain_pointer(click.pointer_id) {
///         println!("{explanation}");
///         commands.spawn(FrozenDrawing::from(&explanation));
///     }
/// }
/// # World::new().add_observer(freeze);
/// ```
#[derive(Component, Clone, Debug, Default)]
pub struct FrozenDrawing(pub Drawing);

/// The default parts. For others, wrap [`Explanation::draw`].
impl From<&Explanation> for FrozenDrawing {
    fn from(explanation: &Explanation) -> Self {
        Self(explanation.draw(Parts::default()))
    }
}

pub fn plugin(app: &mut App) {
    let draw = draw.run_if(resource_exists::<GizmoConfigStore>).run_if(any_with_component::<FrozenDrawing>);
    app.add_systems(PostUpdate, draw.after(TransformSystems::Propagate));
}

fn draw(
    drawings: Query<&FrozenDrawing>,
    cameras: Query<(&Camera, &GlobalTransform, Has<Camera2d>)>,
    mut gizmos: Gizmos,
) {
    // Points and labels have a size in pixels, so they are made for one camera: the first that draws, 3D before 2D.
    let first =
        cameras.iter().filter(|(camera, ..)| camera.is_active).min_by_key(|&(camera, _, flat)| (flat, camera.order));
    let viewer =
        first.and_then(|(camera, transform, _)| Some((convert::camera(camera, transform)?, transform.rotation())));
    for FrozenDrawing(drawing) in &drawings {
        for segment in &drawing.segments {
            gizmos.line(vector(segment.ends[0]), vector(segment.ends[1]), color(segment.color));
        }
        for triangle in &drawing.triangles {
            gizmos.linestrip([0, 1, 2, 0].map(|corner| vector(triangle.corners[corner])), color(triangle.color));
        }
        let Some((camera, rotation)) = viewer else { continue };
        let facing = |position: raypick::Vec3| {
            let pixel = camera.pixel_size_at(position) as f32;
            (pixel > 0.0).then(|| (Isometry3d::new(vector(position), rotation), pixel))
        };
        for point in &drawing.points {
            let Some((place, pixel)) = facing(point.position) else { continue };
            gizmos.cross(place, POINT_SIZE * pixel, color(point.color));
        }
        for label in &drawing.labels {
            let Some((place, pixel)) = facing(label.position) else { continue };
            let beside = place * Isometry3d::from_translation(Vec3::X * (2.0 * POINT_SIZE * pixel));
            gizmos.text(beside, &label.text, LABEL_SIZE * pixel, Vec2::new(-0.5, 0.0), color(label.color));
        }
    }
}

fn color(Color([red, green, blue, alpha]): Color) -> bevy_color::Color {
    bevy_color::Color::srgba_u8(red, green, blue, alpha)
}
