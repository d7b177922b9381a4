//! A Makefile's rule for the headers that a source reads.

use super::flags::Rule;
use std::path::{Path, PathBuf};

impl Rule {
    /// `output` is the target unless the flags name others.
    pub fn text(&self, output: &Path, source: &Path, headers: &[PathBuf]) -> String {
        let targets = if self.targets.is_empty() { escaped(output) } else { self.targets.join(" ") };
        let mut text = format!("{targets}: {}", escaped(source));
        let headers = headers.iter().map(|header| escaped(header.strip_prefix(".").unwrap_or(header)));
        text.extend(headers.clone().map(|header| format!(" \\\n  {header}")));
        text.extend(headers.filter(|_| self.has_empty_rules).map(|header| format!("\n{header}:")));
        text + "\n"
    }
}

pub fn escaped(file: &Path) -> String {
    file.to_string_lossy().replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#")
}
