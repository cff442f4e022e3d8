//! Explanations and captures.

use raypick::*;

use crate::on_paper::stack;
use crate::worlds::*;

fn sentences(scene: &Scene) -> Vec<String> {
    scene.explain(&from_above(), MIDDLE).findings.iter().map(ToString::to_string).collect()
}

#[test]
fn the_sentences_say_how_the_opacity_accumulated() {
    let (scene, _) = scene_of(&[&stack(&[5.0], 0.2), &stack(&[4.0, 3.0], 0.3), &stack(&[1.0], 1.0)]);
    let expected = [
        "picked object 1, 7 away, on splat 1, which takes the opacity of 2 nearer splats from 0.44 to 0.608",
        "object 2 is hidden behind object 1, 2 nearer",
        "object 0 is too faint here: an opacity of 0.2 from 1 splat is below 0.5",
    ];
    assert_eq!(sentences(&scene), expected);
    let (scene, _) = scene_of(&[&stack(&[1.0], 0.9)]);
    assert_eq!(sentences(&scene), ["picked object 0, 9 away, on splat 0, whose opacity is 0.9 there"]);
}

#[test]
fn a_miss_names_what_took_the_splats_away() {
    let (mut scene, _) = scene_of(&[&stack(&[3.0], 0.9)]);
    scene.set_sections([Plane::new([0.0, 0.0, 1.0], -Vec3::Z).unwrap()]);
    assert_eq!(sentences(&scene), ["object 0 is cut away here, 2 past a section plane"]);
    let beside = [disc([0.5, 0.0, 0.0], 0.1, 0.9)];
    assert_eq!(sentences(&scene_of(&[&beside]).0), ["missed object 0 by 50 px"]);
}

#[cfg(feature = "serde")]
#[test]
fn a_capture_replays_with_the_same_hit_and_sentences() {
    use raypick::detective::{Capture, Explanation, Parts, Question};

    let told = |explanation: &Explanation| {
        let hit = explanation.hit.map(|hit| (hit.id, hit.point, hit.normal, hit.detail));
        (hit, Vec::from_iter(explanation.findings.iter().map(ToString::to_string)))
    };
    let filter = |hit: &Hit| !hit.primitive().unwrap().is_multiple_of(2);
    for (seed, mut world) in (0..24).map(|seed| (seed, crate::agreement::mixed(seed))) {
        // A question about one object must still record the others that blend with it.
        let question =
            if seed % 2 == 0 { Question::at(world.pixel()) } else { Question::at(world.pixel()).about_id(0) };
        let query = world.scene.query(if seed < 8 { Options::new().with_filter(&filter) } else { Options::new() });
        let bytes = query.capture(&world.camera, question.clone()).unwrap().to_bytes().unwrap();
        let replay = Capture::from_bytes(&bytes).unwrap().replay();
        assert!(replay.agrees());
        assert_eq!(told(&replay.explanation), told(&query.explain(&world.camera, question)));
        replay.explanation.draw(Parts::ALL);
    }
}
