//! Reads WGSL into naga's IR, for the validator and the translators.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Block, Function, Module, Statement};

use crate::GraphError;

pub(crate) fn parse(wgsl: &str) -> Result<Module, GraphError> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| GraphError::Shader(error.emit_to_string(wgsl)))?;
    validator().validate(&module).map_err(|error| GraphError::Shader(error.emit_to_string(wgsl)))?;
    Ok(module)
}

pub(crate) fn validator() -> Validator {
    Validator::new(ValidationFlags::all(), Capabilities::empty())
}

/// Every function, entry points included.
pub(crate) fn functions(module: &Module) -> impl Iterator<Item = &Function> {
    let entry_points = module.entry_points.iter().map(|point| &point.function);
    module.functions.iter().map(|(_, function)| function).chain(entry_points)
}

/// Every statement of `block`, at any depth.
pub(crate) fn statements<'a>(block: &'a Block) -> Vec<&'a Statement> {
    let with_inner = |statement: &'a Statement| {
        let inner: Vec<&Block> = match statement {
            Statement::Block(block) => vec![block],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            Statement::Loop { body, continuing, .. } => vec![body, continuing],
            _ => Vec::new(),
        };
        std::iter::once(statement).chain(inner.into_iter().flat_map(statements))
    };
    block.iter().flat_map(with_inner).collect()
}

/// How many of a function's own statements are of a kind.
pub(crate) fn count(function: &Function, is_of_kind: fn(&Statement) -> bool) -> u32 {
    statements(&function.body).into_iter().filter(|statement| is_of_kind(statement)).count() as u32
}

/// One for each call that `function` makes.
fn callees<'a>(module: &'a Module, function: &'a Function) -> impl Iterator<Item = &'a Function> {
    statements(&function.body).into_iter().filter_map(|statement| match statement {
        Statement::Call { function, .. } => Some(&module.functions[*function]),
        _ => None,
    })
}

/// The sum of `own` over `function` and every call that it makes, as after inlining.
pub(crate) fn sum_inlined(module: &Module, function: &Function, own: &dyn Fn(&Function) -> u32) -> u32 {
    own(function) + callees(module, function).map(|callee| sum_inlined(module, callee, own)).sum::<u32>()
}

/// The largest such sum over one chain of nested calls.
pub(crate) fn most_nested(module: &Module, function: &Function, own: &dyn Fn(&Function) -> u32) -> u32 {
    own(function) + callees(module, function).map(|callee| most_nested(module, callee, own)).max().unwrap_or(0)
}
