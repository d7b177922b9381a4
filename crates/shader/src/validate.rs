//! Checks that a graph asks for nothing that Unity could not do without a script.

use std::collections::HashSet;

use naga::{AddressSpace, Binding, Expression, Function, ImageClass, Module, ScalarKind, ShaderStage, Statement};
use naga::{TypeInner, VectorSize};

use crate::{Buffer, Encoding, Graph, Link, MAX_SIDE, Patches, Rect, Role, fxc, wgsl};

/// WebGL2 promises this many textures to a fragment shader.
const MAX_TEXTURES: usize = 16;

/// The only functions that may read a texture.
const LOAD_FUNCTIONS: [&str; 3] = ["load_quad", "load_word", "picture_texel"];

/// Why there is no graph for a design, or why a graph breaks the rules.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum GraphError {
    #[error("{0}")]
    Parameter(String),
    #[error("the buffer `{name}` would be {width}×{height} texels, and the limit is {MAX_SIDE}×{MAX_SIDE}")]
    BufferSize { name: String, width: u32, height: u32 },
    #[error("the rectangle of `{0}` is empty or leaves its buffer")]
    BadRect(String),
    #[error("the name or binding of `{0}` is used twice")]
    Duplicate(String),
    #[error("the graph has no region `{0}` for a host to read")]
    MissingRegion(&'static str),
    #[error("the graph has more than {MAX_TEXTURES} textures")]
    TooManyTextures,
    #[error("`{0}` does not follow a tick in the same buffer")]
    OutsideRound(String),
    #[error("there is no shader `{0}`")]
    NoSuchEntry(String),
    #[error("`{0}` is not a fragment shader with one target in the graph's encoding")]
    BadTarget(String),
    #[error("`{0}` is neither the clock nor one of the graph's pictures and buffers")]
    ForeignResource(String),
    #[error("`{0}` reads a texture without the load functions")]
    DirectLoad(String),
    #[error("`{0}` discards, and a pass must write its whole rectangle")]
    Discards(String),
    #[error("the tick `{0}` has {1} loops, and Mesa's budget allows two")]
    TickLoops(String, u32),
    #[error("FXC would reject `{0}`: {1}")]
    Fxc(String, fxc::Rejection),
    #[error("a shader does not compile: {0}")]
    Shader(String),
}

pub(crate) fn require(holds: bool, rule: impl Into<String>) -> Result<(), GraphError> {
    if holds { Ok(()) } else { Err(GraphError::Parameter(rule.into())) }
}

/// Checks the rules that `docs/pass-graph.md` lists. Every host does so before it takes a graph.
pub fn validate(graph: &Graph) -> Result<(), GraphError> {
    check_names(graph)?;
    graph.buffers.iter().try_for_each(check_buffer)?;
    let module = wgsl::parse(&graph.wgsl)?;
    check_resources(graph, &module)?;
    wgsl::functions(&module).try_for_each(check_function)?;

    let state = if graph.encoding == Encoding::Rgba32Uint { ScalarKind::Uint } else { ScalarKind::Float };
    let passes = graph.passes().flat_map(|pass| pass.entries().map(|entry| (entry, state, pass.role)));
    let display = graph.display.iter().map(|display| (&display.entry, ScalarKind::Float, Role::Device));
    for (entry, texel, role) in passes.chain(display) {
        let function = fragment_shader(&module, entry, texel)?;
        let loops = wgsl::sum_inlined(&module, function, &loops_in);
        if role == Role::Tick && loops > 2 {
            return Err(GraphError::TickLoops(entry.clone(), loops));
        }
    }
    for Patches { entry, .. } in graph.passes().flat_map(|pass| &pass.patches) {
        if !module.entry_points.iter().any(|point| point.name == *entry && point.stage == ShaderStage::Vertex) {
            return Err(GraphError::NoSuchEntry(entry.clone()));
        }
    }
    fxc::check(&module)
}

fn check_names(graph: &Graph) -> Result<(), GraphError> {
    let pictures = graph.pictures.iter().map(|slot| (format!("{:?}", slot.input), slot.binding));
    let textures: Vec<_> = pictures.chain(graph.buffers.iter().map(|it| (it.name.clone(), it.binding))).collect();
    let (mut names, mut bindings, mut regions) = (HashSet::new(), HashSet::from([0]), HashSet::new());
    if let Some((name, _)) = textures.iter().find(|(name, binding)| !names.insert(name) || !bindings.insert(*binding)) {
        return Err(GraphError::Duplicate(name.clone()));
    }
    if let Some(region) = graph.buffers.iter().flat_map(|it| &it.regions).find(|it| !regions.insert(it.id.name)) {
        return Err(GraphError::Duplicate(region.id.name.into()));
    }
    Link::REGIONS.into_iter().try_for_each(|id| graph.locate(id).map(drop))?;
    if textures.len() > MAX_TEXTURES { Err(GraphError::TooManyTextures) } else { Ok(()) }
}

fn check_buffer(buffer: &Buffer) -> Result<(), GraphError> {
    let Buffer { width, height, .. } = *buffer;
    if !(1..=MAX_SIDE).contains(&width) || !(1..=MAX_SIDE).contains(&height) {
        return Err(GraphError::BufferSize { name: buffer.name.clone(), width, height });
    }
    let fits = |rect: Rect| {
        rect.area() > 0 && rect.x.saturating_add(rect.width) <= width && rect.y.saturating_add(rect.height) <= height
    };
    let passes = buffer.passes.iter().map(|pass| (pass.entry.as_str(), pass.rect));
    let mut rects = passes.chain(buffer.regions.iter().map(|region| (region.id.name, region.rect)));
    if let Some((name, _)) = rects.find(|&(_, rect)| !fits(rect)) {
        return Err(GraphError::BadRect(name.into()));
    }
    match buffer.passes.iter().find(|pass| !matches!(pass.role, Role::Device | Role::Load)) {
        Some(pass) if pass.role != Role::Tick => Err(GraphError::OutsideRound(pass.entry.clone())),
        _ => Ok(()),
    }
}

fn check_resources(graph: &Graph, module: &Module) -> Result<(), GraphError> {
    let pictures = graph.pictures.iter().map(|slot| slot.binding);
    let textures: HashSet<u32> = pictures.chain(graph.buffers.iter().map(|buffer| buffer.binding)).collect();
    for (_, global) in module.global_variables.iter() {
        let binding = global.binding.as_ref().map(|at| at.binding);
        let allowed = match (global.space, &module.types[global.ty].inner) {
            (AddressSpace::Private, _) => true,
            (AddressSpace::Uniform, TypeInner::Vector { .. }) => binding == Some(0),
            (AddressSpace::Handle, TypeInner::Image { class: ImageClass::Sampled { multi: false, .. }, .. }) => {
                binding.is_some_and(|binding| textures.contains(&binding))
            }
            _ => false,
        };
        if !allowed {
            return Err(GraphError::ForeignResource(global.name.clone().unwrap_or_default()));
        }
    }
    Ok(())
}

fn check_function(function: &Function) -> Result<(), GraphError> {
    let name = function.name.clone().unwrap_or_default();
    let loads = function.expressions.iter().any(|(_, expression)| matches!(expression, Expression::ImageLoad { .. }));
    if loads && !LOAD_FUNCTIONS.contains(&name.as_str()) {
        return Err(GraphError::DirectLoad(name));
    }
    if wgsl::statements(&function.body).iter().any(|statement| matches!(statement, Statement::Kill)) {
        return Err(GraphError::Discards(name));
    }
    Ok(())
}

fn fragment_shader<'a>(module: &'a Module, entry: &str, texel: ScalarKind) -> Result<&'a Function, GraphError> {
    let point = module.entry_points.iter().find(|point| point.name == entry);
    let point = point.ok_or_else(|| GraphError::NoSuchEntry(entry.to_owned()))?;
    let has_one_target = point.function.result.as_ref().is_some_and(|result| {
        matches!(result.binding, Some(Binding::Location { location: 0, .. }))
            && matches!(module.types[result.ty].inner,
                TypeInner::Vector { size: VectorSize::Quad, scalar } if scalar.kind == texel)
    });
    if point.stage == ShaderStage::Fragment && has_one_target {
        Ok(&point.function)
    } else {
        Err(GraphError::BadTarget(entry.to_owned()))
    }
}

fn loops_in(function: &Function) -> u32 {
    wgsl::count(function, |statement| matches!(statement, Statement::Loop { .. }))
}
