//! A heightfield beside parry's, on one thread. Each side is handed an array that it keeps, so neither copies it.

use glam::{Vec2, Vec3};
use raypick::{Diagonal, Heightfield, Matrix4, Scene};

use crate::caster::{Caster, first_lap};
use crate::heap;
use crate::peers::parry::Terrain;
use crate::race::{Lap, ROUNDS, Race, share};
use crate::rays::Shot;
use crate::report::Case;

const SIDE: u32 = 4097;

/// The rays in a round.
const RAYS: usize = 20_000;

/// How many heights an edit sets each way, and the edits in a round.
const BRUSH: u32 = 64;
const EDITS: usize = 8;

/// The least and the most degrees by which the rays of a view point down. An editor's camera looks down by 45°, and sees 60°.
const EDITOR: [f32; 2] = [15.0, 75.0];
const GRAZING: [f32; 2] = [1.0, 5.0];
const STEEP: [f32; 2] = [75.0, 89.0];
const STRAIGHT_DOWN: [f32; 2] = [90.0, 90.0];

pub fn against_parry() -> Vec<Case> {
    let land = &Land::hills(SIDE);
    vec![first_pick(land), steady_pick("a steady pick", land, EDITOR), edit_and_pick(land), memory(land)]
}

/// parry walks from cell to cell, so it does best where a ray passes over few of them.
pub fn other_views() -> Vec<Case> {
    let views =
        [("grazing", GRAZING), ("an editor's view", EDITOR), ("steep", STEEP), ("straight down", STRAIGHT_DOWN)];
    let on = |side| {
        let land = Land::hills(side);
        views.map(|(name, view)| steady_pick(&format!("{side}², {name}"), &land, view))
    };
    [SIDE, 513, 65].into_iter().flat_map(on).collect()
}

fn first_pick(land: &Land) -> Case {
    let shots = land.shots(EDITOR, 15);
    let ours = |round: usize| {
        let heights = land.heights.clone();
        first_lap(|| scene_of(land.side, heights), shots[round])
    };
    let parry = |round: usize| {
        let heights = land.heights.clone();
        first_lap(|| Terrain::new(land.side, heights), shots[round])
    };
    Race::new(ours).against("parry", parry).run("from the array to the first pick", shots.len())
}

fn steady_pick(name: &str, land: &Land, view: [f32; 2]) -> Case {
    let (scene, parry) = (scene_of(land.side, land.heights.clone()), Terrain::new(land.side, land.heights.clone()));
    let shots = land.shots(view, ROUNDS * RAYS);
    Race::new(|round| scene.lap(share(&shots, round)))
        .against("parry", |round| parry.lap(share(&shots, round)))
        .run(name, ROUNDS)
        .per(RAYS)
}

/// parry's heights cannot be changed, so it makes a new heightfield. It is given the edited array off the clock.
fn edit_and_pick(land: &Land) -> Case {
    let mut random = fastrand::Rng::with_seed(5);
    let mut edit = || {
        let corner @ [x, z] = [(); 2].map(|()| random.u32(land.side / 4..3 * land.side / 4));
        let raised: Vec<_> = (0..BRUSH * BRUSH).map(|at| land.height([x + at % BRUSH, z + at / BRUSH]) + 9.0).collect();
        let middle = Vec3::new(x as f32 + 32.3, raised[raised.len() / 2], z as f32 + 32.6);
        (corner, raised, Shot::toward(middle + Vec3::new(60.0, 100.0, 80.0), middle))
    };
    let edits: Vec<_> = std::iter::repeat_with(&mut edit).take(ROUNDS * EDITS).collect();
    let (mut scene, mut edited) = (scene_of(land.side, land.heights.clone()), land.heights.clone());
    let handle = scene.iter().next().unwrap().0;
    let ours = |round| {
        let frame = |(corner, heights, shot): &([u32; 2], Vec<f32>, Shot)| {
            scene.set_heights(handle, *corner, [BRUSH; 2], heights).unwrap();
            Caster::cast(&scene, *shot)
        };
        Lap::of(|| share(&edits, round).iter().map(frame).collect())
    };
    let parry = |round| {
        let mut total = Lap { seconds: 0.0, answers: Vec::new() };
        for &([x, z], ref heights, shot) in share(&edits, round) {
            for (row, heights) in (z..).zip(heights.chunks(BRUSH as usize)) {
                edited[(row * land.side + x) as usize..][..heights.len()].copy_from_slice(heights);
            }
            let heights = edited.clone();
            let lap = first_lap(|| Terrain::new(land.side, heights), shot);
            total.seconds += lap.seconds;
            total.answers.extend(lap.answers);
        }
        total
    };
    Race::new(ours).against("parry", parry).run("an edit of 64² heights and a pick", ROUNDS).per(EDITS)
}

/// The most that each side holds, up to the end of its first pick.
fn memory(land: &Land) -> Case {
    fn peak<C: Caster>(land: &Land, make: impl FnOnce(u32, Vec<f32>) -> C) -> f64 {
        let (heights, shot) = (land.heights.clone(), land.shots(EDITOR, 1)[0]);
        let [_, peak] = heap::measure(|| Some(make(land.side, heights)).inspect(|caster| _ = caster.cast(shot)));
        peak / 1e6
    }
    let name = format!("memory beyond the array's {:.1} MB", size_of_val(&land.heights[..]) as f64 / 1e6);
    Case::new(name, "MB", peak(land, scene_of), vec![("parry".into(), peak(land, Terrain::new))])
}

fn scene_of(side: u32, heights: Vec<f32>) -> Scene {
    let mut scene = Scene::new();
    let field = Heightfield::new([side; 2], heights).unwrap().with_diagonal(Diagonal::Anti);
    scene.insert(field, Matrix4::IDENTITY).unwrap();
    scene
}

/// A square of heights that are one unit apart.
struct Land {
    side: u32,
    heights: Vec<f32>,
}

impl Land {
    /// Hills of every size down to one cell, by midpoint displacement. They span about a tenth of its width.
    fn hills(side: u32) -> Self {
        let (mut random, len) = (fastrand::Rng::with_seed(4), side as usize);
        let mut heights = vec![0.0f32; len * len];
        for step in (0..(side - 1).ilog2()).rev().map(|level| 1usize << level) {
            let roughness = 0.25 * step.min(len / 4) as f32;
            for (row, column) in (0..len).step_by(step).flat_map(|row| (0..len).step_by(step).map(move |it| (row, it)))
            {
                // A new height lies midway between two or four old ones.
                let (down, across) = ((row & step) * len, column & step);
                let place = row * len + column;
                if down + across > 0 {
                    let ends = [place - down, place + down].map(|it| heights[it - across] + heights[it + across]);
                    heights[place] = 0.25 * (ends[0] + ends[1]) + roughness * (random.f32() - 0.5);
                }
            }
        }
        Self { side, heights }
    }

    fn height(&self, [column, row]: [u32; 2]) -> f32 {
        self.heights[(row * self.side + column) as usize]
    }

    /// Rays at points all over the ground, from every side. Each starts above the ground, at most a quarter of the width away,
    /// and within the footprint, since parry can start in the wrong cell when a ray comes in through the side.
    fn shots(&self, [least, most]: [f32; 2], count: usize) -> Vec<Shot> {
        let (mut random, across) = (fastrand::Rng::with_seed(6), (self.side - 1) as f32);
        let mut shot = || {
            let spot = Vec2::new(random.f32(), random.f32()) * across;
            let target = Vec3::new(spot.x, self.height(spot.as_uvec2().into()), spot.y);
            let (pitch, yaw) =
                ((least + (most - least) * random.f32()).to_radians(), random.f32() * std::f32::consts::TAU);
            let level = Vec2::from_angle(yaw) * pitch.cos().max(0.0);
            let direction = Vec3::new(level.x, -pitch.sin(), level.y);
            let origin = target - direction * (0.25 * across);
            let is_inside = (0.0..across).contains(&origin.x) && (0.0..across).contains(&origin.z);
            (is_inside && origin.y > self.height([origin.x as u32, origin.z as u32]) + 1.0)
                .then_some(Shot { origin, direction })
        };
        std::iter::repeat_with(&mut shot).flatten().take(count).collect()
    }
}
