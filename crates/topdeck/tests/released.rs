//! Files that earlier versions of topdeck wrote keep playing. Never write these files again: add new ones.

use crate::rig::{Folder, checkout};

fn released() -> Folder {
    let folder = Folder::new();
    folder.copy(&checkout("crates/topdeck/tests/released"), "");
    folder
}

#[test]
fn cards_assembly_and_cartridges_play_on_the_cpu() {
    let folder = released();
    for file in ["fizzbuzz.cards", "fizzbuzz.s", "fizzbuzz.png"] {
        folder.run(&format!("run {file}"), "").prints(folder.bytes("fizzbuzz.out"));
    }
}
