//! The flags of a C compiler that topdeck takes.

use clap::{Args, ValueEnum};
use std::path::PathBuf;

#[derive(Args)]
#[command(next_help_heading = "Compiling")]
pub struct CompileFlags {
    /// -O2 gives the fewest steps, and -Oz the fewest cards
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", overrides_with = "level")]
    level: Level,

    /// Look for headers in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    include_folders: Vec<PathBuf>,

    /// Define a macro, as NAME or NAME=VALUE
    #[arg(short = 'D', value_name = "NAME")]
    defines: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    #[value(name = "0")]
    O0,
    #[value(name = "1")]
    O1,
    #[value(name = "2", alias = "3")]
    O2,
    #[value(name = "s")]
    Os,
    #[value(name = "z")]
    Oz,
}

#[cfg(feature = "llvm")]
impl CompileFlags {
    pub fn level(&self) -> topdeck_backend::Level {
        match self.level {
            Level::O0 => topdeck_backend::Level::O0,
            Level::O1 => topdeck_backend::Level::O1,
            Level::O2 => topdeck_backend::Level::O2,
            Level::Os => topdeck_backend::Level::Os,
            Level::Oz => topdeck_backend::Level::Oz,
        }
    }

    pub fn for_toolchain(&self) -> topdeck_toolchain::Flags {
        let (include_folders, defines) = (self.include_folders.clone(), self.defines.clone());
        topdeck_toolchain::Flags { include_folders, defines, ..Default::default() }
    }
}
