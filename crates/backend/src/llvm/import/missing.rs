//! Finds a large program's undefined symbols before it is optimised, so that the user need not wait to hear of them.
//!
//! They cannot be refused yet. Only the optimiser can tell that it will leave a use, and some programs count on it to
//! remove them all.

use super::constants::is_absent;
use super::primitives::Primitive;
use super::*;
use crate::llvm::ffi::{definitions, run_passes};
use crate::llvm::names;

/// Fewer than these are optimised within a second or two.
const MANY_INSTRUCTIONS: usize = 20_000;
/// What passes and the import itself give a meaning to.
const RESERVED_PREFIXES: [&str; 4] = ["llvm.", "__", "_Unwind_", "_ZT"];

/// Those that the program's own lines use, in functions that it can reach.
pub fn in_large_program(module: &mut Module) -> Result<BTreeMap<String, Origin>> {
    if uses(module).is_empty() || definitions(module).flat_map(Node::body).nth(MANY_INSTRUCTIONS).is_none() {
        return Ok(BTreeMap::new());
    }
    // The optimiser starts with this too, so the cards stay the same.
    run_passes(module, "globaldce").map_err(Error::Internal)?;
    Ok(uses(module))
}

fn uses(module: &Module) -> BTreeMap<String, Origin> {
    let first_use = |symbol: Node| {
        let name = symbol.name();
        if RESERVED_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) || Primitive::named(&name).is_some() {
            return None;
        }
        let locations = symbol.users().filter(|user| user.is_instruction()).filter_map(names::location);
        let (scope, line) = locations.filter(|&(scope, _)| names::is_own(scope)).last()?;
        Some((names::declaration(&name), Origin { function: scope.function_name()?, file: scope.file(), line }))
    };
    symbols(module).into_iter().filter(|&it| it.is_declaration() && !is_absent(it)).filter_map(first_use).collect()
}
