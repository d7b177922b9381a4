//! Objects that are used in several widths, and what `--profile` says of them.

use crate::c::fixture;
use crate::c::native::native_output;
use crate::rig::{Ran, Run, topdeck};

const PACKED: &str = "a cell holds four bytes";

fn profile(name: &str, flags: &[&str]) -> Ran {
    topdeck("run").arg("--profile").args(flags).arg(fixture(name)).run("")
}

#[test]
fn a_packed_block_takes_every_width_at_every_offset() {
    let expected = native_output(&fixture("programs/packed_heap.c"), &[], "");
    let said = ["slow layout: blocks allocated at packed_heap.c:39", PACKED, "forced by packed_heap.c:16"];
    assert_eq!(profile("programs/packed_heap.c", &[]).says(0, &said).out, expected);
}

#[test]
fn a_small_arena_need_not_align_its_blocks() {
    let file = fixture("programs/loose_arena.c");
    for cursor in ["-DCURSOR=0", "-DCURSOR=1", "-DCURSOR=2"] {
        assert_eq!(topdeck("run").arg(cursor).arg(&file).run("").says(0, &[]).out, native_output(&file, &[cursor], ""));
    }
}

#[test]
fn structs_may_be_unaligned_but_a_large_program_must_say_so() {
    let check = |defines: [&str; 2], flags: &[&str]| {
        let expected = native_output(&fixture("programs/loose_pool.c"), &defines, "");
        assert_eq!(profile("programs/loose_pool.c", &[&defines, flags].concat()).says(0, &[PACKED]).out, expected);
    };
    check(["-DVISITS=TEN", "-DSKEW=1"], &[]);
    check(["-DVISITS=HUNDREDS", "-DSKEW=0"], &[]);
    let large_and_unaligned = ["-DVISITS=HUNDREDS", "-DSKEW=1"];
    check(large_and_unaligned, &["--unaligned", "-Oz"]);
    profile("programs/loose_pool.c", &large_and_unaligned).says(125, &["not aligned", "loose_pool.c:", "--unaligned"]);
}
