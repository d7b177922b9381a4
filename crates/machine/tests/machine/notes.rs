use crate::program;
use topdeck_machine::assembly::{Bounds, Origin, Trap, Watch, assemble};
use topdeck_machine::notes::{self, Heading, Settings};
use topdeck_machine::{Deck, Footprint, Program, Question, Reg};

const CARDS: &str = "\
#@ topdeck notes 1
#@ in \"main\" \"a.c\" 3
Forest\nIsland\nSwamp
#@ line 4
#@ stderr before Output r2
Forest\nMountain\nSwamp
Forest\nPlains\nPlains
";

fn mistake(cards: &str) -> String {
    notes::read_cards(cards).unwrap_err().to_string()
}

#[test]
fn every_note_is_read_as_it_was_written() {
    let odd = "\"; # // \\ \n\r\nIsland\u{b}\u{1c}\u{85}\u{2028}\u{feff}\u{e0001} 表 before ";
    let (mut program, register) = (program("Add1 r2|Output r2|Load r1, r2|HaltD"), Reg::new(11));
    program.item_addresses.clear();
    let origin = |function: &str, line| Origin { function: function.into(), file: odd.into(), line };
    let long = "f".repeat(1000);
    program.origins = (0..).zip([origin(odd, 1), origin(odd, 0), origin(&long, 7), origin(&long, 8)]).collect();
    let bounds = |(trap, most)| Watch::Bounds { register, bounds: Bounds { least: 5, most, trap } };
    program.watches.extend([
        (0, Question::ALL.map(|question| Watch::Ask { register, question }).into()),
        (1, vec![Watch::ErrorOutput, Watch::StackLimit { register, limit: u64::MAX }]),
        (2, Trap::ALL.into_iter().zip([9, u64::MAX].into_iter().cycle()).map(bounds).collect()),
        (3, vec![Watch::Abort(odd.into()), Watch::Abort(String::new())]),
    ]);
    let mut footprint = Footprint::default();
    (footprint.fixed, footprint.heap, footprint.stack, footprint.shared) = (9, 16..99, 99..200, Some(3));
    let settings = Settings { numbers: true, cores: Some(2), shared: Some(7), memory: Some(200), stack: Some(101) };
    let heading = Heading { footprint: Some(footprint), settings };

    let text = notes::to_cards(&program, &heading);
    assert!(text.chars().all(|c| c == '\n' || c == '表' || c == ' ' || c.is_ascii_graphic()), "{text}");
    let cards: String = text.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect();
    assert_eq!(cards, program.deck.to_cards());
    for saved in [text.replace('\n', "\r\n"), text.replace('\n', "  \r\r\t"), format!("\u{feff}Deck\n{text}"), text] {
        assert_eq!(notes::read_cards(&saved), Ok((program.clone(), Some(heading.clone()))));
    }
}

#[test]
fn notes_move_with_their_cards() {
    let (edited, _) = notes::read_cards(&CARDS.replace("#@ line", "3 Island\n#@ line")).unwrap();
    assert_eq!((edited.watches_at(2), edited.origin(2).unwrap().line), (&[Watch::ErrorOutput][..], 4));
    assert_eq!(edited.watches.len(), 1);
}

#[test]
fn a_watch_that_has_lost_its_instruction_is_refused() {
    let other = mistake(&CARDS.replace("Mountain", "Island"));
    assert_eq!(other, "line 7: this note is for `Output r2`, but stands before `Add1 r2`");
    assert!(mistake(&format!("Island\n{CARDS}2 Island")).contains("among the three cards"));
    assert!(mistake(&CARDS[..CARDS.find("Forest\nMountain").unwrap()]).contains("after the last card"));
    assert!(mistake(CARDS.split_once('\n').unwrap().1).contains("the start of this deck is missing"));
    assert!(mistake(&CARDS.repeat(2)).contains("line 14: a deck can have only one"));
}

#[test]
fn notes_that_cannot_be_understood_are_refused() {
    assert!(mistake(&CARDS.replace("notes 1", "notes 2")).contains("reads version 1"));
    for (note, said) in [
        ("colour blue", "unknown note `colour`"),
        ("cores 0", "from 1 to 4096"),
        ("numbers please", "the end of the line"),
        ("ask 9999 r1 before Output r2", "a question that this topdeck knows"),
        ("in “main” “a.c” 1", "straight quotes"),
        ("layout fixed 9 heap 5 20 arrays 0 0 stack 0 0", "must lie above"),
    ] {
        assert!(mistake(&CARDS.replace("line 4", note)).contains(said), "{note}");
    }
}

#[test]
fn comments_that_only_look_like_notes_are_comments() {
    let text = "#@ topdeck notes by Alice\n#@ cores 4\n#@ check this\n# topdeck notes 1\n3 Island #@ topdeck notes 1";
    assert_eq!(notes::read_cards(text), Ok((Program::from(Deck::from_cards(text).unwrap()), None)));
}

#[test]
fn assembly_may_be_respelt_and_its_labels_renamed() {
    let text = ";@ topdeck notes 1\n;@ abort \"why\" before Call\n  renamed:\ncall renamed\n\
                ;@ check null r2 from 9 before Load r1, r2\nload 1 R2 ; mine";
    let program = assemble(&notes::read_assembly(text, "a.s").unwrap().0).unwrap();
    assert_eq!(program.watches.keys().collect::<Vec<_>>(), [&0, &2]);
    assert_eq!(program.origin(2).unwrap().to_string(), "renamed (a.s:6)");
    let error = notes::read_assembly(&text.replace("load", "Add1 r2\nload"), "a.s").unwrap_err();
    assert_eq!(error.to_string(), "line 5: this note is for `Load r1, r2`, but stands before `Add1 r2`");
}
