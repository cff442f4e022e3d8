//! A forked child has none of its parent's threads. This test is a program of its own, so that no other test's thread
//! holds a lock at the fork.
#![cfg(unix)]
#![allow(unsafe_code)]

use std::time::{Duration, Instant};

use raypick::{Indices, Matrix4, Mesh, Ray, Scene};

/// A row of triangles along x, and a scene of it.
fn row(triangles: u32) -> (Mesh, Scene) {
    let corners =
        (0..triangles).flat_map(|x| [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].map(|[u, v]| [x as f32 + u, v, 0.0]));
    let (mesh, mut scene) = (Mesh::new(corners.collect::<Vec<_>>(), Indices::None).unwrap(), Scene::new());
    scene.insert(mesh.clone(), Matrix4::IDENTITY).unwrap();
    (mesh, scene)
}

#[test]
fn batches_and_background_builds_finish_in_a_forked_child() {
    let rays = Vec::from_iter((0..5000).map(|x| Ray::new([f64::from(x) + 0.2, 0.2, 1.0], [0.0, 0.0, -1.0]).unwrap()));
    let batch_hits = || row(5000).1.cast_batch(&rays).iter().all(Option::is_some);
    assert!(batch_hits());
    // The eighth scan starts a build, which the fork interrupts.
    let (mesh, scene) = row(300_000);
    assert!(rays[..8].iter().all(|ray| scene.cast(ray).is_some()));

    // SAFETY: the child calls only the library and the allocator, and leaves through `_exit`.
    let child = unsafe { libc::fork() };
    if child == 0 {
        // SAFETY: it takes no pointer. The signal ends a child that hangs.
        unsafe { libc::alarm(120) };
        let start = Instant::now();
        while !mesh.is_indexed() && start.elapsed() < Duration::from_secs(100) {
            scene.cast(&rays[0]);
            std::thread::sleep(Duration::from_millis(5));
        }
        // SAFETY: it takes no pointer.
        unsafe { libc::_exit(if batch_hits() && mesh.is_indexed() { 0 } else { 1 }) };
    }
    let mut status = -1;
    // SAFETY: `status` outlives the call.
    assert_eq!(unsafe { libc::waitpid(child, &mut status, 0) }, child);
    assert_eq!(status, 0);
}
