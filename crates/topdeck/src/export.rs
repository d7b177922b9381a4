//! `topdeck export`.

use crate::arguments::ProgramArguments;
use crate::brainfuck::graph;
use crate::failure::{Failure, Result, tell};
use crate::files;
use crate::source::Source;
use clap::{Args, ValueEnum};
use std::fs;
use std::path::PathBuf;

/// Room for the editor and for other cartridges.
const SPARE_SOURCE_BYTES: u32 = 32_768;

#[derive(Args)]
pub struct ExportArguments {
    /// What is to run the computer
    host: Host,

    /// The folder to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    #[command(flatten)]
    program: ProgramArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum Host {
    /// One WebGL2 page, which works from a file or any static host
    Web,
}

pub fn export(arguments: &ExportArguments) -> Result<()> {
    let Host::Web = arguments.host;
    let loaded = Source::load(&arguments.program)?.into_brainfuck()?;
    let cartridge = loaded.cartridge()?;
    let computer = loaded.computer(&cartridge, &arguments.program, SPARE_SOURCE_BYTES);
    loaded.check_fit(&cartridge, &computer)?;
    let (picture, graph) = (loaded.picture_of(&cartridge)?, graph(&computer)?);
    let title = loaded.file.file_name().unwrap_or_default().to_string_lossy();
    let page = topdeck_web::page(&graph, &picture, &title).map_err(Failure::other)?;

    let (folder, index) = (&arguments.output, arguments.output.join("index.html"));
    if index.exists() && !files::read_text(&index)?.contains(topdeck_web::GENERATOR_TAG) {
        return Err(Failure::usage(format!("{} is not a page of topdeck's, so it stays as it is", index.display())));
    }
    fs::create_dir_all(folder).map_err(|cause| Failure::other(format!("cannot make {}: {cause}", folder.display())))?;
    files::write(&index, page)?;
    tell(format!("Open {} in a browser.", index.display()));
    Ok(())
}
