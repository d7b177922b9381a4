//! Keeps a user's words plain text wherever they are written.

/// Windows opens a device for these, whatever the extension.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];

/// With the rest of a path, this stays well within Windows' 260 characters and any file system's 255 bytes.
const LONGEST_STEM: usize = 40;

/// A double-quoted YAML scalar in ASCII, as Unity writes them.
pub(crate) fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        ' '..='~' => character.to_string(),
        '\0'..='\u{FFFF}' => format!("\\u{:04X}", u32::from(character)),
        _ => format!("\\U{:08X}", u32::from(character)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

pub(crate) fn one_line(text: &str) -> String {
    text.replace(|it: char| it.is_control() || matches!(it, '\u{2028}' | '\u{2029}'), " ")
}

/// As much of `text` as can start a file's name on every system, in a file that Unity does not ignore.
pub(crate) fn file_stem(text: &str) -> String {
    let plain = one_line(text).replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "_");
    let is_edge = |it: char| it == '.' || it.is_whitespace();
    let short: String = plain.trim_start_matches(is_edge).chars().take(LONGEST_STEM).collect();
    let stem = short.trim_end_matches(is_edge);
    if stem.is_empty() || names_a_device(stem) { format!("_{stem}") } else { stem.to_owned() }
}

fn names_a_device(stem: &str) -> bool {
    let first = stem.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let port = first.strip_prefix("com").or_else(|| first.strip_prefix("lpt"));
    DEVICES.contains(&first.as_str())
        || port.is_some_and(|it| it.chars().count() == 1 && it.starts_with(char::is_numeric))
}

/// A path's file name without its extension.
pub(crate) fn stem_of(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub(crate) fn extension_of(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}
