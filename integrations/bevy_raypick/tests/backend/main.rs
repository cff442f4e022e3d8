//! A real `App` with no renderer, under Bevy's backend and ours.

mod stage;

mod beyond_bevy;
mod changes;
mod detective;
mod like_bevy;
#[rustfmt::skip]
mod manual;
mod poses;
mod ray_cast;
