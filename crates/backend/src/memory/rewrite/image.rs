//! Works out what the cells hold when the program starts.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::int::*;
use crate::ir::*;
use crate::memory::analysis::Traits;
use crate::memory::layout::{Cell, Home, Layout, Layouts, Placement};

/// Each run of a biased field takes a loop of its own.
const MOST_RUNS: usize = 8;

/// Fills the image from the bytes of the globals, and notes the range that each field starts in.
pub fn fill(program: &mut Program, layouts: &Layouts, placement: &Placement) {
    let mut ranges: Vec<Option<(Int, Int)>> = vec![None; layouts.next_field.index()];
    let mut note = |field: Field, number: &Int| {
        widen(ranges[field.index()].get_or_insert_with(|| (number.clone(), number.clone())), number);
    };
    layouts.zeroed_fields().for_each(|field| note(field, &Int::ZERO));
    let mut statics: Vec<_> =
        program
            .objects
            .iter()
            .filter_map(|(object, data)| {
                if let Home::Static(base) = placement.homes[object] { Some((base, object, data)) } else { None }
            })
            .collect();
    statics.sort_by_key(|it| it.0);
    let cells = statics.into_iter().flat_map(|(base, object, data)| {
        let position = layouts.of_object(object);
        let layout = position.layout;
        // One period of the zeroes at the end shows every field that they lie in.
        let length = match layout.period {
            _ if layout.traits.intersects(Traits::ZEROED) => data.bytes.len() as u64,
            0 => data.size,
            period => data.bytes.len() as u64 + period,
        };
        position.cells(length.min(data.size)).map(move |(distance, cell)| {
            let bytes = data.bytes.get(distance as usize..).unwrap_or_default();
            let number = Int::from(num_bigint::BigUint::from_bytes_le(&bytes[..bytes.len().min(cell.size as usize)]));
            (cell.field, base + distance / layout.scale, number)
        })
    });
    program.statics.image.store(cells.filter_map(|(field, address, number)| {
        note(field, &number);
        (!number.is_zero()).then_some((address, number))
    }));
    let known = program.fields.len();
    program.fields.extend(ranges.into_iter().skip(known).map(Option::unwrap_or_default));
}

/// The cells of the fields that lie only in a few static objects, and that no loop clears.
pub fn static_runs(
    objects: &PrimaryMap<Object, ObjectData>,
    layouts: &Layouts,
    placement: &Placement,
    cleared: &FxHashSet<Field>,
) -> Vec<CellRun> {
    let mut runs = BTreeMap::<Field, Vec<CellRun>>::new();
    for (object, data) in objects {
        let (Home::Static(base), position) = (placement.homes[object], layouts.of_object(object)) else { continue };
        let Layout { period, scale, traits, is_untrusted, .. } = *position.layout;
        if is_untrusted || traits.intersects(Traits::HOLDS_TRANSIENT | Traits::HOLDS_SHARED) {
            continue;
        }
        let length = if period == 0 { data.size } else { period.min(data.size) };
        for (distance, Cell { field, .. }) in position.cells(length) {
            let count = if period == 0 { 1 } else { (data.size - distance).div_ceil(period) };
            let run = CellRun { field, start: base + distance / scale, stride: period / scale, count };
            runs.entry(field).or_default().push(run);
        }
    }
    runs.retain(|field, runs| *field != Field::ANY && !cleared.contains(field) && runs.len() <= MOST_RUNS);
    runs.into_values().flatten().collect()
}

fn widen(range: &mut (Int, Int), number: &Int) {
    if *number < range.0 {
        range.0 = number.clone();
    } else if *number > range.1 {
        range.1 = number.clone();
    }
}

/// Moves the constant stores with which the program starts, such as addresses in initialisers, into the image.
pub fn absorb_first_stores(program: &mut Program) {
    let function = &mut program.functions[program.entry];
    let mut insts = std::mem::take(&mut function[Block::ENTRY].insts);
    let (mut numbers, mut stored) = (FxHashMap::default(), Vec::new());
    let mut untouched = true;
    insts.retain(|inst| {
        if !untouched {
            return true;
        }
        let number = |arg| function.constant(arg).or(numbers.get(&arg)).cloned();
        let args: Option<Vec<Int>> = inst.args.iter().map(|&arg| number(arg)).collect();
        match (&inst.op, args.as_deref()) {
            (&Op::StoreCell(field), Some([address, number])) if address.to_u64().is_some() => {
                if field != Field::ANY {
                    widen(&mut program.fields[field], number);
                }
                stored.extend(address.to_u64().map(|address| (address, number.clone())));
                return false;
            }
            (op, Some(args @ [_, ..])) if op.is_pure() => {
                let widths = (function.width(inst.args[0]), function.width(inst.results[0]));
                numbers.extend(eval::evaluate(op, args, widths.0, widths.1).map(|number| (inst.results[0], number)));
            }
            (op, _) => untouched = op.is_pure(),
        }
        true
    });
    function[Block::ENTRY].insts = insts;
    program.statics.image.store(stored);
}
