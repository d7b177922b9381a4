//! Measures how long `topdeck build` takes beside `clang -O2 -c`, and what floats cost in steps.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const TOPDECK: &str = env!("CARGO_BIN_EXE_topdeck");

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let folder = folder.path();
    float_steps(folder);

    let clang = env::var("TOPDECK_CLANG").unwrap_or_else(|_| "clang-22".into());
    println!("\n{:>14} {:>10} {:>8} {:>10} {:>8} {:>6}", "program", "topdeck s", "MiB", "clang s", "MiB", "ratio");
    let hello = "#include <stdio.h>\nint main(void) { printf(\"Hello, world!\\n\"); }\n";
    let programs = [
        ("hello world", hello.into(), 5),
        ("10,000 lines", program(10_000), 3),
        ("100,000 lines", program(100_000), 1),
    ];
    for (name, source, repeats) in programs {
        fs::write(folder.join("program.c"), source).expect("the folder is writable");
        let ours = quickest(folder, &[TOPDECK, "build", "program.c", "-o", "program.cards"], repeats);
        let theirs = quickest(folder, &[&clang, "-O2", "-c", "program.c"], repeats);
        let ratio = ours.0 / theirs.0;
        println!("{name:>14} {:>10.2} {:>8} {:>10.2} {:>8} {ratio:>6.1}", ours.0, ours.1, theirs.0, theirs.1);
    }
}

/// The seconds and peak MiB of the quickest run, by GNU time.
fn quickest(folder: &Path, command: &[&str], repeats: usize) -> (f64, u64) {
    let run = || {
        let output = Command::new("time").args(["-f", "%e %M"]).args(command).current_dir(folder).output();
        let output = output.expect("GNU time is installed");
        let report = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{command:?}: {report}");
        let (seconds, kib) = report.lines().last().and_then(|line| line.split_once(' ')).expect("time's report");
        (seconds.parse::<f64>().expect("seconds"), kib.parse::<u64>().expect("KiB") / 1024)
    };
    (0..repeats).map(|_| run()).min_by(|a, b| a.0.total_cmp(&b.0)).expect("at least one run")
}

/// Ordinary C of about so many lines: loops, structs, a switch, strings and calls, with every function in use.
fn program(lines: usize) -> String {
    let mut source = String::from(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
         struct item { int key; short weight; char name[10]; struct item *next; };\n\
         int step_0(struct item *list, int n) { return list ? n : 0; }\n",
    );
    let units = lines / unit(1).lines().count();
    source.extend((1..=units).map(unit));
    source += "int (*const steps[])(struct item *, int) = {";
    for index in 0..=units {
        write!(source, "step_{index}, ").expect("a String takes any text");
    }
    // The list comes from the input, or the optimiser would find most of the program dead.
    source
        + r#"};
int main(void) {
  for (struct item *list = 0, *item; (item = calloc(1, sizeof *item)); list = item) {
    item->next = list, item->key = rand() - rand(), item->weight = rand();
    for (int i = 0; i < 9; i++) item->name[i] = getchar();
    printf("%d\n", steps[rand() % (sizeof steps / sizeof *steps)](item, getchar()));
  }
}
"#
}

fn unit(n: usize) -> String {
    let (size, factor, callee) = (8 + n % 23, 3 + n * 7 % 90, n / 2);
    format!(
        r#"static int table_{n}[{size}];
static unsigned hash_{n}(const char *text) {{
  unsigned hash = {n};
  while (*text) hash = hash * {factor} + (unsigned char)*text++;
  return hash ^ hash >> 7;
}}
static void insert_{n}(int value) {{
  int i = {size} - 1;
  for (; i > 0 && table_{n}[i - 1] > value; i--) table_{n}[i] = table_{n}[i - 1];
  table_{n}[i] = value;
}}
int step_{n}(struct item *list, int n) {{
  int total = 0;
  for (struct item *item = list; item; item = item->next) {{
    switch (hash_{n}(item->name) % 5) {{
      case 0: total += item->key / {factor}; break;
      case 1: total -= item->weight * n; break;
      case 2: item->weight = (short)(total & 0xff0); break;
      case 3: insert_{n}(item->key - total); break;
      default: if (strcmp(item->name, "land") == 0) return total;
    }}
  }}
  if (total > {n}) printf("step {n}: %d\n", table_{n}[n % {size}]);
  return n > 0 ? total + step_{callee}(list, n - 1) : total;
}}
"#
    )
}

/// The steps that an operation adds to a loop over random normal operands, whose exponents are within 2^±20.
fn float_steps(folder: &Path) {
    const ROUNDS: u32 = 10_000;
    let source = format!(
        r#"#include <math.h>
volatile double a, b, result;
unsigned long long seed = 1;
static double operand(void) {{
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return __builtin_bit_cast(double, seed >> 63 << 63 | (1003 + seed % 41) << 52 | seed << 1 >> 12);
}}
int main(void) {{
  for (int i = 0; i < {ROUNDS}; i++) {{
    a = operand(), b = operand();
    double x = a, y = b;
    result = OPERATION;
  }}
  return result == 1.5;
}}"#
    );
    fs::write(folder.join("floats.c"), source).expect("the folder is writable");
    let steps = |operation: &str| {
        let mut run = Command::new(TOPDECK);
        run.current_dir(folder).args(["run", "floats.c", "--report=report.json", &format!("-DOPERATION={operation}")]);
        assert!(run.status().expect("topdeck starts").success());
        let report = fs::read(folder.join("report.json")).expect("a report");
        let report: serde_json::Value = serde_json::from_slice(&report).expect("JSON");
        report["steps"].as_f64().expect("a count of steps") / f64::from(ROUNDS)
    };
    let overhead = steps("(result = y, x)");
    println!("{:>14} {:>10}", "double", "steps");
    for operation in ["x + y", "x * y", "x / y", "sqrt(fabs(x))", "exp(x)", "log(fabs(x))", "sin(x)"] {
        println!("{operation:>14} {:>10.0}", steps(&format!("(result = y, {operation})")) - overhead);
    }
}
