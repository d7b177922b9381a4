//! What can be typed.

use crate::compile_flags::CompileFlags;
use crate::cores::CoreFlags;
use crate::export::ExportArguments;
use crate::kind::Kind;
use crate::piet::PietFlags;
use crate::shader_flags::{BrainfuckFlags, Placement, ShaderFlags};
use crate::table::TableArguments;
use crate::{examples, files};
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use std::path::PathBuf;
use topdeck_machine::Limits;

/// Programs the computers hidden inside games.
#[derive(Parser)]
#[command(name = "topdeck", version, after_help = examples::TOPDECK)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a program, compiling it first if need be
    #[command(after_help = examples::RUN)]
    Run(RunArguments),
    /// Write a program as cards, assembly, a decklist or a cartridge
    #[command(after_help = examples::BUILD)]
    Build(BuildArguments),
    /// Write a shader computer with a program in it
    #[command(after_help = examples::EXPORT)]
    Export(ExportArguments),
    /// Write a page that plays a deck as a game on the table
    #[command(after_help = examples::TABLE)]
    Table(TableArguments),
    /// Try LLVM, clang, rustc and the GPU, and say how to mend each
    #[command(after_help = examples::DOCTOR)]
    Doctor,
    /// Print a script that completes topdeck's commands and flags in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

/// What every command takes: the program, and the flags that describe it.
#[derive(Args, Clone)]
pub struct ProgramArguments {
    /// The program: sources to link (.c .cpp .rs .ll .bc), assembly (.s), a deck (.cards), Brainfuck (.b .bf), Piet
    /// (.png .gif .ppm), a cartridge (.png), or `-` for standard input
    #[arg(required = true, value_name = "FILE", value_parser = PathBufValueParser::new().map(files::input_name))]
    pub files: Vec<PathBuf>,

    /// What FILE holds [default: by its extension, or for standard input by its look]
    #[arg(long, ignore_case = true)]
    pub kind: Option<Kind>,

    /// Have a deck read and write whole numbers instead of bytes
    #[arg(long)]
    pub numbers: bool,

    /// The cells that a compiled program's globals, stack and heap share [default: what --max-memory allows], those of
    /// a Brainfuck tape [default: 65536], or the entries of Piet's stack
    #[arg(long, value_name = "CELLS", value_parser = value_parser!(u64).range(1..))]
    pub memory: Option<u64>,

    /// The cells of a compiled program's stack, which are part of its memory
    #[arg(long, value_name = "CELLS")]
    pub stack: Option<u64>,

    /// The `--max-memory` of the run that the program is compiled for.
    #[arg(skip)]
    #[cfg_attr(not(feature = "compiler"), expect(dead_code))]
    pub simulator_bytes: Option<u64>,

    #[command(flatten)]
    pub compile: CompileFlags,

    #[command(flatten)]
    pub cores: CoreFlags,

    #[command(flatten)]
    pub brainfuck: BrainfuckFlags,

    #[command(flatten)]
    pub piet: PietFlags,

    #[command(flatten)]
    pub shader: ShaderFlags,
}

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    pub placement: Placement,

    /// Stop after this many steps
    #[arg(long, value_name = "N")]
    pub max_steps: Option<u64>,

    /// Roll the same dice every time
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Show how the game ended, and what it took
    #[arg(long)]
    pub stats: bool,

    /// Write how the game ended as JSON
    #[arg(long, value_name = "OUT.json")]
    pub report: Option<PathBuf>,

    /// Show a deck's steps by function, source line and kind of instruction
    #[arg(long)]
    pub profile: bool,

    /// Write a deck's assembly with the steps spent on each line (`-` for standard error)
    #[arg(long, value_name = "OUT.s")]
    pub annotate: Option<PathBuf>,

    #[command(flatten)]
    pub program: ProgramArguments,

    #[command(flatten)]
    pub simulator: SimulatorArguments,
}

#[derive(Args)]
#[command(next_help_heading = "Card simulator")]
pub struct SimulatorArguments {
    /// What plays the deck
    #[arg(long, value_name = "KIND", default_value = "fast")]
    pub simulator: SimulatorKind,

    /// Stop a deck whose cells take more of this computer's memory than this
    #[arg(long, value_name = "MiB", default_value_t = Limits::DEFAULT.memory_bytes >> 20)]
    pub max_memory: u64,

    /// Stop a deck that makes a longer number than this
    #[arg(long, value_name = "BITS", default_value_t = Limits::DEFAULT.number_bits, value_parser = value_parser!(u64).range(128..))]
    pub max_number_bits: u64,

    /// Stop a deck whose calls nest deeper than this
    #[arg(long, value_name = "CALLS", default_value_t = Limits::DEFAULT.call_depth)]
    pub max_call_depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SimulatorKind {
    /// Compiles the parts that are played most to native code
    Fast,
    /// The slow interpreter that defines the machine
    Plain,
}

#[derive(Args)]
pub struct BuildArguments {
    /// The file to write (`-` for standard output)
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,

    /// What to write [default: by OUT's extension]
    #[arg(long)]
    pub emit: Option<Emit>,

    /// Show the size of the result
    #[arg(long)]
    pub stats: bool,

    #[command(flatten)]
    pub program: ProgramArguments,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    /// The deck in order, one card a line (.cards)
    Cards,
    /// Assembly (.s)
    Asm,
    /// How many of each card, with the machine's own (.txt, .dec, .decklist)
    Decklist,
    /// The linked and optimised LLVM IR (.ll)
    Llvm,
    /// A picture that a running shader computer loads (.png)
    Cartridge,
}
