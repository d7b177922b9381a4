//! Writes the assets that run and show a graph.

use std::collections::BTreeSet;

use topdeck_shader::Input;
use topdeck_shader::translate::Shaders;
use topdeck_shader::world::WorldGraph;

use crate::ExportError;
use crate::hlsl;
use crate::material::Material;
use crate::project::{self, BufferAssets, CAMERA_TEXTURE, CASING, Files, Project, SHADERS, index_in, pass_path};
use crate::shaderlab::{self, CASING_CODE, DISPLAY_INCLUDE, OWN_TEXTURE, Property, ZONE_INCLUDE};
use crate::text::stem_of;
use crate::textures::{self, Zone};

/// Also adds the buffers to `project`, since only their code tells what they read.
pub(crate) fn files(project: &mut Project, parts: &WorldGraph) -> Result<Files, ExportError> {
    let mut writer = Writer { shaders: Shaders::of(&project.graph)?, files: Files::new() };

    for buffer in project.graph.buffers.clone() {
        let mut reads = BTreeSet::new();
        for entry in buffer.passes.iter().map(|pass| &pass.entry).collect::<BTreeSet<_>>() {
            reads.extend(writer.code(project, entry, Some(buffer.binding))?);
        }
        reads.remove(&buffer.binding);
        project.add_buffer(buffer, reads);
    }
    for shader in project.buffers.iter().map(|assets| &assets.shader).collect::<BTreeSet<_>>() {
        let sharing: Vec<_> = project.buffers.iter().filter(|assets| assets.shader == *shader).collect();
        writer.buffers(project, &sharing);
    }
    for display in parts.displays() {
        let reads = writer.code(project, &display.entry, None)?;
        writer.display(project, &display.entry, &reads);
    }
    writer.add(&pass_path(CASING), CASING_CODE);
    writer.display(project, CASING, &BTreeSet::new());
    for (name, text) in [ZONE_INCLUDE, DISPLAY_INCLUDE] {
        writer.add(&format!("{SHADERS}/{name}"), text);
    }
    writer.pictures(project, parts);
    Ok(writer.files)
}

struct Writer {
    shaders: Shaders,
    files: Files,
}

impl Writer {
    fn add(&mut self, path: &str, contents: impl Into<Vec<u8>>) {
        let contents = contents.into();
        let earlier = self.files.insert(path.to_owned(), contents.clone());
        assert!(earlier.is_none_or(|earlier| earlier == contents), "two assets are called {path}");
    }

    /// The code of a pass of the buffer at `own`, or of a display. Returns the bindings that it reads.
    fn code(&mut self, project: &Project, entry: &str, own: Option<u32>) -> Result<BTreeSet<u32>, ExportError> {
        let name = |binding| if own == Some(binding) { OWN_TEXTURE.into() } else { project.property(binding) };
        let include = hlsl::include(entry, self.shaders.isolate(entry)?, own.is_some(), project.target, name)?;
        self.add(&pass_path(entry), include.text);
        Ok(include.bindings)
    }

    /// Buffers that share a shader.
    fn buffers(&mut self, project: &Project, sharing: &[&BufferAssets]) {
        let first = sharing[0];
        let reads: BTreeSet<u32> = sharing.iter().flat_map(|assets| assets.reads.iter().copied()).collect();
        let mut entries: Vec<&str> = Vec::new();
        for assets in sharing {
            let zones: Vec<Zone> = (assets.buffer.passes.iter())
                .map(|pass| Zone { rect: pass.rect, pass_index: index_in(&mut entries, pass.entry.as_str()) })
                .collect();
            let (format, material) = (project.target.state_format(), project.name.reference(&assets.material));
            let name = stem_of(&assets.texture);
            self.add(&assets.texture, textures::custom_render_texture(name, &assets.buffer, format, &material, &zones));
            self.add(&assets.material, buffer_material(project, assets, first, &reads).to_yaml());
        }
        let name = project.name.shader(stem_of(&first.shader));
        self.add(
            &first.shader,
            shaderlab::buffer_shader(&name, project.target, &properties(project, &reads), &entries),
        );
    }

    fn display(&mut self, project: &Project, entry: &str, reads: &BTreeSet<u32>) {
        let (shader, material) = (project::display_shader_path(entry), project::display_material_path(entry));
        let name = project.name.shader(stem_of(&shader));
        self.add(&shader, shaderlab::display_shader(&name, project.target, &properties(project, reads), entry));
        let textures = reads.iter().map(|&binding| (project.property(binding), project.texture(binding))).collect();
        let (name, shader) = (stem_of(&material).to_owned(), project.name.reference(&shader));
        self.add(&material, Material { name, shader, parent: None, textures }.to_yaml());
    }

    fn pictures(&mut self, project: &Project, parts: &WorldGraph) {
        for slot in &project.graph.pictures {
            if let Some(path) = project::picture_path(slot.input) {
                self.add(&path, slot.initial.to_png_with_alpha());
            }
        }
        let (colour, depth) = project.target.camera_formats();
        let (width, height) = (parts.camera_width, parts.camera_height);
        self.add(CAMERA_TEXTURE, textures::render_texture(stem_of(CAMERA_TEXTURE), width, height, colour, depth));
    }
}

fn properties(project: &Project, reads: &BTreeSet<u32>) -> Vec<Property> {
    let label = |binding| (project.input(binding) == Some(Input::Cartridge)).then_some("Cartridge");
    reads.iter().map(|&binding| Property { name: project.property(binding), label: label(binding) }).collect()
}

/// Leaves empty what only the shader's other buffers read, so that no buffer depends on itself.
fn buffer_material(project: &Project, assets: &BufferAssets, first: &BufferAssets, reads: &BTreeSet<u32>) -> Material {
    let parent = (assets.material != first.material).then(|| project.name.reference(&first.material));
    let is_inherited = |binding| parent.is_some() && project.input(binding) == Some(Input::Cartridge);
    let textures = reads.iter().filter(|&&binding| !is_inherited(binding)).map(|binding| {
        (project.property(*binding), project.texture(*binding).filter(|_| assets.reads.contains(binding)))
    });
    let (name, textures) = (stem_of(&assets.material).to_owned(), textures.collect());
    Material { name, shader: project.name.reference(&assets.shader), parent, textures }
}
