//! The few declarations of Embree 4.4's C interface that are used.

use std::ffi::{c_char, c_void};

pub type Handle = *mut c_void;

pub const TRIANGLES: u32 = 0;
pub const INSTANCE_ARRAY: u32 = 122;
pub const INDEX_BUFFER: u32 = 0;
pub const VERTEX_BUFFER: u32 = 1;
pub const TRANSFORM_BUFFER: u32 = 23;
pub const UINT3: u32 = 0x5003;
pub const FLOAT3: u32 = 0x9003;
pub const FLOAT4X4_COLUMN_MAJOR: u32 = 0x9244;
pub const COHERENT: u32 = 1 << 16;
pub const NO_HIT: u32 = u32::MAX;

/// `RTCRayHit` for one ray, and `RTCRayHit8` or `RTCRayHit16` for a packet.
#[repr(C, align(64))]
pub struct RayHit<const N: usize> {
    pub origin: [[f32; N]; 3],
    pub near: [f32; N],
    pub direction: [[f32; N]; 3],
    pub time: [f32; N],
    pub far: [f32; N],
    pub mask: [u32; N],
    pub id_and_flags: [[u32; N]; 2],
    pub normal_and_weights: [[f32; N]; 5],
    pub primitive: [u32; N],
    pub geometry: [u32; N],
    pub instance: [[u32; N]; 2],
}

#[repr(C)]
#[derive(Default)]
pub struct IntersectArguments {
    pub flags: u32,
    pub features: u32,
    /// The context, two callbacks and a width, none of which is used.
    pub unused: [usize; 4],
}

#[repr(C, align(16))]
pub struct PointQuery {
    pub center: [f32; 3],
    pub time: f32,
    pub radius: f32,
}

/// `RTCPointQueryContext`, in a build with one level of instances.
#[repr(C, align(16))]
pub struct PointContext {
    pub local_from_world: [f32; 16],
    pub world_from_local: [f32; 16],
    /// The geometry, and the copy in its array.
    pub instance: [u32; 2],
    pub depth: u32,
}

/// `RTCPointQueryFunctionArguments`.
#[repr(C, align(16))]
pub struct PointArguments {
    pub query: *mut PointQuery,
    pub user: Handle,
    pub primitive: u32,
    pub geometry: u32,
    pub context: *const PointContext,
    pub similarity_scale: f32,
}

#[link(name = "embree4")]
unsafe extern "C" {
    pub fn rtcNewDevice(settings: *const c_char) -> Handle;
    pub fn rtcGetDeviceError(device: Handle) -> u32;
    pub fn rtcSetDeviceMemoryMonitorFunction(
        device: Handle,
        monitor: extern "C" fn(Handle, isize, bool) -> bool,
        user: Handle,
    );
    pub fn rtcReleaseDevice(device: Handle);

    pub fn rtcNewScene(device: Handle) -> Handle;
    pub fn rtcSetSceneFlags(scene: Handle, flags: u32);
    pub fn rtcSetSceneBuildQuality(scene: Handle, quality: u32);
    pub fn rtcAttachGeometry(scene: Handle, geometry: Handle) -> u32;
    pub fn rtcCommitScene(scene: Handle);
    pub fn rtcReleaseScene(scene: Handle);

    pub fn rtcNewGeometry(device: Handle, kind: u32) -> Handle;
    pub fn rtcSetGeometryBuildQuality(geometry: Handle, quality: u32);
    pub fn rtcSetGeometryInstancedScene(geometry: Handle, scene: Handle);
    pub fn rtcSetSharedGeometryBuffer(
        geometry: Handle,
        kind: u32,
        slot: u32,
        format: u32,
        items: *const c_void,
        offset: usize,
        stride: usize,
        count: usize,
    );
    pub fn rtcUpdateGeometryBuffer(geometry: Handle, kind: u32, slot: u32);
    pub fn rtcCommitGeometry(geometry: Handle);
    pub fn rtcReleaseGeometry(geometry: Handle);

    pub fn rtcIntersect1(scene: Handle, ray: *mut RayHit<1>, arguments: *mut IntersectArguments);
    pub fn rtcIntersect8(valid: *const i32, scene: Handle, rays: *mut RayHit<8>, arguments: *mut IntersectArguments);
    pub fn rtcIntersect16(valid: *const i32, scene: Handle, rays: *mut RayHit<16>, arguments: *mut IntersectArguments);
    pub fn rtcPointQuery(
        scene: Handle,
        query: *mut PointQuery,
        context: *mut PointContext,
        call_back: unsafe extern "C" fn(&PointArguments) -> bool,
        user: Handle,
    ) -> bool;
}
