//! Thin objects, which are reached over what lies behind them.

use fastrand::Rng;
use raypick::detective::{Question, TieRule, Verdict};
use raypick::*;

use crate::support::*;

/// A rectangle that faces the camera.
fn panel([left, right]: [f32; 2], [bottom, top]: [f32; 2], z: f32) -> Object {
    Mesh::fan([[left, bottom, z], [right, bottom, z], [right, top, z], [left, top, z]], Indices::None).unwrap().into()
}

/// At y = -2. The row y = 300 on screen meets it at z = -4.
fn ground() -> Object {
    Shape::Plane(Plane::new([0.0, -2.0, 0.0], Vec3::Y).unwrap()).into()
}

/// It stands on the ground at z = -4. On screen it is a pixel wide, from `x` on, and runs from y = 300 up to 200.
fn pole(x: f32) -> Object {
    panel([(x - 400.0) / 50.0, (x - 399.0) / 50.0], [-2.0, 0.0], -4.0).with_thin(true)
}

pub fn finger(scene: &Scene) -> Query<'_> {
    scene.query(Options::new().with_surface_radius(12))
}

/// The id, and the pixels from the pointer to a thousandth.
fn pick(scene: &Scene, x: i32, y: i32) -> Option<(u64, f64)> {
    finger(scene).pick(&camera(), pixel(x, y)).map(|hit| (hit.id, (hit.pixels * 1e3).round() / 1e3))
}

fn verdict(scene: &Scene, x: i32, y: i32, id: u64) -> String {
    finger(scene).explain(&camera(), Question::at(pixel(x, y)).about_id(id)).summary()
}

#[test]
fn a_finger_picks_a_pole_over_the_ground() {
    let scene = scene_of([ground(), pole(400.0)]);
    assert_eq!([392, 409, 414].map(|x| pick(&scene, x, 250)), [Some((1, 8.0)), Some((1, 8.0)), Some((0, 0.0))]);
    assert_near(finger(&scene).pick(&camera(), pixel(392, 250)).unwrap().point, [0.0, -1.0, -4.0], 1e-9);
    assert_eq!(verdict(&scene, 392, 250, 0), "object 0 is within reach, but object 1 is thin and comes first");
    let all = finger(&scene).pick_all(&camera(), pixel(392, 250));
    assert_eq!(all.iter().map(|hit| hit.id).collect::<Vec<_>>(), [1, 0]);

    // Below its foot the ground is nearer than the pole, but does not stand before it.
    assert_eq!(pick(&scene, 397, 304), Some((1, 5.0)));
    // It takes both the flag and a radius.
    assert_eq!(scene.pick(&camera(), pixel(392, 250)).unwrap().id, 0);
    assert_eq!(pick(&scene_of([ground(), pole(400.0).with_thin(false)]), 392, 250), Some((0, 0.0)));
}

#[test]
fn a_pole_is_never_picked_through_what_is_in_front() {
    // At z = -2 a unit is 100 pixels. This wall ends at x = 396, so the pole shows beside it.
    let beside = panel([-1.0, -0.04], [-1.0, 0.0], -2.0);
    let scene = scene_of([ground(), pole(400.0), beside.clone()]);
    assert_eq!([392, 398].map(|x| pick(&scene, x, 250)), [Some((2, 0.0)), Some((1, 2.0))]);
    assert!(verdict(&scene, 392, 250, 1).starts_with("object 1 is hidden behind object 2, 2.06 nearer"));
    assert_eq!(pick(&scene_of([ground(), pole(400.0), beside.with_presence(Presence::Blocker)]), 392, 250), None);

    // This one covers the pole, and the pointer is over the ground beside it.
    let scene = scene_of([ground(), pole(400.0), panel([-0.04, 1.0], [-1.0, 0.0], -2.0)]);
    assert_eq!(pick(&scene, 392, 250), Some((0, 0.0)));
    assert!(verdict(&scene, 392, 250, 1).starts_with("object 1 is hidden behind object 2"));
}

#[test]
fn the_nearest_on_screen_wins_and_a_line_still_comes_first() {
    let scene = scene_of([ground().with_presence(Presence::Blocker), pole(400.0), pole(410.0)]);
    assert_eq!([404, 407].map(|x| pick(&scene, x, 250)), [Some((1, 3.0)), Some((2, 3.0))]);
    assert_eq!(verdict(&scene, 404, 250, 2), "object 2 is within reach, but object 1 is nearer to the pointer");
    let all = finger(&scene).pick_all(&camera(), pixel(407, 250));
    assert_eq!(all.iter().map(|hit| hit.id).collect::<Vec<_>>(), [2, 1]);

    let wire = Lines::new([[0.16, -2.0, -4.0], [0.16, 0.0, -4.0]], Indices::None).unwrap();
    assert_eq!(pick(&scene_of([ground(), pole(400.0), wire.into()]), 404, 250), Some((2, 4.0)));
    let blocker = pole(400.0).with_presence(Presence::Blocker);
    assert_eq!(pick(&scene_of([ground(), blocker]), 404, 250), Some((0, 0.0)));
}

#[test]
fn overlays_shapes_sprites_and_decals_can_be_thin() {
    let front = panel([-9.0, 9.0], [-9.0, 9.0], -2.0);
    assert_eq!(pick(&scene_of([front.clone(), pole(400.0).on_top()]), 392, 250), Some((1, 8.0)));
    assert_eq!(pick(&scene_of([Object::new(quad(50.0, -9.0)).on_top(), pole(400.0)]), 392, 250), Some((0, 0.0)));

    let post = Object::new(Shape::cuboid([0.0, -2.0, -4.1], [0.1, 0.0, -4.0]));
    let badge = Object::new(Sprites::new([[0.04, -1.0, -4.0]], SpriteSize::Pixels([4.0, 4.0])).unwrap());
    for thin in [post, badge] {
        assert_eq!(pick(&scene_of([ground(), thin.with_thin(true)]), 392, 250), Some((1, 8.0)));
    }

    // This lies in the wall, which would win the tie.
    let scene = scene_of([wall().into(), panel([0.0, 0.2], [-2.0, 0.0], -4.0).with_thin(true)]);
    assert_eq!([392, 405].map(|x| pick(&scene, x, 250)), [Some((1, 8.0)), Some((1, 0.0))]);
    assert_eq!(finger(&scene).pick_all(&camera(), pixel(405, 250)).len(), 2);
    let why = finger(&scene).explain(&camera(), pixel(405, 250));
    assert!(matches!(why.findings[1].verdict, Verdict::LostTie { rule: TieRule::Thin, .. }), "{why}");
}

/// Upright bars that face the camera and are taller than the picture, with a backdrop behind them.
pub struct Bars {
    pub scene: Scene,
    /// The left and right on screen, the depth, and whether it is thin.
    bars: Vec<(f64, f64, f64, bool)>,
}

impl Bars {
    pub fn random(random: &mut Rng) -> Self {
        let mut bars = vec![(0.0, 800.0, 32.0, false)];
        for depth in 2..10 {
            let (left, is_thin) = (360.0 + 80.0 * random.f64(), random.bool());
            bars.push((left, left + random.f64() * if is_thin { 3.0 } else { 20.0 }, f64::from(depth), is_thin));
        }
        random.shuffle(&mut bars);
        let object = |&(left, right, depth, is_thin): &(f64, f64, f64, bool)| {
            let sides = [left, right].map(|x| ((x - 400.0) / 200.0 * depth) as f32);
            panel(sides, [-40.0, 40.0], -depth as f32).with_thin(is_thin)
        };
        Self { scene: scene_of(bars.iter().map(object)), bars }
    }

    fn front_at(&self, x: f64) -> usize {
        let covering = (0..self.bars.len()).filter(|&bar| (self.bars[bar].0..=self.bars[bar].1).contains(&x));
        covering.min_by(|&a, &b| self.bars[a].2.total_cmp(&self.bars[b].2)).unwrap()
    }

    /// What a finger should pick, worked out along the one axis. `None` where a thin bar within reach is only partly
    /// hidden, since it then matters how that is cut into triangles.
    fn expected(&self, x: f64) -> Option<usize> {
        let (under, nearest) = (self.front_at(x), |bar: usize| x.clamp(self.bars[bar].0, self.bars[bar].1));
        let gap = |bar| (nearest(bar) - x).abs();
        let is_in_reach = |&bar: &usize| self.bars[bar].3 && gap(bar) <= 12.0 && self.bars[bar].2 <= self.bars[under].2;
        let (shown, hidden): (Vec<_>, Vec<_>) =
            (0..self.bars.len()).filter(is_in_reach).partition(|&bar| self.front_at(nearest(bar)) == bar);
        let peeps_out =
            |bar: usize| [self.bars[bar].0, self.bars[bar].1].iter().any(|&side| self.front_at(side) == bar);
        let winner = shown.into_iter().min_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or(under);
        (!hidden.into_iter().any(peeps_out)).then_some(winner)
    }
}

#[test]
fn picks_lists_and_explanations_agree_with_brute_force() {
    let mut beside = 0;
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let bars = Bars::random(random);
        for x in [(); 10].map(|()| 355.0 + 90.0 * random.f64()) {
            let (query, pointer) = (finger(&bars.scene), pixel(x, 180));
            let (hit, why) = (query.pick(&camera(), pointer).unwrap(), query.explain(&camera(), pointer));
            if let Some(expected) = bars.expected(x) {
                assert_eq!(hit.id, expected as u64, "seed {seed}, x {x}: {why}");
                beside += usize::from(hit.pixels > 0.0);
            }
            assert_eq!((query.pick_all(&camera(), pointer)[0], why.hit), (hit, Some(hit)));
            for finding in &why.findings {
                assert_eq!(finding.verdict == Verdict::Picked, finding.subject.id == Some(hit.id), "{why}");
                if let Verdict::Occluded { gap, .. } = finding.verdict {
                    assert!(gap > 0.0, "seed {seed}, x {x}: {why}");
                }
            }
        }
    }
    assert!(beside > 100, "{beside}");
}

#[test]
fn a_pole_that_is_sunk_into_the_ground_is_picked_from_below_its_foot() {
    // Each meets the ground at z = -4, in the row y = 300 on screen, and goes on for a unit below it.
    let poles = [
        panel([0.0, 0.02], [-3.0, 0.0], -4.0),
        Shape::cuboid([0.0, -3.0, -4.02], [0.02, 0.0, -4.0]).into(),
        Shape::cylinder([0.0, -3.0, -4.01], [0.0, 0.0, -4.01], 0.01).into(),
    ];
    // This ground falls away toward the viewer from z = -3.97, or rises, so its plane under the pointer misses the foot.
    let bent = |rise: f32| {
        let rows = [(-2.0, -9.0), (-2.0, -3.97), (-2.0 + rise, -2.97)];
        let corners: Vec<_> = rows.iter().flat_map(|&(y, z)| [[-9.0, y, z], [9.0, y, z]]).collect();
        Object::new(Mesh::new(corners, [0, 2, 3, 0, 3, 1, 2, 4, 5, 2, 5, 3]).unwrap())
    };
    for (pole, ground) in poles.iter().flat_map(|pole| [ground(), bent(0.3), bent(-0.3)].map(|it| (pole, it))) {
        let scene = scene_of([ground, pole.clone().with_thin(true)]);
        let hit = finger(&scene).pick(&camera(), pixel(400, 306)).unwrap();
        assert_eq!(hit.id, 1, "{pole:?}");
        assert_near(hit.point, [0.0, -2.0, -4.0], 0.012);
        assert_eq!(finger(&scene).pick_all(&camera(), pixel(400, 306))[0], hit);
        assert_eq!(finger(&scene).explain(&camera(), pixel(400, 306)).findings[0].verdict, Verdict::Picked);
        assert_eq!(pick(&scene, 400, 314), Some((0, 0.0)));
    }
}
