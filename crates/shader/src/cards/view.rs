//! The card machine's panes on the console.

use topdeck_machine::{Card, Condition, Direction, Instruction, Triple, cores};

use super::CardsDesign;
use crate::Rect;
use crate::builder::{Builder, Texts};
use crate::console::Panes;

const LABELS: Texts = &[
    ("MACHINE", "MAGIC: THE GATHERING"),
    ("ALICE_INPUT", "● WAITING FOR ALICE"),
    ("BOB_INPUT", "● WAITING FOR BOB"),
    ("DRAW", "■ A DRAW"),
    ("ALICE", "■ ALICE WINS"),
    ("BOB", "■ BOB WINS"),
    ("LIBRARY", "ALICE'S LIBRARY · {first} lands, three to a step"),
    ("CREATURES", "BOB'S CREATURES · their +1/+1 counters are registers"),
    ("MICE", "MOUSE TOKENS · memory, from cell 0"),
    ("PICTURE", "SHARED PICTURE · {first} × {second}"),
    ("TABLES", "CORES · {first}"),
    ("ONE_TABLE", "CORE {first}"),
    ("SNOW_COVERED", "Snow-Covered"),
    ("BASIC_LAND", "Basic Land"),
    ("BASIC_SNOW_LAND", "Basic Snow Land"),
    ("REGISTER_NAME", "r{first}"),
    ("FLAG", "flag {first}"),
    ("CALL_DEPTH", "call depth {first}"),
    ("STEPS", "steps"),
    ("LAMP_RUNNING", "playing"),
    ("LAMP_BARRIER", "at a barrier"),
    ("LAMP_FETCH", "fetching"),
    ("LAMP_HALTED", "halted"),
    ("LAMP_FAILED", "failed"),
];

/// The creature types of the registers.
const CREATURES: [&str; 12] = [
    "Aurochs",
    "Brushwagg",
    "Camarid",
    "Druid",
    "Elephant",
    "Ferret",
    "Graveborn",
    "Hamster",
    "Imp",
    "Jackal",
    "Kithkin",
    "Licid",
];
const COLOURS: usize = 6;
/// What `topdeck_show_large` adds to the picture's height.
const COVERS_SCREEN: u32 = 1 << 16;

/// The room for the cores' lamps, in font pixels, and the largest that one is drawn.
const LAMP_ROOM: (u32, u32) = (640, 112);
const LARGEST_LAMP: u32 = 56;

pub fn panes(computer: &CardsDesign) -> Panes {
    let usual = Panes::USUAL;
    if computer.cores.is_some() {
        return usual;
    }
    Panes {
        program: Rect { height: 19, ..usual.program },
        registers: Rect { y: 25, height: 13, ..usual.registers },
        ..usual
    }
}

pub fn declare(computer: &CardsDesign, builder: &mut Builder) {
    builder.texts(LABELS);
    builder.text_table("ROM_FORMS", Triple::all().flat_map(texts_of));
    builder.text_table("ROM_LANDS", Card::all().take(COLOURS).map(|card| card.name().into()));
    builder.text_table("ROM_CREATURES", CREATURES.map(String::from));
    builder.include(include_str!("../../wgsl/cards/view.wgsl"));
    builder.include(include_str!("../../wgsl/cards/view_lands.wgsl"));
    let Some(count) = computer.cores else {
        return builder.include(include_str!("../../wgsl/cards/view_alone.wgsl"));
    };
    builder.include(include_str!("../../wgsl/cards/view_together.wgsl"));
    let (side, across) = lamp_grid(count);
    builder.constants(&[
        ("LAMP_SIDE", side),
        ("LAMPS_ACROSS", across),
        ("FRAME_START", cores::FRAME_START),
        ("FRAME_WIDTH", cores::FRAME_WIDTH),
        ("FRAME_HEIGHT", cores::FRAME_HEIGHT),
        ("FRAME_COVERS", COVERS_SCREEN),
    ]);
}

/// The side of the largest lamps that fit, and how many stand in a row.
fn lamp_grid(cores: u32) -> (u32, u32) {
    let (width, height) = LAMP_ROOM;
    let side = (1..=LARGEST_LAMP).rfind(|side| (width / side) * (height / side) >= cores).unwrap_or(1);
    (side, cores.div_ceil(cores.div_ceil(width / side)))
}

/// Its [`form`], in which `Y`, `Z` and `#` after a `$` become the ROM's three blanks.
fn texts_of(triple: Triple) -> [String; 2] {
    form(triple).map(|text| text.replace("$Y", "{line}").replace("$Z", "{column}").replace("$#", "{detail}"))
}

/// How a triple is written and what it does, with blanks for its second and third symbols, and for the digit they make.
fn form(triple: Triple) -> [String; 2] {
    use Instruction::*;
    let Some(instruction) = triple.decode() else { return ["undefined".into(), String::new()] };
    let (operands, meaning) = match instruction {
        Add(..) => (" r$Y, r$Z", "r$Y += r$Z"),
        SubCond(..) => (" r$Z, r$Y", "r$Z -= r$Y, if it can"),
        Sub1Cond(_) => (" r$Z", "r$Z -= 1, if it can"),
        AInput(_) => (" r$Y", "Alice names r$Y"),
        BInput(_) => (" r$Y", "Bob names r$Y"),
        SetF(_) => (" r$Y", "r$Y = flag"),
        SetNF(_) => (" r$Y", "r$Y = not flag"),
        Rand6(_) => (" r$Y", "roll a d6 into r$Y"),
        Rand20(_) => (" r$Y", "roll a d20 into r$Y"),
        Jump(condition, direction, distance) => {
            let distance = if distance == 0 { "r0" } else { "$Z" };
            return [format!("{} {distance}", instruction.mnemonic()), jump_meaning(condition, direction, distance)];
        }
        CallFwd => ("", "call, r0 ahead"),
        CallBwd | CallBwdR => ("", "call, r0 back"),
        Return(length) => (if length == 0 { " r0" } else { " $Z" }, "back to the caller"),
        HaltD => ("", "the game is a draw"),
        HaltA => ("", "Alice wins the game"),
        HaltB => ("", "Bob wins the game"),
        Add1(_) => (" r$Z", "r$Z += 1"),
        Halve(_) => (" r$Z", "r$Z /= 2"),
        Output(_) => (" r$Z", "print r$Z"),
        Divide(_) => (" r$Z", "r6, r$Z = r$Z divmod r0"),
        Move(..) => (" r$Y, r$Z", "r$Y = r$Z"),
        Zero(_) => (" r$Y", "r$Y = 0"),
        Mult(..) => (" r$Z, r$Y", "r$Z *= r$Y"),
        DivCeil(..) => (" r$Y, r$Z", "r$Y /= r$Z, rounded up"),
        Store(..) => (" r$Z, r$Y", "cell [r$Z] = r$Y"),
        Load(..) => (" r$Y, r$Z", "r$Y = cell [r$Z]"),
        NumBuild(_) => (" $#", "digit $# into r0"),
        FLess(..) => (" r$Z, r$Y", "is r$Z < r$Y?"),
        FIsZero(_) => (" r$Z", "is r$Z = 0?"),
    };
    [format!("{}{operands}", instruction.mnemonic()), meaning.into()]
}

fn jump_meaning(condition: Condition, direction: Direction, distance: &str) -> String {
    let way = if direction == Direction::Forward { "skip" } else { "go back" };
    match condition {
        Condition::Always => format!("{way} {distance}"),
        Condition::FlagSet => format!("{way} {distance} if flag"),
        Condition::FlagClear => format!("{way} {distance} if no flag"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_is_spelt_as_in_assembly() {
        for triple in Triple::all().filter(|it| it.decode().is_some()) {
            let [_, y, z] = triple.symbols();
            let blanks = [("{line}", y), ("{column}", z), ("{detail}", 12 * y + z)];
            let [text, _] = texts_of(triple);
            let text = blanks.iter().fold(text, |text, (blank, number)| text.replace(blank, &number.to_string()));
            assert_eq!(text, triple.to_string());
        }
    }

    #[test]
    fn every_core_has_a_lamp_within_the_pane() {
        for cores in 1..=cores::MAX_CORES {
            let (side, across) = lamp_grid(cores);
            assert!(side >= 4 && side * across <= LAMP_ROOM.0 && side * cores.div_ceil(across) <= LAMP_ROOM.1);
        }
    }
}
