//! What a caller gives the compiler.

/// One LLVM module, as text or as bitcode.
#[derive(Clone, Debug)]
pub struct Input {
    /// The file to name in errors.
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    O0,
    O1,
    /// Fewest steps.
    #[default]
    O2,
    Os,
    /// Fewest cards.
    Oz,
}

impl Level {
    /// Whether cards count for more than steps.
    pub fn for_size(self) -> bool {
        matches!(self, Level::Os | Level::Oz)
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    pub level: Level,
    /// The cells that globals, stack and heap share.
    pub memory: u64,
    /// The cells of the stack, when not left to the compiler.
    pub stack: Option<u64>,
    /// Also return the optimised LLVM module as text.
    pub keep_llvm: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { level: Level::default(), memory: 1 << 22, stack: None, keep_llvm: false }
    }
}

/// The processor that a module was compiled for. The C runtime must be compiled for the same one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub triple: String,
    pub pointer_bits: u32,
}
