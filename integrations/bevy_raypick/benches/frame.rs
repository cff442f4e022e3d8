//! A frame's picking on one large mesh and among many small ones, under Bevy's backend and ours. `bench/run bevy` starts this and reports.
//!
//! It reads the mesh from standard input, as little-endian 32-bit words: the number of vertices, their coordinates, and
//! then the indices. For each frame it prints the case, Bevy's seconds and ours.

#[path = "../tests/backend/stage.rs"]
mod stage;

use std::io::{self, Read};
use std::time::{Duration, Instant};

use bevy_app::{PostUpdate, PreUpdate};
use bevy_asset::{AssetEventSystems, RenderAssetUsages};
use bevy_camera::visibility::VisibilitySystems;
use bevy_ecs::prelude::*;
use bevy_math::primitives::Cuboid;
use bevy_math::{Vec2, Vec3};
use bevy_mesh::{Indices, Mesh, Mesh3d, PrimitiveTopology};
use bevy_picking::PickingSystems;
use bevy_raypick::RaypickSystems;
use bevy_transform::components::Transform;
use stage::Stage;

const FRAMES: u16 = 600;
/// The mesh is made this large, because Bevy's backend misses small triangles.
const SIZE: f32 = 100.0;

#[derive(Resource, Default)]
struct Stopwatch {
    started: Option<Instant>,
    total: Duration,
}

fn start(mut stopwatch: ResMut<Stopwatch>) {
    stopwatch.started = Some(Instant::now());
}

fn stop(mut stopwatch: ResMut<Stopwatch>) {
    let lap = stopwatch.started.take().expect("the stopwatch was started").elapsed();
    stopwatch.total += lap;
}

/// Times all that a backend adds to a frame: its picks, and for ours the following of changes too.
fn add_stopwatch(stage: &mut Stage) {
    let picks = (start.after(PickingSystems::ProcessInput), stop.before(PickingSystems::Hover));
    stage.app.init_resource::<Stopwatch>();
    stage.app.add_systems(PreUpdate, (picks.0.before(PickingSystems::Backend), picks.1.after(PickingSystems::Backend)));
    let start = start.after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible).after(AssetEventSystems);
    stage.app.add_systems(PostUpdate, (start.before(RaypickSystems), stop.after(RaypickSystems)).chain());
}

/// Centred on the origin, and `SIZE` across.
fn read_mesh() -> io::Result<Mesh> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let parts = words.split_first().and_then(|(&vertices, rest)| rest.split_at_checked(3 * vertices as usize));
    let (coordinates, indices) =
        parts.ok_or_else(|| io::Error::other("no mesh on standard input; use `bench/run bevy`"))?;

    let points: Vec<_> = coordinates.as_chunks().0.iter().map(|bits| Vec3::from(bits.map(f32::from_bits))).collect();
    let (min, max) = points.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &point| (min.min(point), max.max(point)));
    let points: Vec<_> =
        points.iter().map(|point| (point - min.midpoint(max)) * (SIZE / (max - min).max_element())).collect();
    Ok(Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points)
        .with_inserted_indices(Indices::U32(indices.to_vec()))
        .with_computed_smooth_normals())
}

/// Fills a stage under each backend, and times this many frames. Returns how many had a hit.
fn race(case: &str, frames: u16, fill: impl Fn(&mut Stage)) -> u16 {
    let mut stages = stage::both();
    for stage in &mut stages {
        add_stopwatch(stage);
        // An app's first frame also sets up its systems.
        stage.app.update();
        stage.world().resource_mut::<Stopwatch>().total = Duration::ZERO;
        fill(stage);
        // The time of this frame, in which ours copies the meshes, counts toward the first.
        stage.app.update();
    }
    let (mut hits, mut differences) = (0, 0);
    for frame in 0..frames {
        let time = f32::from(frame) / 60.0;
        let pointer = Vec2::new(400.0 + 140.0 * (1.3 * time).sin(), 200.0 + 100.0 * (2.1 * time).cos());
        let [(their_time, their_depth), (our_time, our_depth)] = stages.each_mut().map(|stage| {
            stage.move_to(pointer);
            let spent = std::mem::take(&mut stage.world().resource_mut::<Stopwatch>().total);
            (spent.as_secs_f64(), stage.hits().first().map_or(0.0, |(_, hit)| hit.depth))
        });
        hits += u16::from(our_depth > 0.0);
        differences += u16::from((our_depth - their_depth).abs() > 1e-4 * our_depth);
        println!("{case} {their_time} {our_time}");
    }
    // Bevy's lets a few rays slip between triangles.
    assert!(differences <= frames / 200, "{differences} differences");
    hits
}

fn main() -> io::Result<()> {
    let mesh = read_mesh()?;
    let one_mesh = |stage: &mut Stage| _ = stage.spawn(mesh.clone(), Transform::from_xyz(0.0, 0.0, -0.6 * SIZE));
    let many_cubes = |stage: &mut Stage| {
        let cube = Mesh3d(stage.add(Cuboid::from_length(0.8)));
        let place = |number: i16| Transform::from_xyz((number % 100 - 50).into(), (number / 100 - 50).into(), -60.0);
        (0..10_000).for_each(|number| _ = stage.world().spawn((cube.clone(), place(number))));
    };
    (0..9).for_each(|_| _ = race("first", 1, one_mesh));
    assert!(race("sweep", FRAMES, one_mesh) > FRAMES / 4 && race("still", FRAMES, many_cubes) > FRAMES / 4);
    Ok(())
}
