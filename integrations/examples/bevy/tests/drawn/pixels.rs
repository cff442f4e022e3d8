//! A pointer hovers something at exactly those pixels where Bevy draws something.

use bevy::prelude::*;

use crate::cases::{Cases, Shown, texture};
use crate::studio::{Studio, Verdict};

#[track_caller]
fn assert_agreement(verdicts: &[Verdict], view: &str) {
    let wrong = verdicts.iter().enumerate().filter(|(_, verdict)| verdict.contains(['d', 'p']));
    let report: String = wrong.map(|(cell, verdict)| format!("cell {cell}:\n{verdict}")).collect();
    assert!(report.is_empty(), "{view}\n{report}");
}

fn shown(verdict: &Verdict) -> Shown {
    match verdict.matches('#').count() {
        0 => Shown::Nothing,
        36 => Shown::Whole,
        _ => Shown::Part,
    }
}

#[track_caller]
fn assert_cases(studio: &mut Studio, cases: &[(&str, Shown)], view: &str) -> Vec<Verdict> {
    let verdicts = studio.look();
    assert_agreement(&verdicts, view);
    for (&(name, expected), verdict) in cases.iter().zip(&verdicts) {
        assert_eq!(shown(verdict), expected, "{name}\n{verdict}");
    }
    verdicts
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn picks_are_where_bevy_draws() {
    let studio = &mut Studio::new();
    let view = studio.camera();
    let camera = studio.app.world_mut().spawn((Camera3d::default(), view)).id();
    let mut cases = Cases::new(studio.app.world_mut());
    for add in [Cases::culling, Cases::alpha, Cases::poses, Cases::levels_of_detail] {
        add(&mut cases);
    }
    let list = cases.list;
    let plain = assert_cases(studio, &list, "an ordinary camera");

    // The first cell has a front, and the second a back. A mirror swaps the sides of the picture too.
    for (view, inverts, mirror, [front, back], expected) in [
        ("inverted culling", true, 1.0, [0, 1], [Shown::Nothing, Shown::Whole]),
        ("a mirrored camera", false, -1.0, [7, 6], [Shown::Nothing, Shown::Whole]),
        ("both", true, -1.0, [7, 6], [Shown::Whole, Shown::Nothing]),
    ] {
        let mut camera = studio.app.world_mut().entity_mut(camera);
        camera.get_mut::<Camera>().unwrap().invert_culling = inverts;
        camera.get_mut::<Transform>().unwrap().scale.x = mirror;
        let verdicts = studio.look();
        assert_agreement(&verdicts, view);
        assert_eq!([shown(&verdicts[front]), shown(&verdicts[back])], expected, "{view}");
    }

    let world = studio.app.world_mut();
    world.entity_mut(camera).insert(Transform::from_xyz(0.0, 0.0, 20.0)).get_mut::<Camera>().unwrap().invert_culling =
        false;
    let named = |world: &mut World, name: &str| {
        let mut all = world.query::<(Entity, &Name, &MeshMaterial3d<StandardMaterial>)>();
        all.iter(world).find(|it| it.1.as_str() == name).map(|it| (it.0, it.2.id())).unwrap()
    };
    let [(front, _), (_, back), (_, mask)] = ["a front", "a back", "a mask"].map(|name| named(world, name));
    world.get_mut::<Transform>(front).unwrap().scale.x = -1.0;
    let mut materials = world.resource_mut::<Assets<StandardMaterial>>();
    materials.get_mut(back).unwrap().cull_mode = None;
    let image = materials.get(mask).unwrap().base_color_texture.clone().unwrap();
    world.resource_mut::<Assets<Image>>().get_mut(&image).unwrap().data = texture(3, false).data;
    let edited = studio.look();
    assert_agreement(&edited, "after edits");
    assert!([0, 1, 9].iter().all(|&cell| edited[cell] != plain[cell]), "the edits were not drawn");

    let view = studio.camera();
    let world = studio.app.world_mut();
    world.despawn(camera);
    world.spawn((Camera2d, view));
    let mut cases = Cases::new(world);
    cases.flat();
    let list = cases.list;
    assert_cases(studio, &list, "a 2D camera");
}
