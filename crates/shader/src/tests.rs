//! What can be checked without a GPU: the validator, the translations and the cartridge format.

use std::collections::BTreeMap;
use std::process::Command;

use topdeck_brainfuck::{CellBits, EndOfInput, Program, Settings};
use topdeck_machine::assembly;

use crate::brainfuck::{self, BrainfuckDesign};
use crate::cards::{self, CardsDesign, DeckOptions, ExactSizes, PackedDeck};
use crate::cartridge::{Cartridge, CartridgeError, MAX_WORDS};
use crate::console::Devices;
use crate::fxc::{self, Rejection};
use crate::piet::{self, PietDesign};
use crate::translate::{self, Shaders};
use crate::world::{self, World};
use crate::{Design, Encoding, Graph, GraphError, Patches, Picture, Purpose, Record, Role, Sizing, validate, wgsl};

fn usual_graph() -> Graph {
    BrainfuckDesign::default().graph().unwrap()
}

/// Every machine in both encodings.
fn every_graph() -> impl Iterator<Item = Graph> {
    Encoding::ALL.into_iter().flat_map(|encoding| {
        let devices = Devices { encoding, ..Devices::default() };
        let designs: [&dyn Design; 5] = [
            &BrainfuckDesign { devices, ..Default::default() },
            &BrainfuckDesign { devices, classic: true, ..Default::default() },
            &CardsDesign { devices, ..Default::default() },
            &CardsDesign { devices, ..CardsDesign::with_cores(2) },
            &PietDesign { devices, ..Default::default() },
        ];
        designs.map(|design| design.graph().unwrap())
    })
}

/// Compiles `files`, each a name and its text.
fn glslang(files: &[(String, &str)], arguments: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, source)| std::fs::write(folder.path().join(name), source).unwrap());
    let names = files.iter().map(|(name, _)| name);
    let result = Command::new("glslangValidator").current_dir(&folder).args(arguments).args(names).output();
    let result = result.expect("glslangValidator must be installed (Debian: glslang-tools)");
    assert!(result.status.success(), "{}", String::from_utf8_lossy(&result.stdout));
}

/// Machines share many shaders, so each text is compiled once.
#[test]
fn every_shader_compiles_as_glsl_es_3_and_as_hlsl() {
    let (mut glsl, mut hlsl) = (BTreeMap::new(), BTreeMap::new());
    for graph in every_graph() {
        let (shaders, translated) = (Shaders::of(&graph).unwrap(), translate::to_glsl(&graph).unwrap());
        assert!(graph.passes().all(|pass| translated.contains_key(&pass.entry)));
        for (entry, shader) in translated {
            let stage = if entry == translate::VERTEX_ENTRY { "vert" } else { "frag" };
            if glsl.insert(shader.source, format!("{entry}.{stage}")).is_none() && stage == "frag" {
                hlsl.insert(translate::to_hlsl(&shaders.isolate(&entry).unwrap()).unwrap(), entry);
            }
        }
    }
    let files = glsl.iter().zip(0..).map(|((source, name), number)| (format!("{number}_{name}"), source.as_str()));
    glslang(&files.collect::<Vec<_>>(), &[]);
    for (source, entry) in &hlsl {
        glslang(&[(format!("{entry}.hlsl"), source)], &["-D", "-V", "-Od", "-S", "frag", "-e", entry]);
    }
}

#[test]
fn the_fxc_check_finds_each_construct() {
    let verdict = |globals: &str, body: &str| {
        let shader = format!("{globals} @fragment fn main(@builtin(position) p: vec4f) {{ let i = u32(p.x); {body} }}");
        fxc::check(&wgsl::parse(&shader).unwrap()).err().map(|error| match error {
            GraphError::Fxc(_, rejection) => rejection,
            other => panic!("{other}"),
        })
    };
    let nested = "struct S { a: array<vec4u, 4> }";
    assert_eq!(verdict("@group(1) @binding(0) var t: texture_2d<f32>;", ""), Some(Rejection::BindGroup));
    assert_eq!(verdict("@group(0) @binding(0) var s: sampler;", ""), Some(Rejection::Sampler));
    assert_eq!(verdict("", "var v: vec4u; v[i] = 1u;"), Some(Rejection::VectorWrite));
    assert_eq!(verdict("", "var a: array<vec4u, 4>; a[1][i] = 1u;"), Some(Rejection::VectorWrite));
    assert_eq!(verdict(nested, "var s: S; s.a[i].x = 1u;"), Some(Rejection::ArrayInStructWrite));
    assert_eq!(verdict("var<private> a: array<u32, 4097>;", "a[i] = 1u;"), Some(Rejection::Registers(4097)));
    let callees =
        "var<private> a: array<u32, 4090>; fn plain() { var v: mat4x4f; } fn indexed() { var v: array<u32, 4>; }";
    assert_eq!(verdict(callees, "plain(); plain();"), None);
    assert_eq!(verdict(callees, "var v: mat4x4f; plain();"), Some(Rejection::Registers(4098)));
    assert_eq!(verdict(callees, "indexed(); indexed();"), Some(Rejection::Registers(4098)));
    assert_eq!(verdict(nested, "var s: S; var a: array<vec4u, 4>; s.a[2].y = a[i][i]; a[i].x = 1u;"), None);
}

#[test]
fn the_validator_refuses_each_broken_rule() {
    let good = usual_graph();
    let refusal = |harm: &dyn Fn(&mut Graph)| {
        let mut graph = good.clone();
        harm(&mut graph);
        validate(&graph).unwrap_err().to_string()
    };
    let with_wgsl = |old: &str, new: &str| refusal(&|graph| graph.wgsl = graph.wgsl.replacen(old, new, 1));
    let tick = "fn tick(index: u32) -> vec4u {";
    let in_tick = |code: &str| with_wgsl(tick, &format!("{tick} {code}"));
    let machine = good.locate(brainfuck::Core::REGION).unwrap().0;
    let patches = Some(Patches { entry: "tick_pass".into(), count: 1 });
    let cases = [
        (refusal(&|graph| graph.buffers[0].width = 2049), "the limit is 2048×2048"),
        (refusal(&|graph| graph.buffers[0].passes[0].rect.y = 2000), "leaves its buffer"),
        (refusal(&|graph| graph.buffers[0].passes[0].entry = "absent".into()), "no shader `absent`"),
        (refusal(&|graph| graph.buffers[0].passes[0].patches = patches.clone()), "no shader `tick_pass`"),
        (refusal(&|graph| graph.buffers[0].passes[0].entry = "draw_console".into()), "one target"),
        (refusal(&|graph| graph.buffers[0].passes[0].role = Role::Commit), "does not follow a tick"),
        (refusal(&|graph| graph.buffers[0].binding = graph.buffers[1].binding), "used twice"),
        (refusal(&|graph| graph.buffers[machine].regions.clear()), "no region `output`"),
        (with_wgsl("", "@group(0) @binding(40) var<uniform> frame: vec4u;"), "`frame` is neither"),
        (with_wgsl("", "@group(0) @binding(40) var<storage> memory: array<u32>;"), "`memory` is neither"),
        (in_tick("let t = textureLoad(buffer_machine, vec2i(), 0);"), "without the load functions"),
        (in_tick("if index == 9u { discard; }"), "discards"),
        (in_tick("let sum = cartridge_sum() + cartridge_sum();"), "has 3 loops"),
        (in_tick("var v: vec4u; v[index] = 1u;"), "FXC would reject `tick`"),
    ];
    for (message, expected) in cases {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn impossible_sizes_are_errors() {
    let refusal = |design: BrainfuckDesign| design.graph().unwrap_err().to_string();
    assert!(refusal(BrainfuckDesign { work: 0, ..BrainfuckDesign::default() }).contains("work"));
    assert!(refusal(BrainfuckDesign { cells: u32::MAX, ..BrainfuckDesign::default() }).contains("cells"));
    assert!(refusal(BrainfuckDesign { cache_words: 12, ..BrainfuckDesign::default() }).contains("cache"));
    assert!(refusal(BrainfuckDesign { ops: 5_000_000, ..BrainfuckDesign::default() }).contains("2048×2048"));
}

#[test]
fn the_largest_memories_fit_their_textures_and_a_longer_program_says_where_it_overflows() {
    let commands = brainfuck::source_cartridge(&vec![b'+'; 13 << 20], Settings::default());
    for (encoding, most_ops) in [(Encoding::Rgba32Uint, 2_200_000), (Encoding::Rgba8, 400_000)] {
        let devices = Devices { encoding, ..Devices::default() };
        let computer = BrainfuckDesign { devices, classic: true, ..BrainfuckDesign::default() }.sized_for(&commands, 0);
        computer.graph().unwrap();
        assert_eq!(computer.overflow(&commands), Some(most_ops));
    }
}

fn sample_cartridge() -> (Cartridge, Settings) {
    let settings = Settings { cell_bits: CellBits::Sixteen, end_of_input: EndOfInput::MinusOne, extends_left: false };
    (brainfuck::cartridge(&Program::read("かな ,[->++<]>.".as_bytes()).unwrap(), settings), settings)
}

#[test]
fn a_cartridge_survives_png_and_a_flip() {
    let (cartridge, settings) = sample_cartridge();
    let picture = Picture::decode(&cartridge.to_picture().unwrap().to_png()).unwrap();
    assert_eq!(Cartridge::from_picture(&picture).as_ref(), Ok(&cartridge));
    assert_eq!(Cartridge::from_picture(&picture.flipped()).as_ref(), Ok(&cartridge));
    assert_eq!(brainfuck::settings_of(&cartridge), Ok(settings));
}

#[test]
fn no_flipped_bit_changes_a_cartridge_unnoticed() {
    let (cartridge, _) = sample_cartridge();
    let picture = cartridge.to_picture().unwrap();
    for bit in 0..picture.rgba.len() * 8 {
        let mut damaged = picture.clone();
        damaged.rgba[bit / 8] ^= 1 << (bit % 8);
        assert!(Cartridge::from_picture(&damaged).ok().is_none_or(|read| read == cartridge), "bit {bit}");
    }
}

#[test]
fn the_largest_cartridge_is_2048_square() {
    let with_words = |words: usize| brainfuck::source_cartridge(&vec![b' '; (words - 8) * 4], Settings::default());
    let picture = with_words(MAX_WORDS).to_picture().unwrap();
    assert_eq!((picture.width, picture.height), (2048, 2048));
    assert_eq!(with_words(MAX_WORDS + 1).to_picture(), Err(CartridgeError::TooLarge(MAX_WORDS + 1)));
}

#[test]
fn a_long_program_has_room_to_be_edited() {
    let source = b">+<-".repeat(10_000);
    let computer =
        BrainfuckDesign::default().sized_for(&brainfuck::source_cartridge(&source, Settings::default()), 32_768);
    assert_eq!((computer.devices.source_bytes, computer.ops), (48_192, 48_192));
}

#[test]
fn a_shelf_holds_four_million_pixels_and_a_world_refuses_what_it_cannot_have() {
    let with_shelf = |sides: &[(u32, u32)]| {
        let shelved = |&(width, height): &(u32, u32)| world::Program {
            name: "p".into(),
            cartridge: Picture::blank(width, height),
        };
        let world = World { shelf: sides.iter().map(shelved).collect(), ..World::default() };
        BrainfuckDesign::default().graph_in(&world)
    };
    let full = with_shelf(&[(2000, 2000), (400, 400)]).unwrap().graph;
    assert!(full.pictures.iter().all(|slot| slot.initial.width <= 2048 && slot.initial.height <= 2048));
    let headless = BrainfuckDesign { devices: Devices { visible: false, ..Devices::default() }, ..Default::default() };
    for (refusal, expected) in [
        (with_shelf(&[(2000, 2000), (500, 400)]), "the shelf is full"),
        (with_shelf(&[(0, 3)]), "is empty"),
        (headless.graph_in(&World::default()), "needs its console"),
    ] {
        assert!(refusal.is_err_and(|error| error.to_string().contains(expected)), "{expected}");
    }
}

#[test]
fn the_keyboard_types_every_character_with_or_without_an_editor() {
    let cards = CardsDesign::default().graph().unwrap();
    for panel in [usual_graph().panel, cards.panel] {
        let has_key = |code| panel.keys.iter().any(|key| key.code == code || key.shifted_code == code);
        assert!((b' '..=b'~').chain([b'\n']).all(has_key));
        assert!(panel.keys.iter().all(|key| key.rect.x + key.rect.width <= panel.camera_width));
    }
}

#[test]
fn a_region_is_found_only_with_its_own_record() {
    let graph = usual_graph();
    assert!(graph.locate(brainfuck::Core::REGION).is_ok());
    assert_eq!(graph.locate(piet::Core::REGION).err(), Some(GraphError::MissingRegion("core")));
}

#[test]
fn an_export_has_room_for_other_decks_unless_the_sizes_are_exact() {
    let program = assembly::assemble(&assembly::parse("Add1 r1\nHaltD", "a.s").unwrap()).unwrap();
    let deck = |options| PackedDeck::new(&program, &options);
    let fit = |decks: &[PackedDeck], purpose, memory| {
        CardsDesign::fit(decks, Sizing { purpose, ..Default::default() }, ExactSizes { memory, ..Default::default() })
    };
    let small = [deck(DeckOptions { memory: Some(100), ..Default::default() })];
    let sizes = |purpose, is_exact| fit(&small, purpose, is_exact).map(|it| (it.cells, it.instructions, it.work()));
    assert_eq!(sizes(Purpose::Run, false), Ok((100, 1024, 65_536)));
    assert_eq!(sizes(Purpose::Page, false), Ok((49_152, 16_384, 32_768)));
    assert_eq!(sizes(Purpose::World, true), Ok((100, 16_384, 4096)));

    let mixed = [small[0].clone(), deck(DeckOptions { cores: Some(2), ..Default::default() })];
    assert_eq!(fit(&mixed, Purpose::World, false), Err(cards::SizingError::MixedCores));
    let huge = [deck(DeckOptions { memory: Some(20_000_000), ..Default::default() })];
    let refusal = fit(&huge, Purpose::Run, true).unwrap_err().to_string();
    assert!(refusal.starts_with("20000000 cells of memory do not fit the shader, which has room for 15"), "{refusal}");
    let many = [deck(DeckOptions { cores: Some(16), memory: Some(230_000), ..Default::default() })];
    let graph = fit(&many, Purpose::Run, true).unwrap().graph().unwrap();
    assert!(graph.wgsl.contains("const KEPT_CELLS = 6") || graph.wgsl.contains("const KEPT_CELLS = 7"));
    let large =
        fit(&[deck(DeckOptions { memory: Some(12_000_000), ..Default::default() })], Purpose::Run, true).unwrap();
    assert_eq!((large.cells, large.wide_cells / 100_000, large.graph().err()), (12_000_000, 8, None));
}

#[test]
fn a_piet_computer_grows_to_its_largest_picture_or_names_the_one_that_cannot_fit() {
    let sizing = Sizing { encoding: Encoding::Rgba8, ..Sizing::default() };
    let fit = |width, height| {
        let pictures = [Picture::blank(8, 8), Picture::blank(width, height)];
        PietDesign::fit(&pictures, sizing, Default::default()).map(|design| design.capacity.codels)
    };
    assert_eq!([fit(10, 10), fit(100, 100)], [Ok(4096), Ok(10_000)]);
    assert_eq!(fit(2049, 1), Err(piet::SizingError::SideTooLong { index: 1 }));
    assert_eq!(fit(1000, 1000), Err(piet::SizingError::TooManyCodels { index: 1, most: 523_776 }));
}
