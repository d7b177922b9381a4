//! What Unity's serialised files have in common.

pub(crate) const HEADER: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

pub(crate) const NULL: &str = "{fileID: 0}";

/// The fields that open every object.
pub(crate) const COMMON_FIELDS: &str = "  m_ObjectHideFlags: 0
  m_CorrespondingSourceObject: {fileID: 0}
  m_PrefabInstance: {fileID: 0}
  m_PrefabAsset: {fileID: 0}
";

/// One of Unity's types.
#[derive(Clone, Copy)]
pub(crate) struct Class(pub u32, pub &'static str);

pub(crate) const MATERIAL: Class = Class(21, "Material");
pub(crate) const TEXTURE: Class = Class(28, "Texture2D");
pub(crate) const SHADER: Class = Class(48, "Shader");
pub(crate) const RENDER_TEXTURE: Class = Class(84, "RenderTexture");
pub(crate) const CUSTOM_RENDER_TEXTURE: Class = Class(86, "CustomRenderTexture");
pub(crate) const MONO_BEHAVIOUR: Class = Class(114, "MonoBehaviour");

impl Class {
    /// The fileID of an asset's only object.
    pub fn main_id(self) -> u64 {
        u64::from(self.0) * 100_000
    }

    pub fn heading(self, file_id: u64) -> String {
        format!("--- !u!{} &{file_id}\n{}:\n", self.0, self.1)
    }

    /// The start of a file that holds one object.
    pub fn file_start(self) -> String {
        HEADER.to_owned() + &self.heading(self.main_id())
    }
}

/// Names an object in another file, or is [`NULL`].
pub(crate) type Reference = String;

/// Where the object of a reference is.
pub(crate) enum Origin {
    BuiltIn = 0,
    /// In an asset that is itself YAML.
    Native = 2,
    Imported = 3,
}

pub(crate) fn reference(file_id: u64, guid: &str, origin: Origin) -> Reference {
    format!("{{fileID: {file_id}, guid: {guid}, type: {}}}", origin as u8)
}

/// What follows the colon of a list, given its items' lines.
pub(crate) fn list(items: impl Iterator<Item = String>) -> String {
    let lines: String = items.map(|item| format!("\n{item}")).collect();
    if lines.is_empty() { " []".into() } else { lines }
}
