use crate::rig::Folder;
use serde_json::json;

#[test]
fn the_factorial_example_outgrows_every_machine_word() {
    let folder = Folder::with_examples(&["factorial.s"]);
    for simulator in ["fast", "plain"] {
        let output = folder.run(&format!("run factorial.s --numbers --simulator {simulator}"), " 40\r\n").output();
        assert_eq!(output, "815915283247897734345611269596115894272000000000\n");
    }
}

#[test]
fn bytes_pass_through_and_the_end_of_input_is_marked() {
    let folder = Folder::with("echo.s", "AInput r1\nBInput r2\nAInput r3\nOutput r2\nOutput r1\nHaltD");
    assert_eq!(folder.run("run echo.s --report out.json", "\na").output(), "a\n");
    let registers = ["0", "10", "97", "4294967295", "0", "0", "0", "0", "0", "0", "0", "0"];
    assert_eq!(
        folder.untimed_report("out.json"),
        json!({ "outcome": "draw", "steps": 6, "cards": 18, "registers": registers })
    );
}

#[test]
fn the_exit_code_follows_the_outcome() {
    let folder = Folder::with_files(&[("alice.s", "AInput r1\nHaltA"), ("bob.s", "BInput r1\nHaltB")]);
    let code = |file, r1| folder.run(&format!("run {file} --numbers"), r1).code;
    assert_eq!(code("alice.s", "7"), 0);
    assert_eq!(["0", "7", "255", "256", "263"].map(|r1| code("bob.s", r1)), [1, 7, 255, 1, 1]);
}

#[test]
fn input_that_is_no_number_is_refused() {
    let ran = Folder::with("ask.s", "BInput r1\nHaltD").run("run ask.s --numbers", "-5");
    assert_eq!(ran.code, 125);
    assert!(ran.err.starts_with("error: Bob must name a whole number of 0 or more, not \"-5\""), "{}", ran.err);
}

#[test]
fn limits_end_runaway_decks() {
    let folder = Folder::with_files(&[
        ("square.s", "Add1 r1\nMult r1, r1"),
        ("fill.s", "Add1 r1\nStore r1, r1"),
        ("deep.s", "dive: Call dive"),
    ]);
    folder
        .run("run fill.s --max-steps 1000001 --report out.json", "")
        .fails(124, &["after 1000001 steps", "--max-steps"]);
    let report = folder.json("out.json");
    assert_eq!(
        [&report["outcome"], &report["steps"], &report["registers"][1]],
        [&json!("limit"), &json!(1000001), &json!("500001")]
    );
    folder.run("run fill.s --max-memory 1", "").fails(124, &["more than 1 MiB", "--max-memory"]);
    folder.run("run square.s --max-number-bits 5000", "").fails(124, &["5000 bits", "square.s:2"]);
    folder.run("run deep.s", "").fails(124, &["stack exhausted", "dive (deep.s:1)"]);
}

#[test]
fn a_fault_names_the_instruction_and_the_step() {
    let folder = Folder::with("bad.cards", "Forest\n2 Island\n3 Snow-Covered Swamp\nForest\n2 Wastes");
    folder
        .run("run bad.cards --report out.json", "")
        .fails(125, &["undefined instruction (Forest, Wastes, Wastes)", "instruction 2", "step 3"]);
    assert_eq!(folder.json("out.json")["outcome"], "fault");
}

#[test]
fn a_seed_fixes_the_dice() {
    let folder = Folder::with("roll.s", "Rand20 r1\nOutput r1");
    let rolls = |flags| folder.run(&format!("run roll.s --numbers --max-steps 80{flags}"), "").out;
    assert_eq!(rolls(" --seed 1"), rolls(" --seed 1 --simulator plain"));
    assert_ne!(rolls(" --seed 1"), rolls(" --seed 2"));
    assert_ne!(rolls(""), rolls(""));
}

#[test]
fn stats_show_the_table_on_standard_error() {
    let ran = Folder::with("keep.s", "NumBuild 9\nAdd1 r2\nStore r0, r2\nHaltA").run("run keep.s --stats", "");
    assert_eq!(ran.out, "");
    assert!(ran.err.starts_with("Alice wins after 4 steps"), "{}", ran.err);
    assert!(ran.err.ends_with("12 cards (4 instructions)\nr0 = 9, r2 = 1\n[9] = 1\n"), "{}", ran.err);
}

#[test]
fn a_profile_counts_every_step_of_a_long_game() {
    let folder = Folder::with("count.s", "AInput r1\nwait: Sub1Cond r1\nJumpNF wait\nend: HaltD");
    let ran = folder.run("run count.s --numbers --profile --annotate counted.s", "999999");
    let has_row = |text: &str, row: &str| text.lines().any(|line| line.split_whitespace().eq(row.split(' ')));
    for row in ["2000000 100.0% 6 wait", "1000000 50.0% 3 count.s:3 JumpNF wait", "1000000 50.0% 3 Sub1Cond"] {
        assert!(has_row(&ran.err, row), "{}", ran.err);
    }
    assert!(has_row(&folder.read("counted.s"), "JumpNF wait ; 1000000 50.0%"));
    assert_eq!(folder.run("build counted.s -o -", "").output(), folder.run("build count.s -o -", "").output());
}

#[cfg(unix)]
#[test]
fn a_terminal_prompts_each_player_and_forgives_a_slip() {
    let folder = Folder::with("sum.s", "AInput r1\nBInput r2\nAdd r1, r2\nOutput r1\nHaltA");
    let mut terminal = rexpect::session::spawn_command(folder.command("run --numbers sum.s"), Some(60_000)).unwrap();
    for (prompt, answer) in [("Alice> ", "20"), ("Bob> ", "two"), ("Bob> ", "22")] {
        terminal.exp_string(prompt).unwrap();
        terminal.send_line(answer).unwrap();
    }
    assert_eq!(terminal.exp_eof().unwrap(), "42\r\nAlice wins after 5 steps\r\n");
}
