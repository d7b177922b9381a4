//! The codes of the keys that are not characters. The shaders have each as `KEY_NAME`.

shader_constants! {
    pub const END_OF_INPUT: u8 = 4;
    pub const BACKSPACE: u8 = 8;
    pub const SHIFT: u8 = 15;
    pub const RESET: u8 = 16;
    /// Runs or pauses.
    pub const RUN: u8 = 17;
    pub const STEP: u8 = 18;
    pub const SPEED: u8 = 19;
    pub const EDIT: u8 = 20;
    /// Empties the editor.
    pub const NEW: u8 = 21;
    pub const LEFT: u8 = 22;
    pub const RIGHT: u8 = 23;
    pub const UP: u8 = 24;
    pub const DOWN: u8 = 25;
    /// Goes to the next program on the shelf.
    pub const NEXT: u8 = 26;
    /// Only a program that takes single keys gets it.
    pub const ESCAPE: u8 = 27;
    /// Takes the picture in the cartridge slot again.
    pub const RELOAD: u8 = 28;
    pub const DELETE: u8 = 127;
}
