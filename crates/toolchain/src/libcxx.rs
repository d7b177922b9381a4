//! Finds the headers of libc++, LLVM's C++ library, and knows which symbols a program expects of its compiled part.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Clang, Error};

/// Where libc++ is, from the folder of clang's own headers: `PREFIX/lib/clang/22` goes with `PREFIX/include/c++/v1`.
const LEVELS_ABOVE_RESOURCES: usize = 3;
const HEADERS: &str = "include/c++/v1";

/// The first libc++ whose headers go with our part of the library.
pub const OLDEST_LIBCXX: u32 = 19;

/// How the Itanium ABI's names begin.
const SYMBOL_PREFIXES: [&str; 4] = ["_Z", "__cxa_", "__gxx_", "__dynamic_cast"];

/// The headers of libc++ that were installed with a clang.
pub struct Libcxx {
    /// The folder that has `<vector>`.
    pub headers: PathBuf,
}

impl Libcxx {
    /// Looks beside clang's own headers, since each version of libc++ needs a clang of about its own age.
    pub fn find(clang: &Clang) -> Result<Libcxx, Error> {
        let program = clang.program.display().to_string();
        let version = clang.version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or_default();
        if version < OLDEST_LIBCXX {
            return Err(Error::ClangTooOldForCpp { program, version });
        }
        let output = Command::new(&clang.program).arg("-print-resource-dir").output();
        let output = output.map_err(|cause| Error::Run { program: format!("clang as `{program}`"), cause })?;
        let resources = String::from_utf8_lossy(&output.stdout);
        let prefix = Path::new(resources.trim()).ancestors().nth(LEVELS_ABOVE_RESOURCES).unwrap_or(Path::new("/"));
        let headers = prefix.join(HEADERS);
        if headers.join("__config").is_file() {
            return Ok(Libcxx { headers });
        }
        Err(Error::NoLibcxx { program, version, folder: headers })
    }
}

/// Whether a symbol that neither the program nor the C library defines may be the C++ library's.
pub fn may_define(symbol: &str) -> bool {
    SYMBOL_PREFIXES.iter().any(|prefix| symbol.starts_with(prefix))
}
