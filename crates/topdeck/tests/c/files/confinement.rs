//! Nothing outside a granted folder is read or written.

use super::with_deck;
use crate::rig::{Folder, Run, Tree};
use rand::prelude::*;
use std::fmt::Write;
use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};

const SECRET: &str = "########";

/// Makes the folder `granted`, and beside it `outside`. Gives every way that leads from one to the other.
fn ways_out(folder: &Folder) -> Vec<String> {
    folder.write("outside/secret", SECRET);
    folder.write("granted-not/secret", SECRET);
    folder.write("granted/inner/own", "own");
    let (outside, root) = (folder.path("outside"), folder.root().display());
    for (link, target) in [("up", "..".as_ref()), ("out", "../outside".as_ref()), ("absolute", outside.as_path())] {
        symlink(target, folder.path("granted").join(link)).unwrap();
    }
    symlink("inner/../out", folder.path("granted/chain")).unwrap();
    let relative = ["../outside", "inner/../../outside", "up/outside", "out", "absolute", "chain", "out/../outside"];
    let absolute = ["outside", "granted/../outside", "granted/out", "granted-not"].map(|it| format!("{root}/{it}"));
    relative.map(String::from).into_iter().chain(absolute).collect()
}

/// All outside the granted folder, with what a change of mode, time or links would show in.
fn outside(folder: &Folder) -> (Vec<Tree>, Vec<[i64; 4]>, usize) {
    let status = |name| {
        let it = folder.path(name).metadata().unwrap();
        [it.mode().into(), it.nlink() as i64, it.mtime(), it.mtime_nsec()]
    };
    let statuses = ["", "outside", "outside/secret", "granted-not", "granted-not/secret"].map(status).into();
    (
        ["outside", "granted-not"].map(|it| folder.tree(it)).into(),
        statuses,
        fs::read_dir(folder.root()).unwrap().count(),
    )
}

#[test]
fn no_path_leads_out() {
    let folder = with_deck("tool", "");
    let ways = ways_out(&folder);
    symlink("../outside/secret", folder.path("granted/secret")).unwrap();
    symlink("../outside/new", folder.path("granted/new")).unwrap();
    let before = outside(&folder);
    let run = |commands: &str| {
        let mut command = folder.command(&format!("run ../tool.cards --dir . -- {commands}"));
        command.current_dir(folder.path("granted")).run("")
    };
    let following = "read @secret,stat @secret,real @secret,write @secret x,append @secret x,write @new x,\
                     truncate @secret,chmod @secret,touch @secret";
    let naming = "list @,cd @,chmod @,mkdir @new,remove @secret,rename @secret got,rename inner/own @new,\
                  link @secret got,link inner/own @new,symlink own @new,touch-link @secret,touch-link @";
    let both = format!("{following},{naming}");
    for (way, commands) in ways.iter().map(|way| (format!("{way}/"), &*both)).chain([(String::new(), following)]) {
        let ran = run(&commands.replace('@', &way).replace(',', " "));
        let failures = ran.out.lines().filter(|line| line.starts_with("errno"));
        assert_eq!(failures.count(), commands.split(',').count(), "{way}: {}", ran.out);
        assert_eq!(ran.says(0, &["note: ", "secret"]).err.lines().count(), 1);
    }
    assert_eq!(
        run("list .. rename . inner/x remove . chmod .. cd .. list . write new x").out.matches("errno").count(),
        6
    );
    run("touch-link secret").prints("ok\n");
    assert!(outside(&folder) == before);

    // Links that stay inside work, and no other can be made.
    let links = "symlink inner/own soft link soft hard read hard symlink ../outside bad symlink / bad chmod soft";
    run(links).prints("ok\nok\nownok\nerrno 1\nerrno 1\nok\n");
    assert_eq!(folder.path("granted/inner/own").metadata().unwrap().mode() & 0o7777, 0o700);
    run("symlink inner down lstat down lstat down/ lstat soft/").prints("ok\n12 ok\n4 ok\nerrno 20\n");
}

#[test]
fn embedding_follows_no_link_out() {
    let folder = Folder::with("a.c", "int main(void) {}");
    ways_out(&folder);
    folder.run("run a.c --embed granted", "").fails(125, &["granted/", "leads out"]);
    symlink(".", folder.path("granted/inner/loop")).unwrap();
    folder.run("run a.c --embed granted/inner", "").fails(125, &["loop", "holds it"]);
}

#[test]
fn a_deck_s_notes_have_only_sources_quoted() {
    let folder = Folder::with("a.c", "int main(void) { int putchar(int); putchar(51); return 3; }");
    folder.write("key", SECRET);
    symlink("key", folder.path("b.c")).unwrap();
    let cards = folder.run("build a.c --emit cards -o -", "").output();
    let profile = |file: &str| {
        folder.write("a.cards", cards.replace("\"a.c\"", &format!("{file:?}")));
        folder.run("run a.cards --profile", "").says(3, &[file]).err
    };
    assert!(profile("a.c").contains("return 3"));
    assert!(!profile("key").contains(SECRET) && !profile("b.c").contains(SECRET));
}

/// The questions of one request, and of the start of its reply.
fn request(numbers: impl IntoIterator<Item = u64>) -> String {
    let sent = numbers.into_iter().fold(String::new(), |text, number| text + &format!("22 {number}\n"));
    sent + "23 143\n" + &"24 0\n".repeat(5)
}

fn text(text: &str) -> impl Iterator<Item = u64> {
    text.bytes().chain([0]).map(u64::from)
}

#[test]
fn no_question_leads_out() {
    let folder = with_deck("asker", "");
    let ways = ways_out(&folder);
    let before = outside(&folder);
    let ask = |flags: &str, questions: &str| {
        let mut command = folder.command(&format!("run ../asker.cards {flags}"));
        command.current_dir(folder.path("granted")).run(questions).output()
    };

    let open = |path| request([1, 0, 0, 0].into_iter().chain(text(path)));
    assert!(ask("--seed 1", &open("inner/own")).starts_with("call 2\n"));
    let flood = ask("--dir .", &open("inner/own").repeat(1100));
    assert!((500..=1024).contains(&flood.matches("call 0\n").count()) && flood.contains("call 24\n"));
    assert!(ask("--dir .", &open(&"a/".repeat(9000))).starts_with("call 36\n"));

    let names = ["", ".", "..", "/", "secret", "new", "inner", "own", "up"].map(String::from);
    let numbers = [0, 0, 1, 1, 2, 3, 8, 0x42, 0x241, 0o777, 0x10000, 4095, 1 << 32, u64::MAX];
    let (mut random, mut questions) = (StdRng::seed_from_u64(14), String::new());
    for _ in 0..3000 {
        let operation = random.random_range(0..27);
        let (number_count, path_count) = match operation {
            1 => (2, 1),
            2..=8 | 21..=23 => (4, 0),
            24 => (6, 0),
            9 | 10 | 12 | 13 => (1, 1),
            11 => (5, 1),
            14..=16 => (0, 2),
            _ => (0, 1),
        };
        let mut sent = vec![operation];
        sent.extend((0..number_count).map(|_| numbers.choose(&mut random).unwrap()));
        // A mode must not lock the test out of its own folder.
        if matches!(operation, 10 | 12) {
            sent[1] |= 0o700;
        }
        for index in 0..path_count {
            let first = if random.random_bool(0.6) { &ways[..] } else { &names[..] };
            let path = [first, &names].map(|parts| parts.choose(&mut random).unwrap().as_str()).join("/");
            let is_bare_text = (operation, index) == (16, 0) || operation == 25;
            sent.extend((!is_bare_text).then(|| *[0, 0, 0, 1, 2].choose(&mut random).unwrap()));
            sent.extend(text(if random.random_bool(0.3) { path.split('/').next().unwrap() } else { &path }));
        }
        sent.extend((operation == 25).then_some(0));
        let handle = random.random_range(0..9);
        write!(questions, "{}25 {handle}\n26 {}\n", request(sent), handle * 256 + 1).unwrap();
    }
    let answers = ask("--dir .", &questions);
    assert!(answers.matches("call 0\n").count() > 200, "most requests are malformed");
    let secret_word = u64::from_le_bytes(SECRET.as_bytes().try_into().unwrap());
    assert!(!answers.contains("byte 35\n") && !answers.contains(&secret_word.to_string()));
    assert!(outside(&folder) == before);
}
