//! Gives each object an address, or a place in its function's frame.
//!
//! A constant costs a step for each base-144 digit, so the objects that are used most for their size go lowest, after
//! some spare cells for spills. A function that is not recursive is never live twice, so its variables are static.

use rustc_hash::FxHashMap;
use topdeck_machine::cores::FRAME_CELLS;

use super::survey::Layouts;
use crate::analysis::{CallGraph, Cfg, Loops};
use crate::int::{Int, pow2};
use crate::ir::*;
use crate::memory::cores::{SHARED_END, SHARED_START, is_parallel};
use crate::{Error, Level};

const ONE_DIGIT: u64 = 144;
const TWO_DIGITS: u64 = ONE_DIGIT * ONE_DIGIT;
/// A smaller memory is not asked to make room for the spread table.
const MEMORY_FOR_TABLE: u64 = 16384;
/// At address 0 that table saves eight steps in an exclusive or of words, and costs one in each use of a spare cell.
/// That pays if they are this share of all operations.
const XOR_SHARE: f32 = 0.04;
/// A mask with up to this many runs of ones is done by divisions, and needs no table.
const FEW_RUNS: u64 = 2;
/// The spare cells of one digit grow with the program, which spills more, but leave a third of those addresses to
/// objects.
const BASE_SPARES: u64 = 16;
const INSTS_PER_SPARE: u64 = 25;
const FEWEST_SPARES: u64 = 24;
const MOST_SPARES: u64 = 90;
/// Further ones are kept for constants.
const INSTS_PER_CONSTANT: u64 = 100;
const MOST_CONSTANTS: u64 = 24;
/// Likewise for those of two digits.
const INSTS_PER_FAR_SPARE: u64 = 10;
const FEWEST_FAR_SPARES: u64 = 32;
const MOST_FAR_SPARES: u64 = 4096;

#[derive(Clone, Copy, Default)]
pub enum Home {
    #[default]
    Unused,
    Static(u64),
    Frame(u64),
    /// So many cells into the [`AlignedPart`] of the frame.
    Aligned(u64),
}

/// The variables of a frame that must be aligned. The stack pointer is not, so they lie together, and one address is
/// rounded up for all.
#[derive(Clone, Copy, Default)]
pub struct AlignedPart {
    /// It starts at the first multiple of `align` from this cell of the frame on.
    pub cell: u64,
    pub align: u64,
    cells: u64,
}

#[derive(Default)]
pub struct Placement {
    pub homes: SecondaryMap<Object, Home>,
    /// The cells that each function's variables take in its frame.
    pub frame_cells: SecondaryMap<FuncId, u64>,
    pub aligned_parts: SecondaryMap<FuncId, Option<AlignedPart>>,
    /// The cell that holds the top of the variable-length arrays, if there are any.
    pub allocas_top: Option<u64>,
    /// Where the first powers of 256 lie, if a class is packed.
    pub powers: u64,
    pub map: MemoryMap,
    pub statics: StaticCells,
}

/// An object that needs an address.
struct Request {
    object: Object,
    cells: u64,
    align: u64,
    lowest: u64,
    uses_per_cell: f32,
}

impl Placement {
    pub fn new(program: &Program, calls: &CallGraph, layouts: &Layouts, level: Level) -> Result<Self, Error> {
        let (memory, mut placement) = (program.map.size, Placement { map: program.map, ..Placement::default() });
        let (requests, lowest_frame) = placement.fill_frames(program, calls, layouts, memory);
        let (shared, requests) = requests.into_iter().partition(|it| layouts.points_to.is_shared[it.object]);
        if is_parallel(program) {
            placement.place_shared(shared)?;
        }
        let functions = || calls.callees_first().map(|id| &program[id]);
        let size = functions().flat_map(Function::insts).count() as u64;
        let Placement { map, statics, powers, .. } = &mut placement;
        // Many cores would each have to hold and fill the tables.
        let has_table = memory >= MEMORY_FOR_TABLE
            && !map.has_cores
            && functions().any(|function| function.insts().any(|inst| wants_spread_table(function, inst)));
        if has_table {
            let is_first = !level.for_size() && share_of_xors(program, calls) > XOR_SHARE;
            map.spread_table = Some(if is_first { statics.allocate(SPREAD_CELLS) } else { SPREAD_CELLS });
        }
        if layouts.has_packed_class() {
            *powers = statics.allocate(WORD_BYTES);
            statics.image.store((0..WORD_BYTES).map(|residue| (*powers + residue, pow2(8 * residue as u32))));
        }
        let constants = (size / INSTS_PER_CONSTANT).min(MOST_CONSTANTS);
        (statics.kept_for_constants, statics.spares_taken) = (constants as usize, constants as usize);
        reserve_spare_cells(
            statics,
            constants + (BASE_SPARES + size / INSTS_PER_SPARE).clamp(FEWEST_SPARES, MOST_SPARES),
        );
        if functions().flat_map(Function::insts).any(|inst| is_about_allocas(&inst.op)) {
            placement.allocas_top = Some(statics.allocate(1));
        }
        let rest = placement.place_low(requests);
        placement.place_rest(rest, (size / INSTS_PER_FAR_SPARE).clamp(FEWEST_FAR_SPARES, MOST_FAR_SPARES));
        let statics = &mut placement.statics;
        statics.end = statics.end.max(layouts.lowest_transient_address(memory)).max(lowest_frame);
        if statics.end > memory {
            return Err(Error::Memory { needed: statics.end, available: memory });
        }
        Ok(placement)
    }

    /// Places the variables of recursive functions. Returns the other objects in use, the most deserving first, and
    /// the lowest address for a frame.
    fn fill_frames(
        &mut self,
        program: &Program,
        calls: &CallGraph,
        layouts: &Layouts,
        memory: u64,
    ) -> (Vec<Request>, u64) {
        let (mut requests, mut lowest_frame) = (Vec::new(), 0);
        for (object, &uses) in estimate_uses(program, calls).iter() {
            let (Some(uses), data) = (uses, &program.objects[object]) else { continue };
            let layout = layouts.of_object(object).layout;
            let cells = layout.extent(data.size).max(1);
            let frame = data.owner.filter(|&owner| calls.is_recursive(owner));
            let usual = if data.is_literal() { 1 } else { usual_alignment(data.size, frame.is_some()) };
            let align = layout.alignment(usual.max(data.align.into()));
            let lowest = layout.lowest_address(cells, memory);
            if let Some(owner) = frame {
                self.homes[object] = self.place_in_frame(owner, cells, align);
                lowest_frame = lowest_frame.max(lowest);
            } else {
                requests.push(Request { object, cells, align, lowest, uses_per_cell: uses / cells as f32 });
            }
        }
        for (owner, part) in self.aligned_parts.iter_mut() {
            let Some(part) = part else { continue };
            part.cell = self.frame_cells[owner];
            self.frame_cells[owner] += part.cells + part.align - 1;
        }
        requests.sort_by(|a, b| b.uses_per_cell.total_cmp(&a.uses_per_cell));
        (requests, lowest_frame)
    }

    fn place_in_frame(&mut self, owner: FuncId, cells: u64, align: u64) -> Home {
        if align == 1 {
            self.frame_cells[owner] += cells;
            return Home::Frame(self.frame_cells[owner] - cells);
        }
        let part = self.aligned_parts[owner].get_or_insert_default();
        let start = part.cells.next_multiple_of(align);
        (part.cells, part.align) = (start + cells, part.align.max(align));
        Home::Aligned(start)
    }

    fn place_shared(&mut self, mut requests: Vec<Request>) -> Result<(), Error> {
        requests.sort_by_key(|request| request.cells);
        let mut end = SHARED_START + u64::from(FRAME_CELLS);
        for Request { object, cells, align, .. } in requests {
            let start = end.next_multiple_of(align);
            self.homes[object] = Home::Static(start);
            end = start.saturating_add(cells);
        }
        if end > SHARED_END {
            return Err(Error::SharedMemory { needed: end - SHARED_START, available: SHARED_END - SHARED_START });
        }
        self.map.shared_cells = Some(end - SHARED_START);
        Ok(())
    }

    fn start_for(&self, request: &Request) -> u64 {
        self.statics.end.max(request.lowest).next_multiple_of(request.align)
    }

    fn place(&mut self, request: &Request) {
        let start = self.start_for(request);
        self.homes[request.object] = Home::Static(start);
        self.statics.end = start.saturating_add(request.cells);
    }

    /// Fills the cheapest addresses, and returns the objects that do not fit there.
    fn place_low(&mut self, mut requests: Vec<Request>) -> Vec<Request> {
        let table = self.map.spread_table.filter(|&start| start > 0);
        let limit = table.unwrap_or(ONE_DIGIT);
        requests.retain(|request| {
            let fits =
                request.lowest <= self.statics.end && self.start_for(request).saturating_add(request.cells) <= limit;
            if fits {
                self.place(request);
            }
            !fits
        });
        if let Some(start) = table {
            let unused = start - self.statics.end;
            reserve_spare_cells(&mut self.statics, unused);
            self.statics.end = start + SPREAD_CELLS;
        }
        requests
    }

    /// If the objects reach addresses of three digits, more spare cells are kept below those.
    fn place_rest(&mut self, mut requests: Vec<Request>, more_spare_cells: u64) {
        let start = self.statics.end;
        requests.sort_by_key(|request| request.lowest > start);
        let mut spare = Some(more_spare_cells);
        for request in &requests {
            let end = self.start_for(request).saturating_add(request.cells);
            if let Some(count) = spare.take_if(|count| end > TWO_DIGITS - *count) {
                reserve_spare_cells(&mut self.statics, count);
            }
            self.place(request);
        }
    }
}

/// What gcc gives an array beyond its type's alignment, and programs rely on. In a frame, each use pays for it.
fn usual_alignment(size: u64, is_in_frame: bool) -> u64 {
    match (size, is_in_frame) {
        (32.., false) => 32,
        (16.., false) => 16,
        (16.., true) | (4.., false) => 4,
        _ => 1,
    }
}

fn reserve_spare_cells(statics: &mut StaticCells, count: u64) {
    let first = statics.allocate(count);
    statics.spare_cells.extend(first..first + count);
}

fn is_about_allocas(op: &Op) -> bool {
    matches!(op, Op::Alloca { .. } | Op::StackSave | Op::StackRestore)
}

/// Whether this is a bitwise operation that a few divisions cannot do.
fn wants_spread_table(function: &Function, inst: &Inst) -> bool {
    let has_many_runs = |mask: &Int| (mask ^ (mask << 1u8)).magnitude().count_ones() > 2 * FEW_RUNS;
    matches!(inst.op, Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, _))
        && function.width(inst.args[0]) > 1
        && inst.args.iter().filter_map(|&arg| function.constant(arg)).all(has_many_runs)
}

fn share_of_xors(program: &Program, calls: &CallGraph) -> f32 {
    let (frequencies, mut xors, mut all) = (calls.frequencies(program), 0.0, 0.0);
    for id in calls.callees_first() {
        let function = &program[id];
        let loops = Loops::new(function, &Cfg::new(function));
        for (block, data) in &function.blocks {
            let is_xor = |inst: &&Inst| {
                matches!(inst.op, Op::Binary(BinaryOp::Xor | BinaryOp::And | BinaryOp::Or, _))
                    && function.width(inst.args[0]) >= 32
                    && wants_spread_table(function, inst)
            };
            let frequency = frequencies[id] * loops.frequency(block);
            xors += frequency * data.insts.iter().filter(is_xor).count() as f32;
            all += frequency * data.insts.len() as f32;
        }
    }
    xors / all
}

/// For each object that is named at all, a guess at how often a constant address in it is needed.
fn estimate_uses(program: &Program, calls: &CallGraph) -> SecondaryMap<Object, Option<f32>> {
    let frequencies = calls.frequencies(program);
    let mut uses: SecondaryMap<Object, Option<f32>> = SecondaryMap::new();
    for id in calls.callees_first() {
        let function = &program[id];
        let cfg = Cfg::new(function);
        let loops = Loops::new(function, &cfg);
        let mut addresses = FxHashMap::default();
        for &block in &cfg.order {
            for inst in &function[block].insts {
                let object = match inst.op {
                    Op::Address(object) => Some(object),
                    Op::Offset { .. } if function.is_constant(inst.args[1]) => addresses.get(&inst.args[0]).copied(),
                    _ => None,
                };
                if let Some(object) = object {
                    addresses.insert(inst.results[0], object);
                    uses[object].get_or_insert(0.0);
                }
            }
            for object in function[block].uses().filter_map(|value| addresses.get(&value)) {
                *uses[*object].get_or_insert(0.0) += frequencies[id] * loops.frequency(block);
            }
        }
    }
    uses
}
