//! Turns one entry point into an HLSL include file for Unity.
//!
//! Unity binds textures by name and chooses their registers, has a clock of its own, and puts many macros ahead of a
//! shader's code. So the names and resources are changed in naga's IR. The logic stays as it is.

use std::collections::BTreeSet;

use naga::{AddressSpace, Function, Module, Span, TypeInner};
use topdeck_shader::translate;

use crate::ExportError;
use crate::target::Target;

/// Intrinsics that shader model 5 and OpenGL ES 3.1 have, but not ES 3.0.
const BEYOND_ES3: [&str; 8] =
    ["countbits", "firstbithigh", "firstbitlow", "reversebits", "ddx_fine", "ddy_fine", "ddx_coarse", "ddy_coarse"];

const QUIET: &str = "
// FXC takes the result of a function that returns early to be uninitialised, and remarks on loops of one trip.
#pragma warning (disable : 3557 4000)
";

/// Seconds since the world loaded. After 36 hours a float still counts them to within 8 ms.
const SET_CLOCK: &str = "    clock = float4(_Time.y, 0.0, 0.0, 0.0);\n";

/// The file, and the bindings of the textures that it reads. `module` has only `entry`. The file ends in `run_pass` for
/// a pass, and otherwise in `draw_display`.
pub(crate) fn include(
    entry: &str,
    mut module: Module,
    is_pass: bool,
    target: Target,
    texture_name: impl Fn(u32) -> String,
) -> Result<(String, BTreeSet<u32>), ExportError> {
    // The entry point becomes a plain function, for Unity's own fragment shader to call.
    for mut function in module.entry_points.drain(..).map(|point| point.function) {
        function.arguments.iter_mut().for_each(|argument| argument.binding = None);
        function.result.iter_mut().for_each(|result| result.binding = None);
        module.functions.append(function, Span::UNDEFINED);
    }
    avoid_unitys_names(&mut module);
    let (mut bindings, mut set_clock) = (BTreeSet::new(), "");
    for (_, global) in module.global_variables.iter_mut() {
        global.name.iter_mut().for_each(avoid);
        if global.space == AddressSpace::Uniform {
            (global.space, global.binding, set_clock) = (AddressSpace::Private, None, SET_CLOCK);
        } else if let Some(at) = global.binding {
            global.name = Some(texture_name(at.binding));
            bindings.insert(at.binding);
        }
    }

    let source = translate::to_hlsl(&module)?;
    if let Some(name) = BEYOND_ES3.iter().find(|name| target.is_quest && source.contains(&format!("{name}("))) {
        let why = format!("it uses {name}, which OpenGL ES 3.0 lacks");
        return Err(ExportError::Shader { entry: entry.to_owned(), why });
    }
    let (signature, argument) = match is_pass {
        true => (format!("{} run_pass(float4 position)", target.state_texel), "position"),
        false => ("float4 draw_display(float2 uv)".into(), "uv"),
    };
    let body: String = source.lines().map(for_unity).collect();
    let heading = format!("// {entry}, translated from topdeck's WGSL. The next export replaces this file.\n{QUIET}");
    let text = format!("{heading}\n{body}\n{signature}\n{{\n{set_clock}    return {entry}({argument});\n}}\n");
    Ok((text, bindings))
}

/// What naga has no option for: a texture with no register, and a loop that FXC does not spend minutes on unrolling.
fn for_unity(line: &str) -> String {
    match line.split_once(" : register(t") {
        Some((declaration, _)) => format!("{declaration};\n"),
        None => line.replace("while(true) {", "[loop] while(true) {") + "\n",
    }
}

/// Unity's macros and types are in capitals, so all constants and structs get a prefix.
fn avoid_unitys_names(module: &mut Module) {
    for (_, constant) in module.constants.iter_mut() {
        constant.name = constant.name.take().map(|name| format!("TD_{name}"));
    }
    for (handle, mut ty) in module.types.iter().map(|(handle, ty)| (handle, ty.clone())).collect::<Vec<_>>() {
        if let TypeInner::Struct { members, .. } = &mut ty.inner {
            members.iter_mut().flat_map(|member| &mut member.name).for_each(avoid);
            ty.name = ty.name.map(|name| format!("Td{name}"));
            module.types.replace(handle, ty);
        }
    }
    for (_, Function { name, arguments, local_variables, named_expressions, .. }) in module.functions.iter_mut() {
        let locals = local_variables.iter_mut().map(|(_, local)| &mut local.name);
        let names = arguments.iter_mut().map(|argument| &mut argument.name).chain(locals).chain([name]).flatten();
        names.chain(named_expressions.values_mut()).for_each(avoid);
    }
}

/// Changes a name that Unity's includes take, and that naga does not know to avoid.
fn avoid(name: &mut String) {
    let is_size = |rest: &str| rest.bytes().all(|byte| b"1234x".contains(&byte));
    if name.strip_prefix("fixed").is_some_and(is_size) || name.starts_with("unity") || name.starts_with("glstate_") {
        name.insert_str(0, "td_");
    }
}
