//! What crates for big integers, hashes and registration do on x86-64 Linux.

use std::arch::asm;
use std::arch::x86_64::{__cpuid, _addcarry_u64, _mm_crc32_u8, _subborrow_u64};
use std::hint::black_box;

fn divide(high: u64, low: u64, divisor: u64) -> (u64, u64) {
    let (quotient, remainder);
    unsafe { asm!("div {0:r}", in(reg) divisor, inout("dx") high => remainder, inout("ax") low => quotient) };
    (quotient, remainder)
}

fn plain_checksum(sum: u32, byte: u8) -> u32 {
    (0..8).fold(sum ^ u32::from(byte), |sum, _| sum >> 1 ^ (sum & 1) * 0x82F6_3B78)
}

#[target_feature(enable = "sse4.2")]
fn quick_checksum(sum: u32, byte: u8) -> u32 {
    _mm_crc32_u8(sum, byte)
}

extern "C" fn before() {
    println!("before main");
}

extern "C" fn after() {
    println!("after main");
}

#[used]
#[unsafe(link_section = ".init_array")]
static FIRST: [extern "C" fn(); 2] = [before, before];

#[used]
#[unsafe(link_section = ".fini_array")]
static LAST: extern "C" fn() = after;

fn main() {
    for (carry, a, b) in black_box([(0, 5, 5), (1, 5, 5), (2, u64::MAX, 0), (1, u64::MAX, u64::MAX), (0, 3, 1 << 63)]) {
        let (mut sum, mut difference) = (0, 0);
        let carries = (_addcarry_u64(carry, a, b, &mut sum), _subborrow_u64(carry, a, b, &mut difference));
        println!("{carries:?} {sum} {difference} {:?}", divide(a / 2, b, a));
    }
    for is_quick in [is_x86_feature_detected!("sse4.2"), black_box(__cpuid(1).ecx) >> 20 & 1 == 1] {
        println!(
            "{:x}",
            if is_quick { unsafe { quick_checksum(7, black_box(42)) } } else { plain_checksum(7, black_box(42)) }
        );
    }
}
