//! Which flag may mend an error, or let a program go on.

use crate::arguments::STANDARD_INPUT;
use std::io;
use topdeck::{Deck, Error, Game, Kind, Provenance, StateError, Stop};
use topdeck_machine::Cause;
use topdeck_machine::assembly::Trap;
use topdeck_machine::cores::{Fault, Reason};
use topdeck_shader::cards::{Mode, SizingError};
use topdeck_shader::cartridge::CartridgeError;
use topdeck_shader::piet::Limit;
use topdeck_unity::ExportError;

pub const ON_ENCODING: &str = "name the encoding with --encoding, as in `--encoding shift_jis` or `--encoding utf-8`";

const ON_LONG_DECK: &str = "build it with -Oz, which takes about half the cards of -O2, or embed less";

#[cfg(feature = "compiler")]
const ON_HEADER: &str = "if it is the program's own or a library's, name its folder with -I, and build that library \
    along with the program. topdeck has the headers of C, C++ and everyday POSIX, and none of this computer's";

#[cfg(feature = "compiler")]
const ON_UNDEFINED: &str =
    "define it, or name the source, object or archive that does. topdeck's own libraries do not have it";

#[cfg(feature = "compiler")]
pub fn warn_of_undefined(symbols: &topdeck_backend::Error) {
    let outlook = "the build goes on, but will fail unless the optimiser removes every use";
    crate::failure::tell(format!("warning: {symbols}\nhelp: {ON_UNDEFINED}\nnote: {outlook}"));
}

/// The error's own text, and the flags that may mend it.
pub fn explain(error: &Error) -> String {
    #[cfg(feature = "compiler")]
    use {topdeck_backend::Error as Backend, topdeck_toolchain::Error as Toolchain};
    let help = match error {
        Error::UnknownKind(file) if file.as_os_str() == STANDARD_INPUT => "say it with --kind, as in `--kind c`",
        Error::UnknownKind(_) => {
            let extensions = Vec::from_iter(Kind::ALL.iter().flat_map(|it| it.2).copied()).join(" .");
            &format!(
                "say it with --kind, as in `--kind c`, or end a file's name in one of .{extensions}. A program's own arguments go after `--`"
            )
        }
        Error::Io { cause, .. } if cause.kind() == io::ErrorKind::InvalidData => ON_ENCODING,
        Error::FlawedPainting { flaw: topdeck_piet::Flaw::CodelSize(size), .. } => {
            let size = size.map_or("N".into(), |size| size.to_string());
            &format!("use the original, or say --codel-size {size}. If each pixel is a codel, say --codel-size 1")
        }
        Error::SpoiltCartridge(_) | Error::FlawedPainting { .. } => "with --codel-size, it runs as Piet all the same",
        Error::NoCompiler => {
            "install it again with its `llvm` feature (LLVM 22), or with `llvm19`, `llvm20` or `llvm21`"
        }
        Error::StackTooLarge { .. } => "raise --memory or lower --stack",
        Error::BuiltForOneCore(_) => "build it from its source with --cores, or leave that flag out",
        Error::TooFewShared { .. } => "raise --shared",
        Error::PrivateMemoryTooLarge(_) | Error::TapeTooLong(_) => "lower --memory",
        Error::TooMuchEmbedded { .. } => {
            "embed less, or leave out --embed and grant the folder with `topdeck run --dir`"
        }
        Error::NoFolders(_) => "build it again with --embed",
        Error::NoInvocation(_) => "build it again with them",
        Error::CellsTooWide(_) => "leave out --classic",
        Error::DeckSize(SizingError::OneCoreTooLarge { .. }) => "lower --memory, --stack or --call-depth",
        Error::DeckSize(SizingError::ManyCoresTooLarge { .. }) => {
            "lower --cores, --memory, --stack, --call-depth or --shared"
        }
        Error::DeckSize(SizingError::TooManyInstructions(_)) => ON_LONG_DECK,
        Error::Cartridge { cause: CartridgeError::TooLarge(_), .. } => ON_LONG_DECK,
        Error::DeckSize(SizingError::DataNotBuilt) => {
            "give a larger --max-steps or a later state, or play it on the CPU"
        }
        Error::DeckSize(SizingError::StateTooLarge) => "leave out --memory and --call-depth, or resume it on the CPU",
        Error::State { cause: StateError::OtherCores(_), .. } => "give the same --cores as when it was saved",
        Error::State { cause: StateError::SharedCells(_), .. } => "--shared sets their number",
        Error::State { cause: StateError::OtherDeck, .. } => {
            "give the same sources and flags, or build the deck once and play its .cards file both times"
        }
        Error::TooMuchRoom(_) => "lower --codels",
        Error::QuestWork { .. } => "lower --work, or use --target pc",
        Error::Unity(ExportError::TooLargeForQuest { .. }) => {
            "give it less --memory, --cores, --work or --shelf, or use --target pc"
        }
        #[cfg(feature = "gpu")]
        Error::Gpu(topdeck_gpu::GpuError::Reset(_)) => "a smaller --work makes each frame shorter: try `--work 1024`",
        Error::NotInPaper { .. } => {
            "the cards for `Output` and `Divide` are not known. With --machine paper, a source is compiled without \
             them. Assembly can print by a `Store` with a `row` note, as examples/hog.s does"
        }
        Error::RowOnShader(_) => "play it on the CPU, or delete its `row` notes",
        Error::ManyCoresOnTable(_) => "`topdeck run` plays it, and `topdeck export web` writes a page that does",
        #[cfg(feature = "compiler")]
        Error::Compile(cause) => match cause {
            Toolchain::Read { cause, .. } if cause.kind() == io::ErrorKind::InvalidData => ON_ENCODING,
            Toolchain::MissingHeader { .. } => ON_HEADER,
            Toolchain::Several(errors) if errors.iter().any(|it| matches!(it, Toolchain::MissingHeader { .. })) => {
                ON_HEADER
            }
            Toolchain::NativeObject { .. } => "compile its source with `topdeck cc`, after removing the old objects",
            Toolchain::Backend(Backend::Undefined(_)) => ON_UNDEFINED,
            Toolchain::Backend(Backend::Memory { .. }) => "raise --memory or lower --stack",
            Toolchain::Backend(Backend::TooMuchData { .. }) => {
                "read the data from a file, which `topdeck run --dir` grants. A deck holds about 14 MB"
            }
            Toolchain::Backend(Backend::Unreadable { .. }) => {
                &format!("this topdeck reads what LLVM {} and older ones write", topdeck_backend::LLVM_VERSION)
            }
            _ => return error.to_string(),
        },
        _ => return error.to_string(),
    };
    format!("{error}\nhelp: {help}")
}

pub fn on_stop(stop: &Stop, has_many_cores: bool) -> Option<&'static str> {
    const BARRIER: &str = "every core must reach each barrier";
    const FIRST_CORE: &str = "every core runs the whole program, so test `topdeck_core() == 0` first";
    const SHARED: &str = "if the index is within its array, raise --shared";
    const MEMORY: &str = "--memory sets its size";
    const RACE: &str = "put a barrier between the writes and this access";
    Some(match stop {
        Stop::Steps => on_cause(&Cause::StepLimit(0), has_many_cores)?,
        Stop::Deck { reason, .. } => match reason {
            Reason::Plain(cause) => on_cause(cause, has_many_cores)?,
            Reason::Barrier { .. } => BARRIER,
            Reason::Fault(Fault::Input | Fault::Output) => FIRST_CORE,
            Reason::Fault(Fault::PastShared { .. }) => SHARED,
            Reason::Fault(Fault::PastPrivate { .. }) => MEMORY,
            Reason::Fault(Fault::Race(_)) => RACE,
            Reason::Fault(_) => return None,
        },
        Stop::DeckOnShader { mode, .. } => match *mode {
            Mode::Draw | Mode::Alice => BARRIER,
            Mode::NotFirstCore => FIRST_CORE,
            Mode::BeyondShared => SHARED,
            Mode::BeyondMemory => MEMORY,
            Mode::TooManyWide => "--memory gives every cell room for one, as far as a texture holds them",
            Mode::TooWide => "numbers on the CPU have no such limit",
            Mode::TooDeep => "if the recursion does end, raise --call-depth",
            Mode::Race => RACE,
            Mode::StackExhausted => on_cause(&Cause::StackExhausted, has_many_cores)?,
            Mode::Trapped(trap) => on_cause(&Cause::Trap(trap), has_many_cores)?,
            _ => return None,
        },
        Stop::Piet(topdeck_piet::RunError { cause: topdeck_piet::Cause::StackLimit(_), .. })
        | Stop::PietOnShader { limit: Limit::Stack, .. } => "--memory sets this limit",
        Stop::PietOnShader { limit: Limit::Number, .. } => "on the CPU, integers are unbounded",
        _ => return None,
    })
}

/// The shader gives only the words of its fault, which are the CPU's.
pub fn on_tape(message: &str) -> Option<&'static str> {
    if message.ends_with(&topdeck_brainfuck::Side::Left.to_string()) {
        Some("--left-tape starts the pointer in the middle of the tape, and --memory sets its length")
    } else {
        message.contains("right of cell").then_some("--memory sets the tape's length")
    }
}

fn on_cause(cause: &Cause, has_many_cores: bool) -> Option<&'static str> {
    Some(match cause {
        Cause::StepLimit(_) if has_many_cores => "--max-steps sets this limit, for each core",
        Cause::StepLimit(_) => "--max-steps sets this limit",
        Cause::MemoryLimit(_) if has_many_cores => "that is this core's part of --max-memory",
        Cause::MemoryLimit(_) => "--max-memory sets this limit",
        Cause::OutOfMemory => "the system refused before --max-memory was reached, so raising that will not help",
        Cause::NumberLimit(_) => "--max-number-bits sets this limit",
        Cause::DepthLimit(_) if has_many_cores => {
            "if the recursion does end, raise --max-call-depth, and --max-memory, which the cores share"
        }
        Cause::DepthLimit(_) => "if the recursion does end, raise --max-call-depth",
        Cause::StackExhausted => "if the recursion does end, raise --stack",
        Cause::Trap(Trap::NullPointer) => {
            "see that the pointer was set, and that what gave it, such as malloc or strchr, did not give NULL"
        }
        Cause::Trap(Trap::StrayPointer) => {
            "keep a pointer within its array, and keep a distance that may lead outside in an integer"
        }
        Cause::Trap(Trap::Unaligned) => "build with --unaligned, which allows that at some cost in steps",
        Cause::Trap(Trap::DivisionOverflow) => {
            "the quotient does not fit its type, so test for a divisor of -1 first, or use a wider type"
        }
        _ => return None,
    })
}

/// What depends on how a deck was built, and on whether `malloc` has refused a block.
pub fn on_sizes(stop: &Stop, deck: &Deck, game: &Game) -> Option<&'static str> {
    let is_stored = deck.provenance != Provenance::Compiled;
    let is_beyond_shader = matches!(stop, Stop::DeckOnShader { mode: Mode::BeyondMemory, .. });
    Some(match stop {
        _ if is_beyond_shader && !is_stored => "if a recursion fills it and does end, raise --stack",
        _ if is_beyond_shader && deck.footprint.is_none() && deck.made_for.is_none() => {
            "a compiled deck needs less as source, with its notes or as a cartridge, which say where its stack starts"
        }
        Stop::Deck { reason: Reason::Plain(Cause::StackExhausted), .. } if is_stored => {
            "the stack's size is in the cards, so build them again with that"
        }
        _ if !game.heap_was_refused || stop.is_limit() || !matches!(stop, Stop::Deck { .. }) => return None,
        _ if is_stored => "malloc refused a block earlier: build the deck again with a larger --memory",
        _ if deck.settings.memory.is_some() || deck.needed_shared_cells().is_some() => {
            "malloc refused a block earlier: a larger --memory gives it more"
        }
        _ => "malloc refused a block earlier: a larger --max-memory gives it more",
    })
}
