//! Shapes of the caller's own that number their primitives, give UVs or answer by box.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use raypick::detective::Parts;
use raypick::*;

use crate::support::*;

/// Unit squares at z = 0 that face +z. Square n reaches from x = 2n to 2n + 1, and from y = 0 to 1.
#[derive(Clone, Debug, Default)]
pub struct Tiles {
    len: u32,
    /// What it gives as its primitive count, and which of the other things it does.
    count: u32,
    has_uvs: bool,
    has_boxes: bool,
    opened: Arc<AtomicUsize>,
}

impl Tiles {
    pub fn plain(len: u32) -> Self {
        Self { len, ..Self::default() }
    }

    pub fn numbered(len: u32) -> Self {
        Self { count: len, has_uvs: true, ..Self::plain(len) }
    }

    pub fn boxed(len: u32) -> Self {
        Self { has_boxes: true, ..Self::numbered(len) }
    }

    fn halves(tile: u32) -> [[Vec3; 3]; 2] {
        let [a, b, c, d] =
            [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[x, y]| Vec3::new((2 * tile + x).into(), y.into(), 0.0));
        [[a, b, c], [a, c, d]]
    }

    pub fn scene(self, world_from_local: Matrix4) -> Scene {
        manual_scene(Shape::custom(self), world_from_local)
    }
}

impl CustomShape for Tiles {
    fn bounds(&self) -> Aabb {
        Aabb::new([0.0; 3], [f64::from(2 * self.len), 1.0, 0.0])
    }

    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        self.cross_numbered(ray, &mut |distance, normal, _| crossing(distance, normal));
    }

    fn primitive_count(&self) -> u32 {
        self.count
    }

    fn cross_numbered(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3, u32)) {
        let distance = -ray.origin().z / ray.direction().z;
        let Vec3 { x, y, .. } = ray.at(distance);
        if (0.0..f64::from(2 * self.len)).contains(&x) && x % 2.0 <= 1.0 && (0.0..=1.0).contains(&y) {
            crossing(distance, Vec3::Z, (x / 2.0) as u32);
        }
    }

    fn uv(&self, point: Vec3, normal: Vec3, primitive: Option<u32>) -> Option<[f64; 2]> {
        assert_near(normal, Vec3::Z, 1e-12);
        self.has_uvs.then(|| [primitive.map_or(point.x % 2.0, |tile| point.x - f64::from(2 * tile)), point.y])
    }

    fn answers_by_box(&self) -> bool {
        self.has_boxes
    }

    fn open_box(&self, bounds: Aabb, contents: &mut BoxContents) {
        self.opened.fetch_add(1, Relaxed);
        let [first, end] = [bounds.min.x, bounds.max.x].map(|x| x as u32 / 2);
        if end - first == 1 {
            Self::halves(first).into_iter().for_each(|corners| contents.add_triangle(first, corners));
        }
        // Of a single tile, the second half is the same box again.
        let middle = f64::from(2 * first.midpoint(end));
        contents.add_box(Aabb::new([middle, 0.0, 0.0], bounds.max));
        if middle > bounds.min.x {
            contents.add_box(Aabb::new(bounds.min, [middle, 1.0, 0.0]));
        }
    }
}

fn number_and_uv(hit: Hit) -> (Option<u32>, Option<[f64; 2]>) {
    let Detail::Custom(on) = hit.detail else { panic!("{hit:?}") };
    assert_eq!(on.primitive, hit.primitive());
    (on.primitive, on.uv)
}

/// In `camera()`, tile n then covers the pixels from (100n + 150, 150) to (100n + 200, 200).
pub fn in_view() -> Matrix4 {
    at(-5.0, 0.0, -4.0)
}

#[test]
fn a_ray_gets_what_the_shape_gives_in_its_own_space() {
    let (place, shot) = (at(1.0, 0.0, -3.0) * Matrix4::from_scale([2.0, 4.0, 1.0]), ray([9.5, 3.0, 0.0], -Vec3::Z));
    let cast = |tiles: Tiles| {
        let hit = tiles.clone().scene(place).cast(&shot).unwrap();
        assert_eq!((hit.distance, hit.detail), (3.0, Shape::custom(tiles).cast(&shot, place).unwrap().unwrap().detail));
        hit
    };
    assert_eq!(cast(Tiles::plain(5)).detail, Detail::Shape);
    assert_eq!(number_and_uv(cast(Tiles { has_uvs: true, ..Tiles::plain(5) })), (None, Some([0.25, 0.75])));
    assert_eq!(number_and_uv(cast(Tiles { count: 5, ..Tiles::plain(5) })), (Some(2), None));
    assert_eq!(number_and_uv(cast(Tiles::boxed(5))), (Some(2), Some([0.25, 0.75])));
}

#[test]
fn images_radius_picks_and_visible_selections_have_the_numbers() {
    for tiles in [Tiles::numbered(5), Tiles::boxed(5)] {
        let (scene, camera) = (tiles.scene(in_view()), camera());
        let image = scene.image(&camera).unwrap();
        assert_eq!(
            [175, 225, 375].map(|x| image.get([x, 175]).map(|it| it.primitive)),
            [Some(Some(0)), None, Some(Some(2))]
        );
        assert_eq!(image.hit([375, 175]), scene.pick(&camera, pixel(375.5, 175.5)));
        let near = scene.query(Options::new().with_surface_radius(6)).pick(&camera, pixel(304, 175)).unwrap();
        assert_eq!(near.primitive(), Some(1));
        assert_close(near.pixels, 4.0, 0.6);
        let marquee = Region::rectangle(pixel(280, 100), pixel(460, 160)).unwrap();
        assert_eq!(scene.select_primitives(&camera, &marquee)[0].indices, [1, 2, 3]);
        assert!(scene.select_vertices(&camera, &marquee).is_empty());
        let summary = scene.explain(&camera, pixel(375, 175)).summary();
        assert!(summary.ends_with("on primitive 2"), "{summary}");
    }
}

#[test]
fn a_shape_that_answers_by_box_is_found_as_a_mesh_of_its_triangles_is() {
    let (random, camera, mut found) = (&mut Rng::with_seed(3), camera(), 0);
    let mesh = Mesh::new(Vec::from_iter((0..7).flat_map(Tiles::halves).flatten()), Indices::None).unwrap();
    for _ in 0..150 {
        let place = at(0.0, 0.0, -9.0) * random_transform(random, 1.0) * at(-7.0, 0.0, 0.0);
        let mut scenes = [Tiles::boxed(7).scene(place), manual_scene(mesh.clone(), place)];
        let section = random.bool().then(|| Plane::new([0.0, 0.0, -9.0], random_point(random, 1.0)).unwrap());
        scenes.iter_mut().for_each(|scene| scene.set_sections(section));
        let point = place.transform_point([14.0 * random.f64(), 0.5, 0.0]) + random_point(random, 0.5);
        let spot = camera.project(point).unwrap().pixel();
        let (brush, path) = (Volume::sphere(point, 1.5).unwrap(), ray(Vec3::ZERO, point));
        let region = Region::circle(spot, 25).unwrap().with_depth(Depth::Through);
        let [tiles, triangles] = [(&scenes[0], 1), (&scenes[1], 2)].map(|(scene, per_tile)| {
            let hit = |hit: Hit| (hit.point, hit.distance, hit.front_face, hit.primitive().map(|it| it / per_tile));
            let numbers = |selected: Vec<Selected>| {
                let mut numbers: Vec<_> =
                    selected.into_iter().flat_map(|it| it.indices).map(|it| it / per_tile).collect();
                numbers.dedup();
                numbers
            };
            let mut pieces = Vec::new();
            scene.search(
                |_| Some(0.0),
                |piece| {
                    pieces.push(format!("{:?}", (piece.primitive.map(|it| it / per_tile), piece.corners)));
                    f64::INFINITY
                },
            );
            pieces.sort();
            let snap = scene.snap(&camera, spot, Snapping::new().with_kinds(&[SnapKind::Vertex, SnapKind::Edge]));
            let swept = scene.cast_sphere(&path, 0.3).unwrap().map(|it| hit(it).1);
            found += [snap.is_some(), swept.is_some()].into_iter().filter(|&it| it).count();
            (
                (scene.closest_point(point).map(hit), swept, scene.overlapping(&brush), scene.select(&camera, &region)),
                (numbers(scene.overlapping_primitives(&brush)), numbers(scene.select_primitives(&camera, &region))),
                (snap.map(|it| (it.kind, it.point, it.primitive.map(|it| it / per_tile))), pieces),
            )
        });
        assert_eq!(tiles, triangles);
    }
    assert!(found > 200, "{found}");
}

#[test]
fn what_hides_a_primitive_keeps_it_from_selections_and_snaps() {
    // The square covers the pixels from (340, 140) to (410, 210), and so all of tile 2.
    let (mut scene, camera) = (Tiles::boxed(5).scene(in_view()), camera());
    let cover =
        scene.insert(Object::new(quad(0.35, 0.0)).with_presence(Presence::Blocker), at(-0.25, 0.25, -2.0)).unwrap();
    let (all, corners) =
        (Region::rectangle(pixel(0, 0), pixel(800, 400)).unwrap(), Snapping::new().with_kinds(&[SnapKind::Vertex]));
    let found = |scene: &Scene| {
        let snap = scene.snap(&camera, pixel(352, 152), corners).map(|it| (it.point, it.primitive));
        (scene.select_primitives(&camera, &all).remove(0).indices, snap)
    };
    assert_eq!(found(&scene), (vec![0, 1, 3, 4], None));
    scene.remove(cover);
    assert_eq!(found(&scene), (vec![0, 1, 2, 3, 4], Some((Vec3::new(-1.0, 1.0, -4.0), Some(2)))));
}

#[test]
fn only_the_boxes_near_a_query_are_opened() {
    let tiles = Tiles::boxed(1 << 16);
    let (opened, scene) = (tiles.opened.clone(), tiles.scene(Matrix4::IDENTITY));
    let hit = scene.closest_point([80_001.25, 0.5, 0.0]).unwrap();
    assert_eq!((hit.distance, number_and_uv(hit)), (0.25, (Some(40_000), Some([1.0, 0.5]))));
    assert_eq!(scene.overlapping_primitives(&Volume::sphere([601.5, 0.5, 0.0], 0.6).unwrap())[0].indices, [300, 301]);
    // Each query goes down 17 boxes, and may look into a neighbour or two.
    assert!((34..80).contains(&opened.load(Relaxed)), "{opened:?}");
}

#[test]
fn a_miss_is_measured_to_the_triangles_and_they_are_drawn() {
    let explanation = Tiles::boxed(5).scene(in_view()).explain(&camera(), pixel(310, 175));
    assert!(explanation.summary().ends_with("by 10 px"), "{}", explanation.summary());
    assert_eq!(explanation.draw(Parts::NONE.with(detective::Part::Wireframes)).segments.len(), 5 * 2 * 3);
}

#[test]
fn numbers_beyond_the_count_are_ignored_and_boxes_need_a_count() {
    let scene = Tiles { count: 2, ..Tiles::boxed(5) }.scene(in_view());
    assert!(scene.pick(&camera(), pixel(375, 175)).is_none());
    let all = Region::rectangle(pixel(0, 0), pixel(800, 400)).unwrap();
    assert_eq!(scene.select_primitives(&camera(), &all)[0].indices, [0, 1]);
    let refusal = new_scene().insert(Shape::custom(Tiles { count: 0, ..Tiles::boxed(5) }), in_view()).unwrap_err();
    assert!(refusal.to_string().starts_with("the custom shape answers by box, but its primitive count is zero"));
}

#[test]
fn a_primitive_is_contained_only_if_all_its_triangles_are() {
    // The lasso holds all of tile 0. Of tile 1 it holds the lower right triangle, and not the corner at (250, 150).
    let path = [[140, 140], [210, 140], [245, 198], [298, 145], [310, 145], [310, 210], [140, 210]];
    let lasso = Region::lasso(path.map(|[x, y]| pixel(x, y))).unwrap();
    for depth in [Depth::Visible, Depth::Through] {
        let select = |coverage| {
            let region = lasso.clone().with_depth(depth).with_coverage(coverage);
            Tiles::boxed(5).scene(in_view()).select_primitives(&camera(), &region).remove(0).indices
        };
        assert_eq!((select(Coverage::Touching), select(Coverage::Contained)), (vec![0, 1], vec![0]));
    }
}
