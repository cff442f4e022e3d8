//! A shape of your own that numbers its primitives, gives UVs and answers by box: a cube of voxels.
//!
//! `cargo run -p raypick --example voxels`

use raypick::{Aabb, BoxContents, CustomShape, Detail, Matrix4, Ray, Result, Scene, Shape, Vec3, Volume};

const SIDE: i32 = 16;

/// Whether each voxel is solid, by its number. The voxel `[x, y, z]` reaches from there to `[x + 1, y + 1, z + 1]`.
#[derive(Debug)]
struct Voxels(Vec<bool>);

impl Voxels {
    /// A voxel's number, if it is solid.
    fn solid(&self, voxel: [i32; 3]) -> Option<u32> {
        let number = voxel.iter().rev().try_fold(0, |number, at| (0..SIDE).contains(at).then(|| number * SIDE + at))?;
        self.0[number as usize].then_some(number as u32)
    }
}

fn voxel_of(number: u32) -> [i32; 3] {
    [1, SIDE, SIDE * SIDE].map(|stride| number as i32 / stride % SIDE)
}

/// The voxel that is one step along an axis from another.
fn beside(mut voxel: [i32; 3], axis: usize, step: i32) -> [i32; 3] {
    voxel[axis] += step;
    voxel
}

const AXES: [Vec3; 3] = [Vec3::X, Vec3::Y, Vec3::Z];

impl CustomShape for Voxels {
    fn bounds(&self) -> Aabb {
        Aabb::new([0.0; 3], [f64::from(SIDE); 3])
    }

    fn primitive_count(&self) -> u32 {
        self.0.len() as u32
    }

    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        self.cross_numbered(ray, &mut |distance, normal, _| crossing(distance, normal));
    }

    /// Goes through the planes between voxels in the order that the ray meets them. The surface is where solid meets air.
    fn cross_numbered(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3, u32)) {
        let (origin, direction, mut planes) = (ray.origin(), ray.direction(), Vec::new());
        let steps = direction.to_array().map(|along| i32::from(along > 0.0) - i32::from(along < 0.0));
        for axis in (0..3).filter(|&axis| steps[axis] != 0) {
            planes.extend((0..=SIDE).map(|plane| ((f64::from(plane) - origin[axis]) / direction[axis], axis)));
        }
        planes.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Before its first plane, the ray is outside the cube on each axis that it moves along.
        let mut voxel = [0, 1, 2].map(|axis| [SIDE, origin[axis].floor() as i32, -1][(steps[axis] + 1) as usize]);
        for (distance, axis) in planes {
            let (next, onward) = (beside(voxel, axis, steps[axis]), AXES[axis] * f64::from(steps[axis]));
            match (self.solid(voxel), self.solid(next)) {
                (None, Some(entered)) => crossing(distance, -onward, entered),
                (Some(left), None) => crossing(distance, onward, left),
                _ => {}
            }
            voxel = next;
        }
    }

    /// Each face shows a whole texture.
    fn uv(&self, point: Vec3, normal: Vec3, primitive: Option<u32>) -> Option<[f64; 2]> {
        let within = point - Vec3::from(voxel_of(primitive?).map(f64::from));
        let axis = (0..3).find(|&axis| normal[axis].abs() > 0.5)?;
        Some([within[(axis + 1) % 3], within[(axis + 2) % 3]])
    }

    fn answers_by_box(&self) -> bool {
        true
    }

    /// Halves a box until it is one voxel, and then gives that voxel's bare faces.
    fn open_box(&self, bounds: Aabb, contents: &mut BoxContents) {
        let (size, voxel) = (bounds.size(), bounds.min.to_array().map(|at| at as i32));
        if let Some(axis) = (0..3).find(|&axis| size[axis] > 1.0 && size[axis] == size.max_element()) {
            let (mut low, mut high, middle) = (bounds, bounds, bounds.center()[axis].floor());
            (low.max[axis], high.min[axis]) = (middle, middle);
            contents.add_box(low);
            contents.add_box(high);
        } else if let Some(number) = self.solid(voxel) {
            let faces = (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]);
            for (axis, step) in faces.filter(|&(axis, step)| self.solid(beside(voxel, axis, step)).is_none()) {
                let half = 0.5 * f64::from(step);
                let (middle, u, v) =
                    (bounds.center() + AXES[axis] * half, AXES[(axis + 1) % 3] * half, AXES[(axis + 2) % 3] * 0.5);
                contents.add_triangle(number, [middle - u - v, middle + u - v, middle + u + v]);
                contents.add_triangle(number, [middle - u - v, middle + u + v, middle - u + v]);
            }
        }
    }
}

fn main() -> Result<()> {
    // A floor that is one voxel thick, and a tower on it that is five high.
    let is_solid = |[x, y, z]: [i32; 3]| y == 0 || (x, z) == (8, 8) && y <= 5;
    let voxels = Voxels((0..SIDE.pow(3) as u32).map(voxel_of).map(is_solid).collect());
    let mut scene = Scene::new();
    scene.insert(Shape::custom(voxels), Matrix4::IDENTITY)?;

    let hit = scene.cast(&Ray::new([-2.0, 3.25, 8.5], Vec3::X)?).expect("the tower is in the way");
    let Detail::Custom(on) = hit.detail else { unreachable!("this shape numbers its hits") };
    println!("the ray meets voxel {:?} at UV {:?}", on.primitive.map(voxel_of), on.uv);
    assert_eq!((hit.distance, on.primitive.map(voxel_of), on.uv), (10.0, Some([8, 3, 8]), Some([0.25, 0.5])));

    let brush = Volume::sphere([8.5, 6.0, 8.5], 1.2)?;
    let touched: Vec<_> = scene.overlapping_primitives(&brush)[0].indices.iter().map(|&it| voxel_of(it)).collect();
    println!("a brush on the tower touches {touched:?}");
    assert_eq!(touched, [[8, 4, 8], [8, 5, 8]]);

    let landing = scene.cast_sphere(&Ray::new([2.5, 9.0, 3.5], -Vec3::Y)?, 0.5)?.expect("the floor is below");
    println!("a ball falls {} onto voxel {:?}", landing.distance, landing.primitive().map(voxel_of));
    assert_eq!((landing.distance, landing.primitive().map(voxel_of)), (7.5, Some([2, 0, 3])));
    Ok(())
}

#[test]
fn the_voxels_give_the_answers_worked_out_on_paper() -> Result<()> {
    main()
}

#[test]
fn rays_and_boxes_describe_the_same_surface() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut scene, voxels) = (Scene::new(), Voxels((0..SIDE.pow(3)).map(|_| random.u8(..8) == 0).collect()));
    scene.insert(Shape::custom(voxels), Matrix4::IDENTITY)?;
    let (mut point, mut hits) = (|| Vec3::new(random.f64(), random.f64(), random.f64()) * 20.0 - Vec3::splat(2.0), 0);
    for _ in 0..100 {
        for hit in scene.cast_all(&Ray::between(point(), point())?) {
            let closest = scene.closest_point(hit.point).expect("there are voxels");
            assert!(closest.distance < 1e-9, "{hit:?}");
            assert_eq!((closest.primitive(), closest.normal), (hit.primitive(), hit.normal));
            hits += 1;
        }
    }
    assert!(hits > 100, "{hits}");
    Ok(())
}
