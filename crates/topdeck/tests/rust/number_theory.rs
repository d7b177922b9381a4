//! A sieve, modular arithmetic, bits and every width of integer.

use std::hint::black_box;

const MODULUS: u64 = 1_000_000_007;

fn power(base: u64, exponent: u64) -> u64 {
    (0..u64::BITS - exponent.leading_zeros())
        .rev()
        .fold(1, |result, bit| result * result % MODULUS * if exponent >> bit & 1 == 1 { base } else { 1 } % MODULUS)
}

fn main() {
    let limit = black_box(3000);
    let mut is_prime = vec![true; limit];
    for n in (2..limit).take_while(|n| n * n < limit) {
        (n * n..limit).step_by(n).for_each(|multiple| is_prime[multiple] = false);
    }
    let primes: Vec<u64> = (2..limit).filter(|&n| is_prime[n]).map(|n| n as u64).collect();
    println!("{} {:?} {:?}", primes.len(), primes.windows(2).map(|it| it[1] - it[0]).max(), primes.binary_search(&100));

    let mut ways = vec![[0_u64; 41]; 41];
    for n in 0..=40 {
        ways[n][0] = 1;
        for k in 1..=n {
            ways[n][k] = (ways[n - 1][k - 1] + ways[n - 1][k]) % MODULUS;
        }
    }
    println!("{} {}", ways[40][20], power(ways[40][20], MODULUS - 2));

    let mut state = black_box(0x9E37_79B9_7F4A_7C15_u64);
    for _ in 0..12 {
        state ^= state << 13;
        state ^= state >> 7;
        state = state.wrapping_mul(0x2545_F491_4F6C_DD1D).rotate_left(17);
        let (a, b, c) = (state as i8, state as i16, state as i32);
        println!("{a} {b:7} {c:+012} {} {state:<21}| {} {:08b}", state as i64, state.count_ones(), state as u8);
    }
    println!("{} {} {} {} {}", i8::MIN, i64::MIN, u64::MAX, black_box(0_usize), black_box(-7_isize).rem_euclid(3));
}
