//! Exported packages: `package` reads their files, and `replay` runs them.

mod package;
mod replay;
