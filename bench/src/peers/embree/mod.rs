//! Embree 4. It shares the caller's buffers, so it copies no more than raypick does.

mod api;
mod packets;
mod point_query;

use std::ffi::CString;
use std::ptr::null_mut;
use std::sync::Arc;

use glam::Mat4;

use self::api::*;
pub use self::packets::{PACKINGS, Sample, Window};
use crate::caster::Caster;
use crate::heap::Gauge;
use crate::meshes::Arrays;
use crate::rays::Shot;

/// Scene flags.
pub const PLAIN: u32 = 0;
pub const DYNAMIC: u32 = 1;
pub const COMPACT: u32 = 2;
pub const ROBUST: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Quality {
    Low = 0,
    Medium = 1,
    High = 2,
    Refit = 3,
}

/// An instance of the library, with as many threads as the current pool. Making one is never timed.
pub struct Device(Handle);

/// What all devices have allocated, by their own count.
pub static BYTES: Gauge = Gauge::new();

impl Device {
    pub fn new() -> Self {
        extern "C" fn count(_user: Handle, bytes: isize, _after: bool) -> bool {
            BYTES.add(bytes);
            true
        }
        let settings = CString::new(format!("threads={},start_threads=1", rayon::current_num_threads())).unwrap();
        // SAFETY: the string outlives the call, and the monitor is set only on a device that exists.
        unsafe {
            let device = rtcNewDevice(settings.as_ptr());
            assert!(!device.is_null(), "Embree did not start");
            rtcSetDeviceMemoryMonitorFunction(device, count, null_mut());
            Self(device)
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: it is released once.
        unsafe { rtcReleaseDevice(self.0) }
    }
}

/// A scene of one geometry, with the buffers that it shares.
pub struct Embree<'a, B = Arrays> {
    device: &'a Device,
    scene: Handle,
    geometry: Handle,
    buffers: B,
}

// SAFETY: Embree lets many threads cast at a committed scene, and every change takes `&mut self`.
unsafe impl<B: Sync> Sync for Embree<'_, B> {}

impl<'a> Embree<'a> {
    pub fn new(device: &'a Device, mesh: &Arrays, quality: Quality, flags: u32) -> Self {
        let mut embree = Self::empty(device, TRIANGLES, quality, flags, mesh.clone());
        embree.share(INDEX_BUFFER, UINT3, embree.buffers.triangles());
        embree.set_positions(mesh);
        embree
    }

    /// Moves the vertices, and builds or refits the tree.
    pub fn set_positions(&mut self, mesh: &Arrays) {
        assert!(mesh.positions.capacity() > mesh.positions.len());
        self.buffers.positions = mesh.positions.clone();
        self.share(VERTEX_BUFFER, FLOAT3, &self.buffers.positions);
        self.commit();
    }

    /// The same, in the buffer that it already has, which nothing else may share.
    pub fn edit_positions(&mut self, edit: impl FnOnce(&mut [[f32; 3]])) {
        edit(Arc::get_mut(&mut self.buffers.positions).unwrap());
        self.share(VERTEX_BUFFER, FLOAT3, &self.buffers.positions);
        self.commit();
    }
}

/// Placed copies of one mesh.
pub struct Instances<'a> {
    mesh: Embree<'a>,
    transforms: Vec<Mat4>,
}

impl<'a> Embree<'a, Instances<'a>> {
    pub fn instances(device: &'a Device, mesh: &Arrays, transforms: Vec<Mat4>, quality: Quality, flags: u32) -> Self {
        let mesh = Embree::new(device, mesh, Quality::Medium, flags & ROBUST);
        let instanced = mesh.scene;
        let mut embree = Self::empty(device, INSTANCE_ARRAY, quality, flags, Instances { mesh, transforms });
        // SAFETY: both are alive, and the buffers keep the instanced scene so.
        unsafe { rtcSetGeometryInstancedScene(embree.geometry, instanced) };
        embree.set_transforms(&[]);
        embree
    }

    pub fn set_transforms(&mut self, moves: &[(u32, Mat4)]) {
        moves.iter().for_each(|&(object, transform)| self.buffers.transforms[object as usize] = transform);
        self.share(TRANSFORM_BUFFER, FLOAT4X4_COLUMN_MAJOR, &self.buffers.transforms);
        self.commit();
    }
}

impl<'a> Embree<'a, Vec<Arrays>> {
    /// Distinct meshes that are in world space, in one tree.
    pub fn of_many(device: &'a Device, meshes: &[Arrays], quality: Quality) -> Self {
        let mut embree = Self::empty(device, TRIANGLES, quality, PLAIN, meshes.to_vec());
        for (number, mesh) in meshes.iter().enumerate() {
            // SAFETY: the scene keeps each geometry alive, and only the last is still held here.
            unsafe {
                if number > 0 {
                    rtcCommitGeometry(embree.geometry);
                    rtcReleaseGeometry(embree.geometry);
                    embree.geometry = rtcNewGeometry(device.0, TRIANGLES);
                    rtcSetGeometryBuildQuality(embree.geometry, quality as u32);
                    rtcAttachGeometry(embree.scene, embree.geometry);
                }
            }
            embree.share(INDEX_BUFFER, UINT3, mesh.triangles());
            embree.share(VERTEX_BUFFER, FLOAT3, &mesh.positions);
        }
        embree.commit();
        embree
    }
}

impl<'a, B> Embree<'a, B> {
    fn empty(device: &'a Device, kind: u32, quality: Quality, flags: u32, buffers: B) -> Self {
        // SAFETY: each handle comes from the call before.
        unsafe {
            let (scene, geometry) = (rtcNewScene(device.0), rtcNewGeometry(device.0, kind));
            rtcSetSceneFlags(scene, flags);
            // Refitting belongs to the two-level builder, which a scene of low quality has.
            rtcSetSceneBuildQuality(scene, if quality == Quality::Refit { Quality::Low } else { quality } as u32);
            rtcSetGeometryBuildQuality(geometry, quality as u32);
            rtcAttachGeometry(scene, geometry);
            Self { device, scene, geometry, buffers }
        }
    }

    /// `items` must be among its own buffers.
    fn share<T>(&self, kind: u32, format: u32, items: &[T]) {
        // SAFETY: the items live until they are replaced, or the scene is released.
        unsafe {
            rtcSetSharedGeometryBuffer(
                self.geometry,
                kind,
                0,
                format,
                items.as_ptr().cast(),
                0,
                size_of::<T>(),
                items.len(),
            );
            rtcUpdateGeometryBuffer(self.geometry, kind, 0);
        }
    }

    #[inline]
    fn intersect(&self, shot: Shot) -> RayHit<1> {
        let mut ray = RayHit::new(&[shot]);
        // SAFETY: the scene is committed, and the ray has the layout and alignment of the headers.
        unsafe { rtcIntersect1(self.scene, &mut ray, null_mut()) };
        ray
    }

    fn commit(&mut self) {
        // SAFETY: the handles are alive, and nothing is casting.
        unsafe {
            rtcCommitGeometry(self.geometry);
            rtcCommitScene(self.scene);
            assert_eq!(rtcGetDeviceError(self.device.0), 0, "Embree reports an error");
        }
    }
}

impl<B> Caster for Embree<'_, B> {
    #[inline]
    fn cast(&self, shot: Shot) -> Option<f64> {
        self.intersect(shot).distance(0)
    }
}

impl<B> Drop for Embree<'_, B> {
    fn drop(&mut self) {
        // SAFETY: each is released once.
        unsafe {
            rtcReleaseGeometry(self.geometry);
            rtcReleaseScene(self.scene);
        }
    }
}

impl<const N: usize> RayHit<N> {
    #[inline]
    fn new(shots: &[Shot; N]) -> Self {
        use std::array::from_fn;
        Self {
            origin: from_fn(|axis| from_fn(|lane| shots[lane].origin[axis])),
            near: [0.0; N],
            direction: from_fn(|axis| from_fn(|lane| shots[lane].direction[axis])),
            time: [0.0; N],
            far: [f32::INFINITY; N],
            mask: [u32::MAX; N],
            id_and_flags: [[0; N]; 2],
            normal_and_weights: [[0.0; N]; 5],
            primitive: [NO_HIT; N],
            geometry: [NO_HIT; N],
            instance: [[NO_HIT; N]; 2],
        }
    }

    #[inline]
    fn distance(&self, lane: usize) -> Option<f64> {
        (self.geometry[lane] != NO_HIT).then_some(self.far[lane].into())
    }
}
