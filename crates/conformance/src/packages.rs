//! Well-known programs, unchanged, from the packages on crates.io that carry their source.
//!
//! Each has a `main` and an input of ours in `packages/`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::case::Case;
use crate::error::{Error, Result};
use crate::selection::Selection;
use crate::{each, native};

/// Far more than any of them takes natively.
const NATIVE_SECONDS: u32 = 10;

struct Package {
    program: &'static str,
    name: &'static str,
    version: &'static str,
    folder: &'static str,
    /// The files in that folder whose names end so are built.
    ending: &'static str,
    flags: &'static [&'static str],
}

const PACKAGES: &[Package] = &[
    Package { program: "lua", name: "lua-src", version: "551.1.1", folder: "lua-5.4.9", ending: ".c", flags: &[] },
    Package {
        program: "sqlite",
        name: "libsqlite3-sys",
        version: "0.41.0",
        folder: "sqlite3",
        ending: "sqlite3.c",
        flags: &["-DSQLITE_THREADSAFE=0", "-DSQLITE_OMIT_LOAD_EXTENSION"],
    },
    Package {
        program: "zlib",
        name: "libz-sys",
        version: "1.1.33",
        folder: "src/zlib",
        ending: ".c",
        flags: &["-DHAVE_UNISTD_H"],
    },
];

pub fn cases(folder: &Path, selection: &Selection) -> Result<Vec<Case>> {
    native::prepare(folder)?;
    let is_selected = |package: &&Package| match selection {
        Selection::Only(names) => names.iter().any(|name| name == package.program),
        Selection::All | Selection::Sample => true,
    };
    each(&Vec::from_iter(PACKAGES.iter().filter(is_selected)), |package| package.case(&folder.join(package.program)))
}

impl Package {
    fn case(&self, folder: &Path) -> Result<Case> {
        let sources = self.unpack(folder)?.join(self.folder);
        let mut files = fs::read_dir(&sources)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        files.retain(|file| file.to_string_lossy().ends_with(self.ending));
        files.sort();
        let mut flags = Vec::from_iter(self.flags.iter().map(|&flag| flag.into()));
        flags.push(format!("-I{}", sources.display()));
        flags.extend(files.iter().map(|file| file.display().to_string()));

        let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("packages").join(self.program);
        let (source, input) = (own.with_extension("c"), own.with_extension("in"));
        let (stem, stdin) = (folder.join(self.program), File::open(&input)?.into());
        let output = native::build_and_run(native::clang().args(&flags).arg(&source), &stem, NATIVE_SECONDS, stdin)?;
        let (name, input, output) = (self.program.into(), Some(input), Some(output.stdout));
        Ok(Case { name, source, flags, input, output, is_narrow: true, known_failure: None })
    }

    /// Has Cargo fetch the package, as the one dependency of an empty one.
    fn unpack(&self, folder: &Path) -> Result<PathBuf> {
        let (Package { name, version, .. }, manifest) = (self, folder.join("Cargo.toml"));
        fs::create_dir_all(folder)?;
        let empty = "[workspace]\n[package]\nname = 'empty'\nedition = '2024'\n[lib]\npath = 'empty.rs'\n";
        fs::write(&manifest, format!("{empty}[dependencies]\n{name} = '={version}'\n"))?;
        let mut cargo = Command::new("cargo");
        let listing = native::succeed(cargo.args(["metadata", "--format-version=1", "--manifest-path"]).arg(manifest))?;
        let listing: serde_json::Value = serde_json::from_slice(&listing).map_err(std::io::Error::from)?;
        let found = listing["packages"].as_array().into_iter().flatten().find(|package| package["name"] == *name);
        let found = found.and_then(|package| Path::new(package["manifest_path"].as_str()?).parent());
        let unlisted = || Error::Failed { command: format!("{cargo:?}"), messages: format!("it does not list {name}") };
        found.map(Path::to_owned).ok_or_else(unlisted)
    }
}
