//! A GPU that can draw to the window.

use std::sync::Arc;

use vulkano::VulkanLibrary;
use vulkano::device::physical::PhysicalDeviceType;
use vulkano::device::{Device, DeviceCreateInfo, DeviceExtensions, Queue, QueueCreateInfo, QueueFlags};
use vulkano::instance::{Instance, InstanceCreateFlags, InstanceCreateInfo};
use vulkano::swapchain::Surface;
use winit::window::Window;

use crate::Result;

/// The window's surface, and a queue that draws and presents to it.
pub fn open(window: Arc<Window>) -> Result<(Arc<Surface>, Arc<Queue>)> {
    let settings = InstanceCreateInfo {
        flags: InstanceCreateFlags::ENUMERATE_PORTABILITY,
        enabled_extensions: Surface::required_extensions(&window)?,
        ..Default::default()
    };
    let instance = Instance::new(VulkanLibrary::new()?, settings)?;
    let surface = Surface::from_window(instance.clone(), window)?;

    let enabled_extensions = DeviceExtensions { khr_swapchain: true, ..DeviceExtensions::empty() };
    let (gpu, queue_family_index) = instance
        .enumerate_physical_devices()?
        .filter(|gpu| gpu.supported_extensions().contains(&enabled_extensions))
        .filter_map(|gpu| {
            let (index, _) = (0..).zip(gpu.queue_family_properties()).find(|&(index, family)| {
                family.queue_flags.contains(QueueFlags::GRAPHICS)
                    && gpu.surface_support(index, &surface).unwrap_or(false)
            })?;
            Some((gpu, index))
        })
        .min_by_key(|(gpu, _)| gpu.properties().device_type == PhysicalDeviceType::Cpu)
        .ok_or("no Vulkan device can draw to this window")?;

    let queue_create_infos = vec![QueueCreateInfo { queue_family_index, ..Default::default() }];
    let (_, mut queues) =
        Device::new(gpu, DeviceCreateInfo { enabled_extensions, queue_create_infos, ..Default::default() })?;
    Ok((surface, queues.next().ok_or("the Vulkan device gave no queue")?))
}
