//! The ports of the parallel machine, and the code that sets it up.

use topdeck_machine::cores::*;

use crate::int::Int;
use crate::ir::*;
use crate::memory::cores::{CELL_WIDTH, SHARED_START};

/// What a plain machine prints, and the status that it ends with.
const PLAIN_MACHINE_MESSAGE: &str = "error: this deck needs --cores N\n";
const PLAIN_MACHINE_STATUS: u8 = 125;

/// The fields of the two ports whose values are known to be small.
#[derive(Clone, Copy, Default)]
pub struct PortFields {
    pub core: Field,
    pub cores: Field,
}

impl PortFields {
    pub fn add_to(program: &mut Program) -> PortFields {
        let first = program.fields.len();
        program.fields.extend([(0.into(), (MAX_CORES - 1).into()), (1.into(), MAX_CORES.into())]);
        PortFields { core: Field::new(first), cores: Field::new(first + 1) }
    }
}

pub struct Ports<'a, 'f> {
    pub builder: &'a mut Builder<'f>,
    pub pointer_width: u32,
}

impl Ports<'_, '_> {
    pub fn load(&mut self, port: u32, field: Field, width: u32) -> Value {
        let address = self.builder.constant(self.pointer_width, address(WINDOW_PORTS, port));
        self.builder.value(Op::LoadCell(field), &[address], width)
    }

    pub fn store(&mut self, address: u64, value: Value) {
        let address = self.builder.constant(self.pointer_width, address);
        self.builder.effect(Op::StoreCell(Field::ANY), &[address, value]);
    }

    pub fn barrier(&mut self) {
        // Any value will do, and the address is at hand.
        let port = address(WINDOW_PORTS, PORT_BARRIER);
        let value = self.builder.constant(self.pointer_width, port);
        self.store(port.into(), value);
    }
}

/// Before the entry calls the program, it checks that the machine has cores, and core 0 fills shared memory.
pub fn add_set_up(program: &mut Program, port_fields: PortFields) {
    let image = program.statics.image.split_off(SHARED_START);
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
    insts.insert(start, Inst::new(set_up, &[], &[], SourceLoc::UNKNOWN));
}

fn refuse_plain_machine(ports: &mut Ports) {
    let cores = ports.load(PORT_CORES, Field::ANY, 32);
    let builder = &mut *ports.builder;
    let is_plain = builder.compare_with(Predicate::Equal, cores, 0);
    builder.leave_if(is_plain, |builder| {
        for byte in PLAIN_MACHINE_MESSAGE.bytes() {
            let byte = builder.constant(8, byte);
            builder.effect(Op::Output { error: true }, &[byte]);
        }
        let status = builder.constant(8, PLAIN_MACHINE_STATUS);
        builder.terminate(TerminatorKind::BobWins, &[status], &[]);
    });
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
