//! Random programs that write all over shared memory, against a model in which the cores go in lockstep.

use std::collections::BTreeMap;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::rig::{Folder, Run, topdeck};

const LENGTH: usize = 6;
/// The names of the shared arrays, and their elements' bits.
const ARRAYS: [(&str, u32); 3] = [("bytes", 8), ("words", 32), ("longs", 64)];

const PRELUDE: &str = "#include <stdio.h>
#include <string.h>
#include <topdeck.h>
typedef unsigned long long longs_type; typedef unsigned words_type; typedef unsigned char bytes_type;
#define ARRAY(name) TOPDECK_SHARED name##_type name[6] = {1, 2}; name##_type *name##_kept = name, name##_own[6]; \\
  static name##_type name##_get(const name##_type *from) { return *from; } \\
  static void name##_put(name##_type *to, name##_type value) { *to = value; } \\
  void (*name##_hook)(name##_type *, name##_type) = name##_put;
ARRAY(bytes) ARRAY(words) ARRAY(longs)
TOPDECK_SHARED longs_type hashes[64];
int main(void) {
  longs_type h = topdeck_core() + 1;
";

const ENDING: &str = "  hashes[topdeck_core()] = h;
  topdeck_barrier();
  if (topdeck_core()) return 0;
  for (int i = 0; i < topdeck_cores(); i++) printf(\"%llu \", hashes[i]);
  for (int i = 0; i < 6; i++) printf(\"%u %u %llu \", bytes[i], words[i], longs[i]);
}
";

#[derive(Clone, Default)]
struct Cell {
    value: u64,
    /// What each core that has written sees, and whether it has stored.
    views: BTreeMap<usize, (u64, bool)>,
    /// By cores that had not stored.
    added: u64,
}

struct Model {
    hashes: Vec<u64>,
    arrays: [[Cell; LENGTH]; 3],
}

fn reduce(value: u64, array: usize) -> u64 {
    value & u64::MAX >> (64 - ARRAYS[array].1)
}

impl Model {
    fn new(cores: u64) -> Model {
        let array = [1, 2, 0, 0, 0, 0].map(|value| Cell { value, ..Cell::default() });
        Model { hashes: (1..=cores).collect(), arrays: [array.clone(), array.clone(), array] }
    }

    fn barrier(&mut self) {
        for (array, cells) in self.arrays.iter_mut().enumerate() {
            for cell in cells {
                let stored = cell.views.values().rfind(|view| view.1).map_or(cell.value, |view| view.0);
                let value = match cell.views.first_key_value() {
                    Some((_, view)) if cell.views.len() == 1 => view.0,
                    _ => stored.wrapping_add(cell.added),
                };
                *cell = Cell { value: reduce(value, array), ..Cell::default() };
            }
        }
    }

    /// Does one random thing on every core, and gives its C.
    fn statement(&mut self, random: &mut StdRng, may_escape: bool) -> String {
        let array = random.random_range(0..3);
        let name = ARRAYS[array].0;
        let fixed = random.random_bool(0.6).then(|| random.random_range(0..2));
        let index = fixed.map_or(format!("h % {LENGTH}"), |index| index.to_string());
        let place = format!("{name}{}[{index}]", if may_escape && random.random_bool(0.3) { "_kept" } else { "" });
        let kind = random.random_range(0..if array == 0 { 10 } else { 14 });
        if kind == 0 {
            self.barrier();
            return "topdeck_barrier()".into();
        }
        for (core, hash) in self.hashes.iter_mut().enumerate() {
            let cell = &mut self.arrays[array][fixed.unwrap_or((*hash % LENGTH as u64) as usize)];
            let (view, has_stored) = cell.views.get(&core).copied().unwrap_or((cell.value, false));
            let mut seen = 0;
            match kind {
                1..5 => seen = reduce(view, array),
                5..9 => _ = cell.views.insert(core, (*hash, true)),
                9 => _ = cell.views.insert(core, (u64::from_le_bytes([*hash as u8; 8]), true)),
                _ => {
                    let ticket = if has_stored { view } else { cell.value.wrapping_add(cell.added) };
                    seen = if kind < 12 { 0 } else { reduce(ticket, array) };
                    cell.added = cell.added.wrapping_add(if has_stored { 0 } else { *hash });
                    cell.views.insert(core, (view.wrapping_add(*hash), has_stored));
                }
            }
            *hash = hash.wrapping_mul(1_000_003).wrapping_add(seen);
        }
        let seen = match kind {
            1 | 2 => place,
            3 => format!("{name}_get(&{place})"),
            4 => format!("(memcpy({name}_own, &{place}, sizeof *{name}), {name}_get({name}_own))"),
            5 | 6 => format!("({place} = h, 0)"),
            7 => format!("({name}_{}(&{place}, h), 0)", if may_escape { "hook" } else { "put" }),
            8 => format!("({name}_put({name}_own, h), memcpy(&{place}, {name}_own, sizeof *{name}), 0)"),
            9 => format!("(memset(&{place}, h, sizeof *{name}), 0)"),
            10 | 11 => format!("(topdeck_atomic_add(&{place}, h), 0)"),
            _ => format!("topdeck_atomic_fetch_add(&{place}, h)"),
        };
        format!("h = h * 1000003 + {seen}")
    }

    fn output(mut self) -> String {
        self.barrier();
        let cells = (0..LENGTH).flat_map(|index| self.arrays.each_ref().map(|array| array[index].value));
        self.hashes.iter().copied().chain(cells).map(|number| format!("{number} ")).collect()
    }
}

#[test]
fn random_scatters_follow_the_model_at_every_level() {
    for seed in 0..std::env::var("TOPDECK_SEEDS").map_or(4, |count| count.parse().unwrap()) {
        let (random, cores) = (&mut StdRng::seed_from_u64(seed), [7, 1, 64, 2][seed as usize % 4]);
        let (mut model, may_escape) = (Model::new(cores), seed % 3 == 0);
        let body: String = (0..80).map(|_| format!("  {};\n", model.statement(random, may_escape))).collect();
        let (folder, expected) = (Folder::new(), model.output());
        let source = folder.write("scatter.c", format!("{PRELUDE}{body}{ENDING}"));
        for flags in [&["-O0"][..], &["-O1"], &["-O2"], &["-Oz"], &["-Os", "-m64"]] {
            let output = topdeck("run").arg(&source).args(flags).arg(format!("--cores={cores}")).run("").output();
            assert_eq!(output, expected, "seed {seed} with {flags:?}:\n{body}");
        }
    }
}
