//! A validator for the tree, run on friendly and hostile sets of boxes; and builds that do not finish.

use std::sync::mpsc;
use std::time::Duration;

use super::build::MAX_DEPTH;
use super::*;
use crate::math::{Aabb, Vec3};

/// Checks that each box holds all below it, and returns their union. Collects the ids.
fn check(tree: &Bvh8, child: Child, depth: usize, boxes: &[Aabb], ids: &mut Vec<u32>) -> Aabb {
    assert!(depth <= MAX_DEPTH);
    match child {
        Child::Leaf(leaf) => {
            ids.extend(tree.ids(leaf));
            tree.ids(leaf).iter().fold(Aabb::EMPTY, |all, &id| all.union(boxes[id as usize]))
        }
        Child::Node(index) => {
            let node = &tree.nodes[index];
            (0..WIDTH).filter(|&lane| node.is_used(lane)).fold(Aabb::EMPTY, |all, lane| {
                let below = check(tree, Child::unpack(node.children[lane]), depth + 1, boxes, ids);
                assert_eq!(node.bounds(lane).union(below), node.bounds(lane));
                all.union(below)
            })
        }
    }
}

fn build_and_check(centers: impl Iterator<Item = [f32; 3]>, half: f32) -> Bvh8 {
    let corners: Vec<_> = centers.map(|center| [center.map(|c| c - half), center.map(|c| c + half)]).collect();
    let boxes: Vec<_> = corners.iter().map(|pair| Aabb::around(pair.map(Vec3::of))).collect();
    let items: Vec<_> = corners.iter().zip(0..).map(|(&[min, max], id)| PrimRef::new(min, max, id)).collect();

    let item = &|place: usize| Some(items[place]);
    let tree = TimeSlice::run(async |time| Bvh8::build(items.len(), item, &|_| 0, time).await);
    let mut ids = Vec::new();
    check(&tree, Child::Node(0), 0, &boxes, &mut ids);
    ids.sort_unstable();
    assert!(ids.into_iter().eq(0..boxes.len() as u32));

    let sliced = TimeSlice::run(async |_| Bvh8::build(items.len(), item, &|_| 0, &mut TimeSlice::default()).await);
    assert_eq!(sliced.leaves, tree.leaves, "a sliced build gives the same tree");
    tree
}

#[test]
fn every_item_is_in_one_leaf_inside_all_its_boxes() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in [1, 2, 8, 9, 17, 64, 65, 1000, 30_000] {
        build_and_check((0..count).map(|_| [random.f32(), random.f32(), random.f32()]), 0.01);
    }
}

#[test]
fn identical_and_collinear_boxes_fill_their_nodes() {
    for tree in [
        build_and_check((0..20_000).map(|_| [1.0, 2.0, 3.0]), 0.5),
        build_and_check((0..20_000).map(|i| [i as f32, 0.0, 0.0]), 0.0),
    ] {
        assert!(tree.leaves.len() < 4_000 && tree.nodes.len() < tree.leaves.len() / 3);
    }
}

#[test]
fn boxes_spread_over_every_magnitude_keep_the_depth_bounded() {
    build_and_check((0..9_000).map(|i| [0, 1, 2].map(|axis| 2f32.powi((i + axis * 61) % 180 - 120))), 0.0);
}

#[test]
fn a_small_dense_part_inside_a_huge_one_does_not_crowd_a_cell() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut point = |size: f32| [random.f32(), random.f32(), random.f32()].map(|at| at * size);
    let points: Vec<_> = (0..30_000).map(|number| point([1e6, 1.0, 1e-5][number % 3])).collect();
    let item = |place: usize| PrimRef::around([points[place]], place as u32);
    let cells = TimeSlice::run(async |time| sort_into_cells(points.len(), &item, 100, time).await);
    assert!(cells.iter().all(|cell| cell.members.len() <= 300));
    // A cell that was cut up blindly would be as large as the part that its items came from.
    let is_tight = |[min, max]: [[f32; 3]; 2]| (0..3).all(|axis| max[axis] - min[axis] < 0.6e-5);
    let tight = cells.iter().filter(|cell| is_tight(cell.bounds.corners()));
    assert!(tight.map(|cell| cell.members.len()).sum::<usize>() > 9_000);
}

#[test]
#[should_panic = "too few items"]
fn a_vector_is_not_handed_out_with_a_part_unfilled() {
    crate::parallel::concat(&[2, 3], |&len| len, |_| 0..2);
}

#[test]
fn no_items_give_no_nodes() {
    for len in [0, 10, 10_000] {
        assert!(TimeSlice::run(async |time| Bvh8::build(len, &|_| None, &|_| 0, time).await).nodes.is_empty());
    }
}

/// An index whose build has been handed to the worker.
fn started<F: Future<Output = u8> + Send + 'static>(build: F) -> Lazy<u8> {
    let lazy = Lazy::default();
    lazy.note_scan(Indexing::Background, usize::MAX, 1, || build);
    lazy
}

#[test]
fn a_build_that_panics_does_not_stop_later_ones() {
    let broken = started(async { panic!("this build is meant to fail") });
    let (sender, receiver) = mpsc::channel();
    let _next = started(async move { sender.send(()).map_or(0, |()| 1) });
    assert_eq!(receiver.recv_timeout(Duration::from_secs(60)), Ok(()));
    assert_eq!((broken.get(), broken.get_or_build(|| 7)), (None, &7));
}

#[test]
fn dropping_an_index_cancels_its_build_and_frees_what_that_holds() {
    let (sender, receiver) = mpsc::sync_channel(1);
    let endless = started(async move {
        let mut time = TimeSlice::default();
        loop {
            _ = sender.try_send(());
            time.spend(usize::MAX / 2).await;
        }
    });
    let next_slice = || receiver.recv_timeout(Duration::from_secs(60));
    assert_eq!([next_slice(), next_slice()], [Ok(()); 2]);
    drop(endless);
    // One message may be waiting, and one slice under way.
    let end = std::iter::repeat_with(next_slice).take(3).find_map(Result::err);
    assert_eq!(end, Some(mpsc::RecvTimeoutError::Disconnected));
}
