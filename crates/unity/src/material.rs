//! Materials.

use std::collections::BTreeMap;

use crate::name::Name;
use crate::text::stem_of;
use crate::yaml::{self, COMMON_FIELDS, NULL, Reference};

/// The material at `path`. Unity orders the updates of CustomRenderTextures by its `textures`, which are by property.
/// With a `parent` it is a variant, which takes the properties that it does not list from there.
pub(crate) fn material(
    computer: &Name,
    path: &str,
    shader: &str,
    parent: Option<&str>,
    textures: BTreeMap<String, Reference>,
) -> String {
    let textures = yaml::list(textures.iter().map(|(property, texture)| {
        format!(
            "    - {property}:
        m_Texture: {texture}
        m_Scale: {{x: 1, y: 1}}
        m_Offset: {{x: 0, y: 0}}"
        )
    }));
    let (start, name, shader) = (yaml::MATERIAL.file_start(), stem_of(path), computer.reference(shader));
    let parent = parent.map_or(NULL.into(), |parent| computer.reference(parent));
    format!(
        "{start}  serializedVersion: 8
{COMMON_FIELDS}  m_Name: {name}
  m_Shader: {shader}
  m_Parent: {parent}
  m_ModifiedSerializedProperties: 0
  m_ValidKeywords: []
  m_InvalidKeywords: []
  m_LightmapFlags: 4
  m_EnableInstancingVariants: 0
  m_DoubleSidedGI: 0
  m_CustomRenderQueue: -1
  stringTagMap: {{}}
  disabledShaderPasses: []
  m_LockedProperties:\x20
  m_SavedProperties:
    serializedVersion: 3
    m_TexEnvs:{textures}
    m_Ints: []
    m_Floats: []
    m_Colors: []
  m_BuildTextureStacks: []
"
    )
}
