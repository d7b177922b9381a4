//! Loads and stores. One that has met the cells of only one array indexes that, and any other goes through the table.

use super::Translator;
use super::path::{Half, Number, Slot};
use crate::frame::Frame;
use crate::memory::AddressMode;
use crate::plane::{LEAST_POINTER, PAGE_CELLS};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use std::mem::offset_of;
use topdeck_machine::Reg;

/// Where a cell's halves are.
struct Cell {
    low: Value,
    /// `None` while no cell is wide.
    high: Option<Value>,
    /// If this is 0, `high` is [`Frame::blank`].
    high_page: Half,
    /// Bytes to add to both pointers.
    offset: i32,
}

impl Translator<'_, '_> {
    pub(super) fn load(&mut self, register: Reg, address: Reg) {
        let cell = self.cell(address, self.site().mode.unwrap_or(AddressMode::Far));
        let mut value = Number::narrow(self.load_half(cell.low, cell.offset));
        if let Some(high) = cell.high {
            let high = self.load_half(high, cell.offset);
            if self.site().wide_result {
                value.high = high;
                self.guard_not_big(value);
            } else {
                self.guard_on(high, false);
            }
        }
        self.path.write(register, value);
    }

    pub(super) fn store(&mut self, address: Reg, register: Reg) {
        let cell = self.cell(address, self.site().mode.map_or(AddressMode::Far, |mode| mode.min(AddressMode::Far)));
        let value = if cell.high.is_some() { self.read(register) } else { Number::narrow(self.read_narrow(register)) };
        if !value.is_narrow() && cell.high_page.min() == 0 {
            let has_page = self.compare(IntCC::NotEqual, cell.high_page, Half::ZERO);
            let needs_none = self.compare(IntCC::Equal, value.high, Half::ZERO);
            let fits = self.either(has_page, needs_none);
            self.guard(fits);
        }
        for (half, pointer) in [(value.low, cell.low)].into_iter().chain(cell.high.map(|pointer| (value.high, pointer)))
        {
            let half = self.value(half);
            self.builder.ins().store(MemFlagsData::trusted(), half, pointer, cell.offset);
        }
    }

    fn cell(&mut self, register: Reg, mode: AddressMode) -> Cell {
        let (extent, has_wide) = (self.shape.extent, self.shape.has_wide);
        // The profile may come from a core whose memory has another shape.
        if mode == AddressMode::Stack && extent.stack_cells > 0 {
            let address = self.read_narrow(register);
            let (address, start) = (self.value(address), self.constant(extent.stack_start));
            let index = Half::any(self.builder.ins().isub(address, start));
            let index = self.guard_at_most(index, extent.stack_cells - 1);
            self.path.learn(Slot::Low(register), Half::at_most(address, extent.stack_start + extent.stack_cells - 1));
            return self.cell_of_array(index, extent.stack_offset());
        }
        let end = if mode == AddressMode::Near { extent.near } else { extent.end };
        let address = self.read_at_most(register, end - 1);
        if address.max() < extent.near {
            return self.cell_of_array(address, 0);
        }

        let page = self.table_entry(self.low, address);
        let is_whole = self.compare(IntCC::UnsignedGreaterThanOrEqual, page, Half::Constant(LEAST_POINTER));
        let low = if mode == AddressMode::Blank {
            let is_blank = self.compare(IntCC::Equal, page, Half::ZERO);
            let is_readable = self.either(is_whole, is_blank);
            self.guard(is_readable);
            self.pointer_or_blank(page, address)
        } else {
            self.guard(is_whole);
            self.pointer_in(page, address)
        };
        let high_page = if has_wide { self.table_entry(self.high, address) } else { Half::ZERO };
        Cell { low, high: has_wide.then(|| self.pointer_or_blank(high_page, address)), high_page, offset: 0 }
    }

    fn cell_of_array(&mut self, index: Half, offset: u64) -> Cell {
        let low = self.element(self.low, index, size_of::<u64>());
        let high = self.shape.has_wide.then(|| self.element(self.high, index, size_of::<u64>()));
        Cell { low, high, high_page: Half::Constant(1), offset: offset as i32 }
    }

    fn table_entry(&mut self, plane: Value, address: Half) -> Half {
        let (address, shift) = (self.value(address), self.constant(PAGE_CELLS.ilog2().into()));
        let number = Half::any(self.builder.ins().ushr(address, shift));
        let pointer = self.element(plane, number, size_of::<u64>());
        self.load_half(pointer, self.shape.extent.table_offset() as i32)
    }

    fn pointer_in(&mut self, page: Half, address: Half) -> Value {
        let (page, address, mask) = (self.value(page), self.value(address), self.constant(PAGE_CELLS - 1));
        let index = Half::any(self.builder.ins().band(address, mask));
        self.element(page, index, size_of::<u64>())
    }

    fn pointer_or_blank(&mut self, page: Half, address: Half) -> Value {
        let (pointer, offset) = (self.pointer_in(page, address), self.constant(offset_of!(Frame, blank) as u64));
        let (blank, page) = (self.builder.ins().iadd(self.frame, offset), self.value(page));
        self.builder.ins().select(page, pointer, blank)
    }

    fn load_half(&mut self, pointer: Value, offset: i32) -> Half {
        Half::any(self.builder.ins().load(I64, MemFlagsData::trusted(), pointer, offset))
    }
}
