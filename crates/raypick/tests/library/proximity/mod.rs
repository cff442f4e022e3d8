//! Queries in world space: closest points, inside, overlaps, sweeps and searches.

mod brute_force;
mod probe;
mod worlds;

mod brushes;
mod inside;
mod paper_cases;
mod primitives;
mod rule_cases;
mod shapes;
