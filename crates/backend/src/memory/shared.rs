//! Shared memory and the ports of the parallel machine, which are cells at high addresses.
//!
//! A shared variable is an object like any other, placed in the shared window, so one function can take pointers to
//! both kinds. Every access covers whole cells in any layout, so no store has to read first. What differs for a class
//! with a shared member is that its cells hold at most 64 bits, and that nothing is assumed about their contents.

use smallvec::smallvec;
use topdeck_machine::assembly::Origin;
use topdeck_machine::cores::*;

use super::classes::Traits;
use super::layout::{Layouts, Position};
use super::rewrite::Rewriter;
use crate::Error;
use crate::analysis::CallGraph;
use crate::int::Int;
use crate::ir::*;

pub const SHARED_START: u64 = address(WINDOW_SHARED, 0) as u64;
pub const SHARED_END: u64 = SHARED_START + WINDOW_CELLS as u64;
const CELL_WIDTH: u32 = 64;
pub const PIXEL_BYTES: u64 = 4;

/// What a plain machine prints, and the status that it ends with.
const PLAIN_MACHINE_MESSAGE: &str = "error: this deck needs --cores N\n";
const PLAIN_MACHINE_STATUS: u8 = 125;

pub fn is_parallel(program: &Program) -> bool {
    program.functions.values().any(|function| function.service.is_some())
}

/// Splits every load and store that is wider than a shared cell.
pub fn split_wide_accesses(function: &mut Function) {
    let words = |width: u32| (0..width).step_by(CELL_WIDTH as usize).map(move |bit| (bit, CELL_WIDTH.min(width - bit)));
    function.rewrite(|builder, inst| match inst.op {
        Op::Load if builder.width(inst.results[0]) > CELL_WIDTH => {
            let width = builder.width(inst.results[0]);
            let load = |(bit, width): (u32, u32)| {
                let address = builder.offset(inst.args[0], (bit / 8).into());
                builder.load(address, width)
            };
            let parts: Values = words(width).map(load).collect();
            Some(smallvec![builder.concatenate(&parts, width)])
        }
        Op::Store if builder.width(inst.args[1]) > CELL_WIDTH => {
            for (bit, width) in words(builder.width(inst.args[1])) {
                let address = builder.offset(inst.args[0], (bit / 8).into());
                let part = builder.extract_bits(inst.args[1], bit, width);
                builder.effect(Op::Store, &[address, part]);
            }
            Some(Values::new())
        }
        _ => None,
    });
}

/// Refuses the additions and pictures that their variable's place or layout cannot serve.
pub fn check_services(program: &Program, calls: &CallGraph, layouts: &Layouts) -> Result<(), Error> {
    for id in calls.callees_first() {
        for inst in program[id].insts() {
            let Op::Call(callee) = inst.op else { continue };
            let Some(service) = program[callee].service else { continue };
            if let Some(construct) = inst.args.first().and_then(|&to| objection(service, layouts.of_value(id, to))) {
                let origin = program.origins[inst.loc].clone();
                let unknown = Origin { function: program[id].name.clone(), ..origin.clone() };
                let origin = if inst.loc == SourceLoc::UNKNOWN { unknown } else { origin };
                return Err(Error::Unsupported { construct: construct.into(), origin });
            }
        }
    }
    Ok(())
}

fn objection(service: Service, position: Position) -> Option<&'static str> {
    let is_shared = position.layout.traits.any(Traits::HOLDS_SHARED);
    let is_one_cell = |bytes: u64| position.cells(bytes).next().is_some_and(|(at, cell)| (at, cell.size) == (0, bytes));
    match service {
        Service::Add { .. } if !is_shared => Some("an atomic add to memory that is not TOPDECK_SHARED"),
        Service::Add { width, .. } if !is_one_cell((width / 8).into()) => {
            Some("an atomic add to an integer that is also accessed in smaller pieces, as by a `char *`,")
        }
        Service::Show if !is_shared => Some("showing pixels that are not TOPDECK_SHARED"),
        Service::Show if !is_one_cell(PIXEL_BYTES) || position.layout.scale != PIXEL_BYTES => Some(
            "showing pixels that are not an array of whole 32-bit words (one is accessed in smaller pieces, or lies \
             in a struct with smaller members, or its address is used as a number)",
        ),
        _ => None,
    }
}

/// The fields of the two ports whose values are known to be small.
#[derive(Clone, Copy, Default)]
pub struct PortFields {
    core: Field,
    cores: Field,
}

impl PortFields {
    pub fn add_to(program: &mut Program) -> PortFields {
        let first = program.fields.len();
        program.fields.extend([(0.into(), (MAX_CORES - 1).into()), (1.into(), MAX_CORES.into())]);
        PortFields { core: Field::new(first), cores: Field::new(first + 1) }
    }
}

struct Ports<'a, 'f> {
    builder: &'a mut Builder<'f>,
    pointer_width: u32,
}

impl Ports<'_, '_> {
    fn load(&mut self, port: u32, field: Field, width: u32) -> Value {
        let address = self.builder.constant(self.pointer_width, address(WINDOW_PORTS, port));
        self.builder.value(Op::LoadCell(field), &[address], width)
    }

    fn store(&mut self, address: u64, value: Value) {
        let address = self.builder.constant(self.pointer_width, address);
        self.builder.effect(Op::StoreCell(Field::ANY), &[address, value]);
    }

    fn barrier(&mut self) {
        // Any value will do, and the address is at hand.
        let port = address(WINDOW_PORTS, PORT_BARRIER);
        let value = self.builder.constant(self.pointer_width, port);
        self.store(port.into(), value);
    }
}

impl Rewriter<'_> {
    pub fn service(&self, builder: &mut Builder, service: Service, args: &[Value]) -> Values {
        let ports = &mut Ports { builder, pointer_width: self.pointer_width };
        match service {
            Service::Share => {}
            Service::Core => return smallvec![ports.load(PORT_CORE, self.port_fields.core, 32)],
            Service::Cores => return smallvec![ports.load(PORT_CORES, self.port_fields.cores, 32)],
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
        if self.position(pointer).layout.traits.any(Traits::HOLDS_PRIVATE) {
            let is_private = builder.compare_with(Predicate::Less(View::Unsigned), pointer, SHARED_START);
            let [private, shared] = builder.branch(is_private);
            builder.block = private;
            builder.terminate(TerminatorKind::Abort(Some(reason.into())), &[], &[]);
            builder.block = shared;
        }
    }
}

/// Before the entry calls the program, it checks that the machine has cores, and core 0 fills shared memory.
pub fn add_set_up(program: &mut Program, port_fields: PortFields) {
    let image = program.statics.image.split_off(&SHARED_START);
    // Every core makes the initialising stores that did not go into the image.
    let needs_barrier = !image.is_empty() || program[program.entry].insts().any(|it| matches!(it.op, Op::StoreCell(_)));
    let mut function = Function::new("(shared start-up)", &[], &[]);
    let builder = &mut Builder::new(&mut function, Block::ENTRY);
    let ports = &mut Ports { builder, pointer_width: program.pointer_width };
    refuse_plain_machine(ports);
    if needs_barrier {
        fill_on_core_0(ports, port_fields, image.into_iter());
        ports.barrier();
    }
    ports.builder.terminate(TerminatorKind::Return, &[], &[]);

    let set_up = Op::Call(program.functions.push(function));
    let entry = program.entry;
    let insts = &mut program[entry][Block::ENTRY].insts;
    let start = insts.iter().rposition(|inst| matches!(inst.op, Op::Call(_))).unwrap_or(insts.len());
    insts.insert(start, Inst { op: set_up, args: Values::new(), results: Values::new(), loc: SourceLoc::UNKNOWN });
}

fn refuse_plain_machine(ports: &mut Ports) {
    let cores = ports.load(PORT_CORES, Field::ANY, 32);
    let builder = &mut *ports.builder;
    let is_plain = builder.compare_with(Predicate::Equal, cores, 0);
    let [plain, parallel] = builder.branch(is_plain);
    builder.block = plain;
    for byte in PLAIN_MACHINE_MESSAGE.bytes() {
        let byte = builder.constant(8, byte);
        builder.effect(Op::Output { error: true }, &[byte]);
    }
    let status = builder.constant(8, PLAIN_MACHINE_STATUS);
    builder.terminate(TerminatorKind::BobWins, &[status], &[]);
    builder.block = parallel;
}

fn fill_on_core_0(ports: &mut Ports, port_fields: PortFields, image: impl Iterator<Item = (u64, Int)>) {
    let core = ports.load(PORT_CORE, port_fields.core, 32);
    let is_first = ports.builder.compare_with(Predicate::Equal, core, 0);
    let pointer_width = ports.pointer_width;
    let fill = |builder: &mut Builder| {
        for (address, number) in image {
            let value = builder.constant(CELL_WIDTH, number);
            Ports { builder, pointer_width }.store(address, value);
        }
        Values::new()
    };
    ports.builder.either(is_first, fill, |_| Values::new());
}
