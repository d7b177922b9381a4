//! A computer's name, and all that follows from it: its folder, its shaders' names and its GUIDs.

use sha2::{Digest, Sha256};

use crate::text::{extension_of, stem_of};
use crate::yaml::{self, Origin, Reference};

const LONGEST_SLUG: usize = 24;

#[derive(Clone, Debug)]
pub(crate) struct Name {
    /// As it was typed.
    pub text: String,
    /// ASCII letters, digits and `_`. Two names never share one, even where case does not count.
    slug: String,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
        if (1..=LONGEST_SLUG).contains(&text.len()) && text.bytes().all(is_plain) {
            return Self { text: text.to_owned(), slug: text.to_owned() };
        }
        let words: Vec<&str> = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let mut start = if words.is_empty() { "computer".to_owned() } else { words.join("_") };
        start.truncate(LONGEST_SLUG);
        let slug = format!("{}_{}", start.trim_end_matches('_'), &guid_for(text)[..8]);
        Self { text: text.to_owned(), slug }
    }

    /// Names the folder and C#'s namespace. The prefix keeps it from being a keyword, a device or a special folder.
    pub fn id(&self) -> String {
        format!("Topdeck_{}", self.slug)
    }

    pub fn package_id(&self) -> String {
        format!("local.topdeck.{}", self.slug.to_lowercase())
    }

    /// What Unity calls the shader at `path`.
    pub fn shader(&self, path: &str) -> String {
        format!("Topdeck/{}/{}", self.slug, stem_of(path))
    }

    /// For a path under the computer's folder. Scenes hold these, so the rule must never change.
    pub fn guid(&self, path: &str) -> String {
        guid_for(format!("{}/{path}", self.id()))
    }

    /// For the object at `path` within the prefab. Scenes hold these too.
    pub fn file_id(&self, path: &str) -> u64 {
        let digest = Sha256::digest(format!("{}:{path}", self.id()));
        // Positive as a signed number, and far above those that Unity reserves.
        digest[..8].iter().fold(0, |id, &byte| id << 8 | u64::from(byte)) >> 2 | 1 << 61
    }

    /// # Panics
    /// If `path` is not a kind of asset that others refer to.
    pub fn reference(&self, path: &str) -> Reference {
        let (class, origin) = match extension_of(path) {
            "asset" => (yaml::CUSTOM_RENDER_TEXTURE, Origin::Native),
            "renderTexture" => (yaml::RENDER_TEXTURE, Origin::Native),
            "mat" => (yaml::MATERIAL, Origin::Native),
            "shader" => (yaml::SHADER, Origin::Imported),
            "png" => (yaml::TEXTURE, Origin::Imported),
            _ => panic!("nothing can refer to {path}"),
        };
        yaml::reference(class.main_id(), &self.guid(path), origin)
    }
}

/// The first half of the key's SHA-256, in hexadecimal.
pub(crate) fn guid_for(key: impl AsRef<[u8]>) -> String {
    format!("{:.32x}", Sha256::digest(key))
}
