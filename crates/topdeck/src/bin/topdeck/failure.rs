//! The library's errors and warnings in the command line's words, with its flags and exit codes.

use crate::{advice, interrupt};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use topdeck::{Error, Excerpt, Warning};
use topdeck_shader::GraphError;
use topdeck_shader::cards::SizingError;
use topdeck_unity::ExportError;

pub type Result<T> = std::result::Result<T, Failure>;

const USAGE: u8 = 2;
const LIMIT: u8 = 124;
pub const OTHER: u8 = 125;

#[cfg(not(feature = "gpu"))]
pub const NO_GPU: &str = "this topdeck was built without its `gpu` feature, so it can only export shaders\n\
    help: install it again with that feature";

#[derive(Debug)]
pub struct Failure {
    code: u8,
    /// Starts with `error:`, and may hold colours.
    text: String,
}

impl Failure {
    pub fn usage(message: impl Display) -> Failure {
        Failure { code: USAGE, ..Failure::other(message) }
    }

    pub fn limit(message: impl Display) -> Failure {
        Failure { code: LIMIT, ..Failure::other(message) }
    }

    pub fn other(message: impl Display) -> Failure {
        Failure { code: OTHER, text: format!("error: {message}") }
    }

    /// Shows the mistake in its line.
    pub fn in_text(message: &str, help: Option<&str>, at: &Excerpt) -> Failure {
        let Some((line, span)) = &at.line else { return Failure::other(format!("{message}\n --> {at}")) };
        let snippet = Snippet::source(line).path(at.file.display().to_string()).line_start(at.position.line);
        let snippet = snippet.annotation(AnnotationKind::Primary.span(span.clone()));
        let report =
            Level::ERROR.primary_title(message).element(snippet).elements(help.map(|it| Level::HELP.message(it)));
        Failure { code: OTHER, text: Renderer::styled().render(&[report]) }
    }

    pub fn report(self) -> ExitCode {
        if interrupt::was_ctrl_c_pressed() && io::stderr().is_terminal() {
            // The terminal has just shown ^C.
            tell("");
        }
        if interrupt::was_ctrl_c_pressed() || !interrupt::is_pipe_closed() {
            tell(self.text.trim_end());
        }
        ExitCode::from(self.code)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match &error {
            Error::Text { message, help, at } => Failure::in_text(message, help.as_deref(), at),
            _ => Failure { code: exit_code(&error), ..Failure::other(advice::explain(&error)) },
        }
    }
}

fn exit_code(error: &Error) -> u8 {
    match error {
        Error::DeckSize(SizingError::TooManyInstructions(_)) => LIMIT,
        Error::Graph(graph) | Error::Unity(ExportError::Graph(graph)) => {
            if matches!(graph, GraphError::Parameter(_) | GraphError::BufferSize { .. }) { USAGE } else { OTHER }
        }
        Error::UnknownKind(_) | Error::NotLinkable(_) | Error::OutOfRange { .. } | Error::StackTooLarge { .. } => USAGE,
        Error::TooFewShared { .. } | Error::PrivateMemoryTooLarge(_) | Error::TapeTooLong(_) => USAGE,
        Error::BuiltForOneCore(_) => USAGE,
        Error::CellsTooWide(_) | Error::MixedMachines | Error::DeckSize(_) | Error::TooMuchRoom(_) => USAGE,
        Error::QuestWork { .. } | Error::Unity(ExportError::TooLargeForQuest { .. }) => USAGE,
        Error::NotOurs { .. } | Error::ManyCoresOnTable(_) | Error::ManyCoresOnPaper => USAGE,
        _ => OTHER,
    }
}

/// Does something that may have warnings, and shows them whether or not it fails.
pub fn with_warnings<T>(work: impl FnOnce(&mut Vec<Warning>) -> topdeck::Result<T>) -> Result<T> {
    let mut warnings = Vec::new();
    let result = work(&mut warnings);
    for warning in warnings {
        tell(match warning {
            Warning::DoubtfulEncoding { .. } => format!("warning: {warning}\nhelp: {}", advice::ON_ENCODING),
            Warning::BangIsComment(_) => format!("note: {warning}\nhelp: --bang-input makes it the program's input"),
            // A compiler labels its own.
            Warning::Diagnostics { .. } => warning.to_string(),
            Warning::Llvm(_) | Warning::OldFilesLeft(_) => format!("warning: {warning}"),
            _ => format!("note: {warning}"),
        });
    }
    Ok(result?)
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when nobody is reading.
pub fn tell(message: impl Display) {
    writeln!(anstream::stderr(), "{message}").ok();
}
