//! What a caller gives the compiler.

pub use topdeck_machine::Level;
use topdeck_machine::{InstructionSet, Limits};

/// One LLVM module, as text or as bitcode.
#[derive(Clone, Debug)]
pub struct Input {
    /// The file to name in errors.
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub level: Level,
    pub instruction_set: InstructionSet,
    /// The cells that globals, stack and heap share. Without it, globals take what they need beside the other two.
    pub memory: Option<u64>,
    /// The cells of the heap, unless `memory` sets them.
    pub heap: u64,
    /// The cells of the stack, when not left to the compiler.
    pub stack: Option<u64>,
    /// Its memory must fit one of many cores, even if it uses none of their services.
    pub is_for_many_cores: bool,
    /// Structs may lie at addresses that their alignment forbids, however large the program.
    pub has_unaligned_structs: bool,
    /// Also say where the variables are, as far as the inputs have debug information.
    pub describes_variables: bool,
    /// Also return the optimised LLVM module as text.
    pub keep_llvm: bool,
    pub dump: Option<Dump>,
    /// Is told at once of a large program's undefined symbols, which are refused only if the optimiser leaves a use.
    pub on_undefined: Option<fn(&crate::Error)>,
}

/// Asks to see the program while it is compiled.
#[derive(Clone, Debug)]
pub struct Dump {
    /// The name of a pass or a stage, one of [`pass_names`](crate::pass_names).
    pub after: String,
    /// Is given the program as text, each time that pass has run.
    pub show: fn(&str),
}

impl Options {
    pub(crate) fn is_for_paper(&self) -> bool {
        self.instruction_set == InstructionSet::Paper
    }

    /// The heap that a simulator can hold in so many bytes, with a sixteenth left for all else.
    pub fn heap_within(bytes: u64) -> u64 {
        bytes / size_of::<u64>() as u64 / 16 * 15
    }
}

impl Default for Options {
    fn default() -> Options {
        Options {
            level: Level::default(),
            instruction_set: InstructionSet::default(),
            memory: None,
            heap: Options::heap_within(Limits::DEFAULT.memory_bytes),
            stack: None,
            is_for_many_cores: false,
            has_unaligned_structs: false,
            describes_variables: false,
            keep_llvm: false,
            dump: None,
            on_undefined: None,
        }
    }
}

/// The processor that a module was compiled for. The C runtime must be compiled for the same one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub triple: String,
    pub pointer_bits: u32,
}
