//! The transform that takes some points to others, and a transform in words.

use super::{number, numbers};
use crate::doctor::fit::{linear, mean, rms};
use crate::math::{Matrix4, Vec3};

const AXES: [Vec3; 3] = [Vec3::X, Vec3::Y, Vec3::Z];

/// The simplest affine transform that takes the first of each pair to the second, to within a tolerance.
pub(super) fn between(pairs: &[[Vec3; 2]], tolerance: f64) -> Option<Matrix4> {
    let [from, to] = [0, 1].map(|side| mean(pairs.iter().map(|pair| pair[side])));
    let about_the_means = |matrix: Matrix4| Matrix4::from_translation(to) * matrix * Matrix4::from_translation(-from);
    let spread = |side: usize, middle: Vec3| rms(pairs.iter().map(|pair| pair[side].distance(middle)));
    let growth = spread(1, to) / spread(0, from);
    let (scaling, tolerance) = (Matrix4::from_scale([growth; 3]), tolerance * growth.max(1.0));
    // Fitting the change, and not the matrix, leaves the identity along any axis that the points do not span.
    let columns = [0, 1, 2].map(|axis| Vec::from_iter(pairs.iter().map(|pair| (pair[0] - from)[axis])));
    let rows = [0, 1, 2, 3].map(|axis| {
        let Some(&unit) = AXES.get(axis) else { return [0.0, 0.0, 0.0, 1.0] };
        let change = linear(&columns, &Vec::from_iter(pairs.iter().map(|[a, b]| (*b - to - (*a - from))[axis])));
        [unit.x + change[0], unit.y + change[1], unit.z + change[2], 0.0]
    });
    let simple = [(3, Matrix4::IDENTITY), (4, scaling)].into_iter().chain(axis_changes().map(|matrix| (4, matrix)));
    let tested = simple.chain([(7, Matrix4::from_rows(rows))]).filter(|&(least, _)| pairs.len() >= least);
    tested
        .map(|(_, matrix)| about_the_means(matrix))
        .find(|matrix| rms(pairs.iter().map(|[a, b]| matrix.transform_point(*a).distance(*b))) <= tolerance)
}

/// The 47 ways of swapping and negating axes.
pub(super) fn axis_changes() -> impl Iterator<Item = Matrix4> {
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [2, 1, 0], [1, 2, 0], [2, 0, 1]];
    let change = |order: [usize; 3], signs: usize| {
        let mut rows = [[0.0; 4]; 4];
        (0..3).for_each(|row| rows[row][order[row]] = if signs >> row & 1 == 0 { 1.0 } else { -1.0 });
        rows[3][3] = 1.0;
        Matrix4::from_rows(rows)
    };
    orders.into_iter().flat_map(move |order| (0..8).map(move |signs| change(order, signs))).skip(1)
}

/// The images of the three axes.
pub(super) fn axes(matrix: Matrix4) -> [Vec3; 3] {
    AXES.map(|axis| matrix.transform_vector(axis))
}

/// The translation, rotation and scale whose product is this matrix. The rotation keeps any mirror or shear.
pub(super) fn parts(matrix: Matrix4) -> [Matrix4; 3] {
    let (shift, sizes) = (matrix.translation(), axes(matrix).map(Vec3::length));
    let turn = Matrix4::from_translation(-shift) * matrix * Matrix4::from_scale(sizes.map(f64::recip));
    [Matrix4::from_translation(shift), turn, Matrix4::from_scale(sizes)]
}

/// The factor on lengths, if the matrix keeps angles.
pub(super) fn uniform_scale(matrix: Matrix4) -> Option<f64> {
    let [x, y, z] = axes(matrix);
    let square = x.dot(x);
    let errors = [y.dot(y) - square, z.dot(z) - square, x.dot(y), y.dot(z), z.dot(x)];
    errors.iter().all(|error| error.abs() < 4e-3 * square).then(|| square.sqrt())
}

pub(super) fn degrees_between(a: Vec3, b: Vec3) -> f64 {
    libm::atan2(a.cross(b).length(), a.dot(b)).to_degrees()
}

/// A noun phrase such as "a turn of 30° about (0, 1, 0), then a move by (2, 0, 0)".
pub(super) fn words(matrix: Matrix4) -> String {
    let mut steps = Vec::new();
    if let Some(scale) = uniform_scale(matrix) {
        steps.extend(((scale - 1.0).abs() > 1e-3).then(|| format!("a scaling by {}", number(scale))));
        steps.extend(orthogonal_words(matrix * Matrix4::from_scale([1.0 / scale; 3])));
    } else {
        let [x, y, z] = axes(matrix).map(numbers);
        steps.push(format!("a stretch that takes x, y and z to {x}, {y} and {z}"));
    }
    let shift = numbers(matrix.translation());
    if shift != "(0, 0, 0)" || steps.is_empty() {
        steps.push(format!("a move by {shift}"));
    }
    steps.join(", then ")
}

/// `None` for the identity.
fn orthogonal_words(matrix: Matrix4) -> Option<String> {
    let signed_axis = |row: Vec3| {
        let axis = row.dominant_axis();
        (row.abs().distance(AXES[axis]) < 1e-3)
            .then(|| format!("{}{}", if row[axis] < 0.0 { "-" } else { "" }, ["x", "y", "z"][axis]))
    };
    if let [Some(x), Some(y), Some(z)] = axes(matrix.transposed()).map(signed_axis) {
        return ([&x, &y, &z] != ["x", "y", "z"])
            .then(|| format!("a change of axes from (x, y, z) to ({x}, {y}, {z})"));
    }
    // The negative of a mirroring matrix is a rotation.
    let is_mirrored = matrix.is_mirrored();
    let [x, y, z] = axes(matrix).map(|axis| if is_mirrored { -axis } else { axis });
    let (twice_sine, twice_cosine) = (Vec3::new(y.z - z.y, z.x - x.z, x.y - y.x), x.x + y.y + z.z - 1.0);
    // A half turn has no sine. It takes a vector to one whose sum with it lies along the axis.
    let sums = [x + Vec3::X, y + Vec3::Y, z + Vec3::Z].into_iter().max_by(|a, b| a.length().total_cmp(&b.length()));
    let axis = if twice_sine.length() < 1e-3 && twice_cosine < 0.0 { sums? } else { twice_sine };
    let turn = format!(
        "a turn of {}° about {}",
        number(libm::atan2(twice_sine.length(), twice_cosine).to_degrees()),
        numbers(axis.normalized()?)
    );
    Some(if is_mirrored { format!("a mirroring through the origin and {turn}") } else { turn })
}
