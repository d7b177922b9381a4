use crate::Desk;
use std::fs;

const COUNT: (&str, &str) = ("count.s", "Add1 r2\nHaltD");
const COUNT_CARDS: &str = "Forest\nIsland\nSwamp\nForest\nPlains\nPlains\n";

#[test]
fn the_output_follows_its_extension_or_emit() {
    let desk = Desk::with(&[COUNT]);
    for arguments in ["count.s -o a.cards", "a.cards -o b.s", "b.s -o c.txt", "b.s -o d.txt --emit cards"] {
        desk.succeeds(&format!("build {arguments}"), "");
    }
    assert_eq!([desk.read("a.cards"), desk.read("d.txt")], [COUNT_CARDS; 2]);
    assert!(desk.read("c.txt").starts_with("2 Plains\n1 Island\n1 Swamp\n2 Forest\n4 Ancient Tomb\n"));
}

#[test]
fn text_may_be_utf16_of_either_order() {
    let desk = Desk::with(&[]);
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> =
            "\u{feff}森\r\n島\r\nSwamp\r\nforest\r\n2x 平地".encode_utf16().flat_map(to_bytes).collect();
        fs::write(desk.path("pasted.CARDS"), bytes).unwrap();
        assert_eq!(desk.succeeds("build pasted.CARDS -o -", ""), COUNT_CARDS);
    }
}

#[test]
fn a_mistake_is_shown_in_place_and_the_old_output_stays() {
    let desk = Desk::with(&[("typo.cards", "Island\r\n2 Swmap\r\n"), ("out.s", "precious")]);
    let ran = desk.topdeck("build typo.cards -o out.s", "");
    let expected = "\
error: unknown card `Swmap`
 --> typo.cards:2:3
  |
2 | 2 Swmap
  |   ^^^^^
  |
  = help: the nearest name is `Swamp`
";
    assert_eq!((ran.code, ran.err.as_str()), (125, expected));
    assert_eq!(desk.read("out.s"), "precious");
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 2);
}

#[test]
fn requests_that_make_no_sense_are_refused() {
    let desk = Desk::with(&[COUNT, ("empty.cards", "")]);
    desk.fails("build count.s -o count.s", 2, &["count.s is an input"]);
    desk.fails("build count.s -o deck.pdf", 2, &["deck.pdf", "--emit"]);
    desk.fails("build count.s -o count.ll", 2, &["no LLVM IR"]);
    desk.fails("run count.s empty.cards", 2, &["cannot be linked"]);
    desk.fails("run notes.doc", 2, &["notes.doc", ".cards"]);
    desk.fails("run missing.s", 125, &["cannot read missing.s"]);
    desk.fails("run empty.cards", 125, &["empty.cards:1", "no cards"]);
    desk.fails("build count.s -o nowhere/a.cards", 125, &["cannot write nowhere/a.cards"]);
}

#[cfg(unix)]
#[test]
fn writing_through_a_link_keeps_the_link() {
    let desk = Desk::with(&[COUNT, ("real.cards", "old")]);
    std::os::unix::fs::symlink("real.cards", desk.path("link.cards")).unwrap();
    desk.succeeds("build count.s -o link.cards", "");
    assert_eq!(desk.read("real.cards"), COUNT_CARDS);
}
