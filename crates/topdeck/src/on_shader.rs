//! Runs the shader computer between the standard streams.

use crate::arguments::RunArguments;
use crate::brainfuck::{LoadedBrainfuck, graph};
use crate::failure::{Failure, Result};
use crate::files;
use crate::progress::Progress;
use crate::run_brainfuck::{Ending, cannot_stream};
use std::io::{self, BufRead, Write};
use topdeck_brainfuck::Stop;
use topdeck_gpu::{Counts, Gpu, Running};
use topdeck_shader::{Report, State, brainfuck};

/// Small programs share one size of computer, so that the driver finds its shaders in its cache.
const LEAST_SOURCE_BYTES: u32 = 4096;

/// Twice the font's size, which is where its smoothing shows.
const SCREENSHOT_SCALE: u32 = 2;

/// Frames of one command are so short that a look at the computer after each would take most of the time.
const CLASSIC_FRAMES_A_LOOK: u32 = 16;

pub fn run(loaded: &LoadedBrainfuck, arguments: &RunArguments) -> Result<Ending> {
    let screenshot = arguments.placement.screenshot.as_deref();
    // A screenshot is to show the console's own message for a bad program.
    let cartridge = match loaded.cartridge() {
        Err(_) if screenshot.is_some() => brainfuck::source_cartridge(&loaded.source, loaded.settings),
        other => other?,
    };
    let mut design = loaded.computer(&cartridge, &arguments.program, LEAST_SOURCE_BYTES);
    design.devices.visible = screenshot.is_some();
    if screenshot.is_none() {
        loaded.check_fit(&cartridge, &design)?;
    }
    let (picture, graph) = (loaded.picture_of(&cartridge)?, graph(&design)?);
    let gpu = open_gpu()?;
    let mut computer = Running::new(&gpu, graph).map_err(Failure::other)?;
    computer.insert(&picture);
    computer.link.limit_steps(arguments.max_steps);

    let frames_a_look = if arguments.program.brainfuck.classic { CLASSIC_FRAMES_A_LOOK } else { 1 };
    let report = run_to_end(&mut computer, frames_a_look)?;
    let Counts { frames, rounds, passes, texels } = computer.counts();
    if let Some(file) = screenshot {
        while !computer.advance(1).map_err(Failure::other)?.all_shown {}
        files::write(file, computer.host.screenshot(SCREENSHOT_SCALE).map_err(Failure::other)?.to_png())?;
    }
    let result = match (report.message, report.position) {
        (Some(message), Some(offset)) => Err(loaded.failure_at(offset, message)),
        (Some(message), None) => loaded.check_fit(&cartridge, &design).and(Err(Failure::other(message))),
        (None, _) => Ok(if report.state == State::Limit { Stop::Limit } else { Stop::Halted }),
    };
    let counts = vec![("frames", frames), ("rounds", rounds), ("passes", passes), ("texels", texels)];
    Ok(Ending { result, steps: report.steps, counts, ran_on: gpu.name().to_owned() })
}

#[allow(unsafe_code)]
fn open_gpu() -> Result<Gpu> {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // Mesa would look for a Wayland display to choose its device by, and print errors on finding none.
        // SAFETY: no other thread runs before the GPU is opened, so none reads the environment meanwhile.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    Gpu::open().map_err(Failure::other)
}

fn run_to_end(computer: &mut Running, frames_a_look: u32) -> Result<Report> {
    let (mut input, mut progress) = (io::stdin().lock(), Progress::new());
    loop {
        let report = computer.advance(frames_a_look).map_err(Failure::other)?;
        progress.write_all(&report.output).and_then(|()| progress.pass_on()).map_err(cannot_stream)?;
        match report.state {
            State::Halted | State::Limit | State::Error => return Ok(report),
            // Reading only now leaves alone the input of a program that wants none.
            State::WantsInput if computer.link.is_drained() => {
                progress.hide();
                let bytes = input.fill_buf().map_err(cannot_stream)?;
                let count = bytes.len();
                computer.link.send_input(bytes);
                input.consume(count);
                if count == 0 {
                    computer.link.end_input();
                }
            }
            _ => progress.show(format_args!("{} steps in {} frames", report.steps, computer.counts().frames)),
        }
    }
}
