use crate::rig::Folder;

#[test]
fn the_fizzbuzz_example_plays_from_source_cards_and_assembly() {
    let word = |n: u32| match (n % 3, n % 5) {
        (0, 0) => "FizzBuzz".into(),
        (0, _) => "Fizz".into(),
        (_, 0) => "Buzz".into(),
        _ => n.to_string(),
    };
    let expected: String = (1..=100).map(|n| word(n) + "\n").collect();
    let folder = Folder::with_examples(&["fizzbuzz.c"]);
    assert_eq!(folder.run("run fizzbuzz.c", "").output(), expected);

    folder.run("build fizzbuzz.c -Oz -o deck.cards", "").output();
    assert_eq!(folder.run("run deck.cards", "").output(), expected);
    folder.run("build fizzbuzz.c -Oz -o deck.s", "").output();
    assert_eq!(folder.run("build deck.s -o -", "").output(), folder.read("deck.cards"));
    assert!(folder.read("deck.s").contains("; fizzbuzz.c:6  if (n % 15 == 0)"), "{}", folder.read("deck.s"));
    folder.run("build fizzbuzz.c -o deck.ll", "").output();
    assert!(folder.read("deck.ll").contains("define "));
}

#[test]
fn either_player_can_win_the_duel() {
    let folder = Folder::with_examples(&["duel.c"]);
    folder.run("build duel.c -o duel.cards", "").output();
    let winner = |seed| {
        let ran =
            folder.run(&format!("run duel.cards --seed {seed} --report out.json"), "yes\nwhat\n Y\r\nn\n".repeat(200));
        let winner = ["Alice", "Bob"][ran.code as usize];
        assert!(ran.out.ends_with(&format!("{winner} wins!\n")), "{}", ran.out);
        assert_eq!(folder.json("out.json")["outcome"], winner.to_lowercase());
        winner
    };
    assert_eq!((0..12).map(winner).collect::<std::collections::HashSet<_>>().len(), 2);
    assert!(folder.run("run duel.cards --seed 0", "").output().ends_with("agree to a draw.\n"));
}

#[test]
fn faults_name_the_function_and_the_line() {
    let folder = Folder::with_files(&[
        ("zero.c", "volatile unsigned zero;\nint main(void) {\n  return 7 / zero;\n}"),
        (
            "frames.c",
            "int dive(volatile int *p) {\n  volatile int a[9];\n  a[*p] = 0;\n  return dive(a) + *p;\n}\nint main(void) { int i = 0; return dive(&i); }",
        ),
        ("calls.c", "volatile int v;\nvoid dive(void) { if (!v) dive(); v = 0; }\nint main(void) { dive(); }"),
    ]);
    folder.run("run zero.c", "").fails(125, &["division by zero in main (", "zero.c:3)"]);
    folder.run("run frames.c --stack 500", "").fails(125, &["stack exhausted in dive (", "frames.c"]);
    folder.run("run calls.c --max-call-depth 1000", "").fails(124, &["stack exhausted", "in dive ("]);
    folder.run("run zero.c --memory 100 --stack 200", "").fails(2, &["--stack"]);
}

#[test]
fn a_profile_names_functions_and_source_lines() {
    let source = "volatile unsigned v;\n__attribute__((noinline)) void spin(void) {\n  while (v < 1000) v++;\n}\nint main(void) { spin(); }";
    let profile = Folder::with("spin.c", source).run("run spin.c --profile", "").err;
    let first_rows: Vec<&str> = profile.split("\n\n").map(|table| table.lines().nth(1).unwrap()).collect();
    assert!(first_rows[0].ends_with(" spin") && first_rows[1].ends_with(" while (v < 1000) v++;"), "{profile}");
}
