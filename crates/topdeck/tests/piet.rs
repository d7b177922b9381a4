//! Piet through the command line, and pictures that are not Piet.

use crate::rig::Folder;
use topdeck_piet::{Codels, Colour, Picture};

const GREETING: &str = "Hello, Piet!\n";

fn examples() -> Folder {
    Folder::with_examples(&["piet/hello.png", "piet/factorial.png", "brainfuck/hello.b"])
}

fn ppm(width: u32, height: u32, rgb: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    let pixels = (0..width * height).flat_map(|index| rgb(index % width, index / width));
    format!("P6 {width} {height} 255\n").bytes().chain(pixels).collect()
}

fn rgb_at(pixels: &Picture, x: u32, y: u32) -> [u8; 3] {
    std::array::from_fn(|channel| pixels.rgba[(y * pixels.width + x) as usize * 4 + channel])
}

#[test]
fn both_engines_give_the_same_output_steps_and_limits() {
    let folder = examples();
    let reports = ["cpu", "shader"].map(|place| {
        let run = |flags: &str| format!("run {flags} --on {place} --report r.json");
        folder.run(&run("factorial.png"), "20\n").prints("2432902008176640000\n");
        let halted = folder.json("r.json");
        assert_eq!(folder.run(&run("hello.png --max-steps 20"), "").says(124, &["stopped after 20 steps"]).out, "He");
        folder
            .run(&run("factorial.png --memory 3"), "5")
            .says(124, &["the stack grows past 3 entries, at codel (6, 0)"]);
        [halted, folder.json("r.json")].map(|report| (report["outcome"].clone(), report["steps"].clone()))
    });
    assert_eq!(reports[0], reports[1]);
    assert!(reports[0][0].0 == "halted" && reports[0][1].0 == "limit");

    folder.run("run factorial.png", "21").prints("51090942171709440000\n");
    assert_eq!(folder.run("run factorial.png --on shader", "21").says(124, &["signed 64 bits, at codel"]).out, "");
}

#[test]
fn a_given_codel_size_reaches_the_shader_and_the_cartridge() {
    let folder = examples();
    // It pushes the size of its first block, and prints it.
    let codels = Codels::from_fn(3, 1, |x, _| Colour::ALL[[0, 1, 17][x as usize]]).to_pixels(2);
    folder.write("p.ppm", ppm(6, 2, |x, y| rgb_at(&codels, x, y)));
    folder.run("build p.ppm --codel-size 1 -o plain.png", "").prints("");
    for (flags, size) in [("p.ppm", "1"), ("p.ppm --codel-size 1 --on shader", "4"), ("plain.png", "4")] {
        assert_eq!(folder.run(&format!("run {flags} --max-steps 2"), "").says(124, &["stopped"]).out, size);
    }
    folder.run("run p.ppm --codel-size 4", "").says(125, &["6×2 pixels cannot be divided into codels of 4×4"]);
    folder.run("run hello.png --codel-size 32 --max-steps 0", "").says(124, &["of several colours"]);
}

#[test]
fn a_picture_that_would_not_suit_the_slot_is_redrawn_or_refused() {
    let folder = examples();
    folder.write("black.ppm", ppm(2, 3, |_, _| [0; 3]));
    folder.run("run black.ppm --on shader", "").prints("");
    let hello = Picture::decode(&folder.bytes("hello.png")).unwrap();
    folder.write("huge.ppm", ppm(hello.width * 9, hello.height * 9, |x, y| rgb_at(&hello, x / 9, y / 9)));
    folder.run("run huge.ppm --on shader", "").prints(GREETING);
    folder.write("long.ppm", ppm(2049, 1, |x, _| Colour::ALL[x as usize % 2].rgb()));
    folder
        .run("export web long.ppm -o site", "")
        .says(125, &["2049×1 codels, and a shader computer takes 2048 a side"]);
}

#[test]
fn unknown_colours_earn_a_note() {
    let folder = examples();
    let hello = Picture::decode(&folder.bytes("hello.png")).unwrap();
    let on_grey = |x, y| if x < 8 { [0xEE; 3] } else { rgb_at(&hello, x - 8, y) };
    folder.write("p.ppm", ppm(hello.width + 8, 24, on_grey));
    let note = "note: p.ppm: unknown colours count as white: #EEEEEE at pixel (0, 0), and 191 more pixels";
    assert_eq!(folder.run("run p.ppm --max-steps 9", "").says(124, &[note]).out, "H");
}

#[test]
fn a_spoilt_cartridge_or_a_photograph_is_not_run_as_piet() {
    let folder = examples();
    folder.run("build hello.b -o whole.png", "").prints("");
    let whole = Picture::decode(&folder.bytes("whole.png")).unwrap();
    let (width, height, at) = (whole.width, whole.height, |x, y| rgb_at(&whole, x, y));
    let blurred =
        |x, y| std::array::from_fn(|channel| at(x * 2, y * 2)[channel] / 2 + at(x * 2 + 1, y * 2)[channel] / 2);
    folder.write("larger.ppm", ppm(width * 3, height * 3, |x, y| at(x / 3, y / 3)));
    folder.write("turned.ppm", ppm(height, width, |x, y| at(width - 1 - y, x)));
    folder.write("no-magic.ppm", ppm(width, height, |x, y| if (x, y) == (3, 0) { [1, 2, 3] } else { at(x, y) }));
    folder.write("damaged.ppm", ppm(width, height, |x, y| if (x, y) == (3, 2) { [1, 2, 3] } else { at(x, y) }));
    folder.write("smaller.ppm", ppm(width / 2, height / 2, blurred));
    folder.write("photograph.ppm", ppm(64, 64, |x, y| [x as u8 * 4, y as u8 * 4, 90]));
    let causes = [
        ("larger", "a cartridge's marker"),
        ("turned", "a cartridge's marker"),
        ("no-magic", "a cartridge's marker"),
        ("damaged", "checksum is wrong"),
        ("smaller", "resized or recompressed; nor is it Piet"),
        ("photograph", "nor is it Piet"),
    ];
    for (name, cause) in causes {
        folder.run(&format!("run {name}.ppm"), "").says(125, &[cause]);
    }
    folder.run("run photograph.ppm --codel-size 1", "").says(0, &["unknown colours"]);

    let Picture { rgba, .. } = whole;
    let png = Picture { width, height, rgba }.to_png();
    folder.write("cut.png", &png[..png.len() / 2]);
    folder.run("run cut.png", "").says(125, &["not a readable PNG"]);
}
