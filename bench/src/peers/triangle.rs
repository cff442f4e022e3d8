//! The test of one triangle that the peers' point queries call back for.

use glam::Vec3A;

/// The point of a triangle that is closest to the origin, by the Voronoi region that the origin is in.
#[inline]
pub fn closest_to_origin([a, b, c]: [Vec3A; 3]) -> Vec3A {
    // How far the origin is past a corner, along each of the two sides that leave `a`.
    let (ab, ac) = (b - a, c - a);
    let past = |corner: Vec3A| (-ab.dot(corner), -ac.dot(corner));
    let (a_ab, a_ac) = past(a);
    if a_ab <= 0.0 && a_ac <= 0.0 {
        return a;
    }
    let (b_ab, b_ac) = past(b);
    if b_ab >= 0.0 && b_ac <= b_ab {
        return b;
    }
    let (c_ab, c_ac) = past(c);
    if c_ac >= 0.0 && c_ab <= c_ac {
        return c;
    }
    // The weights of the origin's projection, not yet divided by their sum.
    let (of_a, of_b, of_c) = (b_ab * c_ac - c_ab * b_ac, c_ab * a_ac - a_ab * c_ac, a_ab * b_ac - b_ab * a_ac);
    if of_c <= 0.0 && a_ab > 0.0 && b_ab <= 0.0 {
        a.lerp(b, a_ab / (a_ab - b_ab))
    } else if of_b <= 0.0 && a_ac > 0.0 && c_ac <= 0.0 {
        a.lerp(c, a_ac / (a_ac - c_ac))
    } else if of_a <= 0.0 && b_ac > b_ab && c_ab >= c_ac {
        b.lerp(c, (b_ac - b_ab) / (b_ac - b_ab + (c_ab - c_ac)))
    } else {
        a + (ab * of_b + ac * of_c) / (of_a + of_b + of_c)
    }
}
