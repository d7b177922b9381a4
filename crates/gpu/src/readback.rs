//! Brings texels back from the GPU.

use std::sync::mpsc;

use topdeck_shader::Rect;

use crate::{Gpu, GpuError};

pub(crate) fn corner(texture: &wgpu::Texture, rect: Rect) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: rect.x, y: rect.y, z: 0 }, ..texture.as_image_copy() }
}

pub(crate) fn extent(width: u32, height: u32) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

pub(crate) fn texel_bytes(texture: &wgpu::Texture) -> u32 {
    texture.format().block_copy_size(None).expect("a colour format has a size")
}

/// The bytes of each rectangle, row by row, once all work so far is done, and then that of `encoder`.
pub(crate) fn read(
    gpu: &Gpu,
    mut encoder: wgpu::CommandEncoder,
    parts: &[(&wgpu::Texture, Rect)],
) -> Result<Vec<Vec<u8>>, GpuError> {
    let (sender, mapped) = mpsc::channel();
    let mut copies = Vec::new();
    for &(texture, rect) in parts {
        let row = rect.width * texel_bytes(texture);
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride) * u64::from(rect.height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(corner(texture, rect), destination, extent(rect.width, rect.height));
        let sender = sender.clone();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        copies.push((buffer, row as usize, stride as usize));
    }
    gpu.queue.submit([encoder.finish()]);
    gpu.finish()?;
    drop(sender);
    mapped.iter().collect::<Result<(), _>>().map_err(GpuError::driver)?;
    let unpad = |(buffer, row, stride): &(wgpu::Buffer, usize, usize)| {
        let bytes = buffer.get_mapped_range(..).map_err(GpuError::driver)?;
        Ok(bytes.chunks(*stride).flat_map(|padded| &padded[..*row]).copied().collect())
    };
    copies.iter().map(unpad).collect()
}
