//! The functions that rewritten code calls: those for packed classes, and the loops that copy, exchange and clear runs
//! of cells. They know nothing of a class's fields, so all classes share them.

use rustc_hash::FxHashSet;

use crate::ir::*;

const PACKED: &str = include_str!("packed.ir");

#[derive(Clone, PartialEq, Eq)]
pub enum Routine {
    Loop(CellLoop),
    /// By its name in `packed.ir`.
    Packed(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BulkOp {
    Clear,
    Copy,
    /// A copy whose sides may overlap.
    Move,
    Swap,
}

/// A function that takes one or two addresses, and then the number of addresses to cover.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CellLoop {
    pub task: BulkOp,
    /// The distance from one cell to the next.
    pub stride: u64,
    /// The cells that each iteration of the loop handles. This divides their number.
    pub per_iteration: u64,
}

pub struct Routines {
    first_id: usize,
    pointer_width: u32,
    raw_width: u32,
    powers: u64,
    wanted: Vec<(Routine, Function)>,
    /// The fields that a loop writes zeroes to.
    pub cleared_fields: FxHashSet<Field>,
}

impl Routines {
    pub fn new(program: &Program, raw_width: u32, powers: u64) -> Routines {
        Routines {
            first_id: program.functions.len(),
            pointer_width: program.pointer_width,
            raw_width,
            powers,
            wanted: Vec::new(),
            cleared_fields: FxHashSet::default(),
        }
    }

    /// Calls the routine, or builds a copy of it in place.
    pub fn run(&mut self, builder: &mut Builder, routine: Routine, args: &[Value], is_inline: bool) -> Values {
        let id = self.get(routine);
        let function = &self.wanted[id.index() - self.first_id].1;
        if is_inline {
            builder.inline(function, args)
        } else {
            builder.emit(Op::Call(id), args, &function.result_widths)
        }
    }

    fn get(&mut self, routine: Routine) -> FuncId {
        let index = self.wanted.iter().position(|known| known.0 == routine).unwrap_or_else(|| {
            let function = match &routine {
                Routine::Loop(cells) => self.build(*cells),
                Routine::Packed(name) => {
                    let mut callee = |symbol: &str| Some(self.get(Routine::Packed(symbol[1..].into())).0.into());
                    let mut function = text::routine(PACKED, name, &mut callee).expect("packed.ir is well formed");
                    function.name = format!("__topdeck_packed_{name}");
                    function.rewrite(|builder, inst| {
                        let is_power = inst.op == Op::LoadCell(Field::TABLE);
                        let address = is_power.then(|| builder.offset(inst.args[0], self.powers))?;
                        Some(builder.emit(inst.op.clone(), &[address], &[self.pointer_width]))
                    });
                    function
                }
            };
            self.wanted.push((routine, function));
            self.wanted.len() - 1
        });
        FuncId::new(self.first_id + index)
    }

    /// The functions to append to the program.
    pub fn into_functions(self) -> impl Iterator<Item = Function> {
        self.wanted.into_iter().map(|(_, function)| function)
    }

    fn build(&self, routine: CellLoop) -> Function {
        let CellLoop { task, stride, per_iteration } = routine;
        let name = format!("__topdeck_{task:?}_cells_{stride}_{per_iteration}").to_lowercase();
        let sides = if task == BulkOp::Clear { 1 } else { 2 };
        let mut function = Function::new(&name, &vec![self.pointer_width; sides + 1], &[]);
        let builder = &mut Builder::new(&mut function, Block::ENTRY);
        let params = builder.enter(Block::ENTRY);
        let (starts, span) = (&params[..sides], params[sides]);
        let is_empty = builder.compare_with(Predicate::Equal, span, 0);
        let [done, work] = builder.branch(is_empty);
        builder.block = work;
        if task == BulkOp::Move {
            let is_ahead = builder.compare(Predicate::Less(View::Unsigned), starts[1], starts[0]);
            let [downwards, upwards] = builder.branch(is_ahead);
            builder.block = downwards;
            self.run_down(builder, routine, starts, span);
            builder.block = upwards;
        }
        self.run_up(builder, routine, starts, span);
        builder.block = done;
        builder.terminate(TerminatorKind::Return, &[], &[]);
        function
    }

    fn run_up(&self, builder: &mut Builder, routine: CellLoop, starts: &[Value], span: Value) {
        let end = advance(builder, starts[0], span, WrapFlags::all());
        builder.repeat(starts, |builder, state| {
            let mut addresses = Values::from(state);
            for _ in 0..routine.per_iteration {
                self.handle_cell(builder, routine.task, &addresses);
                addresses.iter_mut().for_each(|address| *address = builder.offset(*address, routine.stride));
            }
            let again = builder.compare(Predicate::Less(View::Unsigned), addresses[0], end);
            (addresses, again)
        });
        builder.terminate(TerminatorKind::Return, &[], &[]);
    }

    fn run_down(&self, builder: &mut Builder, routine: CellLoop, starts: &[Value], span: Value) {
        let ends: Values = starts.iter().map(|&start| advance(builder, start, span, WrapFlags::all())).collect();
        let back = builder.constant_like(span, -(routine.stride as i64));
        builder.repeat(&ends, |builder, state| {
            let mut addresses = Values::from(state);
            for _ in 0..routine.per_iteration {
                addresses.iter_mut().for_each(|address| *address = advance(builder, *address, back, WrapFlags::NSW));
                self.handle_cell(builder, routine.task, &addresses);
            }
            let again = builder.compare(Predicate::Less(View::Unsigned), starts[0], addresses[0]);
            (addresses, again)
        });
        builder.terminate(TerminatorKind::Return, &[], &[]);
    }

    fn handle_cell(&self, builder: &mut Builder, task: BulkOp, addresses: &[Value]) {
        let load = |builder: &mut Builder, address| builder.value(Op::LoadCell(Field::ANY), &[address], self.raw_width);
        let value =
            if task == BulkOp::Clear { builder.constant(self.raw_width, 0) } else { load(builder, addresses[1]) };
        if task == BulkOp::Swap {
            let other = load(builder, addresses[0]);
            builder.effect(Op::StoreCell(Field::ANY), &[addresses[1], other]);
        }
        builder.effect(Op::StoreCell(Field::ANY), &[addresses[0], value]);
    }
}

fn advance(builder: &mut Builder, address: Value, distance: Value, flags: WrapFlags) -> Value {
    builder.value(Op::Offset { scale: 1, flags }, &[address, distance], builder.width(address))
}
