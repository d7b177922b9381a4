//! The packages under test.

use std::rc::Rc;

use topdeck_brainfuck::Settings;
use topdeck_shader::brainfuck;
use topdeck_shader::console::Devices;
use topdeck_shader::{Design, Encoding, Graph, Picture};
use topdeck_unity::{Options, Program};

use super::engine::Platform;
use super::engine::device::Device;
use super::engine::project::{Asset, Project};
use super::visit::Visit;

pub struct Export {
    pub graph: Graph,
    pub bytes: Vec<u8>,
}

impl Export {
    pub fn new(design: &dyn Design, name: &str, shelf: &[Picture], choose: impl FnOnce(&mut Options)) -> Self {
        let program = |(cartridge, number): (&Picture, u32)| Program {
            name: format!("program {number}"),
            cartridge: cartridge.clone(),
        };
        let mut options = Options::new(name, shelf.iter().zip(1..).map(program).collect());
        choose(&mut options);
        let parts = design.graph_in(&options.world(design.devices().encoding)).unwrap();
        Self { bytes: topdeck_unity::export_graph(&parts, &options).unwrap().to_unitypackage(), graph: parts.graph }
    }

    pub fn project(&self) -> Project {
        Project::of(&self.bytes)
    }

    pub fn visit(&self, device: &Rc<Device>) -> Visit {
        Visit::new(device, &self.project(), &self.graph).unwrap_or_else(|error| panic!("{error}"))
    }

    /// After a builder has dropped a picture on the material, imported exactly but for being decoded as sRGB.
    pub fn visit_with_dropped(&self, device: &Rc<Device>, picture: &Picture) -> Visit {
        const GUID: &str = "abcdefabcdefabcdefabcdefabcdefab";
        let (mut project, path) = (self.project(), "Assets/dropped.png");
        let meta = topdeck_unity::cartridge_meta(path).replace("sRGBTexture: 0", "sRGBTexture: 1");
        project.assets.insert(GUID.into(), Asset { path: path.into(), bytes: Some(picture.to_png()), meta });

        let material = project.the("/Cartridge.mat").to_owned();
        let slot = "_PictureCartridge:\n        m_Texture: {fileID: ";
        let text =
            project.text(&material).replace(&format!("{slot}0"), &format!("{slot}2800000, guid: {GUID}, type: 3"));
        project.assets.get_mut(&material).unwrap().bytes = Some(text.into_bytes());
        Visit::new(device, &project, &self.graph).unwrap()
    }
}

pub fn devices(platform: Platform) -> Devices {
    let encoding = if platform == Platform::Windows { Encoding::Rgba32Uint } else { Encoding::Rgba8 };
    Devices { encoding, source_bytes: 1024, input_bytes: 64, output_bytes: 128, ..Devices::default() }
}

pub fn brainfuck_design(platform: Platform, classic: bool) -> brainfuck::BrainfuckDesign {
    let devices = devices(platform);
    brainfuck::BrainfuckDesign { devices, classic, ops: 1024, cells: 4032, work: 500, fewest_rounds: 1, cache_words: 8 }
}

pub fn brainfuck_cartridge(source: &str) -> Picture {
    let program = topdeck_brainfuck::Program::read(source.as_bytes()).unwrap();
    brainfuck::cartridge(&program, Settings::default()).to_picture().unwrap()
}

/// A Brainfuck program that prints `text`, with a loop for its first character.
pub fn printer(text: &str) -> Picture {
    let steps = text.bytes().scan(64, |cell, byte| Some(i32::from(byte) - std::mem::replace(cell, byte.into())));
    let steps: String =
        steps.map(|by| (if by < 0 { "-" } else { "+" }).repeat(by.unsigned_abs() as usize) + ".").collect();
    brainfuck_cartridge(&format!("++++[>++++++++++++++++<-]>{steps}"))
}
