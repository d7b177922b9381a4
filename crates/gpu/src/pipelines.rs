//! Compiles a graph's shaders, and draws with them.

use std::collections::HashMap;

use topdeck_shader::translate::VERTEX_ENTRY;
use topdeck_shader::{Encoding, Graph, Patches, Rect};

use crate::Gpu;

pub(crate) struct Pipelines {
    gpu: Gpu,
    pub layout: wgpu::BindGroupLayout,
    module: wgpu::ShaderModule,
    /// By their fragment shaders.
    compiled: HashMap<String, wgpu::RenderPipeline>,
}

/// A fragment shader's run over a rectangle, or over only its patches or parts there.
#[derive(Clone, Copy)]
pub(crate) struct Draw<'a> {
    pub entry: &'a str,
    pub rect: Rect,
    pub patches: Option<&'a Patches>,
    pub parts: &'a [Rect],
}

impl Pipelines {
    pub fn new(gpu: &Gpu, graph: &Graph) -> Self {
        let (layout, module) = (bind_group_layout(gpu, graph), shader_module(gpu, &graph.wgsl));
        Self { gpu: gpu.clone(), layout, module, compiled: HashMap::new() }
    }

    /// Does nothing the second time.
    pub fn compile(&mut self, draw: Draw, format: wgpu::TextureFormat) {
        if self.compiled.contains_key(draw.entry) {
            return;
        }
        let (device, module) = (&self.gpu.device, &self.module);
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&self.layout)], ..Default::default() };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(draw.entry),
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(draw.patches.map_or(VERTEX_ENTRY, |patches| &patches.entry)),
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(draw.entry),
                compilation_options: Default::default(),
                targets: &self.targets(format.into()),
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        self.compiled.insert(draw.entry.to_owned(), pipeline);
    }

    /// Records draws that have been compiled.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        draws: &[Draw],
        bindings: &wgpu::BindGroup,
        view: &wgpu::TextureView,
    ) {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let target = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &self.targets(target), ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor);
        pass.set_bind_group(0, bindings, &[]);
        for draw in draws {
            let Rect { x, y, width, height } = draw.rect;
            pass.set_pipeline(&self.compiled[draw.entry]);
            pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
            for part in draw.parts.iter().chain(draw.parts.is_empty().then_some(&draw.rect)) {
                pass.set_scissor_rect(part.x, part.y, part.width, part.height);
                pass.draw(0..3 * draw.patches.map_or(1, |patches| patches.count), 0..1);
            }
        }
    }

    /// A pass's only target. Mesa gets an empty one too, as it compiles a shader of one target twice: also for opaque tiles.
    fn targets<T>(&self, target: T) -> Vec<Option<T>> {
        [Some(target)].into_iter().chain(self.gpu.is_software().then_some(None)).collect()
    }
}

fn bind_group_layout(gpu: &Gpu, graph: &Graph) -> wgpu::BindGroupLayout {
    use wgpu::ShaderStages as Stages;
    let texture = |sample_type| {
        let view_dimension = wgpu::TextureViewDimension::D2;
        wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
    };
    let colour = wgpu::TextureSampleType::Float { filterable: false };
    let state = if graph.encoding == Encoding::Rgba32Uint { wgpu::TextureSampleType::Uint } else { colour };
    let pictures = graph.pictures.iter().map(|slot| (slot.binding, Stages::FRAGMENT, texture(colour)));
    let buffers = graph.buffers.iter().map(|buffer| (buffer.binding, Stages::VERTEX_FRAGMENT, texture(state)));
    let ty = wgpu::BufferBindingType::Uniform;
    let clock =
        (0, Stages::FRAGMENT, wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None });
    let entry = |(binding, visibility, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = pictures.chain(buffers).chain([clock]).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// Without the counter that wgpu would add to every loop.
#[allow(unsafe_code)]
fn shader_module(gpu: &Gpu, wgsl: &str) -> wgpu::ShaderModule {
    let descriptor = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(wgsl.into()) };
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
    // SAFETY: the driver may assume that every loop ends. Each of ours has a bound, on which pages and worlds rely too.
    unsafe { gpu.device.create_shader_module_trusted(descriptor, checks) }
}
