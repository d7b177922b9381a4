//! The classic and the fast machine side by side: `./dev shader-speed [PROGRAM.b...]`.
//!
//! A program's input is the `.in` file beside it. The fast machine runs the whole program, from loading on. The
//! classic one would take hours, so the CPU model counts its frames and a sample of them is timed.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs};

use topdeck_brainfuck::{Classic, DEFAULT_CELLS, Engine, Io, Plain, Program, Settings};
use topdeck_gpu::{Gpu, Running};
use topdeck_shader::brainfuck::{self, BrainfuckDesign, CLASSIC, MAX_WORK_A_ROUND};
use topdeck_shader::console::Devices;
use topdeck_shader::console::records::Output;
use topdeck_shader::{Design, Record, State};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SAMPLE_FRAMES: u32 = 10_000;
const FEWEST_COMMANDS: u64 = 1_000_000;

fn main() -> Result<()> {
    let mut files: Vec<PathBuf> = env::args_os().skip(1).filter(|it| it != "--bench").map(PathBuf::from).collect();
    if files.is_empty() {
        let examples = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/brainfuck"))?;
        files = examples.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        files.sort();
    }
    let gpu = Gpu::open()?;
    println!("On {}, with at most {MAX_WORK_A_ROUND} dispatches a round.", gpu.name());
    println!("Classic frames are counted by the CPU model, and timed on a sample of {SAMPLE_FRAMES}.\n");
    println!(
        "| Program | Commands | Classic frames | Commands a frame | Commands a second | Fast rounds | \
         Commands a round | Commands a frame | Commands a second | Dispatches a second | Times fewer | Times faster |"
    );
    println!("|---|{}", "--:|".repeat(11));
    let mut ratios = Vec::new();
    for file in &files {
        ratios.extend(compare(&gpu, file).map_err(|error| format!("{}: {error}", file.display()))?);
    }
    let mean = |of: usize| (ratios.iter().map(|pair| pair[of].ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("\nGeometric mean: {:.0} times fewer rounds than frames, {:.0} times faster.", mean(0), mean(1));
    Ok(())
}

/// Prints a program's row, and returns its two ratios.
fn compare(gpu: &Gpu, file: &Path) -> Result<Option<[f64; 2]>> {
    let program = Program::read(&fs::read(file)?)?;
    let input_file = file.with_extension("in");
    let input = if input_file.exists() { fs::read(input_file)? } else { Vec::new() };
    let settings = Settings::default();
    let (commands, expected) = on_cpu(Plain::new(&program, settings, DEFAULT_CELLS), &input)?;
    if commands < FEWEST_COMMANDS {
        eprintln!("{} is left out: it runs only {commands} commands", file.display());
        return Ok(None);
    }
    let frames = on_cpu(Classic::new(&program, settings.end_of_input), &input)?.0 as f64;
    let classic_seconds = frames * classic_frame_seconds(gpu, &program, &input)?;

    let mut fast = computer(gpu, &program, false)?;
    let (idle, start) = (fast.counts(), Instant::now());
    let mut output = start_program(&mut fast, &program, &input)?;
    let dispatches = loop {
        let report = fast.advance(1)?;
        output.extend(report.output);
        match report.state {
            State::Halted if output == expected => break report.steps as f64,
            State::Halted | State::Error => return Err("the fast machine's output is not the CPU's".into()),
            _ => {}
        }
    };
    let seconds = start.elapsed().as_secs_f64();
    let rounds = (fast.counts().rounds - idle.rounds) as f64;
    let fast_frames = (fast.counts().frames - idle.frames) as f64;

    let ratios = [frames / rounds, classic_seconds / seconds];
    let commands = commands as f64;
    let classic = [commands, frames, commands / frames, commands / classic_seconds];
    let fast = [rounds, commands / rounds, commands / fast_frames, commands / seconds, dispatches / seconds];
    let cells: Vec<String> = classic.into_iter().chain(fast).chain(ratios).map(abridged).collect();
    println!("| {} | {} |", file.file_stem().unwrap_or_default().display(), cells.join(" | "));
    Ok(Some(ratios))
}

fn abridged(value: f64) -> String {
    match value {
        1e9.. => format!("{:.1} G", value / 1e9),
        1e6.. => format!("{:.1} M", value / 1e6),
        10.0.. => format!("{value:.0}"),
        _ => format!("{value:.2}"),
    }
}

fn on_cpu(mut engine: impl Engine, mut input: &[u8]) -> Result<(u64, Vec<u8>)> {
    let mut output = Vec::new();
    engine.run(&mut Io::new(&mut input, &mut output), u64::MAX)?;
    Ok((engine.steps(), output))
}

/// An empty computer with no console, whose shaders are compiled.
fn computer(gpu: &Gpu, program: &Program, classic: bool) -> Result<Running> {
    let usual = BrainfuckDesign {
        classic,
        devices: Devices { visible: false, ..Devices::default() },
        ..BrainfuckDesign::default()
    };
    let graph = usual.sized_for(&brainfuck::cartridge(program, Settings::default()), 0).graph()?;
    let mut computer = Running::new(gpu, graph)?;
    computer.advance(1)?;
    Ok(computer)
}

/// Returns the output of the first frame.
fn start_program(computer: &mut Running, program: &Program, input: &[u8]) -> Result<Vec<u8>> {
    computer.insert(&brainfuck::cartridge(program, Settings::default()).to_picture()?);
    let output = computer.advance(1)?.output;
    computer.link.send_input(input);
    computer.link.end_input();
    Ok(output)
}

/// To the classic machine's advantage, this runs none of the devices but its output buffer, and seldom reads
/// anything back.
fn classic_frame_seconds(gpu: &Gpu, program: &Program, input: &[u8]) -> Result<f64> {
    let mut classic = computer(gpu, program, true)?;
    start_program(&mut classic, program, input)?;
    let before = classic.advance(1)?.steps;
    let buffers = [classic.host.graph().locate(CLASSIC)?.0, classic.host.graph().locate(Output::REGION)?.0];
    let start = Instant::now();
    // In batches, as a queue of thousands of frames would be slower.
    for _ in 0..SAMPLE_FRAMES / 100 {
        classic.advance_in_order(1, &buffers.repeat(100))?;
    }
    let seconds = start.elapsed().as_secs_f64();
    if classic.advance(1)?.steps != before + u64::from(SAMPLE_FRAMES) + 1 {
        return Err("the classic machine stood still during its sample".into());
    }
    Ok(seconds / f64::from(SAMPLE_FRAMES))
}
