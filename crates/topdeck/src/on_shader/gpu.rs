//! Drives the computer on a GPU, or on Mesa.

use super::Run;
use crate::arguments::RunArguments;
use crate::failure::{Failure, Result};
use crate::progress::Progress;
use crate::run_brainfuck::cannot_stream;
use crate::streams::Input;
use crate::{files, interrupt};
use std::io::{self, BufRead, Write};
use std::sync::LazyLock;
use topdeck_gpu::{Counts, Gpu, GpuError, Running};
use topdeck_shader::{Graph, Picture, Report, State};

/// Twice the font's size, which is where its smoothing shows.
const SCREENSHOT_SCALE: u32 = 2;

static GPU: LazyLock<std::result::Result<Gpu, GpuError>> = LazyLock::new(Gpu::open);

pub fn has_graphics_card() -> bool {
    GPU.as_ref().is_ok_and(|gpu| !gpu.is_software())
}

/// Runs the cartridge until it halts, fails or reaches the step limit. An interruption counts as that limit.
pub fn run<const N: usize>(
    graph: Graph,
    cartridge: &Picture,
    arguments: &RunArguments,
    frames_a_look: u32,
    regions: [&str; N],
) -> Result<Run<N>> {
    let gpu = GPU.as_ref().map_err(Failure::other)?;
    let mut computer = Running::new(gpu, graph).map_err(Failure::other)?;
    computer.insert(cartridge);
    computer.link.limit_steps(arguments.max_steps);

    let report = run_to_end(&mut computer, frames_a_look)?;
    let Counts { frames, rounds, passes, texels } = computer.counts();
    let regions = if N == 0 { Ok(regions.map(|_| Vec::new())) } else { computer.host.read(regions) };
    let regions = regions.map_err(Failure::other)?;
    if let Some(file) = &arguments.placement.screenshot {
        while !interrupt::requested() && !computer.advance(1).map_err(Failure::other)?.all_shown {}
        files::write(file, computer.host.screenshot(SCREENSHOT_SCALE).map_err(Failure::other)?.to_png())?;
    }
    let counts = vec![("frames", frames), ("rounds", rounds), ("passes", passes), ("texels", texels)];
    Ok(Run { report, counts, ran_on: gpu.name().to_owned(), regions })
}

fn run_to_end(computer: &mut Running, frames_a_look: u32) -> Result<Report> {
    let (mut input, mut progress) = (Input::new(), Progress::new());
    loop {
        let report = computer.advance(frames_a_look).map_err(Failure::other)?;
        let streamed = serve(computer, &report, &mut input, &mut progress);
        let has_ended = matches!(report.state, State::Halted | State::Limit | State::Error);
        if !has_ended && interrupt::requested() {
            return Ok(Report { state: State::Limit, ..report });
        }
        if !interrupt::requested() {
            streamed.map_err(cannot_stream)?;
        }
        if has_ended {
            return Ok(report);
        }
    }
}

/// Passes the computer's output on, and gives it input if it asks.
fn serve(computer: &mut Running, report: &Report, input: &mut Input, progress: &mut Progress) -> io::Result<()> {
    progress.write_all(&report.output)?;
    progress.pass_on()?;
    progress.write_errors(&report.errors);
    // Reading only now leaves alone the input of a program that wants none.
    if report.state == State::WantsInput && computer.link.is_drained() {
        progress.hide();
        let bytes = input.fill_buf()?;
        let count = bytes.len();
        computer.link.send_input(bytes);
        input.consume(count);
        if count == 0 {
            computer.link.end_input();
        }
    } else {
        progress.show(format_args!("{} steps in {} frames", report.steps, computer.counts().frames));
    }
    Ok(())
}
