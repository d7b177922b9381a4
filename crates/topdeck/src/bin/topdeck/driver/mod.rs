//! `topdeck cc` and `topdeck c++`, which stand in for a C compiler in a build system.

mod flags;
mod inputs;
mod rule;

use crate::applicable::{self, Subject, Task};
use crate::arguments::{Emit, ProgramArguments};
use crate::failure::{Failure, Result, tell, with_warnings};
use crate::{advice, executable, files};
use flags::{Flags, Goal, Name};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use topdeck::objects::{self, Form, Translator};
use topdeck::{Deck, Error, Kind, Options, Program, Source, Warning};
use topdeck_backend::Error as Backend;
use topdeck_toolchain::{Clang, Error as Toolchain};

const STANDARD_OUTPUT: &str = "-";

/// `language` is that of `.c` files. Every failure exits with 1, as in other compilers.
pub fn drive(language: Kind, arguments: &[OsString]) -> Result<ExitCode> {
    let succeeded = Flags::parse(arguments).and_then(|flags| {
        let program = flags.program();
        let mut options = program.options();
        // With -S, a part of a program may lack what it likes.
        options.compiler.on_undefined = (flags.goal == Goal::Executable).then_some(advice::warn_of_undefined);
        applicable::check(
            &options,
            Default::default(),
            Subject::Compiled { has_c: true },
            true,
            Task::Build { emit: Emit::Cards, stats: false },
        )?;
        Driver { flags, program, options, language, translator: Translator::default() }.run()
    });
    Ok(if succeeded.map_err(Failure::report) == Ok(true) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

struct Driver {
    flags: Flags,
    program: ProgramArguments,
    options: Options,
    language: Kind,
    translator: Translator,
}

impl Driver {
    /// Says whether every input was in order. One that is not is reported, and the others are still compiled.
    fn run(&self) -> Result<bool> {
        let Flags { goal, inputs, output, .. } = &self.flags;
        if self.answer_questions()? {
            return Ok(true);
        }
        let named = &self.program.files;
        let links = *goal >= Goal::JoinedObject;
        if named.is_empty() && (inputs.is_empty() || !links) {
            return Err(Failure::usage("no input files"));
        }
        let read = self.program.inputs();
        output.iter().chain(&self.flags.rule.file).try_for_each(|output| files::check_output(output, &read))?;
        if output.is_some() && named.len() > 1 && !links {
            return Err(Failure::usage("-o names one file, and each of the inputs would make its own"));
        }

        let (mut objects, mut is_in_order) = (Vec::new(), true);
        for input in inputs.iter().filter(|input| links || matches!(input.name, Name::File(_))) {
            let made = inputs::read(input, self.language, &self.flags, &self.options).and_then(|source| {
                match source.map(|source| self.compile(source)).transpose()?.flatten() {
                    Some(archive) if input.mode.is_whole && objects::is_archive(&archive.bytes) => {
                        objects.extend(objects::members(&archive)?)
                    }
                    object => objects.extend(object),
                }
                Ok(())
            });
            is_in_order &= made.map_err(Failure::report).is_ok();
        }
        if is_in_order && links {
            let output = self.linked_file();
            match goal {
                Goal::Executable => {
                    executable::write(output, &with_warnings(|warnings| self.link(&objects, warnings))?)?
                }
                _ => files::write(
                    output,
                    with_warnings(|said| objects::join(&objects, *goal == Goal::SharedLibrary, &self.options, said))?,
                )?,
            }
        }
        Ok(is_in_order)
    }

    /// Says whether the answers are all that was asked for.
    fn answer_questions(&self) -> Result<bool> {
        let Flags { shows_version, is_verbose, queries, inputs, .. } = &self.flags;
        if !shows_version && !is_verbose && queries.is_empty() {
            return Ok(false);
        }
        let clang = Clang::find().map_err(Error::from)?;
        let version = format!("topdeck {}, with clang version {}", env!("CARGO_PKG_VERSION"), clang.version);
        if *shows_version {
            files::write(Path::new(STANDARD_OUTPUT), version + "\n")?;
        } else if !queries.is_empty() {
            let is_wide = self.options.compiler.has_64_bit_pointers == Some(true);
            files::write(Path::new(STANDARD_OUTPUT), clang.ask(queries, is_wide).map_err(Error::from)?)?;
        } else {
            tell(version);
            return Ok(inputs.is_empty());
        }
        Ok(true)
    }

    fn linked_file(&self) -> &Path {
        self.flags.output.as_deref().unwrap_or(Path::new("a.out"))
    }

    /// Writes what the flags ask for of one input, or gives it back for the linker.
    fn compile(&self, source: Source) -> Result<Option<Source>> {
        let Flags { goal, output, rule, emits_llvm, .. } = &self.flags;
        let beside = |extension| Path::new(source.name.file_name().unwrap_or_default()).with_extension(extension);
        let output_or = |usual: PathBuf| output.clone().unwrap_or(usual);
        let (form, target) = match goal {
            Goal::Dependencies | Goal::Preprocessed => (Form::Preprocessed, beside("o")),
            Goal::Assembly => (Form::Llvm, output_or(beside(if *emits_llvm { "ll" } else { "s" }))),
            _ if *emits_llvm => (Form::Bitcode, output_or(beside("bc"))),
            _ => (Form::Object, output_or(beside("o"))),
        };
        let bytes = match source.kind {
            Some(Kind::C | Kind::Cpp) => {
                let translation =
                    with_diagnostics(|said| objects::translate(&self.translator, &source, form, &self.options, said))?;
                let file = match goal {
                    Goal::Dependencies => Some(output_or(STANDARD_OUTPUT.into())),
                    _ => rule.is_wanted.then(|| output_or(beside("d")).with_extension("d")),
                };
                if let Some(file) = file {
                    let text = rule.text(&target, &source.name, &translation.headers);
                    files::write(rule.file.as_ref().unwrap_or(&file), text)?;
                }
                translation.bytes
            }
            _ if *goal >= Goal::JoinedObject => return Ok(Some(source)),
            Some(Kind::Llvm) if *goal == Goal::Object => source.bytes.clone(),
            _ => {
                return Err(Failure::usage(format!(
                    "{} is neither C nor C++, so it can only be linked",
                    source.name.display()
                )));
            }
        };
        let object = Source { name: source.name.clone(), bytes, kind: Some(Kind::Llvm) };
        match goal {
            Goal::Dependencies | Goal::Nothing => {}
            Goal::Preprocessed => files::write(&output_or(STANDARD_OUTPUT.into()), object.bytes)?,
            Goal::Assembly if !emits_llvm => files::write(&target, self.assembly(object)?)?,
            Goal::Assembly | Goal::Object => files::write(&target, object.bytes)?,
            Goal::JoinedObject | Goal::SharedLibrary | Goal::Executable => return Ok(Some(object)),
        }
        Ok(None)
    }

    /// Only a whole program has cards, so a part of one stays LLVM's text, as under another compiler's `-flto`.
    fn assembly(&self, object: Source) -> Result<Vec<u8>> {
        with_warnings(|warnings| match self.link(std::slice::from_ref(&object), warnings) {
            Err(Error::Compile(Toolchain::Backend(Backend::NoMain | Backend::Undefined(_)))) => Ok(object.bytes),
            deck => Ok(deck?.to_assembly().into()),
        })
    }

    fn link(&self, objects: &[Source], warnings: &mut Vec<Warning>) -> topdeck::Result<Deck> {
        match Program::load(objects, &self.options, warnings)? {
            Program::Deck(deck) => Ok(deck),
            _ => Err(Error::NotLinkable(objects[0].name.clone())),
        }
    }
}

/// Shows what clang says as it is, since editors and scripts read that.
fn with_diagnostics<T>(work: impl FnOnce(&mut Vec<Warning>) -> topdeck::Result<T>) -> Result<T> {
    with_warnings(|warnings| {
        let result = work(warnings);
        for warning in warnings.extract_if(.., |warning| matches!(warning, Warning::Diagnostics { .. })) {
            let Warning::Diagnostics { text, .. } = warning else { continue };
            tell(text);
        }
        result
    })
}
