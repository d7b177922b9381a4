//! Games in a terminal: keys without waiting, signals, and a terminal that is always left as it was found.

use rexpect::session::{PtySession, spawn_command};

use crate::c::native::clang;
use crate::c::{fixture, without_notes};
use crate::rig::{Folder, PATIENCE, Run, example};

/// A script that outlives the keys which end its commands.
fn terminal(folder: &Folder, script: &str) -> PtySession {
    let shell = folder.shell(&format!("stty rows 30 columns 100 echo; ulimit -c 0; trap : INT QUIT; {script}"));
    spawn_command(shell, Some(PATIENCE.as_millis() as u64)).unwrap()
}

fn press(terminal: &mut PtySession, keys: &str) {
    terminal.send(keys).and_then(|_| terminal.flush()).unwrap();
}

#[test]
fn every_way_to_read_a_key_works_as_on_the_host() {
    let folder = Folder::new();
    folder.write("keys.c", std::fs::read(fixture("library/keys.c")).unwrap());
    clang().current_dir(folder.root()).args(["-w", "keys.c", "-o", "native"]).run("").output();
    let shown = |command| {
        let mut terminal = terminal(&folder, command);
        let answer = |key| (terminal.exp_char('?').unwrap(), press(&mut terminal, key)).0;
        let shown = ["a", "b", "c", "\r", "e", "f", "g", "\x1b[A", "\x03", "\r"].map(answer);
        (shown, terminal.exp_eof().unwrap())
    };
    let native = shown("./native");
    assert_eq!(native.1, " 1 from 13\nstty gives 0 and 0, 100 by 30\r\n");
    assert_eq!(shown("$TOPDECK run -w keys.c 2> /dev/null"), native);
    #[cfg(feature = "gpu")]
    assert_eq!(shown("$TOPDECK run -w keys.c --on shader 2> /dev/null"), native);
    folder.run("run -w keys.c", "").prints("no terminal: 25\n");
}

/// Its first key says how it goes on.
const UNTIDY: &str = r#"#include <assert.h>
    #include <signal.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <termios.h>
    #include <unistd.h>
    static void leave(int number) { exit(40 + number); }
    int main(void) {
      struct termios mode;
      tcgetattr(0, &mode);
      mode.c_lflag &= ~(ICANON | ECHO);
      tcsetattr(0, TCSANOW, &mode);
      printf("\033[?1049h\033[?25l\033[31mready");
      int key = getchar();
      assert(key != 'a');
      if (key == 'h' || key == 'b') signal(SIGINT, leave);
      if (key == 't') alarm(1);
      printf("%d.", 7 / (key - '0'));
      if (key == 'w' || key == 'h') getchar();
      while (key == 'b' || key == 't') {}
    }"#;
const UNDOING: &str = "\x1b[?1049l\x1b[?25h\x1b[0m";

fn untidy_folder() -> Folder {
    let folder = Folder::with("untidy.c", UNTIDY);
    folder.run("build untidy.c -o untidy.cards", "").output();
    folder
}

#[test]
fn the_terminal_is_put_back_however_a_run_ends() {
    let folder = untidy_folder();
    for (flags, key, then, status, said) in [
        ("", "e", "", 0, ""),
        ("", "0", "", 125, "division by zero"),
        ("", "a", "", 134, "key != 'a'"),
        ("--max-steps 100000", "b", "", 124, "100000 steps"),
        ("", "t", "", 125, "alarm has run out"),
        ("", "w", "\x03", 130, "interrupted"),
        ("", "h", "\x03", 42, ""),
        ("", "b", "\x03", 130, "interrupted"),
        ("", "w", "\x1c", 131, ""),
        ("", "w", "-TERM", 143, "interrupted"),
        ("", "b", "-USR1", 138, ""),
    ] {
        let run = format!("sh -c 'echo $$ > pid; exec $TOPDECK run untidy.cards {flags}'");
        let script = format!("stty -g > before; {run}; echo status $?; stty -g > after");
        let mut terminal = terminal(&folder, &script);
        terminal.exp_string("ready").unwrap();
        press(&mut terminal, key);
        if !then.is_empty() {
            assert_eq!(terminal.exp_char('.').unwrap(), "0", "no prompt and no echo");
        }
        if then.starts_with('-') {
            folder.shell(&format!("kill {then} $(cat pid)")).run("").output();
        } else {
            press(&mut terminal, then);
        }
        let shown = terminal.exp_eof().unwrap();
        let after = shown.split_once(UNDOING).map_or("", |parts| parts.1);
        assert!(after.contains(said) && after.contains(&format!("status {status}\r")), "{key} {then:?}: {shown:?}");
        assert_eq!(folder.read("after"), folder.read("before"), "{key} {then:?}");
    }
}

#[test]
fn a_suspended_game_lends_the_terminal_and_takes_it_back() {
    let folder = untidy_folder();
    let script = "set -m; stty -g > before; $TOPDECK run untidy.cards; stty -g > after; fg; echo end";
    let mut terminal = terminal(&folder, script);
    terminal.exp_string("ready").unwrap();
    press(&mut terminal, "\x1a");
    terminal.exp_string(UNDOING).unwrap();
    terminal.exp_string("\x1b[?1049h\x1b[?25l").unwrap();
    assert_eq!(folder.read("after"), folder.read("before"));
    press(&mut terminal, "e");
    assert_eq!(terminal.exp_string("end").unwrap(), format!("0.{UNDOING}"));
}

#[test]
fn a_seeded_game_with_its_keys_in_a_file_is_the_same_with_a_host_or_without() {
    let folder = Folder::new();
    folder.write("snake.c", std::fs::read(example("snake.c")).unwrap());
    let cards = folder.run("build snake.c -DFRAMES_A_SECOND=200 --emit=cards -o -", "").output();
    folder.write("bare.cards", without_notes(&cards));
    folder.write("snake.cards", cards);
    let keys = "\x1b[Adsdsdsdw";
    let play = |deck| folder.command(&format!("run {deck} --seed 3")).run_on_file(&folder.write("keys", keys)).output();
    let game = play("snake.cards");
    assert!(game.ends_with(" in 20 moves.\n"), "{game:?}");
    assert_eq!(play("bare.cards"), game);
    assert_eq!(folder.run("run snake.cards --seed 3", keys).output(), game);
    #[cfg(feature = "gpu")]
    assert_eq!(folder.run("run snake.cards --seed 3 --on shader", keys).output(), game);
}
