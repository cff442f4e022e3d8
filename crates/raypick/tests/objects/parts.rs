//! Parts, in cases worked out on paper.

use raypick::detective::Verdict;
use raypick::*;

use crate::support::*;

/// Four squares in a row at z = -4, of two triangles each. On screen they are 50 pixels wide, from x = 300 to 500.
fn strip() -> Mesh {
    let corners: Vec<_> = (0..10_u8).map(|at| [f32::from(at / 2) - 2.0, f32::from(at % 2) * 2.0 - 1.0, -4.0]).collect();
    let indices: Vec<u32> = (0..4).flat_map(|square| [0, 2, 3, 0, 3, 1].map(|corner| 2 * square + corner)).collect();
    Mesh::new(corners, indices).unwrap()
}

fn picks(query: Query) -> [Option<Option<u16>>; 4] {
    [320, 370, 420, 470].map(|x| query.pick(&camera(), pixel(x, 200)).map(|hit| hit.part))
}

#[test]
fn a_part_replaces_the_objects_own_flags_and_the_other_triangles_keep_them() {
    let faint = Cutout::below(0.75).with_factor(0.5);
    let parts = [
        ObjectPart::new(0..2).with_sides(Sides::Back),
        ObjectPart::new(2..2),
        ObjectPart::new(2..4),
        ObjectPart::new(6..8).with_cutout(faint.clone()),
    ];
    let object = Object::new(strip()).with_parts(parts);
    let scene = scene_of([object.clone()]);
    assert_eq!(picks((&scene).into()), [None, Some(Some(2)), Some(None), None]);
    assert_eq!(picks(scene.query(Options::new().with_faces(Faces::Both)))[0], Some(Some(0)));
    let verdict = |x| scene.explain(&camera(), pixel(x, 200)).findings[0].verdict.clone();
    assert_eq!([320, 470].map(verdict), [Verdict::BackFace, Verdict::CutOut { alpha: 0.5, cutoff: 0.75 }]);

    for own in [object.clone().with_sides(Sides::Back), object.with_cutout(faint)] {
        assert_eq!(picks((&scene_of([own])).into()), [None, Some(Some(2)), None, None]);
    }
}

#[test]
fn a_filter_is_told_the_part() {
    let scene = scene_of([Object::new(strip()).with_parts([ObjectPart::new(0..2), ObjectPart::new(2..6)])]);
    let query = scene.query(Options::new().with_filter(&|hit| hit.part == Some(1)));
    assert_eq!(picks(query), [None, Some(Some(1)), Some(Some(1)), None]);
    for depth in [Depth::Visible, Depth::Through] {
        let all = Region::rectangle(pixel(0, 0), pixel(800, 400)).unwrap().with_depth(depth);
        assert_eq!(query.select_primitives(&camera(), &all)[0].indices, [2, 3, 4, 5]);
    }
}

#[test]
fn the_border_between_two_parts_is_an_edge() {
    let scene = scene_of([Object::new(strip()).with_parts([ObjectPart::new(0..4), ObjectPart::new(4..8)])]);
    let snap = |x| scene.snap(&camera(), pixel(x, 220), Snapping::new()).unwrap();
    assert_eq!([353, 403].map(|x| snap(x).kind), [SnapKind::Face, SnapKind::Edge]);
    assert_near(snap(403).point, [0.0, -0.4, -4.0], 1e-9);
}

#[test]
fn a_cap_is_in_no_part() {
    let hollow = ObjectPart::new(0..12).with_sides(Sides::Back).with_cutout(Cutout::below(2.0));
    let section = Plane::new(Vec3::ZERO, -Vec3::Z).unwrap();
    let scene = scene_of([Object::new(cube(2.0)).with_parts([hollow]).with_section(section).with_caps()]);
    let hit = scene.cast(&ray([0.1, 0.2, 5.0], -Vec3::Z)).unwrap();
    assert_eq!((hit.distance, hit.part, hit.detail), (5.0, None, Detail::Cap(section)));
}

#[test]
fn parts_that_do_not_fit_are_refused() {
    let refusal = |object: Object| Scene::new().insert(object, Matrix4::IDENTITY).unwrap_err().to_string();
    let with =
        |ranges: &[[u32; 2]]| Object::new(strip()).with_parts(ranges.iter().map(|&[a, b]| ObjectPart::new(a..b)));
    assert_eq!(refusal(with(&[[0, 9]])), "a part goes past the last triangle: (0..9, 8)");
    assert_eq!(refusal(with(&[[0, 4], [3, 8]])), "a part starts before the previous one ends: (3..8, 4)");
    assert_eq!(refusal(with(&[[4, 2]])), "a part ends before it starts: 4..2");
    assert_eq!(refusal(with(&vec![[0, 0]; 65_537])), "the number of the object's parts is more than 65,536: 65537");
    let ball = Object::new(Shape::sphere([0.0; 3], 1.0)).with_parts([ObjectPart::new(0..1)]);
    assert!(refusal(ball).starts_with("the object's parts need triangles"));
    let masked = ObjectPart::new(0..1).with_cutout(Cutout::below(0.5).with_mask(AlphaMask::new(1, 1, [0]).unwrap()));
    assert!(refusal(Object::new(strip()).with_parts([masked])).starts_with("the cut-out's mask needs a mesh with UVs"));

    let (mut scene, mut most) = (Scene::new(), vec![[0, 0]; 65_536]);
    most[65_535] = [0, 8];
    let handle = scene.insert(with(&most), Matrix4::IDENTITY).unwrap();
    assert!(scene.modify(handle, |object| object.geometry = wall().into()).is_err());
    assert_eq!(picks((&scene).into()), [Some(Some(65_535)); 4]);
}

#[test]
fn the_number_of_a_part_takes_no_room_in_a_hit() {
    // A handle, an id, two vectors, two distances, and one word that the side and the part share.
    assert_eq!(size_of::<Hit>(), 8 + 8 + 2 * 24 + 2 * 8 + 8 + size_of::<Detail>());
}

#[test]
fn a_heightfield_has_parts() {
    // Three cells of two triangles in a row along x, seen from above.
    let field = Heightfield::new([4, 2], [0.0; 8]).unwrap();
    let parts = [ObjectPart::new(0..2).with_sides(Sides::Back), ObjectPart::new(2..4).with_sides(Sides::Front)];
    let scene = scene_of([Object::new(field).with_parts(parts)]);
    let (eye, target, lens) = ([1.5, 5.0, 0.4], [1.5, 0.0, 0.4], Lens::orthographic(1.0));
    let above = Camera::look_at(eye, target, -Vec3::Z, lens, Viewport::new(3, 1)).unwrap();
    let expected = [None, Some(Some(1)), Some(None)];
    assert_eq!([0.5, 1.5, 2.5].map(|x| scene.pick(&above, pixel(x, 0.5)).map(|hit| hit.part)), expected);
    assert_eq!(scene.image(&above).unwrap().map_hits(|hit| hit.map(|hit| hit.part)), expected);
}
