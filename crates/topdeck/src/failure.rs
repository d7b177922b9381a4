//! topdeck's own failures, and their exit codes.

use crate::interrupt;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use topdeck_machine::TextError;

pub type Result<T> = std::result::Result<T, Failure>;

const USAGE: u8 = 2;
const LIMIT: u8 = 124;
pub const OTHER: u8 = 125;

/// An error shows this much of its line on each side of the mistake's start.
const CONTEXT_BYTES: usize = 2000;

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

    pub fn is_limit(&self) -> bool {
        self.code == LIMIT
    }

    /// Shows the mistake in its line of `text`.
    pub fn in_text(file: &Path, text: &str, error: &TextError) -> Failure {
        let start = text[..error.span.start].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let line = text[start..].split(['\n', '\r']).next().unwrap_or_default();
        let mistake = error.span.start - start;
        if mistake > CONTEXT_BYTES {
            return Failure::other(format!("{}\n --> {}:{}", error.message, file.display(), error.line));
        }
        let line = &line[..line.floor_char_boundary(mistake + CONTEXT_BYTES)];
        let snippet = Snippet::source(line)
            .path(file.display().to_string())
            .line_start(error.line as usize)
            .annotation(AnnotationKind::Primary.span(mistake..line.len().min(error.span.end - start)));
        let help = error.help.iter().map(|help| Level::HELP.message(help));
        let report = Level::ERROR.primary_title(&error.message).element(snippet).elements(help);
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

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when nobody is reading.
pub fn tell(message: impl Display) {
    writeln!(anstream::stderr(), "{message}").ok();
}
