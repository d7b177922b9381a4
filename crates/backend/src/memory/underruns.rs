//! Finds the pointers that may lie before the start of their array.
//!
//! C forbids them, but programs make them, and elsewhere they work. Here arrays lie so close to address 0 that such a
//! pointer can be negative.

use rustc_hash::FxHashSet;

use super::classes::Traits;
use super::scan::constant_step;
use crate::int::{Int, IntExt};
use crate::ir::{BinaryOp, ExitKind, Function, Inst, Op, Predicate, Value};

/// Objects are placed high enough for a pointer to go this many bytes before them.
pub const NEAR_STEP: u64 = 256;

#[derive(Default)]
pub struct Underruns {
    /// Pointers such as `p - n` that are then tested against a bound. They are signed.
    pub strays: FxHashSet<Value>,
    /// What other such pointers ask of their whole class.
    pub traits: Vec<(Value, Traits)>,
}

impl Underruns {
    pub fn new(function: &Function) -> Underruns {
        let (definitions, kept, ordered) = (function.definitions(), kept_values(function), ordered_values(function));
        let jumps = function.blocks.iter().map(|block| &block.exit).filter(|exit| exit.kind == ExitKind::Jump);
        let passed: FxHashSet<(Value, Value)> = jumps
            .flat_map(|exit| exit.args.iter().copied().zip(function[exit.targets[0]].params.iter().copied()))
            .collect();
        let (mut found, mut backward) = (Underruns::default(), FxHashSet::default());
        for inst in function.insts() {
            let Op::Offset { scale, promises } = inst.op else { continue };
            let (base, index, result) = (inst.args[0], inst.args[1], inst.results[0]);
            if let Some(step) = constant_step(function, index, scale) {
                // LLVM's own sums leave the object too, but without a promise.
                if step < -(NEAR_STEP as i64) && promises.no_signed_wrap && kept.contains(&result) {
                    found.traits.push((result, Traits::REBASED));
                }
                continue;
            }
            let is_tested = ordered.contains(&result);
            let walks = passed.contains(&(result, base)) && (is_tested || ordered.contains(&base));
            if is_negated(function, &definitions, index) != (scale < 0) {
                backward.insert(result);
                found.strays.extend((is_tested || walks).then_some(result));
            } else if walks && !promises.no_unsigned_wrap {
                found.traits.push((result, Traits::WALKED));
            }
        }
        let mut settled = 0;
        while std::mem::replace(&mut settled, found.strays.len()) != found.strays.len() {
            for &(arg, param) in &passed {
                if found.strays.contains(&arg) || found.strays.contains(&param) && backward.contains(&arg) {
                    found.strays.extend([arg, param]);
                }
            }
            for select in function.insts().filter(|inst| inst.op == Op::Select) {
                if select.args.iter().any(|arg| found.strays.contains(arg)) {
                    found.strays.insert(select.results[0]);
                }
            }
        }
        found
    }
}

/// Whether the value has the form `-x` or `c - x`, or is a multiple of that.
fn is_negated(function: &Function, definitions: &[Option<&Inst>], value: Value) -> bool {
    let Some(Inst { op, args, .. }) = definitions[value.index()] else { return false };
    let is_negative = |number: &Int| number.signed(function.width(value)).is_negative();
    match op {
        Op::Binary(BinaryOp::Sub, _) => function.is_constant(args[0]),
        Op::Binary(BinaryOp::Mul | BinaryOp::Xor, _) if function.constant(args[1]).is_some_and(is_negative) => true,
        Op::Binary(BinaryOp::Mul | BinaryOp::Shl, _) | Op::SExt => is_negated(function, definitions, args[0]),
        _ => false,
    }
}

/// The values that are used other than as the address of a load or store.
fn kept_values(function: &Function) -> FxHashSet<Value> {
    let operands = function.insts().flat_map(|inst| {
        let is_access = matches!(inst.op, Op::Load { .. } | Op::Store { .. });
        &inst.args[usize::from(is_access)..]
    });
    operands.chain(function.blocks.iter().flat_map(|block| &block.exit.args)).copied().collect()
}

/// The operands of `<` and `<=`.
fn ordered_values(function: &Function) -> FxHashSet<Value> {
    let is_ordering = |inst: &&Inst| matches!(inst.op, Op::Compare(Predicate::Less(_) | Predicate::LessOrEqual(_)));
    function.insts().filter(is_ordering).flat_map(|inst| &inst.args).copied().collect()
}
