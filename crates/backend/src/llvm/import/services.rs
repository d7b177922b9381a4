//! What `<topdeck.h>` offers to many cores. Each service is a call of an empty function until memory has its cells.

use super::calls::fit;
use super::*;
use crate::llvm::sharing::BARRIER;

/// `<topdeck.h>` calls this for an atomic add to any other type.
pub const OTHER_ADD: &str = "__topdeck_add_other";

pub fn named(name: &str) -> Option<Service> {
    Some(match name {
        "__topdeck_core" => Service::Core,
        "__topdeck_cores" => Service::Cores,
        BARRIER => Service::Barrier,
        "__topdeck_add32" => Service::Add { width: 32, fetches: false },
        "__topdeck_add64" => Service::Add { width: 64, fetches: false },
        "__topdeck_fetch_add32" => Service::Add { width: 32, fetches: true },
        "__topdeck_fetch_add64" => Service::Add { width: 64, fetches: true },
        "__topdeck_show" => Service::Show,
        _ => return None,
    })
}

impl Body<'_, '_, '_> {
    pub fn service(&mut self, service: Service, args: &[Value]) -> Values {
        let pointer = self.pointer_width;
        let (parameters, results) = match service {
            Service::Share => (vec![pointer], vec![]),
            Service::Core | Service::Cores => (vec![], vec![32]),
            Service::Barrier => (vec![], vec![]),
            Service::Add { width, fetches } => (vec![pointer, width], Vec::from_iter(fetches.then_some(width))),
            Service::Show => (vec![pointer, 32, 32], vec![]),
        };
        let program = &mut self.unit.importer.program;
        let known = program.functions.values().position(|function| function.service == Some(service));
        let id = known.map_or_else(|| program.functions.push(stand_in(service, &parameters, &results)), FuncId::new);
        let args = fit(&mut self.b, args, &parameters);
        self.b.emit(Op::Call(id), &args, &results)
    }
}

fn stand_in(service: Service, parameters: &[u32], results: &[u32]) -> Function {
    let mut function = Function::new(&format!("{service:?}"), parameters, results);
    function.service = Some(service);
    let builder = &mut Builder::new(&mut function, Block::ENTRY);
    let zeroes: Values = results.iter().map(|&width| builder.constant(width, 0)).collect();
    builder.terminate(TerminatorKind::Return, &zeroes, &[]);
    function
}
