//! A real `App` with no renderer, under Bevy's backend and ours.

mod stage;

mod beyond_bevy;
mod changes;
mod detective;
mod like_bevy;
mod lines_and_points;
#[rustfmt::skip]
mod manual;
mod materials;
mod poses;
mod queries;
mod ray_cast;
