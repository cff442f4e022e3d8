//! The rows of the table. To add one, write a function that runs a [`Race`](crate::race::Race), and list it here.

mod bevy;
mod closest;
mod deform;
mod edit;
mod explain;
mod first_pick;
mod hard;
mod hidden;
mod hover;
mod image;
mod load;
mod moving;
mod overlap;
mod points;
mod rays;
mod scaling;
mod select_through;
mod select_visible;
mod skinned;
mod snap;
mod splats;
mod sweep;
mod terrain;

use crate::report::Case;

pub struct Row {
    pub workload: &'static str,
    /// The least ratio that is good enough.
    pub floor: Option<f64>,
    pub run: fn() -> Vec<Case>,
}

const fn row(workload: &'static str, floor: f64, run: fn() -> Vec<Case>) -> Row {
    Row { workload, floor: Some(floor), run }
}

pub const ROWS: &[Row] = &[
    row("first_pick", 30.0, first_pick::against_trees),
    row("first_pick_brute", 3.0, first_pick::against_brute_force),
    row("cold_hover", 20.0, hover::slowest_pick),
    row("settle", 5.0, hover::settling),
    row("hover", 0.7, hover::settled_pick),
    row("memory", 4.0, hover::kept_memory),
    row("build_memory", 3.0, hover::peak_memory),
    row("prepare", 2.5, rays::prepare),
    row("ray", 1.0, rays::against_embree),
    row("ray_rust", 2.5, rays::against_rust),
    row("batch", 1.0, rays::batch),
    row("batch_incoherent", 1.8, rays::batch_incoherent),
    row("move_one", 1.0, moving::one),
    row("move_some", 1.5, moving::some),
    row("move_all", 1.5, moving::all),
    row("deform", 6.0, deform::against_refits),
    row("edit", 50.0, edit::against_refits),
    row("skinned", 30.0, skinned::against_refits),
    row("points", 100.0, points::against_projecting),
    row("splats", 100.0, splats::against_scanning),
    row("image", 4.0, image::indexed),
    row("image_unindexed", 10.0, image::from_arrays),
    row("select_through", 10.0, select_through::against_projecting),
    row("select_visible", 2.0, select_visible::against_embree),
    row("snap", 100.0, snap::against_projecting),
    row("hidden", 0.1, hidden::behind_a_wall),
    row("explain", 1.0, explain::against_picks),
    row("closest", 2.0, closest::against_peers),
    row("overlap", 2.0, overlap::against_peers),
    row("sweep", 2.0, sweep::against_parry),
    row("terrain", 2.0, terrain::against_parry),
    row("load", 1.0, load::against_readers),
    row("bevy", 100.0, bevy::frame),
    row("bevy_first_frame", 1.0, bevy::first_frame),
    row("bevy_still", 1.0, bevy::still_entities),
    Row { workload: "scaling", floor: None, run: scaling::tenfold },
    Row { workload: "hard", floor: None, run: hard::against_embree },
    Row { workload: "terrain_views", floor: None, run: terrain::other_views },
    Row { workload: "splats_other", floor: None, run: splats::other_jobs },
];
