//! Embeds the C library's source in the crate, with a hash of it that names its folder in the cache.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = |variable| PathBuf::from(env::var_os(variable).expect("cargo sets this variable"));
    let root = folder("CARGO_MANIFEST_DIR").join("runtime");
    println!("cargo::rerun-if-changed=runtime/");

    let mut names = Vec::new();
    list_files(&root, "include", &mut names)?;
    list_files(&root, "src", &mut names)?;
    names.sort();

    let mut hasher = DefaultHasher::new();
    let mut entries = String::new();
    for name in names {
        let path = root.join(&name);
        (&name, fs::read(&path)?).hash(&mut hasher);
        writeln!(entries, "    ({name:?}, include_str!({path:?})),").expect("a String takes any text");
    }
    let hash = hasher.finish();
    let text = format!("const FILES: &[(&str, &str)] = &[\n{entries}];\nconst SOURCE_HASH: u64 = {hash};\n");
    fs::write(folder("OUT_DIR").join("runtime_files.rs"), text)
}

fn list_files(root: &Path, folder: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            list_files(root, &name, names)?;
        } else {
            names.push(name);
        }
    }
    Ok(())
}
