use crate::{assembled, program, run};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use topdeck_machine::assembly::{AssembleError, Assembly, Item, Label, Origin, Watch, assemble, parse};
use topdeck_machine::{Condition, Instruction, Outcome, Reg, play};

fn filler(count: usize) -> String {
    "HaltB|".repeat(count)
}

fn without_filler(source: &str) -> String {
    assembled(source).replace("HaltB|", "").replace("|HaltB", "")
}

#[test]
fn jumps_take_their_shortest_form() {
    let forward = |gap| without_filler(&format!("Jump end|{}end: {}", filler(gap), filler(30_000)));
    assert_eq!(forward(0), "JumpFwd 1|HaltD");
    assert_eq!(forward(11), "JumpFwd 11");
    assert_eq!(forward(12), "NumBuild 12|JumpFwd r0");
    assert_eq!(forward(143), "NumBuild 143|JumpFwd r0");
    assert_eq!(forward(144), "NumBuild 1|NumBuild 0|JumpFwd r0");
    let backward = |gap| without_filler(&format!("top: {}JumpF top|{}", filler(gap), filler(500)));
    assert_eq!(backward(10), "JumpBwdF 11");
    assert_eq!(backward(11), "NumBuild 13|JumpBwdF r0");
    assert_eq!(backward(142), "NumBuild 1|NumBuild 1|JumpBwdF r0");
}

#[test]
fn jumps_and_calls_go_round_the_ring_when_that_is_shorter() {
    assert_eq!(without_filler(&format!("HaltB|top: {}Jump top", filler(500))), "JumpFwd 1");
    assert_eq!(without_filler(&format!("Call f|{}f: Return f", filler(500))), "NumBuild 3|CallBwdR|Return 1");
}

#[test]
fn a_return_counts_its_own_digits() {
    let length = |body| without_filler(&format!("f: {}Return f|HaltB", filler(body)));
    assert_eq!(length(10), "Return 11");
    assert_eq!(length(11), "NumBuild 13|Return r0");
    assert_eq!(length(142), "NumBuild 1|NumBuild 1|Return r0");
}

#[test]
fn generated_digits_never_chain_onto_written_ones() {
    for source in [
        format!("NumBuild 5|here: Jump end|{}end: HaltA|{}", filler(20), filler(20)),
        "NumBuild 5|Call f|HaltA|f: NumBuild 9|Return f".into(),
        format!(
            "Call f|FIsZero r1|JumpNF end|Add1 r1|Jump last|end: HaltA|f: {}Return f|last: NumBuild 7",
            "NumBuild 0|".repeat(20)
        ),
    ] {
        assert_eq!(run(&source).outcome, Ok(Outcome::Alice), "{source}");
    }
}

#[test]
fn a_table_takes_the_smallest_stride() {
    let table = |index, gap| {
        without_filler(&format!("JumpTable {index}, a, b, c|c: {}a: HaltB|b: {}", filler(gap), filler(400)))
    };
    assert_eq!(table("r2", 1), "Move r0, r2|JumpFwd r0|JumpFwd 2|JumpFwd 2");
    assert!(table("r2", 20).starts_with("Move r0, r2|Add r0, r0|JumpFwd r0|"));
    assert!(table("r2", 200).starts_with("NumBuild 3|Mult r0, r2|JumpFwd r0|"));
    assert!(table("r0", 200).starts_with("Add r0, r0|Add r0, r0|JumpFwd r0|"));
}

/// Pieces of code in a random order and at random distances, which call and jump to one another. Each prints its
/// number, so the output shows whether every transfer arrived.
fn random_tour(random: &mut ChaCha8Rng) -> (String, Vec<u8>) {
    let stops = random.random_range(1..12);
    let spread = [3, 14, 160][random.random_range(0..3)];
    let mut expected = Vec::new();
    let mut pieces = vec![format!("s{stops}: HaltA|")];
    for stop in 0..stops {
        let next = stop + 1;
        let stray = ["", "NumBuild 77|"][random.random_range(0..2)];
        let transfer = match random.random_range(0..4) {
            0 => format!("{stray}Jump s{next}|"),
            1 => format!("FIsZero r9|{stray}JumpNF s0|{stray}JumpF s{next}|"),
            2 => {
                let mut targets: Vec<_> =
                    (0..random.random_range(1..6)).map(|_| random.random_range(0..=stops)).collect();
                let chosen = random.random_range(0..targets.len());
                targets[chosen] = next;
                let targets: String = targets.iter().map(|target| format!(", s{target}")).collect();
                let (load, index) =
                    [(format!("Move r3, r0|{stray}"), "r3"), (String::new(), "r0")][random.random_range(0..2)].clone();
                format!("NumBuild {chosen}|{load}JumpTable {index}{targets}|")
            }
            _ => {
                // The function calls itself once, and its return may lie anywhere in the deck.
                pieces.push(format!(
                    "f{stop}: Sub1Cond r2|JumpF out{stop}|{stray}Call f{stop}|Output r1|Jump out{stop}|"
                ));
                pieces.push(format!("out{stop}: {stray}Return f{stop}|"));
                expected.push(stop);
                format!("Add1 r2|{stray}Call f{stop}|Jump s{next}|")
            }
        };
        expected.push(stop);
        pieces.push(format!("s{stop}: NumBuild {stop}|Move r1, r0|Output r1|{transfer}"));
    }
    pieces.shuffle(random);
    let body: String = pieces.iter().map(|piece| filler(random.random_range(0..spread)) + piece).collect();
    (format!("Jump s0|{body}"), expected)
}

#[test]
fn random_transfers_arrive_and_print_back_to_the_same_cards() {
    for seed in 0..1500 {
        let (source, expected) = random_tour(&mut ChaCha8Rng::seed_from_u64(seed));
        let assembly = parse(&source.replace('|', "\n"), "tour.s").unwrap();
        let direct = assemble(&assembly).unwrap();
        let game = play(&direct, b"", 10_000);
        assert_eq!((game.outcome, game.output), (Ok(Outcome::Alice), expected), "seed {seed}");
        assert_eq!(program(&assembly.to_string()).deck, direct.deck, "seed {seed}");
    }
}

#[test]
fn a_long_run_of_jumps_that_push_each_other_out_of_reach_settles() {
    // Each jump spans the next one and reaches exactly 11, until the last one grows.
    const JUMPS: u32 = 60_000;
    let halts = |count| vec![Item::Instruction(Instruction::HaltB); count];
    let mut items = Vec::new();
    for jump in 1..=JUMPS {
        items.push(Item::Jump(Condition::Always, Label(jump)));
        items.extend([halts(2), vec![Item::Label(Label(jump - 1))], halts(6)].concat());
    }
    items.extend([halts(4), vec![Item::Label(Label(JUMPS))], halts(20)].concat());
    let program = assemble(&Assembly { items, labels: vec![String::new(); JUMPS as usize + 1] }).unwrap();
    assert_eq!(program.deck.triples().len(), 10 * JUMPS as usize + 24);
}

#[test]
fn awkward_names_and_notes_print_as_text_that_assembles() {
    let origin = Origin { function: "main".into(), file: "a.c".into(), line: 3 };
    let labels = ["r1", "a b::c", "a_b__c", "", "7"].map(String::from).to_vec();
    let mut items = vec![Item::Comment("two\nlines".into())];
    items.extend((0..5).flat_map(|label| [Item::Label(Label(label)), Item::Call(Label(4 - label))]));
    items.extend([
        Item::Origin(origin.clone().into()),
        Item::Watch(Watch::ErrorOutput),
        Item::Instruction(Instruction::Output(Reg::R1)),
    ]);
    let assembly = Assembly { items, labels };
    let direct = assemble(&assembly).unwrap();
    assert_eq!(program(&assembly.to_string()).deck, direct.deck);
    assert_eq!(direct.item_addresses, [0, 0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 10]);
    assert_eq!((direct.origin(9), direct.origin(10)), (None, Some(&origin)));
    assert_eq!(direct.watches_at(10), [Watch::ErrorOutput]);
}

#[test]
fn malformed_assembly_is_refused() {
    let error = |items| assemble(&Assembly { items, labels: vec!["a".into()] }).unwrap_err();
    let (label, self_move) = (Item::Label(Label(0)), Instruction::Move(Reg::R1, Reg::R1));
    assert_eq!(error(vec![]), AssembleError::Empty);
    assert_eq!(error(vec![Item::Call(Label(0))]), AssembleError::UndefinedLabel("a".into()));
    assert_eq!(error(vec![label.clone(), label, Item::Call(Label(0))]), AssembleError::DuplicateLabel("a".into()));
    assert_eq!(error(vec![Item::Instruction(self_move)]), AssembleError::Unencodable(self_move));
    assert_eq!(error(vec![Item::JumpTable(Reg::R1, vec![])]), AssembleError::EmptyTable);
}
