//! Compiles one file of C or C++ on its own, to be linked later.

use std::cell::OnceCell;
use std::path::PathBuf;

use topdeck_backend::level_marker;

use crate::runtime::Runtime;
use crate::{Clang, Error, Flags, Source, Warning, clang, headers, wrapper};

/// How far a file is translated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Its text after the preprocessor.
    Preprocessed,
    /// LLVM's text.
    Llvm,
    /// LLVM's bitcode.
    Bitcode,
    /// The same, in a file that `ar` takes. It is optimised only as part of a whole program.
    Object,
}

/// What a file has been translated into.
pub struct Translation {
    /// In the [`Form`] that was asked for.
    pub bytes: Vec<u8>,
    /// The headers that were read, but for the standard ones.
    pub headers: Vec<PathBuf>,
}

/// Looks for clang and checks the cache once, at its first file.
#[derive(Default)]
pub struct Translator(OnceCell<(Clang, Runtime)>);

impl Translator {
    /// An object records the level in the flags, for a link that is given none.
    pub fn translate(
        &self,
        source: &Source,
        flags: &Flags,
        form: Form,
        warnings: &mut Vec<Warning>,
    ) -> Result<Translation, Error> {
        let (clang, runtime) = match self.0.get() {
            Some(tools) => tools,
            None => {
                let tools = (Clang::find()?, Runtime::unpack()?);
                self.0.get_or_init(|| tools)
            }
        };
        let folders = runtime.headers(clang, source.language)?;
        // Another file of the program may read `errno`.
        let arguments = clang::program_arguments(source.language, flags, flags.level.unwrap_or_default(), true);
        let command = || {
            let mut command = clang.command(flags.triple(), &arguments, &folders);
            if let Some(level) = flags.level {
                command.args(["-Xclang", "-default-function-attr", "-Xclang", &level_marker(level)]);
            }
            match form {
                Form::Preprocessed => command.args(["-E", "-Qunused-arguments"]),
                Form::Llvm => command.args(["-S", "-Qunused-arguments"]),
                Form::Bitcode | Form::Object => &mut command,
            };
            command
        };
        let Translation { bytes, headers } = headers::compile(command, source, &folders, warnings)?;
        Ok(Translation { bytes: if form == Form::Object { wrapper::wrap(bytes) } else { bytes }, headers })
    }
}
