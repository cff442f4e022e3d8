//! Putting a file through everything that a program would do with it. The fuzzers call this too.

use raypick::{Angle, Camera, Lens, Vec3, Viewport};
use raypick_io::{Error, List, ModelScene, Moment};

/// A model that loads must hold together: no later step may panic on it.
pub fn model(name: &str, bytes: &[u8]) -> Result<(), Error> {
    let model = raypick_io::load_bytes(name, bytes)?;
    let mut placed = ModelScene::new(&model, &model.pose(None))?;
    let pose = model.pose(Some(Moment { clip: 0, seconds: 0.5 }));
    placed.set_pose(&model, &pose)?;
    assert_eq!(placed.bounds(&model, &pose).len(), model.nodes.len());

    let (target, lens) = (Vec3::new(0.75, 0.25, 0.0), Lens::perspective(Angle::degrees(45.0)));
    let camera = Camera::look_at(target + Vec3::Z * 5.0, target, Vec3::Y, lens, Viewport::new(64, 64)).unwrap();
    for hit in placed.scene.pick_all(&camera, camera.viewport().center()) {
        assert!(hit.distance.is_finite() && placed.locate(&model, &hit).is_some(), "{hit:?}");
        _ = (placed.properties(&model, &hit), placed.feature(&model, &hit));
    }
    Ok(())
}

/// Every row of a list.
pub fn list<const N: usize>(bytes: &[u8]) -> Result<Vec<[f64; N]>, Error> {
    let (mut list, mut rows) = (List::new("list", bytes), Vec::new());
    loop {
        let batch = list.next_batch()?;
        if batch.is_empty() {
            return Ok(rows);
        }
        assert!(batch.iter().flat_map(|row| row.numbers).all(f64::is_finite));
        rows.extend(batch.iter().map(|row| row.numbers));
    }
}
