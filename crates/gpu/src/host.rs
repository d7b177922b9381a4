//! A graph's textures, and its passes run on them.
//!
//! Each buffer is two textures, which are equal between passes. A pass reads the front one and draws its rectangle in
//! the back one, which is then copied to the front. That is what a swap does in Unity, at the cost of the rectangle
//! rather than the whole. A pass with patches draws only those, and in place of a large copy it draws them again, from back
//! to front. The next pass goes the same way with it, so a driver has one wait fewer.

use topdeck_shader::{Encoding, Graph, GraphError, Input, Pass, Picture, ReadBack, Rect, RegionId, Role, validate};
use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb, Rgba32Uint};

use crate::pipelines::{Draw, Pipelines};
use crate::readback::{self, corner, extent, texel_bytes};
use crate::{Gpu, GpuError};

/// Copying so many texels takes about as long as a draw of patches.
const LARGE_COPY: u64 = 30_000;
/// A long frame goes to the driver in parts, so that it draws one while the next is recorded.
const DRAWS_A_SUBMISSION: usize = 16;

/// How shaders see a picture's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colours {
    Raw,
    /// Decoded as sRGB, as VRChat does with a downloaded picture.
    Linearised,
}

struct DoubleBuffer {
    front: wgpu::TextureView,
    back: wgpu::TextureView,
}

/// The pictures and the clock, with every buffer's front texture or with its back one.
#[derive(Clone)]
struct Bindings {
    front: wgpu::BindGroup,
    back: wgpu::BindGroup,
}

/// Runs a graph's passes on a [`Gpu`].
pub struct Host {
    /// Whether frames run the passes of [`Role::Load`].
    pub loads: bool,
    gpu: Gpu,
    graph: Graph,
    clock: wgpu::Buffer,
    pictures: Vec<wgpu::Texture>,
    buffers: Vec<DoubleBuffer>,
    /// Dropped when a picture's texture is replaced.
    bindings: Option<Bindings>,
    /// A display's is compiled when it is first drawn.
    pipelines: Pipelines,
}

impl Host {
    /// Validates the graph and compiles its passes.
    pub fn new(gpu: &Gpu, graph: Graph) -> Result<Self, GpuError> {
        validate(&graph)?;
        let clock = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("clock"),
            size: 16,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let pictures = graph.pictures.iter().map(|slot| {
            let texture = texture(gpu, slot.initial.width, slot.initial.height, Rgba8Unorm);
            upload(gpu, &texture, &slot.initial.rgba);
            texture
        });
        let buffers = graph.buffers.iter().map(|buffer| {
            let view =
                || texture(gpu, buffer.width, buffer.height, state_format(&graph)).create_view(&Default::default());
            DoubleBuffer { front: view(), back: view() }
        });
        let (pictures, buffers) = (pictures.collect(), buffers.collect());
        let mut pipelines = Pipelines::new(gpu, &graph);
        graph.passes().for_each(|pass| pipelines.compile(draw_of(pass), state_format(&graph)));
        gpu.check()?;
        Ok(Self { loads: true, gpu: gpu.clone(), graph, clock, pictures, buffers, bindings: None, pipelines })
    }

    /// What it runs.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Sets the time that the next passes see.
    pub fn set_clock(&self, seconds: f32) {
        self.gpu.queue.write_buffer(&self.clock, 0, &seconds.to_le_bytes());
    }

    /// Shows the passes another picture from now on.
    pub fn set_picture(&mut self, input: Input, picture: &Picture, colours: Colours) {
        let format = if colours == Colours::Raw { Rgba8Unorm } else { Rgba8UnormSrgb };
        for (_, old) in self.graph.pictures.iter().zip(&mut self.pictures).filter(|(slot, _)| slot.input == input) {
            if (old.width(), old.height(), old.format()) != (picture.width, picture.height, format) {
                *old = texture(&self.gpu, picture.width, picture.height, format);
                self.bindings = None;
            }
            upload(&self.gpu, old, &picture.rgba);
        }
    }

    /// Overwrites every buffer, as a host whose textures start as garbage would leave them.
    pub fn scramble(&self, mut byte: impl FnMut() -> u8) {
        for DoubleBuffer { front, back } in &self.buffers {
            let (front, back) = (front.texture(), back.texture());
            let bytes: Vec<u8> = (0..front.width() * front.height() * texel_bytes(front)).map(|_| byte()).collect();
            upload(&self.gpu, front, &bytes);
            upload(&self.gpu, back, &bytes);
        }
    }

    /// Runs the passes of each buffer in `order`. A frame is every buffer once.
    pub fn run(&mut self, order: impl IntoIterator<Item = usize>) {
        let encoder = self.record(order);
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// The same, and then reads regions back. That saves a submission.
    pub(crate) fn run_and_read<const N: usize>(
        &mut self,
        order: impl IntoIterator<Item = usize>,
        ids: [RegionId; N],
    ) -> Result<[Vec<u32>; N], GpuError> {
        let encoder = self.record(order);
        self.read_after(encoder, ids)
    }

    /// Returns the last part of the work, which is not yet submitted.
    fn record(&mut self, order: impl IntoIterator<Item = usize>) -> wgpu::CommandEncoder {
        let (bindings, mut encoder) = (self.bindings(), self.gpu.encoder());
        let mut recorded = 0;
        for index in order {
            let DoubleBuffer { front, back } = &self.buffers[index];
            let passes = self.graph.buffers[index].passes.iter().filter(|pass| self.runs(pass));
            let mut draws = passes.map(draw_of).peekable();
            while let Some(draw) = draws.next() {
                if recorded == DRAWS_A_SUBMISSION {
                    self.gpu.queue.submit([encoder.finish()]);
                    (encoder, recorded) = (self.gpu.encoder(), 0);
                }
                recorded += 1;
                self.pipelines.draw(&mut encoder, &[draw], &bindings.front, back);
                if draw.patches.is_none() || draw.rect.area() < LARGE_COPY {
                    copy(&mut encoder, back, front, draw.rect);
                    continue;
                }
                let next = draws.next_if(|next| next.patches.is_none());
                self.pipelines.draw(
                    &mut encoder,
                    &Vec::from_iter([draw].into_iter().chain(next)),
                    &bindings.back,
                    front,
                );
                next.iter().for_each(|next| copy(&mut encoder, front, back, next.rect));
            }
        }
        encoder
    }

    pub(crate) fn runs(&self, pass: &Pass) -> bool {
        self.loads || pass.role != Role::Load
    }

    /// Draws the console at `scale` times the display's own size.
    pub fn screenshot(&mut self, scale: u32) -> Result<Picture, GpuError> {
        let display = self.graph.display.clone();
        let display = display.ok_or_else(|| GraphError::Parameter("this computer has no display".into()))?;
        self.draw_display(&display.entry, display.width * scale, display.height * scale)
    }

    /// Draws any display of the graph's module, such as a world's, at any size.
    pub fn draw_display(&mut self, entry: &str, width: u32, height: u32) -> Result<Picture, GpuError> {
        let bindings = self.bindings();
        let rect = Rect { x: 0, y: 0, width, height };
        let draw = Draw { entry, rect, patches: None, parts: &[] };
        self.pipelines.compile(draw, Rgba8Unorm);
        self.gpu.check()?;
        let target = texture(&self.gpu, width, height, Rgba8Unorm);
        let mut encoder = self.gpu.encoder();
        self.pipelines.draw(&mut encoder, &[draw], &bindings.front, &target.create_view(&Default::default()));
        let rgba = readback::read(&self.gpu, encoder, &[(&target, rect)])?.concat();
        Ok(Picture { width, height, rgba })
    }

    fn bindings(&mut self) -> Bindings {
        let bind = |side: fn(&DoubleBuffer) -> &wgpu::TextureView| {
            let pictures = self.graph.pictures.iter().zip(&self.pictures);
            let pictures = pictures.map(|(slot, texture)| (slot.binding, texture.create_view(&Default::default())));
            let buffers =
                self.graph.buffers.iter().zip(&self.buffers).map(|(it, pair)| (it.binding, side(pair).clone()));
            let views: Vec<_> = pictures.chain(buffers).collect();
            let textures = views.iter().map(|(binding, view)| (*binding, wgpu::BindingResource::TextureView(view)));
            let resources = textures.chain([(0, self.clock.as_entire_binding())]);
            let entries: Vec<_> =
                resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
            let descriptor =
                wgpu::BindGroupDescriptor { label: None, layout: &self.pipelines.layout, entries: &entries };
            self.gpu.device.create_bind_group(&descriptor)
        };
        self.bindings.get_or_insert_with(|| Bindings { front: bind(|it| &it.front), back: bind(|it| &it.back) }).clone()
    }

    fn read_after<const N: usize>(
        &self,
        encoder: wgpu::CommandEncoder,
        ids: [RegionId; N],
    ) -> Result<[Vec<u32>; N], GpuError> {
        let regions: Vec<_> = ids.into_iter().map(|id| self.graph.locate(id)).collect::<Result<_, _>>()?;
        let parts: Vec<_> =
            regions.iter().map(|&(buffer, region)| (self.buffers[buffer].front.texture(), region.rect)).collect();
        let bytes = readback::read(&self.gpu, encoder, &parts)?;
        Ok(std::array::from_fn(|index| {
            let texels: Vec<u32> = bytes[index].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
            regions[index].1.words(&texels)
        }))
    }
}

impl ReadBack for Host {
    type Error = GpuError;

    fn read_regions<const N: usize>(&self, ids: [RegionId; N]) -> Result<[Vec<u32>; N], GpuError> {
        self.read_after(self.gpu.encoder(), ids)
    }
}

fn copy(encoder: &mut wgpu::CommandEncoder, from: &wgpu::TextureView, to: &wgpu::TextureView, rect: Rect) {
    let [from, to] = [from, to].map(|view| corner(view.texture(), rect));
    encoder.copy_texture_to_texture(from, to, extent(rect.width, rect.height));
}

fn draw_of(pass: &Pass) -> Draw<'_> {
    Draw { entry: &pass.entry, rect: pass.rect, patches: pass.patches.as_ref(), parts: &pass.parts }
}

fn state_format(graph: &Graph) -> wgpu::TextureFormat {
    if graph.encoding == Encoding::Rgba32Uint { Rgba32Uint } else { Rgba8Unorm }
}

fn texture(gpu: &Gpu, width: u32, height: u32, format: wgpu::TextureFormat) -> wgpu::Texture {
    use wgpu::TextureUsages as Usages;
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: extent(width, height),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usages::TEXTURE_BINDING | Usages::RENDER_ATTACHMENT | Usages::COPY_SRC | Usages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn upload(gpu: &Gpu, texture: &wgpu::Texture, bytes: &[u8]) {
    let bytes_per_row = Some(texture.width() * texel_bytes(texture));
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
    gpu.queue.write_texture(texture.as_image_copy(), bytes, layout, texture.size());
}
