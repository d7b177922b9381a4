//! The shader, material and spare texture with which Udon runs a machine's buffer by Blit.

use topdeck_shader::{Input, Rect, Role};

use super::File;
use crate::material::Material;
use crate::project::{BufferAssets, Project, index_in, pass_path};
use crate::shaderlab::{self, OWN_TEXTURE, Property};
use crate::textures::{NO_FORMAT, render_texture};

const INCLUDE: &str = "Udon/Blit/Blit.cginc";
/// Where Blit puts the texture that it reads.
const SOURCE: &str = "_MainTex";

pub(super) struct Machine<'a> {
    pub assets: &'a BufferAssets,
    pub material: String,
    pub spare: String,
    /// For each of the buffer's passes, the shader's pass that draws it and the one that copies its rectangle back.
    pub sequence: Vec<usize>,
    name: String,
    /// An entry point, or `None` for a copy.
    passes: Vec<(Option<&'a str>, Rect)>,
}

/// The buffers that tick. One that reads the cartridge slot is left out, as a dropped picture would not reach its Blit.
pub(super) fn machines(project: &Project) -> Vec<Machine<'_>> {
    let slot_readers = project.materials_reading(Input::Cartridge);
    let ticking = project.buffers.iter().filter(|it| it.buffer.passes.iter().any(|pass| pass.role == Role::Tick));
    ticking.filter(|it| !slot_readers.contains(&it.material.as_str())).zip(1..).map(machine).collect()
}

fn machine((assets, number): (&BufferAssets, u32)) -> Machine<'_> {
    let mut passes = Vec::new();
    let wanted =
        assets.buffer.passes.iter().flat_map(|pass| [(Some(pass.entry.as_str()), pass.rect), (None, pass.rect)]);
    let sequence = wanted.map(|pass| index_in(&mut passes, pass)).collect();
    let name = format!("Rounds{number}");
    let (material, spare) = (format!("Udon/Blit/{name}.mat"), format!("Udon/Blit/{name}.renderTexture"));
    Machine { assets, material, spare, sequence, name, passes }
}

pub(super) fn files(project: &Project, machines: &[Machine]) -> Vec<File> {
    let mut files = vec![(INCLUDE.to_owned(), include_str!("../../udon/Blit.cginc").to_owned())];
    for machine in machines {
        let (name, buffer) = (&machine.name, &machine.assets.buffer);
        let shader_path = format!("Udon/Blit/{name}.shader");
        let textures =
            machine.assets.reads.iter().map(|&read| (project.property(read), project.texture(read))).collect();
        let material =
            Material { name: name.clone(), shader: project.name.reference(&shader_path), parent: None, textures };
        files.extend([
            (machine.material.clone(), material.to_yaml()),
            (
                machine.spare.clone(),
                render_texture(name, buffer.width, buffer.height, project.target.state_format(), NO_FORMAT),
            ),
            (shader_path, shader(project, machine)),
        ]);
    }
    files
}

fn shader(project: &Project, machine: &Machine) -> String {
    let read = machine.assets.reads.iter().map(|&binding| project.property(binding));
    let properties: Vec<_> = read.chain([SOURCE.to_owned()]).map(|name| Property { name, label: None }).collect();
    let pass = |&(entry, rect): &(Option<&str>, Rect)| {
        shaderlab::pass(entry.unwrap_or("copy"), project.target, &program(project, machine, entry, rect))
    };
    let passes: String = machine.passes.iter().map(pass).collect();
    shaderlab::off_screen_shader(&project.name.shader(&machine.name), &properties, &passes)
}

fn program(project: &Project, machine: &Machine, entry: Option<&str>, Rect { x, y, width, height }: Rect) -> String {
    let [declaration, code] = match entry {
        Some(entry) => [format!("#define {OWN_TEXTURE} {SOURCE}"), format!("#include \"../../{}\"", pass_path(entry))],
        None => [
            format!("Texture2D<TEXEL> {SOURCE};"),
            format!("TEXEL run_pass(float4 position) {{ return {SOURCE}.Load(int3(position.xy, 0)); }}"),
        ],
    };
    let (texel, buffer) = (project.target.state_texel(), &machine.assets.buffer);
    format!(
        r#"#pragma vertex blit_vertex
            #pragma fragment blit_fragment
            #include "UnityCG.cginc"
            #define TEXEL {texel}
            {declaration}
            {code}
            #define ZONE float4({x}, {y}, {width}, {height})
            #define SIZE float2({}, {})
            #include "Blit.cginc""#,
        buffer.width, buffer.height
    )
}
