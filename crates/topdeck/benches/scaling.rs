//! Measures processor time and peak memory on a large input of each kind, and on one ten times as large.
//!
//! Arguments choose cases by a part of their names. It fails if a cost grows much faster than its input.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

/// Ten times the input may cost this many times as much, which leaves room for caches and for sorting.
const MOST_GROWTH: f64 = 20.0;
/// Shorter times are mostly noise.
const LEAST_SECONDS: f64 = 0.05;

struct Case {
    name: &'static str,
    arguments: &'static str,
    size: usize,
    input: fn(usize) -> Vec<u8>,
}

const CASES: &[Case] = &[
    Case { name: "cards, run", arguments: "run a.cards", size: 300_000, input: cards },
    Case { name: "cards, to assembly", arguments: "build a.cards -o out.s", size: 300_000, input: cards },
    Case { name: "cards, to a table", arguments: "table a.cards -o out.html", size: 300_000, input: cards },
    Case { name: "assembly, far jumps", arguments: "build a.s -o out.cards", size: 100_000, input: far_jumps },
    Case { name: "assembly, one table", arguments: "build a.s -o out.cards", size: 100_000, input: one_table },
    Case { name: "Brainfuck, flat", arguments: "run a.b", size: 1_000_000, input: flat_brainfuck },
    Case { name: "Brainfuck, nested", arguments: "run a.b", size: 1_000_000, input: nested_brainfuck },
    Case { name: "Brainfuck, to a cartridge", arguments: "build a.b -o out.png", size: 100_000, input: flat_brainfuck },
    Case { name: "Piet, one snake", arguments: "run a.ppm", size: 1_000_000, input: snake },
    Case { name: "C, data", arguments: "build a.c -o out.cards", size: 30_000, input: c_data },
    Case { name: "C, functions", arguments: "build a.c -o out.cards", size: 500, input: c_functions },
    Case { name: "C, printfs, -O0", arguments: "build a.c -O0 -o out.cards", size: 500, input: c_printfs },
    Case { name: "C, printfs, -O2", arguments: "build a.c -O2 -o out.cards", size: 500, input: c_printfs },
    Case { name: "C, printfs, -Oz", arguments: "build a.c -Oz -o out.cards", size: 500, input: c_printfs },
    Case { name: "C, dense switch, -O0", arguments: "build a.c -O0 -o out.cards", size: 1_000, input: c_switch::<1> },
    Case { name: "C, dense switch, -O2", arguments: "build a.c -O2 -o out.cards", size: 1_000, input: c_switch::<1> },
    Case { name: "C, dense switch, -Oz", arguments: "build a.c -Oz -o out.cards", size: 1_000, input: c_switch::<1> },
    Case { name: "C, sparse switch", arguments: "build a.c -o out.cards", size: 1_000, input: c_switch::<7919> },
    Case { name: "C, branching switch, -O0", arguments: "build a.c -O0 -o out.cards", size: 300, input: c_interpreter },
];

fn main() -> ExitCode {
    let wanted: Vec<String> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut is_linear = true;
    println!("{:<26} {:>9} {:>7} {:>6} {:>8} {:>7}", "input", "size", "s", "MiB", "10× s", "10× MiB");
    for case in CASES.iter().filter(|case| wanted.is_empty() || wanted.iter().any(|part| case.name.contains(part))) {
        // The first run fills the caches.
        let [_, (seconds, mib), (more_seconds, more_mib)] = [1, 1, 10].map(|times| measure(folder.path(), case, times));
        let fits = more_seconds <= MOST_GROWTH * seconds.max(LEAST_SECONDS) && more_mib <= MOST_GROWTH * mib;
        let (Case { name, size, .. }, verdict) = (case, if fits { "" } else { "  grows too fast" });
        println!("{name:<26} {size:>9} {seconds:>7.2} {mib:>6.0} {more_seconds:>8.2} {more_mib:>7.0}{verdict}");
        is_linear &= fits;
    }
    if is_linear { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The seconds of processor time and the peak MiB, clang's included, by GNU time.
fn measure(folder: &Path, case: &Case, times: usize) -> (f64, f64) {
    let arguments: Vec<&str> = case.arguments.split(' ').collect();
    fs::write(folder.join(arguments[1]), (case.input)(case.size * times)).expect("the folder is writable");
    let mut command = Command::new("time");
    command.args(["-f", "%U %S %M", env!("CARGO_BIN_EXE_topdeck")]).args(arguments).current_dir(folder);
    let output = command.stdout(Stdio::null()).output().expect("GNU time is installed");
    let report = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}: {report}", case.name);
    let figures = report.lines().last().unwrap_or_default().split(' ').map(|figure| figure.parse().expect("a number"));
    let figures: Vec<f64> = figures.collect();
    (figures[0] + figures[1], figures[2] / 1024.0)
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// `Add1 r2` over and over in the forms that people paste, then `HaltD`.
fn cards(count: usize) -> Vec<u8> {
    ("1 Forest (ZNR) 384\r\n島\r\nswamp # add\r\n".repeat(count / 3 - 1) + "Forest\n2 Plains").into()
}

fn far_jumps(count: usize) -> Vec<u8> {
    lines(count, |index| format!("l{index}: JumpF l{}", index * 7919 % count)).into()
}

fn one_table(count: usize) -> Vec<u8> {
    let labels: String = (0..count).map(|index| format!(", l{index}")).collect();
    (format!("JumpTable r1{labels}\n") + &lines(count, |index| format!("l{index}: Add1 r1"))).into()
}

fn flat_brainfuck(bytes: usize) -> Vec<u8> {
    "++[->+<]>.[-]< note\n".repeat(bytes / 20).into()
}

fn nested_brainfuck(bytes: usize) -> Vec<u8> {
    format!("+{}-{}", "[".repeat(bytes / 2), "]".repeat(bytes / 2)).into()
}

/// One red block that winds through a black square of so many pixels.
fn snake(pixels: usize) -> Vec<u8> {
    let side = pixels.isqrt();
    let is_red = |(x, y)| y % 2 == 0 || x == if y % 4 == 1 { side - 1 } else { 0 };
    let red = (0..side * side).map(|index| if is_red((index % side, index / side)) { 255 } else { 0 });
    format!("P6 {side} {side} 255\n").into_bytes().into_iter().chain(red.flat_map(|red| [red, 0, 0])).collect()
}

fn c_data(count: usize) -> Vec<u8> {
    let numbers = lines(count, |index| format!("{},", index * 7919 % 100_003));
    format!("int getchar(void), data[] = {{{numbers}}};\nint main(void) {{ return data[getchar()]; }}").into()
}

fn c_functions(count: usize) -> Vec<u8> {
    let function =
        |n| format!("int f{n}(int x) {{ int s = 0; while (x > {n}) s += x % {}, x /= 3; return s; }}", n + 2);
    let (functions, names) = (lines(count, function), lines(count, |n| format!("f{n},")));
    let main = "int main(void) { return all[getchar()](getchar()); }";
    format!("int getchar(void);\n{functions}int (*all[])(int) = {{{names}}};\n{main}").into()
}

fn c_printfs(count: usize) -> Vec<u8> {
    let calls = lines(count, |n| format!(r#"printf("line {n}: %u %s\n", x + {n}, "s{n}");"#));
    format!("#include <stdio.h>\nint main(void) {{ unsigned x = getchar();\n{calls}}}").into()
}

fn c_switch<const GAP: usize>(count: usize) -> Vec<u8> {
    switch_in_a_loop(&lines(count, |n| format!("case {}: x = x * {} + {n}; break;", n * GAP, n % 97 + 3)))
}

/// Each arm tests a variable that the loop carries. LLVM's `instcombine` is quadratic on that, so only -O0 is linear.
fn c_interpreter(count: usize) -> Vec<u8> {
    let arm = |n| format!("case {n}: if (x > {n}) y += x / {}; else putchar(y); x += m[y % 64]++; break;", n + 2);
    switch_in_a_loop(&lines(count, arm))
}

fn switch_in_a_loop(arms: &str) -> Vec<u8> {
    let body = format!("for (int c; (c = getchar()) >= 0;) switch (c * x) {{\n{arms}}}\nreturn x + y;");
    format!("#include <stdio.h>\nunsigned m[64];\nint main(void) {{ unsigned x = getchar(), y = 0;\n{body} }}").into()
}
