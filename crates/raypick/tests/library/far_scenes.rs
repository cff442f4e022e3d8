//! Small objects far from each other are found as surely, and as cheaply, as those near the origin.

use fastrand::Rng;
use raypick::*;

use crate::support::*;

const SITES: [Vec3; 4] =
    [Vec3::ZERO, Vec3::new(512_345.0, 5_412_345.0, 200.0), Vec3::new(-4e6, 3e6, 3.9e6), Vec3::new(1.5e11, 2e6, 0.0)];

/// Counts the objects that a ray was tested against.
struct Tested(usize);

impl Observer for Tested {
    fn tested_primitives(&mut self, _object: Handle, _count: usize) {
        self.0 += 1;
    }
}

/// The middles of 900 parts, 10 cm apart.
fn grid(site: Vec3) -> impl Iterator<Item = Vec3> {
    (0..900).map(move |part| site + Vec3::new(f64::from(part % 30), f64::from(part / 30), 0.0) * 0.1)
}

/// A square of 4 cm, placed by its transform or by its vertices.
fn insert_part(scene: &mut Scene, middle: Vec3, is_baked: bool) -> Handle {
    let baked = Mesh::new(quad_corners(0.02, 0.0).map(|corner| middle + Vec3::of(corner)), [0, 1, 2, 0, 2, 3]);
    let (mesh, offset) = if is_baked { (baked.unwrap(), Vec3::ZERO) } else { (quad(0.02, 0.0), middle) };
    scene.insert(mesh, Matrix4::from_translation(offset)).unwrap()
}

#[test]
fn a_ray_tests_few_objects_in_any_order_of_insertion() {
    let random = &mut Rng::with_seed(1);
    for round in 0..4 {
        let mut middles: Vec<_> = SITES.into_iter().flat_map(grid).collect();
        if round >= 2 {
            random.shuffle(&mut middles);
        }
        let mut scene = manual_scene(quad(1.0, -9.0), Matrix4::IDENTITY);
        let parts: Vec<_> = middles.iter().map(|&at| (at, insert_part(&mut scene, at, round % 2 == 1))).collect();
        for _ in ["scanned", "prepared"] {
            for &(middle, part) in parts.iter().step_by(7) {
                let mut tested = Tested(0);
                let hit = Query::from(&scene).cast_observed(&ray(middle + Vec3::Z, -Vec3::Z), &mut tested);
                assert_eq!(hit.unwrap().object, part);
                assert!(tested.0 <= 16, "{} objects were tested at {middle}", tested.0);
            }
            scene.prepare();
        }
    }
}

#[test]
fn objects_that_travel_between_sites_are_found_where_they_are() {
    let random = &mut Rng::with_seed(2);
    let mut scene = Scene::new();
    scene.set_indexing(Indexing::Slices);
    let mut free: Vec<_> = SITES.into_iter().flat_map(|site| grid(site).take(120)).collect();
    let mut parts: Vec<(Vec3, Handle)> = Vec::new();
    for step in 0..6000 {
        // The scene fills and empties twice.
        let is_filling = step % 3000 < 1500;
        if !parts.is_empty() && (free.is_empty() || random.u8(..4) < if is_filling { 1 } else { 3 }) {
            let (left, part) = parts.swap_remove(random.usize(..parts.len()));
            free.push(left);
            if random.bool() {
                scene.remove(part).unwrap();
            } else {
                let middle = free.swap_remove(random.usize(..free.len()));
                scene.set_transform(part, Matrix4::from_translation(middle)).unwrap();
                parts.push((middle, part));
            }
        } else {
            let middle = free.swap_remove(random.usize(..free.len()));
            parts.push((middle, insert_part(&mut scene, middle, false)));
        }
        let under = |middle: Vec3| Vec::from_iter(scene.cast_all(&ray(middle + Vec3::Z, -Vec3::Z)));
        if let Some(&(middle, part)) = random.choice(&parts) {
            assert_eq!(under(middle).iter().map(|hit| hit.object).collect::<Vec<_>>(), [part]);
        }
        assert!(random.choice(&free).is_none_or(|&middle| under(middle).is_empty()));
        if step % 500 == 499 {
            let site = SITES[step / 500 % 4];
            let camera = Camera::look_at(site + Vec3::Z * 9.0, site, Vec3::Y, lens(), Viewport::new(80, 40)).unwrap();
            let all = Region::rectangle(pixel(0, 0), pixel(80, 40)).unwrap().with_depth(Depth::Through);
            let here = parts.iter().filter(|(middle, _)| middle.distance(site) < 9.0);
            assert_eq!(scene.select(&camera, &all).len(), here.count());
        }
    }
}
