//! `--save-state` and `--resume`.

use crate::rig::Folder;

/// It has data to build, a heap, a deep stack while it waits, and dice.
const GAME: &str = r#"#include <stdio.h>
    #include <stdlib.h>
    #include <topdeck.h>
    static const char greeting[] = "A program that keeps its words, and gives them back the last first, each with a roll.";
    static void keep(int depth) {
      char *word = malloc(20);
      int roll = topdeck_rand20();
      if (scanf("%19s", word) != 1) return;
      printf("%c%c ", greeting[depth * 7], *word);
      keep(depth + 1);
      printf("%s %d\n", word, roll + topdeck_rand20());
    }
    int main(void) { keep(0); }"#;

const FAST: &str = "--simulator fast";
const PLAIN: &str = "--simulator plain";

fn game() -> Folder {
    let folder = Folder::with("game.c", GAME);
    folder.run("build game.c -o game.cards", "").output();
    folder
}

/// Plays a game in three parts, each on its engine, and compares that with one run.
fn play_in_parts(engines: [&str; 3]) {
    let folder = game();
    let whole = folder.run("run game.cards --seed 3 --report whole.json", "one two three four\n").output();
    let run = |part: usize, flags: &str, input: &str| {
        folder.run(&format!("run game.cards --seed 3 --report part.json {flags} {}", engines[part]), input).output()
    };
    let first = run(0, "--save-state first", "one two ");
    assert_eq!(folder.json("part.json")["outcome"], "paused");
    let steps = folder.json("part.json")["steps"].as_u64().unwrap();
    let second = run(1, &format!("--resume first --save-state second --max-steps {steps}"), "");
    let third = run(2, "--resume second", "three four\n");
    assert_eq!(first + &second + &third, whole);
    for key in ["outcome", "steps", "registers"] {
        assert_eq!(folder.json("part.json")[key], folder.json("whole.json")[key], "{key}");
    }
}

#[test]
fn a_game_in_parts_is_the_whole_game() {
    play_in_parts([FAST, PLAIN, FAST]);
    play_in_parts([PLAIN, FAST, PLAIN]);
}

#[cfg(feature = "gpu")]
#[test]
fn a_game_passes_between_the_cpu_and_the_shader() {
    play_in_parts(["--on shader", FAST, "--on shader"]);
}

/// Core 0 reads while the others wait at a barrier, or for a ticket.
#[cfg(feature = "gpu")]
#[test]
fn a_game_of_many_cores_is_saved_and_goes_on_anywhere() {
    let source = r#"#include <stdio.h>
        #include <topdeck.h>
        TOPDECK_SHARED unsigned total, tickets, letters[5];
        int main(void) {
          unsigned core = topdeck_core();
          for (int turn = 0; turn < 3; turn++) {
            topdeck_atomic_add(&total, topdeck_rand20() + core);
            letters[core] += core ? core & 1 ? topdeck_atomic_fetch_add(&tickets, 1) : turn : getchar();
            topdeck_barrier();
            if (!core) printf("%u %u %u %u\n", total, letters[0], letters[3], letters[4]);
          }
        }"#;
    let folder = Folder::with("a.c", source);
    folder.run("build a.c --cores 5 -o a.cards", "").output();
    let run = |flags: &str, input| folder.run(&format!("run a.cards {flags} --report r.json --seed 3"), input);
    let (whole, steps) = (run(FAST, "abc").output(), folder.json("r.json")["steps"].clone());
    for [one, other] in [[FAST, "--on shader"], ["--on shader", FAST]] {
        let first = run(&format!("--save-state first {one}"), "a").output()
            + &run(&format!("--resume first --save-state s {other}"), "b").output();
        assert_eq!(first.lines().count(), 2);
        for engine in [FAST, PLAIN, one] {
            assert_eq!(first.clone() + &run(&format!("--resume s {engine}"), "c").output(), whole, "{engine}");
            assert_eq!(folder.json("r.json")["steps"], steps, "{engine}");
        }
    }
    folder.run("export web a.cards --resume s -o site", "").output();
    run("--resume s --cores 4", "").fails(125, &["5 cores", "same --cores"]);
}

/// A core adds to more cells than the shader keeps for it, so the file lists some as forgotten.
#[cfg(feature = "gpu")]
#[test]
fn a_race_that_the_shader_forgot_stops_on_the_cpu_too() {
    let source = r#"#include <stdio.h>
        #include <topdeck.h>
        TOPDECK_SHARED unsigned counts[400];
        int main(void) {
          for (int at = 0; at < 400; at++) topdeck_atomic_add(&counts[at], 1);
          if (!topdeck_core() && getchar() == 'r') printf("%u\n", counts[7]);
          topdeck_barrier();
          if (!topdeck_core()) printf("%u\n", counts[7]);
        }"#;
    let folder = Folder::with("a.c", source);
    folder.run("build a.c --cores 256 -o a.cards", "").output();
    folder.run("run a.cards --on shader --interpret --save-state s", "").prints("");
    folder.run("run a.cards --resume s", "b").prints("256\n");
    folder.run("run a.cards --resume s", "r").fails(125, &["a race", "a.c:6", "put a barrier"]);
}

#[test]
fn a_game_pauses_at_any_step() {
    let folder = Folder::with(
        "a.c",
        "#include <stdio.h>\nint main(void) { for (volatile int i = 0; i < 9; i++) printf(\"%d\", i); }",
    );
    let first = folder.run("run a.c --max-steps 100 --save-state s", "").output();
    assert!(first.len() < 9);
    assert_eq!(first + &folder.run("run a.c --resume s", "").output(), "012345678");
    folder.run("run a.c --save-state never", "").says(0, &["warning", "never is not written"]);
    assert!(!folder.path("never").exists());
}

#[test]
fn a_damaged_or_foreign_state_is_refused() {
    let folder = game();
    folder.run("run game.cards --save-state good", "one ").output();
    let good = folder.bytes("good");
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 1;
    let later = [b"topdeck state 2", &good[15..]].concat();
    let cases =
        [(&flipped[..], "damaged"), (&good[..good.len() - 3], "damaged"), (&later, "version 2"), (b"", "not a saved")];
    for (bytes, words) in cases {
        folder.write("bad", bytes);
        folder.run("run game.cards --resume bad", "").fails(125, &["cannot resume from bad", words]);
    }
    folder.run("run game.c -Oz --resume good", "").fails(125, &["another deck", "help:"]);
    folder.run("build game.c --memory 100000 -o small.cards", "").output();
    folder.run("run small.cards --save-state plain", "one ").output();
    folder.run("run small.cards --cores 2 --resume plain", "").fails(125, &["of the plain machine", "same --cores"]);
    folder.run("build game.cards --resume good -o a.png", "").fails(2, &["--resume is for `run` and `export`"]);
}

#[test]
fn a_game_with_an_open_file_is_not_saved() {
    let source = "#include <stdio.h>\nint main(void) { FILE *log = fopen(\"log\", \"w\"); fputc(getchar(), log); }";
    let folder = Folder::with("a.c", source);
    folder.run("run a.c --dir . --save-state s", "").says(125, &["cannot be saved", "open"]);
    assert!(!folder.path("s").exists());
}

#[test]
fn an_export_is_the_same_every_time_and_differs_by_its_state() {
    let folder = game();
    folder.run("run game.cards --save-state s", "one ").output();
    let page = |flags: &str| folder.run(&format!("export web game.cards -o -{flags}"), "").output();
    let [plain, resumed, interpreted, modest] = ["", " --resume s", " --interpret", " --budget 20"].map(page);
    assert!(plain == page("") && resumed == page(" --resume s"));
    assert!(plain != resumed && interpreted.len() < modest.len() && modest.len() < plain.len());
}

#[test]
fn a_pause_in_a_call_about_a_file_is_refused_or_right() {
    let source = "#include <stdio.h>\n#include <sys/stat.h>\n\
        int main(void) { struct stat about; putchar(stat(\"six\", &about) ? '?' : '0' + about.st_size); }";
    let folder = Folder::with_files(&[("a.c", source), ("six", "sixsix")]);
    folder.run("build a.c -o a.cards", "").output();
    assert_eq!(folder.run("run a.cards --dir . --report r.json", "").output(), "6");
    let mut refusals = 0;
    for steps in (1..folder.json("r.json")["steps"].as_u64().unwrap()).step_by(13) {
        let first = folder.run(&format!("run a.cards --dir . --max-steps {steps} --save-state s"), "");
        match first.code {
            0 => assert_eq!(first.out + &folder.run("run a.cards --dir . --resume s", "").output(), "6", "{steps}"),
            _ => refusals += 1,
        }
    }
    assert!(refusals > 0);
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_a_game_that_waits_for_input() {
    use std::io::Read;
    use std::process::Stdio;
    let folder = Folder::with("echo.s", "NumBuild 62\nOutput r0\nAInput r1\nOutput r1\nHaltD");
    let mut game =
        folder.command("run echo.s --save-state s").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let _input = game.stdin.take();
    game.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    folder.shell(&format!("kill -INT {}", game.id())).status().unwrap();
    game.wait().unwrap();
    folder.run("run echo.s --resume s", "x").prints("x");
}

#[test]
fn only_a_later_state_may_replace_the_one_that_is_resumed() {
    let folder = game();
    folder.run("run game.cards --save-state s", "one ").output();
    let first = folder.bytes("s");
    assert_ne!(folder.run("run game.cards --resume s --report s", "").code, 0);
    assert_eq!(folder.bytes("s"), first);
    folder.run("run game.cards --resume s --save-state s", "two ").output();
    assert_ne!(folder.bytes("s"), first);
}

/// It has more instructions than a computer holds, and nearly all of them build the table.
#[cfg(feature = "gpu")]
#[test]
fn a_deck_that_is_long_with_data_plays_on_the_shader() {
    use rand::{Rng, SeedableRng};
    let mut random = rand::rngs::StdRng::seed_from_u64(1);
    let words = String::from_iter((0..150_000).map(|_| format!("{},", random.random::<u32>())));
    let source = format!(
        "#include <assert.h>\n#include <stdio.h>\nunsigned table[] = {{{words}}};
        static unsigned late(unsigned at, int depth) {{ return depth ? late(table[at] % 150000, depth - 1) / 3 + table[at]++ : at; }}
        int main(void) {{
          for (int key; (key = getchar()) != EOF;) {{
            assert(key != '!');
            printf(\"%u\\n\", late(key * 1000, 5) / (key - '0'));
          }}
        }}"
    );
    let folder = Folder::with("long.c", source);
    folder.run("build long.c -o long.cards", "").output();
    folder.run("build long.cards -o long.png", "").says(0, &["a shader holds 650000"]);
    let run = |flags: &str, input: &str| {
        let ran = folder.run(&format!("run long.cards --report r.json {flags}"), input);
        let report = folder.json("r.json");
        (ran.code, ran.out, ["steps", "registers"].map(|key| report[key].clone()))
    };
    let shader = "--on shader --interpret";
    for input in ["ab", "a0", "a!"] {
        super::on_shader::same_on_both(&folder, "long.cards", input);
    }
    folder.run("run long.cards --on shader --max-steps 1000", "").fails(2, &["built its data", "--max-steps"]);
    let place = |flags: &str| {
        let err = folder.run(&format!("run long.cards {flags}"), "0").says(125, &["long.c:8"]).err;
        let digits = err.split("instruction ").nth(1).unwrap().chars().take_while(char::is_ascii_digit);
        String::from_iter(digits).parse::<u32>().unwrap()
    };
    assert_eq!(place(shader), place(FAST));
    let first = run(&format!("{shader} --save-state s"), "a").1;
    let (whole, rest) = (run(FAST, "ab"), run("--resume s", "b"));
    assert_eq!((first + &rest.1, &rest.2), (whole.1, &whole.2));
    assert_eq!(run("--resume s --on shader", "b"), rest);
    folder.run("export unity long.cards --resume s -o long.unitypackage", "").output();

    // The state lies in the ROM before the keys' labels.
    folder.write("short.s", "HaltD");
    let [short, long] = ["short.s", "long.cards"].map(|deck| {
        folder.run(&format!("run {deck} {shader} --screenshot s.png"), "").output();
        let screen = topdeck_shader::Picture::decode(&folder.bytes("s.png")).unwrap().rgba;
        screen[screen.len() / 5 * 4..].to_vec()
    });
    assert!(short == long, "the keyboards differ");
}
