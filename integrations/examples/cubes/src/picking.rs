//! Hover, click, drag and explain. Nothing here knows of a window or a GPU.

use std::collections::BTreeMap;

use raypick::detective::Parts;
use raypick::draw::Drawing;
use raypick::interact::{Button, Constraint, Drag, EventKind, Grab, PointerId, Pointers, Target};
use raypick::{Camera, Handle, Matrix4, Mesh, Object, Result, Scene};

use crate::model::{CORNERS, CUBES, TRIANGLES};

/// The cubes, and what the pointers are doing to them.
pub struct Picking {
    /// Push the window's input here as it comes.
    pub pointers: Pointers,
    pub(crate) scene: Scene,
    pub(crate) hovered: BTreeMap<PointerId, Target>,
    /// The last right click, as lines that stay put while the view turns.
    pub(crate) frozen: Drawing,
    /// Each cube being dragged, and its transform at the start.
    held: BTreeMap<PointerId, (Handle, Matrix4, Drag)>,
}

impl Picking {
    /// Puts the cubes in a scene. They share one mesh.
    pub fn new() -> Result<Self> {
        let mesh = Mesh::new(CORNERS, TRIANGLES.as_flattened())?;
        let mut scene = Scene::new();
        for (id, cube) in (0..).zip(&CUBES) {
            scene.insert(Object::new(mesh.clone()).with_id(id), cube.world_from_local())?;
        }
        let (hovered, held) = Default::default();
        Ok(Self { pointers: Pointers::new(), scene, hovered, frozen: Drawing::default(), held })
    }

    /// Acts on the input since the last frame, and tells `report` what happened.
    pub fn update(&mut self, camera: &Camera, report: impl Fn(&str)) -> Result<()> {
        for event in self.pointers.update(&self.scene, camera) {
            let name = match event.target {
                Target::Object { id, .. } => CUBES[id as usize].name,
                _ => "nothing",
            };
            match event.kind {
                EventKind::Enter => {
                    self.hovered.insert(event.pointer, event.target);
                    report(&format!("entered {name}"));
                }
                EventKind::Leave => {
                    self.hovered.remove(&event.pointer);
                    report(&format!("left {name}"));
                }
                EventKind::Click(Button::Primary) => report(&format!("clicked {name}")),
                EventKind::Click(Button::Secondary) => {
                    let explanation = self.scene.explain(camera, event.pixel);
                    self.frozen = explanation.draw(Parts::default());
                    report(&explanation.to_string());
                }
                EventKind::DragStart(Grab { button: Button::Primary, hit: Some(hit), pixel, .. }) => {
                    let drag = Drag::new(Constraint::ViewPlane, camera, pixel, hit.point)?;
                    if let Some(start) = self.scene.transform(hit.object) {
                        self.held.insert(event.pointer, (hit.object, start, drag));
                    }
                }
                EventKind::Drag(_) => {
                    if let Some((cube, start, drag)) = self.held.get_mut(&event.pointer) {
                        self.scene.set_transform(*cube, drag.follow(camera, event.pixel).apply(*start))?;
                    }
                }
                EventKind::DragEnd(_) if self.held.remove(&event.pointer).is_some() => report(&format!("moved {name}")),
                EventKind::Cancel(_) => {
                    if let Some((cube, start, _)) = self.held.remove(&event.pointer) {
                        self.scene.set_transform(cube, start)?;
                        report(&format!("put {name} back"));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
