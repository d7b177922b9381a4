//! Guesses a factor of each difference of two pointers, such as the `end - begin` that a C++ vector copies.
//!
//! As a length or an offset, a difference of unknown factor would give its class a stride of one byte. But it is a
//! multiple of that very stride. So the guesses start at 0, and fall until the classes that they lead to bear them out.

use num_integer::gcd;
use rustc_hash::FxHashMap;

use super::classes::Traits;
use super::points_to::PointsTo;
use crate::ir::*;

struct Difference {
    pointers: [Value; 2],
    factor: u64,
}

pub struct Differences(FxHashMap<(FuncId, Value), Difference>);

impl Differences {
    pub fn new(program: &Program) -> Differences {
        let mut found = FxHashMap::default();
        for id in program.function_ids() {
            let (function, definitions) = (&program[id], program[id].definitions());
            let pointer_in = |value: Value| {
                let cast = definitions[value].filter(|inst| inst.op == Op::PtrToInt);
                cast.map(|cast| cast.args[0]).filter(|&pointer| !function.is_constant(pointer))
            };
            for inst in function.insts().filter(|inst| matches!(inst.op, Op::Binary(BinaryOp::Sub, _))) {
                if let (Some(a), Some(b)) = (pointer_in(inst.args[0]), pointer_in(inst.args[1])) {
                    found.insert((id, inst.results[0]), Difference { pointers: [a, b], factor: 0 });
                }
            }
        }
        Differences(found)
    }

    pub fn factor(&self, function: FuncId, value: Value) -> Option<u64> {
        self.0.get(&(function, value)).map(|difference| difference.factor)
    }

    /// Says whether every guess is right for these classes, and lowers those that are not.
    pub fn hold_in(&mut self, points_to: &PointsTo) -> bool {
        let (classes, mut all_hold) = (&points_to.classes, true);
        for (&(id, _), Difference { pointers, factor }) in &mut self.0 {
            let [a, b] = pointers.map(|pointer| points_to.value(id, pointer));
            let ((a_class, a_offset), (b_class, b_offset)) = (classes.find(a), classes.find(b));
            let displacements = [a, b].into_iter().flat_map(|end| points_to.choices.displacements(end).iter().copied());
            let steps = displacements.chain([a_offset - b_offset]).map(i64::unsigned_abs);
            // A pointer that was a number has no known offset.
            let is_known = a_class == b_class && !classes.traits(a).intersects(Traits::MADE_FROM_INTEGER);
            let found = if is_known { steps.fold(classes.stride(a), gcd) } else { 1 };
            all_hold &= gcd(*factor, found) == *factor;
            *factor = gcd(*factor, found);
        }
        all_hold
    }
}
