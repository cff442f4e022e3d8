//! A model's images on the GPU, each decoded once.

use std::collections::HashMap;

use raypick_io::{Filter, ImageDecoder, Model, Pixels, Texture, Wrap};

use crate::render::Gpu;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

type Sampling = ([Wrap; 2], Filter);

/// Makes one bind group for each image and way of sampling it. The first is plain white.
pub struct Textures<'a> {
    gpu: &'a Gpu,
    layout: &'a wgpu::BindGroupLayout,
    decoder: ImageDecoder<'a>,
    blitter: Option<wgpu::util::TextureBlitter>,
    images: HashMap<usize, Option<wgpu::TextureView>>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
    numbers: HashMap<(usize, Sampling), usize>,
    pub groups: Vec<wgpu::BindGroup>,
    pub warnings: Vec<String>,
}

impl<'a> Textures<'a> {
    pub fn new(gpu: &'a Gpu, layout: &'a wgpu::BindGroupLayout, model: &'a Model) -> Self {
        let mut textures = Self {
            gpu,
            layout,
            decoder: ImageDecoder::new(model),
            blitter: None,
            images: HashMap::new(),
            samplers: HashMap::new(),
            numbers: HashMap::new(),
            groups: Vec::new(),
            warnings: Vec::new(),
        };
        let white = textures.upload(Pixels { width: 1, height: 1, rgba: vec![255; 4] });
        textures.add_group(&white, ([Wrap::Repeat; 2], Filter::Nearest));
        textures
    }

    /// The number of a texture's bind group; white if its image cannot be decoded.
    pub fn group_of(&mut self, texture: &Texture) -> usize {
        let key = (texture.image, (texture.wrap, texture.filter));
        if let Some(&number) = self.numbers.get(&key) {
            return number;
        }
        if !self.images.contains_key(&texture.image) {
            let pixels = self.decoder.decode(texture.image).map_err(|error| self.warnings.push(error.to_string()));
            let view = pixels.ok().map(|pixels| self.upload(pixels));
            self.images.insert(texture.image, view);
        }
        let number = self.images[&texture.image].clone().map_or(0, |view| self.add_group(&view, key.1));
        self.numbers.insert(key, number);
        number
    }

    fn add_group(&mut self, view: &wgpu::TextureView, sampling: Sampling) -> usize {
        let sampler = self.samplers.entry(sampling).or_insert_with(|| sampler(self.gpu, sampling));
        let resources = [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)];
        self.groups.push(self.gpu.bind(self.layout, &resources));
        self.groups.len() - 1
    }

    fn upload(&mut self, pixels: Pixels) -> wgpu::TextureView {
        let Gpu { device, queue } = self.gpu;
        let Pixels { width, height, rgba } = fit(pixels, device.limits().max_texture_dimension_2d);
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: size.max_mips(wgpu::TextureDimension::D2),
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::TEXTURE_BINDING
                | wgpu::TextureUsages::COPY_DST
                | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        queue.write_texture(texture.as_image_copy(), &rgba, layout, size);

        let level = |base_mip_level| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            })
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        for smaller in 1..texture.mip_level_count() {
            let blitter = self.blitter.get_or_insert_with(|| {
                let builder = wgpu::util::TextureBlitterBuilder::new(device, FORMAT);
                builder.sample_type(wgpu::FilterMode::Linear).build()
            });
            blitter.copy(device, &mut encoder, &level(smaller - 1), &level(smaller));
        }
        queue.submit([encoder.finish()]);
        texture.create_view(&Default::default())
    }
}

/// Shrinks an image whose side is over the GPU's limit.
fn fit(pixels: Pixels, limit: u32) -> Pixels {
    let (width, height) = (pixels.width.min(limit), pixels.height.min(limit));
    if (width, height) == (pixels.width, pixels.height) {
        return pixels;
    }
    let image = image::RgbaImage::from_raw(pixels.width, pixels.height, pixels.rgba);
    let image = image.expect("a decoded image has four bytes a texel");
    Pixels { width, height, rgba: image::imageops::thumbnail(&image, width, height).into_raw() }
}

fn sampler(gpu: &Gpu, (wrap, filter): Sampling) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
        Wrap::ClampToEdge => wgpu::AddressMode::ClampToEdge,
    });
    let filter = match filter {
        Filter::Nearest => wgpu::FilterMode::Nearest,
        Filter::Linear => wgpu::FilterMode::Linear,
    };
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
