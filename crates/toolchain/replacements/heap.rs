//! The default allocator. The library's takes another path for a block that is smaller than its alignment, and that
//! path copies bytes, which would give every object a cell for each byte.

use std::alloc::Layout;
use std::{process, ptr};

use crate::start::Stderr;

/// `malloc` aligns every block to this.
const GRAIN: usize = 16;

extern "C" {
    fn malloc(size: usize) -> *mut u8;
    fn calloc(count: usize, size: usize) -> *mut u8;
    fn realloc(block: *mut u8, size: usize) -> *mut u8;
    fn aligned_alloc(alignment: usize, size: usize) -> *mut u8;
    fn free(block: *mut u8);
}

// SAFETY, of each call below: the caller keeps to the contract of `GlobalAlloc`. Our `aligned_alloc` clears its block.
replace! { "heap":
    inlines "__rustc::__rdl_alloc" => fn(size: usize, alignment: usize) -> *mut u8 {
        unsafe { if alignment <= GRAIN { malloc(size) } else { aligned_alloc(alignment, size) } }
    }
    inlines "__rustc::__rdl_alloc_zeroed" => fn(size: usize, alignment: usize) -> *mut u8 {
        unsafe { if alignment <= GRAIN { calloc(size, 1) } else { aligned_alloc(alignment, size) } }
    }
    inlines "__rustc::__rdl_dealloc" => fn(block: *mut u8, _: usize, _: usize) { unsafe { free(block) } }
    inlines "__rustc::__rdl_realloc" => fn(block: *mut u8, old_size: usize, alignment: usize, size: usize) -> *mut u8 {
        if alignment <= GRAIN {
            return unsafe { realloc(block, size) };
        }
        let moved = unsafe { aligned_alloc(alignment, size) };
        if !moved.is_null() {
            unsafe { ptr::copy_nonoverlapping(block, moved, old_size.min(size)) };
            unsafe { free(block) };
        }
        moved
    }
}

replace! { "exhaustion":
    replaces "std::alloc::default_alloc_error_hook" => fn(layout: Layout) {
        Stderr::put(b"memory allocation of ");
        Stderr::put_number(layout.size() as u64);
        Stderr::put(b" bytes failed\n");
        process::abort()
    }
}
