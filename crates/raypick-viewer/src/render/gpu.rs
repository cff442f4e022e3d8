//! The graphics device.

use super::pipelines::STORAGE_BUFFERS;
use super::{Grid, Picture};
use crate::Error;

/// A graphics device and its queue. Clones share them.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the fastest adapter, with no window. `WGPU_BACKEND` narrows the choice.
    pub fn headless() -> Result<Self, Error> {
        Self::headless_with(Self::descriptor)
    }

    /// Like [`Gpu::headless`], for a device of the caller's own description, such as a smaller one.
    pub fn headless_with(
        describe: impl FnOnce(&wgpu::Adapter) -> wgpu::DeviceDescriptor<'static>,
    ) -> Result<Self, Error> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| Error::NoGpu("no adapter was found".to_owned()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&describe(&adapter)))
            .map_err(|error| Error::NoGpu(error.to_string()))?;
        let gpu = Self { device, queue };
        gpu.check().map(|()| gpu)
    }

    /// Vulkan allows a device to offer less than WebGPU does, and than the shaders need.
    pub(crate) fn check(&self) -> Result<(), Error> {
        match self.device.limits().max_storage_buffers_per_shader_stage as usize {
            STORAGE_BUFFERS.. => Ok(()),
            few => Err(Error::NoGpu(format!("this one gives a shader {few} storage buffers, not {STORAGE_BUFFERS}"))),
        }
    }

    /// Asks for all that the adapter has, so that the largest models and screens fit.
    pub(crate) fn descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() }
    }

    /// The most bytes that one storage buffer may hold. Shaders count within it in 32 bits.
    pub(crate) fn storage_limit(&self) -> usize {
        let limits = self.device.limits();
        limits.max_buffer_size.min(limits.max_storage_buffer_binding_size).min(u32::MAX.into()) as usize
    }

    /// Refuses more values than one storage buffer holds.
    pub(crate) fn require_room<T>(&self, count: usize, what: &str) -> Result<(), Error> {
        let most = self.storage_limit() / size_of::<T>();
        if count <= most { Ok(()) } else { Err(Error::TooLarge(format!("{count} {what}, where {most} fit"))) }
    }

    /// A buffer that holds `values`, and at least one, since an empty buffer cannot be bound.
    pub(crate) fn buffer<T: bytemuck::Pod>(&self, values: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let zero = [T::zeroed()];
        let contents = bytemuck::cast_slice(if values.is_empty() { &zero } else { values });
        // Mapping a buffer would panic if memory has run out or the device is lost; writing to it does not.
        let buffer = self.zeros(contents.len(), usage);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    /// A buffer of this many zero bytes.
    pub(crate) fn zeros(&self, bytes: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// A texture of a width, a height and a number of layers, which shaders can read.
    pub(crate) fn texture(
        &self,
        [width, height, depth_or_array_layers]: [u32; 3],
        format: wgpu::TextureFormat,
        sample_count: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Binds `resources` in order, from binding 0.
    pub(crate) fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource<'_>],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource: resource.clone() })
            .collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }

    /// Runs `work`, and returns as an error what wgpu would otherwise panic over.
    pub(crate) fn checked<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let validation = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let memory = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let result = work();
        let (memory, validation) = (pollster::block_on(memory.pop()), pollster::block_on(validation.pop()));
        memory.or(validation).map_or(result, |error| Err(error.into()))
    }

    /// Waits until the GPU has finished all that was submitted.
    pub fn wait(&self) -> Result<(), Error> {
        let status = self.device.poll(wgpu::PollType::wait_indefinitely());
        status.map(drop).map_err(|error| Error::Gpu(error.to_string()))
    }

    /// Reads back an 8-bit RGBA texture, such as one that [`paint_ui`](super::paint_ui) has painted.
    pub fn read_picture(&self, view: &wgpu::TextureView) -> Result<Picture, Error> {
        self.read(view, |[red, green, blue, _]: [u8; 4]| [red, green, blue])
    }

    /// The texels of a texture, converted. It is copied in bands that fit the buffer limit.
    pub(crate) fn read<Texel: bytemuck::Pod, T>(
        &self,
        view: &wgpu::TextureView,
        convert: impl Fn(Texel) -> T,
    ) -> Result<Grid<T>, Error> {
        let texture = view.texture();
        let row = texture.width() * size_of::<Texel>() as u32;
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band = match texture.format().has_depth_aspect() {
            // Depths can only be copied whole.
            true => texture.height(),
            false => (self.storage_limit().min(1 << 26) as u32 / stride).max(1),
        };
        let mut pixels = Vec::with_capacity(texture.width() as usize * texture.height() as usize);
        for top in (0..texture.height()).step_by(band as usize) {
            let height = band.min(texture.height() - top);
            let buffer = self.zeros(stride as usize * height as usize, wgpu::BufferUsages::MAP_READ);
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let origin = wgpu::Origin3d { x: 0, y: top, z: 0 };
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                wgpu::Extent3d { height, ..texture.size() },
            );
            self.queue.submit([encoder.finish()]);
            buffer.map_async(wgpu::MapMode::Read, .., drop);
            self.wait()?;
            let mapped = buffer.get_mapped_range(..).map_err(|error| Error::Gpu(error.to_string()))?;
            for line in mapped.chunks(stride as usize) {
                let texels = line[..row as usize].chunks(size_of::<Texel>());
                pixels.extend(texels.map(bytemuck::pod_read_unaligned).map(&convert));
            }
        }
        Ok(Grid { size: [texture.width(), texture.height()], pixels })
    }
}
