//! Turns `setjmp` and `longjmp` into ordinary control flow.
//!
//! The return stack cannot be read, so a `longjmp` *unwinds*: it notes in globals where it is going and returns, and
//! after each call that may have met one the caller looks at the note and returns too. Each *activation* of a function
//! that calls `setjmp` takes a number, and a `jmp_buf` holds that number and that of the *site*, the call within the
//! function. The activation that finds its own number in the note ends the unwinding, and jumps to just after the site.
//!
//! Those jumps are new edges, so a value may no longer dominate its uses. Such values move to local variables.

use std::collections::BTreeMap;

use crate::analysis::{CallGraph, Cfg};
use crate::ir::*;
use crate::{Error, Options};

#[derive(Clone, Copy)]
struct Globals {
    width: u32,
    /// How many activations have taken a number.
    count: Object,
    activation: Object,
    site: Object,
    /// What `setjmp` is to return, which is never zero; and zero when nothing unwinds.
    result: Object,
}

/// Where a `setjmp` returns to, and the top of the variable-length arrays when it was called.
struct Site {
    continuation: Block,
    stack: Option<Value>,
}

/// How a function may come back to its caller.
#[derive(Clone, Copy, Default, PartialEq)]
enum Ending {
    #[default]
    Returns,
    Unwinds,
    Either,
}

pub fn lower_setjmp(program: &mut Program, _: &Options) -> Result<(), Error> {
    if !program.insts().any(|inst| matches!(inst.op, Op::SetJump | Op::LongJump)) {
        return Ok(());
    }
    let has = |function: &Function, op: Op| function.insts().any(|inst| inst.op == op);
    let may_unwind = CallGraph::new(program).reaches(|id| has(&program[id], Op::LongJump));
    let returns = |function: &Function| function.blocks.values().any(|it| it.terminator.kind == TerminatorKind::Return);
    let ending = |(id, function)| match may_unwind[id] {
        false => (id, Ending::Returns),
        true => (id, if returns(function) { Ending::Either } else { Ending::Unwinds }),
    };
    let endings = program.functions.iter().map(ending).collect();
    let [count, activation, site, result] =
        ["setjmp.count", "longjmp.activation", "longjmp.site", "longjmp.result"].map(|name| program.add_variable(name));
    let globals = Globals { width: program.pointer_width, count, activation, site, result };
    for id in program.function_ids() {
        let has_setjmp = has(&program[id], Op::SetJump);
        if has_setjmp || may_unwind[id] || has(&program[id], Op::LongJump) {
            let is_entry = id == program.entry;
            lower_function(&mut program[id], globals, &endings, has_setjmp, is_entry);
        }
        if has_setjmp {
            demote(program, id);
        }
    }
    Ok(())
}

fn lower_function(
    function: &mut Function,
    globals: Globals,
    endings: &SecondaryMap<FuncId, Ending>,
    has_setjmp: bool,
    is_entry: bool,
) {
    let has_allocas = function.insts().any(|inst| matches!(inst.op, Op::Alloca { .. }));
    let activation = has_setjmp.then(|| take_number(function, globals));
    let unwind = function.add_block(&[]);
    let mut sites = Vec::new();
    // A call that is followed only by a return needs no test.
    let tail_calls = if has_setjmp || is_entry { Vec::new() } else { tail_calls(function) };
    let mut is_tail_call = tail_calls.into_iter();
    function.rewrite(|b, inst| match inst.op {
        Op::Call(_) if is_tail_call.next() == Some(true) => None,
        Op::SetJump => {
            let number = b.constant(globals.width, sites.len());
            b.store(inst.args[0], activation?);
            let second = b.offset(inst.args[0], (globals.width / 8).into());
            b.store(second, number);
            let stack = has_allocas.then(|| b.value(Op::StackSave, &[], globals.width));
            let zero = b.constant_like(inst.results[0], 0);
            let continuation = b.function.add_block(&[b.width(zero)]);
            b.jump(continuation, &[zero]);
            sites.push(Site { continuation, stack });
            Some(b.enter(continuation))
        }
        Op::LongJump => {
            note_jump(b, globals, inst.args[0], inst.args[1]);
            b.jump(unwind, &[]);
            b.block = b.function.add_block(&[]);
            Some(Values::new())
        }
        Op::Call(callee) if endings[callee] == Ending::Unwinds => {
            let results = b.emit(inst.op.clone(), &inst.args, &b.function.widths(&inst.results));
            b.jump(unwind, &[]);
            b.block = b.function.add_block(&[]);
            Some(results.into_iter().map(|result| b.constant_like(result, 0)).collect())
        }
        Op::Call(callee) if endings[callee] == Ending::Either => {
            let results = b.emit(inst.op.clone(), &inst.args, &b.function.widths(&inst.results));
            let result = globals.get(b, globals.result);
            let is_unwinding = b.compare_with(Predicate::NotEqual, result, 0);
            b.leave_if(is_unwinding, |b| b.jump(unwind, &[]));
            // The results get new names here, so that a call that unwinds does not overwrite their variables.
            let next = b.function.add_block(&b.function.widths(&results));
            b.jump(next, &results);
            Some(b.enter(next))
        }
        _ => None,
    });

    let mut b = Builder::new(function, unwind);
    if let Some(activation) = activation {
        let wanted = globals.get(&mut b, globals.activation);
        let is_here = b.compare(Predicate::Equal, wanted, activation);
        b.leave_if(is_here, |b| land(b, globals, &sites));
    }
    if is_entry {
        b.abort("longjmp to a function that has returned");
    } else {
        let zeros: Values = b.function.result_widths.clone().into_iter().map(|width| b.constant(width, 0)).collect();
        b.terminate(TerminatorKind::Return, &zeros, &[]);
    }
}

/// For each call in order, whether the function returns straight after it.
fn tail_calls(function: &Function) -> Vec<bool> {
    let returns = |terminator: &Terminator| terminator.kind == TerminatorKind::Return;
    let of_block = |BlockData { insts, terminator, .. }: &BlockData| {
        let next = (terminator.kind == TerminatorKind::Jump).then(|| &function[terminator.targets[0]]);
        let is_last =
            returns(terminator) || next.is_some_and(|next| next.insts.is_empty() && returns(&next.terminator));
        let calls = insts.iter().zip(1..).filter(|(inst, _)| matches!(inst.op, Op::Call(_)));
        calls.map(|(_, count)| is_last && count == insts.len()).collect::<Vec<_>>()
    };
    function.blocks.values().flat_map(of_block).collect()
}

/// Numbers the activation, before anything else that the function does.
fn take_number(function: &mut Function, globals: Globals) -> Value {
    Builder::prepend(function, Block::ENTRY, SourceLoc::UNKNOWN, |b| {
        let count = globals.get(b, globals.count);
        let number = b.with(BinaryOp::Add, count, 1);
        globals.set(b, globals.count, number);
        number
    })
}

fn note_jump(b: &mut Builder, globals: Globals, buffer: Value, result: Value) {
    let second = b.offset(buffer, (globals.width / 8).into());
    for (address, global) in [(buffer, globals.activation), (second, globals.site)] {
        let number = b.load(address, globals.width);
        globals.set(b, global, number);
    }
    let result = b.resize(result, globals.width, View::Unsigned);
    let (is_zero, one) = (b.compare_with(Predicate::Equal, result, 0), b.constant_like(result, 1));
    let result = b.select(is_zero, one, result);
    globals.set(b, globals.result, result);
}

/// Ends the unwinding, and returns from the site a second time.
fn land(b: &mut Builder, globals: Globals, sites: &[Site]) {
    let (result, number, zero) =
        (globals.get(b, globals.result), globals.get(b, globals.site), b.constant(globals.width, 0));
    globals.set(b, globals.result, zero);
    let edges: Vec<_> = sites.iter().map(|_| b.function.add_block(&[])).collect();
    b.terminate(
        TerminatorKind::Switch((1..sites.len()).map(|index| (index.into(), index)).collect()),
        &[number],
        &edges,
    );
    for (edge, site) in edges.into_iter().zip(sites) {
        b.block = edge;
        if let Some(stack) = site.stack {
            b.effect(Op::StackRestore, &[stack]);
        }
        let result = b.resize(result, b.width(b.function[site.continuation].params[0]), View::Unsigned);
        b.jump(site.continuation, &[result]);
    }
}

/// Keeps each value that does not dominate all its uses in a local variable.
fn demote(program: &mut Program, id: FuncId) {
    let (cfg, def_blocks) = (Cfg::new(&program[id]), program[id].def_blocks());
    let is_stranded = |value: Value, block: Block| !cfg.dominates(def_blocks[value], block);
    let mut variables = BTreeMap::new();
    for &block in &cfg.order {
        for value in program[id][block].uses().filter(|&value| is_stranded(value, block)).collect::<Vec<_>>() {
            let (name, size) = (format!("{}.kept", program[id].name), program[id].width(value).div_ceil(8));
            let data = ObjectData {
                name,
                size: size.into(),
                align: alignment(8 * size),
                owner: Some(id),
                ..ObjectData::default()
            };
            variables.entry(value).or_insert_with(|| program.objects.push(data));
        }
    }

    let pointer_width = program.pointer_width;
    let save = |b: &mut Builder, values: &[Value]| {
        for (&value, &variable) in values.iter().filter_map(|value| variables.get_key_value(value)) {
            let address = b.value(Op::Address(variable), &[], pointer_width);
            let whole = b.resize(value, b.width(value).next_multiple_of(8), View::Unsigned);
            b.store(address, whole);
        }
    };
    let restore = |b: &mut Builder, values: &mut Values| {
        let block = b.block;
        for value in values.iter_mut().filter(|value| is_stranded(**value, block)) {
            let address = b.value(Op::Address(variables[value]), &[], pointer_width);
            let whole = b.load(address, b.width(*value).next_multiple_of(8));
            *value = b.resize(whole, b.width(*value), View::Unsigned);
        }
    };
    for &block in &cfg.order {
        let BlockData { params, insts, mut terminator } = std::mem::take(&mut program[id][block]);
        let mut b = Builder::new(&mut program[id], block);
        save(&mut b, &params);
        for mut inst in insts {
            restore(&mut b, &mut inst.args);
            let results = inst.results.clone();
            b.push(inst);
            save(&mut b, &results);
        }
        restore(&mut b, &mut terminator.args);
        (program[id][block].params, program[id][block].terminator) = (params, terminator);
    }
}

impl Globals {
    fn get(self, b: &mut Builder, global: Object) -> Value {
        let address = b.value(Op::Address(global), &[], self.width);
        b.load(address, self.width)
    }

    fn set(self, b: &mut Builder, global: Object, value: Value) {
        let address = b.value(Op::Address(global), &[], self.width);
        b.store(address, value);
    }
}

fn alignment(width: u32) -> u32 {
    (width / 8).next_power_of_two().min(8)
}
