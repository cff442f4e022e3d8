//! The window's images, at one size.

use std::sync::Arc;

use vulkano::device::DeviceOwned;
use vulkano::format::Format;
use vulkano::image::view::ImageView;
use vulkano::image::{Image, ImageCreateInfo, ImageUsage};
use vulkano::memory::allocator::StandardMemoryAllocator;
use vulkano::render_pass::{Framebuffer, FramebufferCreateInfo, RenderPass};
use vulkano::swapchain::{Surface, Swapchain, SwapchainCreateInfo};

use crate::Result;

/// Not an sRGB format, because the vertices' colours are in sRGB already.
pub const COLOR_FORMAT: Format = Format::B8G8R8A8_UNORM;
pub const DEPTH_FORMAT: Format = Format::D32_SFLOAT;

pub struct Target {
    pub swapchain: Arc<Swapchain>,
    /// One for each of the swapchain's images.
    pub framebuffers: Vec<Arc<Framebuffer>>,
}

impl Target {
    pub fn new(
        surface: &Arc<Surface>,
        pass: &Arc<RenderPass>,
        memory: &Arc<StandardMemoryAllocator>,
        size: [u32; 2],
    ) -> Result<Self> {
        let limits = pass.device().physical_device().surface_capabilities(surface, Default::default())?;
        let [width, height] = limits.current_extent.unwrap_or(size);
        let settings = SwapchainCreateInfo {
            min_image_count: limits.min_image_count.max(2),
            image_format: COLOR_FORMAT,
            image_extent: [width, height],
            image_usage: ImageUsage::COLOR_ATTACHMENT,
            ..Default::default()
        };
        let (swapchain, images) = Swapchain::new(pass.device().clone(), surface.clone(), settings)?;

        let settings = ImageCreateInfo {
            format: DEPTH_FORMAT,
            extent: [width, height, 1],
            usage: ImageUsage::DEPTH_STENCIL_ATTACHMENT,
            ..Default::default()
        };
        let depth = ImageView::new_default(Image::new(memory.clone(), settings, Default::default())?)?;
        let framebuffer = |image| {
            let attachments = vec![ImageView::new_default(image)?, depth.clone()];
            Framebuffer::new(pass.clone(), FramebufferCreateInfo { attachments, ..Default::default() })
        };
        Ok(Self {
            swapchain,
            framebuffers: images.into_iter().map(|image| Ok(framebuffer(image)?)).collect::<Result<_>>()?,
        })
    }
}
