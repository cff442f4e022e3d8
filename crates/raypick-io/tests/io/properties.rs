//! The further values of points and faces, the file's numbers for vertices, and which way is up.

use raypick::Vec3;
use raypick_io::Values;

use crate::samples::{PLY_FORMATS, TEXT_STL, plain_ply, ply};
use crate::support::{Staged, load};

#[test]
fn values_stay_exact_as_their_type_widens() {
    let numbers = [3.0, 255.0, 256.0, -1.0, 0.5, f64::INFINITY, 16_777_217.0, 0.1];
    for count in 0..=numbers.len() {
        let values: Values = numbers[..count].iter().copied().collect();
        assert_eq!(values.iter().collect::<Vec<_>>(), numbers[..count]);
    }
}

#[test]
fn a_point_keeps_its_values_when_distance_splits_the_cloud() {
    let header = "element vertex 3\nproperty double x\nproperty int Label\nproperty double y\nproperty double z\n\
        property double time\nproperty int Label\n";
    let rows =
        "512345.678d 7i 5412345.678d 1d 0.1d 1i\n0.001d -8i 0d 0d 0.2d 2i\n512345.679d 9i 5412345.678d 1d 0.3d 3i\n";
    for format in PLY_FORMATS {
        let staged = Staged::new(load("sites.ply", ply(format, header, rows)));
        assert_eq!(staged.model.parts_of(0).len(), 2);
        assert_eq!(staged.values_near([0.0; 3]), [("Label", -8.0), ("time", 0.2), ("Label 2", 2.0)]);
        assert_eq!(staged.values_near([6e5, 5412345.678, 1.0]), [("Label", 9.0), ("time", 0.3), ("Label 2", 3.0)]);
    }
}

#[test]
fn a_points_colour_is_among_its_values() {
    let header = "element vertex 1\nproperty float x\nproperty float y\nproperty float z\n\
        property uchar red\nproperty uchar green\nproperty uchar blue\nproperty float scalar_Intensity\n";
    for format in PLY_FORMATS {
        let staged = Staged::new(load("cloud.ply", ply(format, header, "0f 0f 0f 255b 0b 0b 0.5f\n")));
        let expected = [("red", 255.0), ("green", 0.0), ("blue", 0.0), ("scalar_Intensity", 0.5)];
        assert_eq!(staged.values_near([0.0; 3]), expected);
        assert_eq!(staged.model.parts_of(0)[0].colors.as_deref().unwrap(), &[[1.0, 0.0, 0.0, 1.0]]);
    }
}

#[test]
fn a_triangle_has_the_values_of_its_face() {
    let header = "element vertex 5\nproperty float x\nproperty float y\nproperty float z\nproperty float quality\n\
        element face 2\nproperty list uchar int vertex_indices\nproperty int region\n";
    let rows = "0f 0f 0f 1f\n1f 0f 0f 1f\n1f 1f 0f 1f\n0f 1f 0f 1f\n2f 0f 0f 1f\n4b 0i 1i 2i 3i 70i\n3b 1i 4i 2i 80i\n";
    for format in PLY_FORMATS {
        let staged = Staged::new(load("faces.ply", ply(format, header, rows)));
        let under = |x, y| staged.placed.properties(&staged.model, &staged.under(x, y).unwrap());
        assert_eq!([under(0.1, 0.9), under(1.2, 0.1)], [[("region", 70.0)], [("region", 80.0)]]);
    }
}

#[test]
fn vertices_keep_the_files_numbers() {
    let model = load("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\no Late\nf 4 3 2\n");
    let part = &model.parts_of(model.nodes.len() - 1)[0];
    assert_eq!(part.vertices_of(0).map(|vertex| part.vertex_in_file(vertex)).collect::<Vec<_>>(), [3, 2, 1]);
}

#[test]
fn cad_files_and_maps_have_z_up() {
    assert_eq!(load("a.stl", TEXT_STL).up_axis(), Vec3::Z);
    assert_eq!(load("a.ply", plain_ply("ascii")).up_axis(), Vec3::Y);
    assert_eq!(load("a.obj", "v 0 0 0\nv 512345.678 5412345.678 250\n").up_axis(), Vec3::Z);
    assert_eq!(load("a.obj", "v 512345.678 250 -5412345.678\n").up_axis(), Vec3::Y);
}
