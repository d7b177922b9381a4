//! Accesses to a packed class, which has a word in the cell at each multiple of 4.
//!
//! By now an instruction's residue is known and no longer claimed. Where it has none, `packed.ir` works it out.

use rustc_hash::FxHashMap;
use topdeck_machine::assembly::{Bounds, Trap};

use super::rewriter::Rewriter;
use super::routines::Routine;
use crate::int::*;
use crate::ir::*;
use crate::memory::analysis::Analysis;
use crate::memory::idioms::constant_offset;
use crate::memory::layout::Layouts;

const WORD_BITS: u32 = 8 * WORD_BYTES as u32;
/// A copy or a fill of up to this many bytes is done as one load and one store.
const FEW_BYTES: u64 = 8;

/// Leaves each access to a packed class with the residue that it is sure to have, after checks where need be.
pub fn settle_residues(program: &mut Program, Analysis { residues, .. }: &Analysis, layouts: &Layouts) {
    for (id, function) in &mut program.functions {
        // The last first, so that no insertion moves an access that is still to come.
        for access in residues[id].iter().rev() {
            let insts = &mut function[access.block].insts;
            let Inst { loc, ref args, .. } = insts[access.index];
            let Some(packing) = layouts.of_value(id, args[0]).layout.packing else { continue };
            insts[access.index].residue = access.residue.filter(|_| packing.relies_on_claims || !access.is_claimed);
            for &(root, residue) in access.checks.iter().filter(|_| packing.relies_on_claims) {
                let bounds = Bounds { least: residue.into(), most: u64::MAX, trap: Trap::Unaligned };
                insts.insert(access.index, Inst::new(Op::Check(bounds), &[root], &[], loc));
            }
        }
    }
}

/// For each pointer that lies whole words from another, that other. One test of the residue then serves both.
pub fn word_steps(function: &Function) -> FxHashMap<Value, Value> {
    let is_word_step = |inst: &&Inst| {
        let Op::Offset { scale, .. } = inst.op else { return false };
        constant_offset(function, inst.args[1], scale).unwrap_or(scale).unsigned_abs().is_multiple_of(WORD_BYTES)
    };
    function.insts().filter(is_word_step).map(|inst| (inst.results[0], inst.args[0])).collect()
}

/// The bytes of an access that lie in one word, or that one routine handles.
#[derive(Clone, Copy)]
struct Piece {
    /// From the start of the access.
    distance: u64,
    size: u64,
}

fn pieces(bytes: u64, residue: Option<u8>) -> impl Iterator<Item = Piece> {
    let from = move |distance: u64| {
        let size = match (residue, bytes - distance) {
            (Some(residue), left) => left.min(WORD_BYTES - (distance + u64::from(residue)) % WORD_BYTES),
            (None, 0) => 0,
            (None, left) => WORD_BYTES.min(1 << left.ilog2()),
        };
        (size > 0).then_some(Piece { distance, size })
    };
    std::iter::successors(from(0), move |last| from(last.distance + last.size))
}

impl Piece {
    fn width(self) -> u32 {
        8 * self.size as u32
    }

    /// The address of its word, and the bits of that below it.
    fn place(self, builder: &mut Builder, pointer: Value, residue: u8) -> (Value, u32) {
        let below = (self.distance + u64::from(residue)) % WORD_BYTES;
        let distance = builder.constant_like(pointer, self.distance as i64 - below as i64);
        let offset = Op::Offset { scale: 1, flags: WrapFlags::NSW };
        let address =
            if self.distance == below { pointer } else { builder.value(offset, &[pointer, distance], WORD_BITS) };
        (address, 8 * below as u32)
    }

    fn load(self, builder: &mut Builder, pointer: Value, residue: u8) -> Value {
        let (address, below) = self.place(builder, pointer, residue);
        let word = builder.value(Op::LoadCell(Field::ANY), &[address], WORD_BITS);
        builder.extract_bits(word, below, self.width())
    }

    fn store(self, builder: &mut Builder, pointer: Value, residue: u8, value: Value) {
        let (address, below) = self.place(builder, pointer, residue);
        let mut parts = vec![value];
        if self.size < WORD_BYTES {
            let old = builder.value(Op::LoadCell(Field::ANY), &[address], WORD_BITS);
            let (rest, above) = (builder.extract_bits(old, below, WORD_BITS), WORD_BITS - below - self.width());
            parts.splice(..0, (below > 0).then(|| builder.resize(old, below, View::Unsigned)));
            parts.extend((above > 0).then(|| builder.extract_bits(rest, self.width(), above)));
        }
        let word = builder.concatenate(&parts, WORD_BITS);
        builder.effect(Op::StoreCell(Field::ANY), &[address, word]);
    }
}

impl Rewriter<'_> {
    pub fn load_packed(&mut self, builder: &mut Builder, pointer: Value, residue: Option<u8>, result: Value) -> Value {
        let width = builder.width(result);
        let parts = self.access_pieces(builder, pointer, residue, (width / 8).into(), None);
        for (piece, &part) in pieces((width / 8).into(), residue).zip(&parts) {
            self.pieces.insert((result, piece.distance, piece.size), part);
        }
        builder.concatenate(&parts, width)
    }

    pub fn store_packed(&mut self, builder: &mut Builder, pointer: Value, residue: Option<u8>, value: Value) {
        let (bytes, mut rest) = ((builder.width(value) / 8).into(), (value, 0));
        let split = |Piece { distance, size }| self.piece(builder, value, distance, size, &mut rest);
        let parts: Values = pieces(bytes, residue).map(split).collect();
        self.access_pieces(builder, pointer, residue, bytes, Some(&parts));
    }

    /// Stores the values if there are any, and else loads them.
    fn access_pieces(
        &mut self,
        builder: &mut Builder,
        pointer: Value,
        residue: Option<u8>,
        bytes: u64,
        values: Option<&[Value]>,
    ) -> Values {
        let at_residue = |builder: &mut Builder, residue| match values {
            None => pieces(bytes, Some(residue)).map(|piece| piece.load(builder, pointer, residue)).collect(),
            Some(values) => {
                pieces(bytes, Some(residue))
                    .zip(values)
                    .for_each(|(it, &value)| it.store(builder, pointer, residue, value));
                Values::new()
            }
        };
        // In a large program, most functions are thought to be called often.
        let is_large = self.position(pointer).layout.packing.is_some_and(|packing| packing.is_large);
        let is_hot = !self.plan.for_size && (self.is_in_loop || !is_large && self.plan.frequencies[self.id] > 1.0);
        let tested =
            std::iter::successors(Some(pointer), |it| self.word_steps.get(it).copied()).last().unwrap_or(pointer);
        let is_inline = is_hot || !self.plan.for_size && bytes == 1 && values.is_none();
        let mut anywhere = |builder: &mut Builder, is_inline: bool| {
            let access = |(index, piece): (usize, Piece)| {
                let address = builder.offset(pointer, piece.distance);
                let args = Values::from_iter([address].into_iter().chain(values.map(|values| values[index])));
                let name = format!("{}_{}", if values.is_some() { "store" } else { "load" }, piece.width());
                self.routines.run(builder, Routine::Packed(name), &args, is_inline)
            };
            pieces(bytes, None).enumerate().flat_map(access).collect::<Values>()
        };
        match residue {
            Some(residue) => at_residue(builder, residue),
            None if bytes.is_multiple_of(WORD_BYTES) && is_hot => {
                let residue = builder.with(BinaryOp::URem, tested, WORD_BYTES);
                let is_aligned = builder.compare_with(Predicate::Equal, residue, 0);
                let unaligned = |builder: &mut Builder| {
                    builder.effect(Op::Cold, &[]);
                    anywhere(builder, false)
                };
                builder.either(is_aligned, |builder| at_residue(builder, 0), unaligned)
            }
            None => anywhere(builder, is_inline),
        }
    }

    /// Rewrites a copy, a fill or an exchange. Gives false for one of whole words, which needs nothing special.
    pub fn bulk_packed(&mut self, builder: &mut Builder, Inst { op, args, residue, .. }: &Inst) -> bool {
        let length = args[args.len() - 1];
        let factor = self.plan.layouts.points_to.multiples.of(self.id, length);
        if *residue == Some(0) && factor.is_multiple_of(WORD_BYTES) {
            return false;
        }
        let few = builder.function.small_constant(length).filter(|&bytes| bytes <= FEW_BYTES);
        let (name, args) = match (op, few) {
            (_, Some(0)) => return true,
            (Op::Copy { .. }, Some(bytes)) if residue.is_some() || bytes <= WORD_BYTES => {
                let values = self.access_pieces(builder, args[1], *residue, bytes, None);
                self.access_pieces(builder, args[0], *residue, bytes, Some(&values));
                return true;
            }
            (Op::Fill, Some(bytes)) if residue.is_some() || bytes <= WORD_BYTES => {
                let repeat = |piece: Piece| super::bulk::repeat_byte(builder, args[1], piece.width());
                let values: Values = pieces(bytes, *residue).map(repeat).collect();
                self.access_pieces(builder, args[0], *residue, bytes, Some(&values));
                return true;
            }
            (Op::Copy { may_overlap: true }, _) => ("move", args.clone()),
            (Op::Copy { .. } | Op::Blind(BlindOp::Copy), _) => ("copy", args.clone()),
            (Op::Blind(BlindOp::Swap), _) => ("swap", args.clone()),
            (Op::Fill, _) => ("fill", args.clone()),
            _ => ("fill", [args[0], builder.constant(8, Int::ZERO), length][..].into()),
        };
        self.routines.run(builder, Routine::Packed(name.into()), &args, false);
        true
    }
}
