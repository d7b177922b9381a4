//! The routines and tables that lowered code may ask for. Only those asked for become cards.

use super::bitwise::is_ragged;
use crate::Level;
use crate::analysis::{CallGraph, Loops, Ranges};
use crate::int::*;
use crate::ir::*;

const ROUTINES: &str = include_str!("routines.ir");
/// A result for each number of eight digits in base 3.
const RESULT_CELLS: u64 = 6561;
/// When the exclusive ors in loops are thought to run this often in all, tables are filled for them at the start.
const HOT: f32 = 30.0;
/// Bitwise operations that are thought to run less often than this, in all, get no tables.
const WARM: f32 = 8.0;
/// The calls that go by bits before tables are filled on demand. They cost about as much as filling does.
const PATIENCE: u64 = 143;

#[derive(Clone, Copy)]
pub enum Routine {
    /// And, or exclusive or if [`Support::combines_by_xor`].
    Combine,
    LowestBit,
    CountOnes,
    TrailingZeros,
    BitLength,
}

#[derive(Clone, Copy, PartialEq)]
enum Tables {
    None,
    AndOnDemand,
    Xor,
}

pub struct Support {
    statics: StaticCells,
    calls: SecondaryMap<FuncId, f32>,
    tables: Tables,
    pub spread_table: u64,
    /// Whether any operation came to need the tables.
    is_combined: bool,
    widest_shift: u32,
    powers: Option<u64>,
    results: Option<u64>,
    first_id: usize,
    /// The routines asked for, in the order of their ids.
    names: Vec<String>,
}

impl Support {
    pub fn new(
        program: &Program,
        ranges: &Ranges,
        calls: SecondaryMap<FuncId, f32>,
        statics: StaticCells,
        level: Level,
    ) -> Support {
        let (mut widest_shift, mut xors, mut total) = (0, 0.0, 0.0);
        for id in CallGraph::new(program).callees_first() {
            let (function, ranges) = (&program[id], ranges.of(id));
            let loops = Loops::new(function, &ranges.facts.cfg);
            for block in function.block_ids().filter(|&block| ranges.is_reached(block)) {
                for Inst { op, args, .. } in &function[block].insts {
                    let is_dear = |&arg| {
                        let bounds = ranges.at(function, arg, block).unsigned;
                        bounds.single().map_or(bounds.high > Int::ONE, is_ragged)
                    };
                    match op {
                        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, _)
                            if !function.is_constant(args[1]) =>
                        {
                            widest_shift = widest_shift.max(function.width(args[1]));
                        }
                        Op::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), _)
                            if args.iter().all(is_dear) =>
                        {
                            let frequency = calls[id] * loops.frequency(block);
                            total += frequency;
                            xors += if *op == BinaryOp::Xor && frequency > 1.0 { frequency } else { 0.0 };
                        }
                        _ => {}
                    }
                }
            }
        }
        let tables = match xors >= HOT {
            _ if level.for_size() || program.map.spread_table.is_none() || total < WARM => Tables::None,
            true => Tables::Xor,
            false => Tables::AndOnDemand,
        };
        Support {
            statics,
            calls,
            tables,
            spread_table: program.map.spread_table.unwrap_or(0),
            is_combined: false,
            widest_shift,
            powers: None,
            results: None,
            first_id: program.functions.len(),
            names: Vec::new(),
        }
    }

    pub fn has_tables(&self) -> bool {
        self.tables != Tables::None
    }

    pub fn combines_by_xor(&self) -> bool {
        self.tables == Tables::Xor
    }

    pub fn note_combination(&mut self) {
        self.is_combined = true;
    }

    pub fn is_hot(&self, function: FuncId, frequency: f32) -> bool {
        self.calls[function] * frequency > 1.0
    }

    /// The address of the table of powers of two.
    pub fn powers(&mut self) -> u64 {
        *self.powers.get_or_insert_with(|| self.statics.allocate(self.widest_shift.into()))
    }

    /// The address of the table of results, which is even. The cell after it counts calls.
    fn results(&mut self) -> u64 {
        *self.results.get_or_insert_with(|| self.statics.allocate(RESULT_CELLS + 2).next_multiple_of(2))
    }

    /// The entry of the spread table for a byte.
    pub fn spread(&mut self, byte: &Int) -> u64 {
        let byte = byte.to_u64().unwrap_or(0) % SPREAD_CELLS;
        (0..8).rev().fold(0, |spread, bit| 3 * spread + (byte >> bit & 1)) + self.results() / 2
    }

    pub fn routine(&mut self, routine: Routine) -> FuncId {
        self.named(match routine {
            Routine::Combine if self.has_tables() => "combine_by_bytes",
            Routine::Combine => "and_by_bits",
            Routine::LowestBit => "lowest_bit",
            Routine::CountOnes => "count_ones",
            Routine::TrailingZeros => "trailing_zeros",
            Routine::BitLength => "bit_length",
        })
    }

    fn named(&mut self, name: &str) -> FuncId {
        let index = self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.into());
            self.names.len() - 1
        });
        FuncId::new(self.first_id + index)
    }

    fn symbol(&mut self, name: &str) -> Option<u64> {
        Some(match name {
            "$xor" => self.combines_by_xor().into(),
            "$on_demand" => (self.tables == Tables::AndOnDemand).into(),
            "$patience" => PATIENCE,
            "$spread" => self.spread_table,
            "$results" => self.results(),
            "$half_results" => self.results() / 2,
            "$calls" => self.results() + RESULT_CELLS,
            "$powers" => self.powers(),
            "$last_power" => self.powers() + u64::from(self.widest_shift) - 1,
            _ => self.named(name.strip_prefix('@')?).0.into(),
        })
    }

    /// Appends the routines to the lowered functions, and has the entry fill the tables first.
    pub fn finish(mut self, functions: &mut PrimaryMap<FuncId, Function>, entry: FuncId) -> StaticCells {
        for (is_needed, name) in
            [(self.powers.is_some(), "fill_powers"), (self.combines_by_xor() && self.is_combined, "fill_tables")]
        {
            if is_needed {
                let call = Inst::new(Op::Call(self.named(name)), &[], &[], SourceLoc::UNKNOWN);
                functions[entry][Block::ENTRY].insts.insert(0, call);
            }
        }
        while let Some(name) = self.names.get(functions.len() - self.first_id).cloned() {
            let mut routine =
                text::routine(ROUTINES, &name, &mut |word| self.symbol(word)).expect("routines.ir is well formed");
            routine.is_rare = name == "fill_tables" && self.tables == Tables::AndOnDemand;
            functions.push(routine);
        }
        self.statics
    }
}
