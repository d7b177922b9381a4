//! Every text, however an editor saved it, gives what the clean file does.

use crate::rig::Folder;

/// Each of these ends in a byte that is `\`, `[` or `]` in Shift-JIS.
const TRAPS: &str = "ゾーンのソと表";

fn ways_to_save(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = text.replace('\n', "\r\n");
    let utf_16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{windows}").encode_utf16().flat_map(order).collect();
    vec![
        ("clean", text.into()),
        ("CRLF with a byte-order mark", format!("\u{feff}{windows}").into()),
        ("CR with no final one", text.trim_end().replace('\n', "\r").into()),
        ("UTF-16LE", utf_16(u16::to_le_bytes)),
        ("UTF-16BE", utf_16(u16::to_be_bytes)),
        ("Shift-JIS", encoding_rs::SHIFT_JIS.encode(&windows).0.into()),
    ]
}

/// Runs the first file.
#[track_caller]
fn assert_prints(files: &[(&str, String)], expected: &str) {
    for way in 0..ways_to_save("").len() {
        let folder = Folder::new();
        for (name, text) in files {
            folder.write(name, &ways_to_save(text)[way].1);
        }
        let ran = folder.run(&format!("run {}", files[0].0.replace(' ', "␣")), "");
        assert_eq!((ran.out.as_str(), ran.err.as_str()), (expected, ""), "{}", ways_to_save("")[way].0);
    }
}

#[test]
fn cards() {
    let text = format!("デッキ\n# {TRAPS}\n1 森\n島 (ZNR) 381\n1x swamp\nForest\n平地 x2\n");
    for (way, bytes) in ways_to_save(&text) {
        let cards = Folder::with("私の デッキ.CARDS", bytes).run("build 私の␣デッキ.CARDS -o -", "").output();
        assert_eq!(cards, "Forest\nIsland\nSwamp\nForest\nPlains\nPlains\n", "{way}");
    }
}

#[test]
fn assembly() {
    assert_prints(&[("表 示.S", format!("Jump ソ ; {TRAPS}\nHaltB\nソ: NumBuild 65\nOutput r0\nHaltD\n"))], "A");
}

#[test]
fn brainfuck() {
    assert_prints(&[("表 示.BF", format!("{TRAPS}\n++++++++[>++++++++<-]>+.\n"))], "A");
}

#[test]
fn an_error_names_the_same_place() {
    for (name, text, place) in [("a.b", "+\n\n表]\n", "a.b:3:2"), ("a.s", "HaltD\n\n表: Nap\n", "a.s:3:4")] {
        for (way, bytes) in ways_to_save(text) {
            // One kanji is too little to tell Shift-JIS by.
            let flag = if way == "Shift-JIS" { " --encoding sjis" } else { "" };
            Folder::with(name, bytes).run(&format!("run {name}{flag}"), "").fails(125, &[place]);
        }
    }
}

#[cfg(feature = "compiler")]
#[test]
fn c_and_its_headers() {
    let main = format!(
        "#include <stdio.h>\n#define OUTER \"ヘッダ の/outer.h\"\n#include OUTER\nint main(void) {{\n\
         int class = 1; // {TRAPS}\nclass = 2;\n\
         printf(\"%d %d %d ソ %s:%d\", class, OUT\\\nER_VALUE, INNER, __FILE__, __LINE__);\n}}\n"
    );
    let outer = format!("#ifndef INNER // {TRAPS}\n#include \"inner.h\"\n#endif\n#define OUTER_VALUE 3\n");
    let inner = format!("#define INNER 0 // {TRAPS}\n#undef INNER\n#define INNER 4\n");
    assert_prints(
        &[("表 示.C", main), ("ヘッダ の/outer.h", outer), ("ヘッダ の/inner.h", inner)],
        "2 3 4 ソ 表 示.C:8",
    );
}

#[cfg(feature = "compiler")]
#[test]
fn latin_1_strings_keep_their_bytes() {
    let source = b"int main(void) { const char *s = \"caf\xE9\\n\"; return s[3] == (char)0xE9 && s[4] == 10 ? 7 : 1; }";
    assert_eq!(Folder::with("a.c", source).run("run a.c", "").code, 7);
}

#[cfg(feature = "compiler")]
#[test]
fn llvm_ir() {
    let text = format!(
        "; {TRAPS}\ndeclare i32 @putchar(i32)\ndefine i32 @main() {{\ncall i32 @putchar(i32 65)\nret i32 0\n}}\n"
    );
    assert_prints(&[("a.LL", text)], "A");
}

/// Each is valid Shift-JIS too.
#[test]
fn windows_1252_needs_no_flag() {
    let files: &[(&str, &[u8], &str)] = &[
        ("a.b", b"++++++++ eight \x97[>++++++++<-]>+.\n", "A"),
        #[cfg(feature = "compiler")]
        ("a.c", b"#include <stdio.h>\nint main(void) { printf(\"%d\", (int)sizeof \"\x8Akoda\"); }\n", "6"),
        #[cfg(feature = "compiler")]
        (
            "a.c",
            b"#include <stdio.h>\n// \x8Cuvre\nint main(void) { printf(\"%d\", (int)sizeof \"\xE9t\xE9s\"); }",
            "5",
        ),
    ];
    for (name, source, expected) in files {
        assert_eq!(Folder::with(name, source).run(&format!("run {name}"), "").output(), *expected);
    }
}

#[test]
fn a_doubtful_text_names_the_flag_which_every_command_takes() {
    // In Shift-JIS, 評 ends in `]`.
    let folder = Folder::with("a.b", encoding_rs::SHIFT_JIS.encode("評 ++++++++[>++++++++<-]>+.").0);
    folder.write("a.s", encoding_rs::EUC_JP.encode("Jump 終\nHaltB\n終: HaltD ; 結果を表示する").0);
    folder.run("run a.b", "").says(125, &["warning: the encoding of a.b", "--encoding shift_jis", "closes nothing"]);
    folder.run("run a.b --encoding shift_jis", "").prints("A");
    folder.run("run - --encoding Windows-31J", folder.bytes("a.b")).prints("A");
    folder.run("build a.b --encoding shift_jis -o a.png", "").prints("");
    folder.run("run a.png", "").prints("A");
    folder.run("export web a.b --encoding shift_jis -o site", "").output();
    assert!(folder.run("build a.s --encoding euc-jp --emit asm -o -", "").output().contains("終:"));
    assert!(folder.run("table a.s --encoding euc-jp -o -", "").output().contains("結果を表示する"));
    folder.run("run a.b --encoding klingon", "").fails(2, &["klingon", "shift_jis"]);
    folder.run("run a.b --encoding euc-jp", "").fails(125, &["a.b: it is not valid EUC-JP", "--encoding"]);
}

#[cfg(feature = "compiler")]
#[test]
fn a_doubtful_header_is_named_and_follows_the_flag() {
    let folder = Folder::with("a.c", "int main(void) {\nint status = 1;\n#include \"a.h\"\nreturn status;\n}");
    folder.write("a.h", encoding_rs::SHIFT_JIS.encode("// 表\nstatus = 0;\n").0);
    assert!(folder.run("run a.c", "").err.contains("a.h cannot be told for sure"));
    folder.run("run a.c --encoding shift_jis", "").prints("");
}

#[cfg(feature = "compiler")]
#[test]
fn a_named_encoding_makes_strings_utf_8() {
    let folder = Folder::with("a.c", b"#include <stdio.h>\nint main(void) { printf(\"\x8Akoda\"); }");
    folder.run("run a.c --encoding windows-1252", "").prints("Škoda");
    assert_eq!(folder.run("run a.c --encoding utf-8 -w", "").bytes, b"\x8Akoda");
}
