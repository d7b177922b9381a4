//! Has Cargo build a package and its dependencies, in a target folder within our cache.

use std::env;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use topdeck_backend::Level;

use super::{Rustc, is_debug, link, opt_level, program};
use crate::{Clang, Error, Warning, cache, tool};

pub const MANIFEST: &str = "Cargo.toml";

/// The C that a build script compiles keeps its machine code too, since another script or a macro may be what calls it.
const EMBED_BITCODE: &str = " -Xclang -fembed-bitcode=all";

/// Why a Cargo package gives no program.
#[derive(Debug, thiserror::Error)]
pub enum PackageError {
    #[error("cargo was not found, and {} needs it. Install Rust, or name cargo in CARGO", manifest.display())]
    NoCargo { manifest: PathBuf },
    #[error("{} has no binary{}", manifest.display(), listed(". Name the source file of an example:", examples))]
    NoBinary { manifest: PathBuf, examples: Vec<PathBuf> },
    #[error("{} has several binaries{}", manifest.display(), listed(". Name the source file of one:", roots))]
    SeveralBinaries { manifest: PathBuf, roots: Vec<PathBuf> },
}

fn listed(heading: &str, files: &[PathBuf]) -> String {
    let lines: String = files.iter().map(|file| format!("\n  {}", file.display())).collect();
    if files.is_empty() { lines } else { format!("{heading}{lines}") }
}

/// A binary or an example of some package.
pub struct Target {
    /// As the user named it.
    file: PathBuf,
    manifest: PathBuf,
    workspace: PathBuf,
    /// `bin` or `example`.
    kind: &'static str,
    name: String,
    root: PathBuf,
    required_features: Vec<String>,
    is_default: bool,
}

impl Target {
    /// The one that `cargo run` would choose.
    pub fn of_package(manifest: &Path) -> Result<Target, Error> {
        let (mut binaries, examples): (Vec<_>, Vec<_>) =
            targets(manifest, manifest)?.into_iter().partition(|target| target.kind == "bin");
        if binaries.iter().any(|target| target.is_default) {
            binaries.retain(|target| target.is_default);
        }
        let roots = |targets: Vec<Target>| targets.iter().map(|target| shortened(&target.root)).collect();
        match binaries.len() {
            0 => Err(PackageError::NoBinary { manifest: manifest.into(), examples: roots(examples) }.into()),
            1 => Ok(binaries.remove(0)),
            _ => Err(PackageError::SeveralBinaries { manifest: manifest.into(), roots: roots(binaries) }.into()),
        }
    }

    /// The one whose `main` is in this file, if the nearest package has such.
    pub fn with_root(file: &Path) -> Option<Target> {
        let root = file.canonicalize().ok()?;
        let manifest = root.ancestors().map(|folder| folder.join(MANIFEST)).find(|manifest| manifest.is_file())?;
        let is_wanted = |target: &Target| target.root.canonicalize().is_ok_and(|own| own == root);
        targets(&manifest, file).ok()?.into_iter().find(is_wanted)
    }

    pub fn compile(&self, level: Level, warnings: &mut Vec<Warning>) -> Result<Vec<u8>, Error> {
        let rustc = Rustc { file: &self.file, folder: self.manifest.parent().unwrap_or(&self.workspace) };
        let folder = Folder::lock(&self.workspace)?;
        let (list, host) = (folder.path.join("linked"), rustc.fact("host")?);
        let profile = if is_debug(level) { "dev" } else { "release" };
        let settings = [
            // Then the dependencies are left as bitcode.
            "lto=true".into(),
            "codegen-units=1".into(),
            "incremental=false".into(),
            "debug='line-tables-only'".into(),
            format!(
                "opt-level={}",
                if level.for_size() { format!("'{}'", opt_level(level)) } else { opt_level(level).into() }
            ),
        ];
        let mut command = cargo("rustc", &self.manifest);
        command.args(["--quiet", "--target", &host, "--profile", profile, &format!("--{}", self.kind), &self.name]);
        command.args(self.required_features.iter().flat_map(|feature| ["--features", feature]));
        command.args(settings.map(|setting: String| format!("--config=profile.{profile}.{setting}")));
        command.env("CARGO_TARGET_DIR", &folder.path).env("CARGO_BUILD_BUILD_DIR", &folder.path);
        let mut c_flags = env::var_os("CFLAGS").unwrap_or_default();
        c_flags.push(EMBED_BITCODE);
        command.env("CC", Clang::find()?.program).env("CFLAGS", c_flags);
        command.env("CARGO_INCREMENTAL", "0").arg("--").args(link::arguments(&list));
        run(command, &self.file, warnings)?;
        let module = link::link(&list, &rustc, level, warnings);
        link::remove_temporaries(&list, &rustc);
        module
    }
}

/// Those of the package, or of the default members if the manifest is only a workspace's.
fn targets(manifest: &Path, file: &Path) -> Result<Vec<Target>, Error> {
    let mut command = cargo("metadata", &std::path::absolute(manifest).map_err(Error::reading(manifest))?);
    command.args(["--no-deps", "--format-version=1"]);
    let metadata: Value = serde_json::from_slice(&run(command, file, &mut Vec::new())?)
        .map_err(|cause| Error::reading(manifest)(io::Error::other(cause)))?;
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let members = list(&metadata["workspace_default_members"]);
    let mut targets = Vec::new();
    for package in list(&metadata["packages"]).iter().filter(|package| members.contains(&package["id"])) {
        for target in list(&package["targets"]) {
            let Some(kind) = ["bin", "example"].into_iter().find(|&kind| target["kind"][0] == kind) else { continue };
            targets.push(Target {
                file: file.into(),
                manifest: text(&package["manifest_path"]).into(),
                workspace: text(&metadata["workspace_root"]).into(),
                kind,
                name: text(&target["name"]),
                root: text(&target["src_path"]).into(),
                required_features: list(&target["required-features"]).iter().map(text).collect(),
                is_default: package["default_run"] == target["name"],
            });
        }
    }
    Ok(targets)
}

/// It runs beside the manifest, whose path is absolute, to find the package's own configuration and toolchain.
fn cargo(subcommand: &str, manifest: &Path) -> Command {
    let mut command = Command::new(program("CARGO", "cargo"));
    command.arg(subcommand).arg("--manifest-path").arg(manifest).current_dir(manifest.parent().unwrap_or(manifest));
    command
}

fn run(command: Command, file: &Path, warnings: &mut Vec<Warning>) -> Result<Vec<u8>, Error> {
    tool::finish("cargo", command, file, warnings).map_err(|error| match error {
        Error::Run { cause, .. } if cause.kind() == ErrorKind::NotFound => {
            PackageError::NoCargo { manifest: file.into() }.into()
        }
        error => error,
    })
}

fn shortened(file: &Path) -> PathBuf {
    env::current_dir().ok().and_then(|here| file.strip_prefix(here).ok()).unwrap_or(file).into()
}

/// A workspace's target folder. One build has it at a time, since we read what is there after Cargo has let it go.
struct Folder {
    path: PathBuf,
    _lock: Option<File>,
    /// Stands in for the cache, for one build, where the user has no folder to write to.
    _temporary: Option<tempfile::TempDir>,
}

impl Folder {
    fn lock(workspace: &Path) -> Result<Folder, Error> {
        let cached = |root: PathBuf| -> io::Result<Folder> {
            let path = std::path::absolute(root.join(format!("cargo-{:016x}", cache::hash(workspace))))?;
            fs::create_dir_all(&path)?;
            let lock = File::create(path.join("lock"))?;
            lock.lock()?;
            Ok(Folder { path, _lock: Some(lock), _temporary: None })
        };
        cache::root().and_then(|root| cached(root).ok()).map(Ok).unwrap_or_else(|| {
            let temporary = tempfile::tempdir().map_err(Error::Temporary)?;
            Ok(Folder { path: temporary.path().into(), _lock: None, _temporary: Some(temporary) })
        })
    }
}
