//! Bevy's renderer with no window. It draws into an image, with a pointer on every few pixels.

use bevy::asset::uuid::Uuid;
use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::image::{ImageAddressMode, ImageSamplerDescriptor};
use bevy::picking::PickingSettings;
use bevy::picking::hover::HoverMap;
use bevy::picking::pointer::{Location, PointerId, PointerLocation};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{TextureFormat, TextureUsages};
use bevy::winit::WinitPlugin;
use bevy_raypick::RaypickPlugin;

/// The picture is a grid of square cells, each two units across.
pub const CELLS: UVec2 = UVec2::new(8, 5);
const CELL: u32 = 32;
const POINTER_SPACING: u32 = 4;

#[derive(Resource, Default)]
struct Photos(Vec<Vec<u8>>);

pub struct Studio {
    pub app: App,
    image: Handle<Image>,
}

/// What the pointers of one cell found, as a picture in text: `#` is drawn and picked, and `.` is neither. `d` is only drawn,
/// and `p` only picked.
pub type Verdict = String;

/// The middle of a cell, at z = 0.
pub fn place(cell: usize) -> Vec3 {
    let (column, row) = (cell as u32 % CELLS.x, cell as u32 / CELLS.x);
    ((2 * UVec2::new(column, row) + 1).as_vec2() - CELLS.as_vec2()).extend(0.0) * Vec3::new(1.0, -1.0, 1.0)
}

impl Studio {
    /// Its default sampler takes the nearest texel and repeats, which Bevy's own default does not.
    pub fn new() -> Self {
        let mut default_sampler = ImageSamplerDescriptor::nearest();
        default_sampler.set_address_mode(ImageAddressMode::Repeat);
        let render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
        let plugins = DefaultPlugins.set(render).set(ImagePlugin { default_sampler });
        let mut app = App::new();
        app.add_plugins((plugins.disable::<WinitPlugin>().disable::<bevy::log::LogPlugin>(), RaypickPlugin));
        app.init_resource::<Photos>().insert_resource(ClearColor(Color::srgb(0.5, 0.5, 0.5)));
        app.world_mut().resource_mut::<PickingSettings>().is_window_picking_enabled = false;
        while app.plugins_state() == bevy::app::PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();

        let mut image = Image::new_target_texture(CELL * CELLS.x, CELL * CELLS.y, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let image = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        let keep = |photo: On<ReadbackComplete>, mut photos: ResMut<Photos>| photos.0.push(photo.data.clone());
        app.world_mut().spawn(Readback::texture(image.clone())).observe(keep);
        Self { app, image }
    }

    /// What a camera at z = 20 needs to show the cells, in plain colours.
    pub fn camera(&self) -> impl Bundle + use<> {
        let (width, height) = (2 * CELLS).as_vec2().into();
        let lens = OrthographicProjection {
            scaling_mode: ScalingMode::Fixed { width, height },
            ..OrthographicProjection::default_3d()
        };
        let plain = (Msaa::Off, Tonemapping::None, DebandDither::Disabled);
        (
            RenderTarget::from(self.image.clone()),
            Projection::Orthographic(lens),
            Transform::from_xyz(0.0, 0.0, 20.0),
            plain,
        )
    }

    /// Draws the world, points at it, and compares the two in each cell.
    pub fn look(&mut self) -> Vec<Verdict> {
        // A new mesh or material takes a few frames to appear, and a photo a few more to arrive.
        self.app.world_mut().resource_mut::<Photos>().0.clear();
        for frame in 0.. {
            assert!(frame < 500, "the renderer gives no pictures");
            self.app.update();
            if self.app.world().resource::<Photos>().0.len() >= 10 {
                break;
            }
        }
        let photo = self.app.world_mut().resource_mut::<Photos>().0.pop().unwrap();
        let color = |at: UVec2| photo.as_chunks::<4>().0[(at.y * CELL * CELLS.x + at.x) as usize];

        let (across, target) =
            (CELL / POINTER_SPACING, RenderTarget::from(self.image.clone()).normalize(None).unwrap());
        let pixel = |cell: u32, spot: u32| {
            CELL * UVec2::new(cell % CELLS.x, cell / CELLS.x)
                + POINTER_SPACING * UVec2::new(spot % across, spot / across)
                + 1
        };
        let id = |cell: u32, spot: u32| PointerId::Custom(Uuid::from_u64_pair(cell.into(), spot.into()));
        let (cells, spots) = (0..CELLS.element_product(), 0..across * across);
        let pointers =
            cells.clone().flat_map(|cell| spots.clone().map(move |spot| (cell, spot))).map(|(cell, spot)| {
                let position = pixel(cell, spot).as_vec2() + 0.5;
                (id(cell, spot), PointerLocation::new(Location { target: target.clone(), position }))
            });
        let pointers: Vec<_> = self.app.world_mut().spawn_batch(pointers.collect::<Vec<_>>()).collect();
        self.app.update();

        let hovered = self.app.world().resource::<HoverMap>();
        let mark =
            |cell, spot| match (color(pixel(cell, spot)) != color(UVec2::ZERO), !hovered[&id(cell, spot)].is_empty()) {
                (true, true) => '#',
                (false, false) => '.',
                (true, false) => 'd',
                (false, true) => 'p',
            };
        let row =
            |cell, row| (0..across).map(|column| mark(cell, row * across + column)).chain(['\n']).collect::<String>();
        let verdicts = cells.map(|cell| (0..across).map(|number| row(cell, number)).collect()).collect();
        pointers.into_iter().for_each(|pointer| _ = self.app.world_mut().despawn(pointer));
        verdicts
    }
}
