//! Meshes of lines and of points.

use bevy_asset::RenderAssetUsages;
use bevy_mesh::{Mesh, PrimitiveTopology};
use bevy_raypick::{RayHit, RaypickSettings};

use crate::stage::*;

/// At z = -2 a unit is 100 pixels, so these are at (300, 200), (500, 200) and (500, 100).
fn corner(topology: PrimitiveTopology) -> Mesh {
    let positions = vec![[-1.0, 0.0, -2.0], [1.0, 0.0, -2.0], [1.0, 1.0, -2.0]];
    Mesh::new(topology, RenderAssetUsages::default()).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
}

#[test]
fn each_topology_is_picked_within_the_radius() {
    for (topology, expected) in [
        (PrimitiveTopology::LineList, [Some(0), None, None]),
        (PrimitiveTopology::LineStrip, [Some(0), Some(1), Some(1)]),
        (PrimitiveTopology::PointList, [None, None, Some(2)]),
    ] {
        let mut stage = ours();
        stage.spawn(corner(topology), ());
        let found = [(350, 204), (503, 150), (502, 98)].map(|(x, y)| {
            stage.hover(x, y);
            stage.hits().first().map(|(_, hit)| hit.extra_as::<RayHit>().unwrap().triangle_index)
        });
        assert_eq!(found, expected, "{topology:?}");
    }
}

#[test]
fn a_line_comes_before_the_surface_behind_it_and_not_through_one_in_front() {
    let mut stage = ours();
    let (line, wall) = (stage.spawn(corner(PrimitiveTopology::LineList), ()), stage.square(-3.0, ()));
    let hit = *stage.hit(350, 204).extra_as::<RayHit>().unwrap();
    assert_eq!(hit.entity, line);
    assert_near(Some(hit.point), [-0.5, 0.0, -2.0]);
    assert_near(Some(hit.barycentric_coords), [0.75, 0.25, 0.0]);
    assert_eq!(stage.hover(350, 207), [wall]);

    stage.world().resource_mut::<RaypickSettings>().radius = 8.0;
    assert_eq!(stage.hover(350, 207), [line]);
    let door = stage.square(-1.5, ());
    assert_eq!(stage.hover(350, 200), [door]);
}
