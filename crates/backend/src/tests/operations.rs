//! LLVM's integer operations at every width, compiled to cards, played, and compared with Rust's arithmetic.

use std::fmt::Write;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_machine::{Dice, Interpreter, Limits, Outcome, Script, Stream, assembly};

use super::{at, modules};
use crate::{Level, compile};

/// Plays a module, and returns its output and the bits of the largest number that it held.
fn play(module: &str, level: Level, input: &[u128]) -> (Vec<u128>, u64) {
    let [module, runtime] = modules(module);
    let compiled = compile(&[module], &[], &runtime, &at(level)).unwrap();
    let program = assembly::assemble(&compiled.assembly).unwrap();
    let mut script = Script::new(input.iter().map(|&number| number.into()));
    let mut interpreter = Interpreter::new(&program, Limits::with_steps(50_000_000), Dice::new(0));
    assert_eq!(interpreter.run(&mut script), Ok(Outcome::Draw));
    (script.numbers(Stream::Output).map(|number| number.try_into().unwrap()).collect(), interpreter.largest().bits())
}

#[derive(Clone, Copy)]
struct Width(u32);

impl Width {
    fn max(self) -> u128 {
        u128::MAX >> (128 - self.0)
    }

    fn signed(self, bits: u128) -> i128 {
        (bits << (128 - self.0)) as i128 >> (128 - self.0)
    }

    fn edges(self) -> [u128; 7] {
        [0, 1, 2, self.max() / 2, self.max() / 2 + 1, self.max() - 1, self.max()].map(|edge| edge & self.max())
    }

    fn random(self, random: &mut ChaCha8Rng) -> u128 {
        let magnitude = (random.random::<u128>() & self.max()) >> random.random_range(0..self.0);
        (if random.random() { magnitude } else { magnitude.wrapping_neg() }) & self.max()
    }

    /// A divisor that LLVM defines for any dividend, and a shift count that it defines.
    fn safe(self, b: u128) -> (u128, u128) {
        (if b == 0 || b == self.max() { 1 } else { b }, b % u128::from(self.0))
    }
}

type Model = fn(Width, u128, u128) -> u128;
type BoundModel = Box<dyn Fn(u128, u128) -> u128>;

const BINARY: [(&str, Model); 6] = [
    ("add", |_, a, b| a.wrapping_add(b)),
    ("sub", |_, a, b| a.wrapping_sub(b)),
    ("mul", |_, a, b| a.wrapping_mul(b)),
    ("and", |_, a, b| a & b),
    ("or", |_, a, b| a | b),
    ("xor", |_, a, b| a ^ b),
];
const DIVISIONS: [(&str, Model); 4] = [
    ("udiv", |_, a, b| a / b),
    ("urem", |_, a, b| a % b),
    ("sdiv", |width, a, b| (width.signed(a) / width.signed(b)) as u128),
    ("srem", |width, a, b| (width.signed(a) % width.signed(b)) as u128),
];
const SHIFTS: [(&str, Model); 3] =
    [("shl", |_, a, b| a << b), ("lshr", |_, a, b| a >> b), ("ashr", |width, a, b| (width.signed(a) >> b) as u128)];
const COMPARES: [(&str, Model); 10] = [
    ("eq", |_, a, b| (a == b).into()),
    ("ne", |_, a, b| (a != b).into()),
    ("ult", |_, a, b| (a < b).into()),
    ("ule", |_, a, b| (a <= b).into()),
    ("ugt", |_, a, b| (a > b).into()),
    ("uge", |_, a, b| (a >= b).into()),
    ("slt", |width, a, b| (width.signed(a) < width.signed(b)).into()),
    ("sle", |width, a, b| (width.signed(a) <= width.signed(b)).into()),
    ("sgt", |width, a, b| (width.signed(a) > width.signed(b)).into()),
    ("sge", |width, a, b| (width.signed(a) >= width.signed(b)).into()),
];
/// Each with the arguments that follow `%a`.
const INTRINSICS: [(&str, &str, Model); 9] = [
    ("umin", ", T B", |_, a, b| a.min(b)),
    ("umax", ", T B", |_, a, b| a.max(b)),
    ("smin", ", T B", |width, a, b| width.signed(a).min(width.signed(b)) as u128),
    ("smax", ", T B", |width, a, b| width.signed(a).max(width.signed(b)) as u128),
    ("usub.sat", ", T B", |_, a, b| a.saturating_sub(b)),
    ("abs", ", i1 false", |width, a, _| width.signed(a).unsigned_abs()),
    ("ctpop", "", |_, a, _| a.count_ones().into()),
    ("ctlz", ", i1 false", |width, a, _| (a.leading_zeros() + width.0 - 128).into()),
    ("cttz", ", i1 false", |width, a, _| a.trailing_zeros().min(width.0).into()),
];

/// A loop body, with a model for each number that it outputs.
#[derive(Default)]
struct Body {
    text: String,
    models: Vec<(String, BoundModel)>,
}

impl Body {
    fn output(&mut self, expression: String, bits: u32, model: impl Fn(u128, u128) -> u128 + 'static) {
        let n = self.models.len();
        let widened = if bits == 128 { format!("add i128 %r{n}, 0") } else { format!("zext i{bits} %r{n} to i128") };
        writeln!(self.text, "%r{n} = {expression}\n%w{n} = {widened}\ncall void @__topdeck_output(i128 %w{n})")
            .unwrap();
        self.models.push((expression, Box::new(move |a, b| model(a, b) & Width(bits).max())));
    }

    /// Every operation, with a second operand that is read or else this constant.
    fn add_operations(&mut self, width: Width, constant: Option<u128>) {
        let (bits, t) = (width.0, format!("i{}", width.0));
        let name = |variable: &str, pick: fn(Width, u128) -> u128| {
            constant.map_or(variable.into(), |b| width.signed(pick(width, b)).to_string())
        };
        let mut each =
            |table: &[(&str, Model)], prefix: &str, result: u32, variable: &str, pick: fn(Width, u128) -> u128| {
                for &(op, model) in table {
                    let expression = format!("{prefix}{op} {t} %a, {}", name(variable, pick));
                    self.output(expression, result, move |a, b| model(width, a, pick(width, constant.unwrap_or(b))));
                }
            };
        each(&BINARY, "", bits, "%b", |_, b| b);
        each(&COMPARES, "icmp ", 1, "%b", |_, b| b);
        each(&SHIFTS, "", bits, "%count", |width, b| width.safe(b).1);
        // The only divisor of one bit is -1, by which -1 overflows.
        each(&DIVISIONS[..if bits == 1 { 2 } else { 4 }], "", bits, "%divisor", |width, b| width.safe(b).0);
        for (op, rest, model) in INTRINSICS {
            let rest = rest.replace('T', &t).replace('B', &name("%b", |_, b| b));
            self.output(format!("call {t} @llvm.{op}.{t}({t} %a{rest})"), bits, move |a, b| {
                model(width, a, constant.unwrap_or(b))
            });
        }
    }

    fn add_conversion(&mut self, Width(from): Width, to: u32) {
        if to < from {
            self.output(format!("trunc i{from} %a to i{to}"), to, |a, _| a);
        } else if to > from {
            self.output(format!("zext i{from} %a to i{to}"), to, |a, _| a);
            self.output(format!("sext i{from} %a to i{to}"), to, move |a, _| Width(from).signed(a) as u128);
        }
    }
}

fn check_width(width: Width) {
    let random = &mut ChaCha8Rng::seed_from_u64(width.0.into());
    let mut body = Body::default();
    for constant in [None, Some(width.random(random)), Some(width.edges()[random.random_range(0..7)])] {
        body.add_operations(width, constant);
    }
    body.add_conversion(width, random.random_range(1..=width.0));
    body.add_conversion(width, random.random_range(width.0..=if width.0 <= 64 { 64 } else { 128 }));
    let mut pairs: Vec<_> = width.edges().into_iter().flat_map(|a| width.edges().map(|b| (a, b))).collect();
    pairs.extend((0..15).map(|_| (width.random(random), width.random(random))));
    let t = format!("i{}", width.0);
    let reads =
        ["a", "b", "divisor", "count"].map(|name| format!("%{name} = call {t} @__topdeck_input_a()\n")).concat();
    let module = format!(
        "declare {t} @__topdeck_input_a()\ndeclare void @__topdeck_output(i128)
        define i32 @main() {{
        entry:\n br label %next
        next:\n %done = phi i32 [0, %entry], [%more, %next]\n {reads} {}
          %more = add i32 %done, 1\n %again = icmp ult i32 %more, {}\n br i1 %again, label %next, label %end
        end:\n ret i32 0\n}}",
        body.text,
        pairs.len()
    );
    let input: Vec<u128> = pairs.iter().flat_map(|&(a, b)| [a, b, width.safe(b).0, width.safe(b).1]).collect();
    let levels = [Level::O0, Level::O2, Level::Oz];
    let is_common = width.0.is_power_of_two();
    for level in levels.into_iter().filter(|&level| is_common || level == levels[width.0 as usize % 3]) {
        let (output, largest_bits) = play(&module, level, &input);
        assert_eq!(output.len(), pairs.len() * body.models.len());
        for (&(a, b), results) in pairs.iter().zip(output.chunks(body.models.len())) {
            for ((expression, model), &result) in body.models.iter().zip(results) {
                assert_eq!(result, model(a, b), "{expression} with a = {a}, b = {b}, at {level:?}");
            }
        }
        assert!(width.0 > 64 || largest_bits <= 128, "{t} at {level:?} passes the width limit");
    }
}

#[test]
fn every_operation_up_to_64_bits() {
    (1..=64).map(Width).for_each(check_width);
}

#[test]
fn every_operation_from_65_to_128_bits() {
    (65..=128).map(Width).for_each(check_width);
}

#[test]
fn more_values_than_registers_live_across_plain_and_recursive_calls() {
    const LIVE: u128 = 30;
    let each = |line: &dyn Fn(u128) -> String| (0..LIVE).map(line).collect::<String>();
    let module = format!(
        "declare i64 @__topdeck_input_a()\ndeclare void @__topdeck_output(i64)
        define i64 @mix(i32 %depth) noinline {{
        entry:\n {}\n %leaf = icmp eq i32 %depth, 0\n br i1 %leaf, label %show, label %deeper
        deeper:\n %less = sub i32 %depth, 1\n %inner = call i64 @mix(i32 %less)\n call void @__topdeck_output(i64 %inner)\n br label %show
        show:\n {}\n ret i64 %v0\n}}
        define i32 @main() {{\n {}\n %result = call i64 @mix(i32 2)\n {}\n ret i32 0\n}}",
        each(&|n| format!("%v{n} = call i64 @__topdeck_input_a()\n")),
        each(&|n| format!("call void @__topdeck_output(i64 %v{n})\n")),
        each(&|n| format!("%m{n} = call i64 @__topdeck_input_a()\n")),
        each(&|n| format!("call void @__topdeck_output(i64 %m{n})\n")),
    );
    let input: Vec<u128> = (0..4 * LIVE).map(|n| n * 0x0123_4567_89ab + 7).collect();
    let frames: Vec<&[u128]> = input.chunks(LIVE as usize).collect();
    let expected = [frames[3], &frames[3][..1], frames[2], &frames[2][..1], frames[1], frames[0]].concat();
    for level in [Level::O0, Level::O2, Level::Oz] {
        assert_eq!(play(&module, level, &input).0, expected, "{level:?}");
    }
}
