//! Turns what a program asks of the parallel machine into loads and stores.

use smallvec::smallvec;
use topdeck_machine::cores::*;

use super::ports::Ports;
use super::rewriter::Rewriter;
use crate::ir::*;
use crate::memory::analysis::Traits;
use crate::memory::cores::SHARED_START;

impl Rewriter<'_> {
    pub fn service(&self, builder: &mut Builder, service: Service, args: &[Value]) -> Values {
        let ports = &mut Ports { builder, pointer_width: self.plan.pointer_width };
        let fields = self.plan.port_fields.expect("a program that asks for a service is for many cores");
        match service {
            Service::Share => {}
            Service::Core => return smallvec![ports.load(PORT_CORE, fields.core, 32)],
            Service::Cores => return smallvec![ports.load(PORT_CORES, fields.cores, 32)],
            Service::Barrier => ports.barrier(),
            Service::Add { width, fetches } => {
                self.demand_shared(ports.builder, args[0], "an atomic add to memory that is not TOPDECK_SHARED");
                let window = match (fetches, width) {
                    (false, 32) => WINDOW_ADD32,
                    (false, _) => WINDOW_ADD64,
                    (true, 32) => WINDOW_FETCH32,
                    (true, _) => WINDOW_FETCH64,
                };
                let address = ports.builder.offset(args[0], u64::from(address(window, 0)) - SHARED_START);
                ports.builder.effect(Op::StoreCell(Field::ANY), &[address, args[1]]);
                if fetches {
                    return smallvec![ports.load(PORT_FETCHED, Field::ANY, width)];
                }
            }
            Service::Show => {
                self.demand_shared(ports.builder, args[0], "the pixels to show are not TOPDECK_SHARED");
                let first = ports.builder.with(BinaryOp::Sub, args[0], SHARED_START);
                for (cell, value) in [(FRAME_START, first), (FRAME_WIDTH, args[1]), (FRAME_HEIGHT, args[2])] {
                    ports.store(SHARED_START + u64::from(cell), value);
                }
            }
        }
        Values::new()
    }

    /// Tests at run time a pointer whose class has private members too.
    fn demand_shared(&self, builder: &mut Builder, pointer: Value, reason: &str) {
        if self.position(pointer).layout.traits.intersects(Traits::HOLDS_PRIVATE) {
            let is_private = builder.compare_with(Predicate::Less(View::Unsigned), pointer, SHARED_START);
            builder.leave_if(is_private, |builder| builder.abort(reason));
        }
    }
}
