//! Cargo notices a change in an embedded file, but not a new file in the embedded folder.

fn main() {
    println!("cargo::rerun-if-changed=runtime/");
    println!("cargo::rerun-if-changed=replacements/");
}
