//! Why something could not be done, and what may have gone wrong in what was done.

use std::ffi::OsString;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use topdeck_brainfuck::Position;
use topdeck_machine::MAX_CARDS;
use topdeck_machine::assembly::AssembleError;
use topdeck_machine::cores::WINDOW_CELLS;
use topdeck_piet::UnknownColours;
use topdeck_shader::cartridge::CartridgeError;
use topdeck_shader::{GraphError, cards};

/// An excerpt has this much of its line on each side of its start.
const CONTEXT_BYTES: usize = 2000;

/// What can fail before a program runs. What stops a running one is a [`Stop`](crate::Stop).
pub type Result<T> = std::result::Result<T, Error>;

/// Why a program could not be loaded, started or exported.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {verb} {}: {cause}", file.display())]
    Io { verb: &'static str, file: PathBuf, cause: io::Error },
    #[error("a program needs at least one source")]
    NoSources,
    #[error("cannot tell what {} holds", .0.display())]
    UnknownKind(PathBuf),
    #[error("{} is a whole program, and cannot be linked with other files", .0.display())]
    NotLinkable(PathBuf),
    #[error("{message}\n --> {at}")]
    Text { message: String, help: Option<String>, at: Box<Excerpt> },
    #[error("cannot assemble: {0}")]
    Assemble(#[from] AssembleError),
    #[error("{}: {cause}", file.display())]
    Picture { file: PathBuf, cause: topdeck_piet::ReadError },
    #[error("{}: {cause}", file.display())]
    Cartridge { file: PathBuf, cause: CartridgeError },
    #[error("{}: the picture has a cartridge's marker, but it has been resized, cropped, turned or damaged", .0.display())]
    SpoiltCartridge(PathBuf),
    #[error("{}: {flaw}", file.display())]
    FlawedPainting { file: PathBuf, flaw: topdeck_piet::Flaw },
    #[cfg(feature = "compiler")]
    #[error(transparent)]
    Compile(#[from] topdeck_toolchain::Error),
    #[error("this topdeck was built without LLVM, so it takes no C, C++, Rust or LLVM IR")]
    NoCompiler,

    #[error("{what} must be from 1 to {most}")]
    OutOfRange { what: &'static str, most: u32 },
    #[error("a stack of {stack} cells does not fit a memory of {memory}")]
    StackTooLarge { stack: u64, memory: u64 },
    #[error("the program needs {needed} cells of shared memory, and is given {given}")]
    TooFewShared { needed: u32, given: u32 },
    #[error("each core can have a memory of at most {WINDOW_CELLS} cells, not {0}")]
    PrivateMemoryTooLarge(u64),
    #[error("{} was built for one core, and its memory reaches into what many cores share", .0.display())]
    BuiltForOneCore(PathBuf),
    #[error("a Brainfuck tape has at most {0} cells")]
    TapeTooLong(u64),
    #[error("the program has {0}-bit cells, and those of the classic machine have 8")]
    CellsTooWide(u32),

    #[error("{0:?} cannot be the name of a variable")]
    NotAVariable(OsString),
    #[error("{0:?} holds a zero byte, which no argument or variable can")]
    ZeroInString(OsString),
    #[error("with {}, the embedded files take {cards} cards, and a deck has at most {MAX_CARDS}", file.display())]
    TooMuchEmbedded { file: PathBuf, cards: u64 },
    #[error("a deck {0} cannot be granted a folder")]
    NoFolders(&'static str),
    #[error("a deck {0} has only the arguments and the environment that are in its cards")]
    NoInvocation(&'static str),

    #[error("cannot resume from {}: {cause}", file.display())]
    State { file: PathBuf, cause: crate::StateError },

    #[error("one computer runs one kind of program: decks, Brainfuck or Piet")]
    MixedMachines,
    #[error(transparent)]
    DeckSize(#[from] cards::SizingError),
    #[error("{}: the picture is {width}×{height} codels, and a shader computer takes {most} {extent}", file.display())]
    PaintingSize { file: PathBuf, width: u32, height: u32, most: u32, extent: &'static str },
    #[error("a shader computer for this target has room for at most {0} codels")]
    TooMuchRoom(u32),
    #[error("the work in a frame is {work}, and the limit for a Quest is {most}")]
    QuestWork { work: u32, most: u32 },
    #[error(transparent)]
    Graph(#[from] GraphError),
    #[cfg(feature = "gpu")]
    #[error(transparent)]
    Gpu(#[from] topdeck_gpu::GpuError),

    #[error(transparent)]
    Unity(#[from] topdeck_unity::ExportError),
    #[error("{} {why}, so it stays as it is", path.display())]
    NotOurs { path: PathBuf, why: &'static str },
    #[error("the table plays one card machine, and cannot play {} as a program for many cores", .0.display())]
    ManyCoresOnTable(PathBuf),
    #[error("the paper's machine has one core, and no shared memory")]
    ManyCoresOnPaper,
    #[error("{} might load from its row of output, which a shader keeps on its terminal and not in cells", .0.display())]
    RowOnShader(PathBuf),
    #[error("{} cannot be played with real cards: {cause}", file.display())]
    NotInPaper { file: PathBuf, cause: topdeck_machine::NotInPaper },
}

impl Error {
    /// For `map_err`: the system would not let `verb` be done to `file`.
    pub fn cannot(verb: &'static str, file: &Path) -> impl Fn(io::Error) -> Error {
        move |cause| Error::Io { verb, file: file.into(), cause }
    }
}

/// What the user should hear of, though it stops nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Warning {
    #[error("the encoding of {} cannot be told for sure, and it is read as {}", file.display(), read_as.name())]
    DoubtfulEncoding { file: PathBuf, read_as: &'static topdeck_text::Encoding },
    #[error("from {program}, on {}\n{text}", file.display())]
    Diagnostics { program: &'static str, file: PathBuf, text: String },
    #[error("{}", .0.trim_end())]
    Llvm(String),
    #[error("{}: unknown colours count as white: {}", .0.display(), first_of(.1))]
    UnknownColours(PathBuf, UnknownColours),
    #[error("{}: clear pixels count as white, and all others by their colour", .0.display())]
    Transparency(PathBuf),
    #[error("{}: some codels are of several colours, and one pixel of each counts", .0.display())]
    MixedCodels(PathBuf),
    #[error("{}: what follows the `!` is taken for comments and commands, not for input", .0.display())]
    BangIsComment(PathBuf),
    #[error("{} is no longer needed, but holds your changes and stays", .0.display())]
    StaleFileKept(PathBuf),
    #[error("{} had been changed, and is replaced", .0.display())]
    ChangedFileReplaced(PathBuf),
    #[error("some of the old files could not be put back, and are in {}", .0.display())]
    OldFilesLeft(PathBuf),
}

fn first_of(&UnknownColours { pixels, first_rgb: [red, green, blue], first_at: (x, y) }: &UnknownColours) -> String {
    format!("#{red:02X}{green:02X}{blue:02X} at pixel ({x}, {y}), and {} more pixels", pixels - 1)
}

/// A place in a text, with what is needed to show it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}:{}", file.display(), position.line, position.column)]
pub struct Excerpt {
    /// The source's name.
    pub file: PathBuf,
    /// Where the place starts.
    pub position: Position,
    /// Its line and its bytes in that, unless it is too far along the line to be shown.
    pub line: Option<(String, Range<usize>)>,
}

impl Excerpt {
    pub(crate) fn new(file: &Path, text: &[u8], span: Range<usize>) -> Excerpt {
        let is_break = |byte: &u8| b"\r\n".contains(byte);
        let before = text[..span.start].rsplit(is_break).next().unwrap_or_default();
        let after = text[span.start..].split(is_break).next().unwrap_or_default();
        let line = (before.len() <= CONTEXT_BYTES).then(|| {
            let [before, after] = [before, &after[..after.len().min(CONTEXT_BYTES)]].map(String::from_utf8_lossy);
            (format!("{before}{after}"), before.len()..before.len() + after.ceil_char_boundary(span.len()))
        });
        Excerpt { file: file.into(), position: Position::in_source(text, span.start), line }
    }
}
