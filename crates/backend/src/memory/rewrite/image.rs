//! Works out what the cells hold when the program starts.

use rustc_hash::FxHashMap;

use crate::int::*;
use crate::ir::*;
use crate::memory::analysis::Traits;
use crate::memory::layout::{Home, Layouts, Placement};

/// Fills the image from the bytes of the globals, and notes the range that each field starts in.
pub fn fill(program: &mut Program, layouts: &Layouts, placement: &Placement) {
    let mut ranges: Vec<Option<(Int, Int)>> = vec![None; layouts.next_field.index()];
    let mut note = |field: Field, number: &Int| {
        widen(ranges[field.index()].get_or_insert_with(|| (number.clone(), number.clone())), number);
    };
    layouts.zeroed_fields().for_each(|field| note(field, &Int::ZERO));
    for (object, data) in program.objects.iter() {
        let Home::Static(base) = placement.homes[object] else { continue };
        let position = layouts.of_object(object);
        let layout = position.layout;
        // One period of the zeroes at the end shows every field that they lie in.
        let length = match layout.period {
            _ if layout.traits.intersects(Traits::ZEROED) => data.bytes.len() as u64,
            0 => data.size,
            period => data.bytes.len() as u64 + period,
        };
        for (distance, cell) in position.cells(length.min(data.size)) {
            let bytes = data.bytes.get(distance as usize..).unwrap_or_default();
            let number = Int::from(num_bigint::BigUint::from_bytes_le(&bytes[..bytes.len().min(cell.size as usize)]));
            note(cell.field, &number);
            if !number.is_zero() {
                program.statics.image.insert(base + distance / layout.scale, number);
            }
        }
    }
    let known = program.fields.len();
    program.fields.extend(ranges.into_iter().skip(known).map(Option::unwrap_or_default));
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
    let mut numbers = FxHashMap::default();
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
                program.statics.image.extend(address.to_u64().map(|address| (address, number.clone())));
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
    program.statics.image.retain(|_, number| !number.is_zero());
}
