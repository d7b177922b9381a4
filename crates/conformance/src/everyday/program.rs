//! A C program as it is being written, and the random choices that shape it.

use std::fmt::Display;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::integers::{INT, Integer, LONG_LONG, UNSIGNED_CHAR};

const PRELUDE: &str = "\
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __topdeck__
#define AS_WITH_GCC
#else
#define AS_WITH_GCC __attribute__((aligned(4)))
__attribute__((constructor)) static void keep_output_in_a_crash(void) { setvbuf(stdout, 0, _IONBF, 0); }
#endif
";

const READER: &str = "\
static unsigned long long next_number(void) {
unsigned long long n = 0;
for (int c; (c = getchar()) > ' ';) n = n * 10 + (c - '0');
return n;
}
";

pub struct Source {
    pub text: String,
    pub input: String,
}

pub struct Program {
    rng: ChaCha8Rng,
    names: usize,
    /// Globals and finished functions.
    definitions: String,
    /// The function that is being written, and what it must do before it ends.
    body: String,
    deferred: Vec<String>,
    /// Whether inputs come from standard input, and not from volatile variables.
    reads: bool,
    readings: String,
    input: String,
    /// The names of the functions that take and give back memory, once they are written.
    pub allocator: Option<(String, String)>,
}

impl Program {
    pub fn new(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let reads = rng.random_bool(0.4);
        let [definitions, body, readings, input] = Default::default();
        Self { rng, names: 0, definitions, body, deferred: Vec::new(), reads, readings, input, allocator: None }
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.rng.random_bool(probability)
    }

    /// Both ends are included.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        self.rng.random_range(low..=high)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.rng).expect("there is a choice").clone()
    }

    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    pub fn put(&mut self, lines: &str) {
        self.body.extend([lines, "\n"]);
    }

    pub fn put_one_of(&mut self, choices: &[String]) {
        let lines = self.pick(choices);
        self.put(&lines);
    }

    pub fn define(&mut self, lines: &str) {
        self.definitions.extend([lines, "\n"]);
    }

    /// Ends the current function with this line. The last one deferred comes first.
    pub fn defer(&mut self, line: String) {
        self.deferred.push(line);
    }

    /// Writes a function ahead of the current one, and gives its name. `self` in its body stands for that name.
    pub fn function(
        &mut self,
        result: impl Display,
        stem: &str,
        parameters: &str,
        write: impl FnOnce(&mut Self),
    ) -> String {
        let name = self.name(stem);
        let outer = (std::mem::take(&mut self.body), std::mem::take(&mut self.deferred));
        write(self);
        while let Some(line) = self.deferred.pop() {
            self.put(&line);
        }
        let body = self.body.replace("self", &name);
        (self.body, self.deferred) = outer;
        let kind = self.pick(&["", "static ", "__attribute__((noinline)) ", "__attribute__((noinline)) static "]);
        self.define(&format!("{kind}{result} {name}({parameters}) {{\n{body}}}"));
        name
    }

    pub fn helper(&mut self, result: impl Display, stem: &str, parameters: &str, body: &str) -> String {
        self.function(result, stem, parameters, |p| p.put(body))
    }

    /// A global that holds this value. The compiler can see only a few of them, which it then folds.
    pub fn input(&mut self, kind: Integer, value: i64) -> String {
        let name = self.name("in");
        if self.chance(0.08) {
            self.define(&format!("static {kind} {name} = {value}LL;"));
        } else if self.reads {
            self.define(&format!("static {kind} {name};"));
            self.readings += &format!("{name} = next_number();\n");
            self.input += &format!("{}\n", value.cast_unsigned());
        } else {
            self.define(&format!("static volatile {kind} {name} = {value}LL;"));
        }
        name
    }

    /// An input that is promoted to `int`. A narrow one tells the compiler something of its range.
    pub fn int(&mut self, value: i64) -> String {
        let is_narrow = (0..256).contains(&value) && self.chance(0.3);
        self.input(if is_narrow { UNSIGNED_CHAR } else { INT }, value)
    }

    pub fn int_between(&mut self, low: i64, high: i64) -> String {
        let value = self.between(low, high);
        self.int(value)
    }

    /// Prints a value as this type, or widened from it, which shows if it has left the type.
    pub fn show(&mut self, kind: Integer, value: &str) {
        let shown = if self.chance(0.25) { LONG_LONG } else { kind };
        put!(self, "printf(\"{}\\n\", ({shown})({kind})({value}));", shown.format());
    }

    pub fn show_all(&mut self, kind: Integer, array: &str, count: impl Display) {
        put!(self, "for (int i = 0; i < {count}; i++) printf(\"{} \", {array}[i]);\nputs(\"\");", kind.format());
    }

    pub fn finish(self) -> Source {
        let Self { definitions, readings, body, input, .. } = self;
        let reader = if readings.is_empty() { "" } else { READER };
        let text = format!("{PRELUDE}{reader}{definitions}int main(void) {{\n{readings}{body}return 0;\n}}");
        Source { text: indent(&text), input }
    }
}

fn indent(text: &str) -> String {
    let (mut indented, mut depth) = (String::new(), 0);
    for line in text.lines() {
        depth -= usize::from(line.starts_with('}'));
        indented.extend([&"    ".repeat(depth), line, "\n"]);
        depth += usize::from(line.ends_with('{'));
    }
    indented
}
