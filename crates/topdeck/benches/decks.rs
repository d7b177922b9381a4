//! How fast the shader plays decks, compiled and interpreted: `./dev shader-decks [--world] [--work N] [FILE...]`.
//!
//! A file's input is the `.in` file beside it, and it must print what it prints on the CPU. Files of one folder make a
//! group. `--world` sizes the computers as a PC export does. Each speed is the median of five runs, interpreted and
//! compiled in turn.

use std::error::Error;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::{env, fs};
use topdeck::{Cpu, Engine, Options, Outcome, Program, Purpose, Recording, RunOptions, Shader, Source};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Steps a second interpreted and compiled, their ratio, and steps a round.
type Row = [f64; 4];

/// A compiled game may be over in a millisecond, so a single run tells little.
const RUNS: usize = 5;

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1).filter(|it| it != "--bench").peekable();
    let mut shader = Shader::open()?;
    shader.purpose = arguments.next_if_eq("--world").map_or(Purpose::Run, |_| Purpose::World);
    let work = arguments.next_if_eq("--work").map(|_| arguments.next().unwrap_or_default().parse()).transpose()?;
    println!("On {}.\n", shader.adapter());
    println!(
        "| Deck | Steps a second: interpreted | Compiled | Times as fast | Steps a round |\n|---|--:|--:|--:|--:|"
    );
    let files = Vec::from_iter(arguments.map(PathBuf::from));
    for group in files.chunk_by(|a, b| a.parent() == b.parent()) {
        let mut rows = Vec::new();
        for file in group {
            rows.push(measure(&shader, file, work).map_err(|error| format!("{}: {error}", file.display()))?);
            print(&name(file), rows[rows.len() - 1]);
        }
        let mean = |column: usize| (rows.iter().map(|row| row[column].ln()).sum::<f64>() / rows.len() as f64).exp();
        print(
            &format!("**{}: geometric mean**", name(group[0].parent().unwrap_or(&group[0]))),
            std::array::from_fn(mean),
        );
    }
    Ok(())
}

fn name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}

fn print(name: &str, [interpreted, compiled, ratio, a_round]: Row) {
    println!("| {name} | {:.2} M | {:.2} M | {ratio:.1} | {a_round:.0} |", interpreted / 1e6, compiled / 1e6);
}

fn measure(shader: &Shader, file: &Path, work: Option<u32>) -> Result<Row> {
    let input = fs::read(file.with_extension("in")).unwrap_or_default();
    let play = |engine: &dyn Engine, interprets: bool| -> Result<(Outcome, Vec<u8>)> {
        let program = Program::load(
            &[Source::read(file)?],
            &Options { interprets, work, ..Options::default() },
            &mut Vec::new(),
        )?;
        let (options, mut host) = (RunOptions { seed: Some(0), ..RunOptions::default() }, Recording::default());
        Ok((engine.run(&program, &options, &mut Cursor::new(&input), &mut host)?, host.output))
    };
    let (_, expected) = play(&Cpu, true)?;
    let (mut speeds, mut steps_a_round) = ([Vec::new(), Vec::new()], 0.0);
    for _ in 0..RUNS {
        let [(interpreted, first), (compiled, second)] = [play(shader, true)?, play(shader, false)?];
        if first != expected || second != expected || interpreted.steps != compiled.steps {
            return Err("the output or the steps differ".into());
        }
        for (list, outcome) in speeds.iter_mut().zip([&interpreted, &compiled]) {
            list.push(outcome.steps as f64 / outcome.time.as_secs_f64());
        }
        let (_, rounds) = compiled.counts.iter().find(|count| count.0 == "played_rounds").ok_or("it is not a deck")?;
        steps_a_round = compiled.steps as f64 / *rounds as f64;
    }
    let [slow, fast] = speeds.map(|mut list| *list.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1);
    Ok([slow, fast, fast / slow, steps_a_round])
}
