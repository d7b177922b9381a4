//! Finds what FXC rejects in naga's output although glslang accepts it, and what it is slow to compile. FXC is
//! Direct3D's compiler, which Unity and the browsers on Windows use.

use naga::{AddressSpace, Expression, Function, Handle, Module, Statement, Type, TypeInner};

use crate::{GraphError, wgsl};

/// Temporaries and indexable arrays together, in four-component registers.
const MAX_REGISTERS: u32 = 4096;
/// FXC's time to optimise grows with the square of a shader's assignments. So many take it about a minute.
const MOST_QUICK_ASSIGNMENTS: u32 = 1800;

/// What FXC would refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error("a bind group other than 0")]
    BindGroup,
    #[error("a sampler")]
    Sampler,
    #[error("a write to a vector or matrix by a variable index")]
    VectorWrite,
    #[error("a write by a variable index to an array inside a struct")]
    ArrayInStructWrite,
    #[error("up to {0} registers, of {MAX_REGISTERS}")]
    Registers(u32),
}

pub(crate) fn check(module: &Module) -> Result<(), GraphError> {
    let reject = |name: &Option<String>, why| Err(GraphError::Fxc(name.clone().unwrap_or_default(), why));
    let mut private_registers = 0;
    for (_, global) in module.global_variables.iter() {
        if global.binding.as_ref().is_some_and(|binding| binding.group != 0) {
            return reject(&global.name, Rejection::BindGroup);
        }
        if matches!(module.types[global.ty].inner, TypeInner::Sampler { .. }) {
            return reject(&global.name, Rejection::Sampler);
        }
        if global.space == AddressSpace::Private {
            private_registers += registers(module, global.ty);
        }
    }
    for function in wgsl::functions(module) {
        for statement in wgsl::statements(&function.body) {
            if let Statement::Store { pointer, .. } = *statement
                && let Err(why) = destination(module, function, pointer)
            {
                return reject(&function.name, why);
            }
        }
    }
    // FXC inlines every call. Each copy of an array keeps its registers, and other variables give theirs back on return.
    let locals = |function: &Function, are_arrays: bool| {
        let types = function.local_variables.iter().map(|(_, it)| it.ty);
        types.filter(|&ty| has_array(module, ty) == are_arrays).map(|ty| registers(module, ty)).sum()
    };
    for point in &module.entry_points {
        let needed = private_registers
            + wgsl::sum_inlined(module, &point.function, &|function| locals(function, true))
            + wgsl::most_nested(module, &point.function, &|function| locals(function, false));
        if needed > MAX_REGISTERS {
            return reject(&point.function.name, Rejection::Registers(needed));
        }
    }
    Ok(())
}

/// Whether FXC would take minutes to optimise an entry point of the module.
pub fn is_slow(module: &Module) -> bool {
    let assignments = |function: &Function| wgsl::count(function, |it| matches!(it, Statement::Store { .. }));
    let mut points = module.entry_points.iter();
    points.any(|point| wgsl::sum_inlined(module, &point.function, &assignments) > MOST_QUICK_ASSIGNMENTS)
}

fn has_array(module: &Module, ty: Handle<Type>) -> bool {
    match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => members.iter().any(|member| has_array(module, member.ty)),
        inner => matches!(inner, TypeInner::Array { .. }),
    }
}

fn registers(module: &Module, ty: Handle<Type>) -> u32 {
    match module.types[ty].inner {
        TypeInner::Array { base, size: naga::ArraySize::Constant(length), .. } => {
            length.get() * registers(module, base)
        }
        TypeInner::Struct { ref members, .. } => members.iter().map(|member| registers(module, member.ty)).sum(),
        TypeInner::Matrix { columns, .. } => columns as u32,
        _ => 1,
    }
}

/// Where a store goes.
#[derive(Clone, Copy)]
struct Destination {
    /// `None` within a vector or matrix.
    ty: Option<Handle<Type>>,
    in_struct: bool,
}

fn destination(module: &Module, function: &Function, pointer: Handle<Expression>) -> Result<Destination, Rejection> {
    let root = |ty| Ok(Destination { ty: Some(ty), in_struct: false });
    let (base, constant_index) = match function.expressions[pointer] {
        Expression::GlobalVariable(global) => return root(module.global_variables[global].ty),
        Expression::LocalVariable(local) => return root(function.local_variables[local].ty),
        Expression::FunctionArgument(index) => match module.types[function.arguments[index as usize].ty].inner {
            TypeInner::Pointer { base, .. } => return root(base),
            _ => return Ok(Destination { ty: None, in_struct: false }),
        },
        Expression::AccessIndex { base, index } => (base, Some(index as usize)),
        Expression::Access { base, .. } => (base, None),
        _ => return Ok(Destination { ty: None, in_struct: false }),
    };
    let outer = destination(module, function, base)?;
    match (outer.ty.map(|ty| &module.types[ty].inner), constant_index) {
        (Some(TypeInner::Struct { members, .. }), Some(index)) => {
            Ok(Destination { ty: Some(members[index].ty), in_struct: true })
        }
        (Some(TypeInner::Array { .. }), None) if outer.in_struct => Err(Rejection::ArrayInStructWrite),
        (Some(&TypeInner::Array { base, .. }), _) => Ok(Destination { ty: Some(base), ..outer }),
        (_, None) => Err(Rejection::VectorWrite),
        (_, Some(_)) => Ok(Destination { ty: None, ..outer }),
    }
}
