//! Gives variables some value before the program sets them. LLVM would take a branch on an unset one to be
//! unreachable, and remove all that follows.

use inkwell::builder::Builder;
use inkwell::module::Module;
use inkwell::types::BasicTypeEnum;

use super::ffi::{Layout, Node, Opcode::*, definitions};
use super::undefined::call_opaque;
use crate::int::*;

/// The functions whose names start so give a value that LLVM cannot know, and that the import takes to be zero.
pub const ANY: &str = "__topdeck_any.";

/// Whether this is such a value. Filling memory with it may then be left out.
pub fn is_any(value: Node) -> bool {
    value.is_call() && value.callee().name().starts_with(ANY)
}

pub fn fill_variables(module: &Module) -> Result<(), crate::Error> {
    let builder = module.get_context().create_builder();
    let starts_life = |user: &Node| user.is_call() && user.callee().name().starts_with("llvm.lifetime.start");
    let variables: Vec<_> = definitions(module).flat_map(Node::body).filter(|inst| inst.is(LLVMAlloca)).collect();
    for variable in variables {
        let starts: Vec<_> = variable.users().filter(starts_life).collect();
        for start in if starts.is_empty() { vec![variable] } else { starts } {
            builder.position_before(&start.as_instruction().get_next_instruction().expect("a terminator follows"));
            fill(module, &builder, variable)?;
        }
    }
    Ok(())
}

fn fill<'c>(module: &Module<'c>, builder: &Builder<'c>, variable: Node) -> Result<(), crate::Error> {
    let any = |of: BasicTypeEnum<'c>| {
        call_opaque((module, builder), &format!("{ANY}{}", of.print_to_string().to_string_lossy()), None, of)
    };
    let (of, count) = (variable.allocated_type(), variable.operand(0));
    let address = variable.as_value().into_pointer_value();
    if of.part_count().is_none() && count.number().is_some_and(|count| count.is_one()) {
        return Ok(builder.build_store(address, any(of.as_basic())?).map(drop)?);
    }
    let count = count.as_value().into_int_value();
    let size = builder.build_int_mul(count, count.get_type().const_int(Layout::of(module).size(of), false), "")?;
    let byte = any(module.get_context().i8_type().into())?;
    Ok(builder.build_memset(address, 1, byte.into_int_value(), size).map(drop)?)
}
