//! Writes a program for another host: a browser, or a VRChat world.

mod folder;
mod table;

pub use folder::PackageFolder;
pub use table::table;
pub use topdeck_unity::Package;

use crate::error::Result;
use crate::machines::Computer;
use crate::program::Program;
use topdeck_shader::Purpose;

/// One file of HTML, in which a shader computer runs the program on WebGL2.
pub fn page(program: &Program, title: &str) -> Result<String> {
    let computer = program.computer(&[], Purpose::Page)?;
    Ok(topdeck_web::page(&computer.graph, &computer.cartridges[0], title)?)
}

/// How a computer stands in a VRChat world.
#[derive(Clone, Debug, Default)]
pub struct UnityOptions {
    /// Exports with one name replace each other, and those with two share a world.
    pub name: String,
    /// What the shelf calls each of the computer's programs. The default is the computer's name.
    pub titles: Vec<String>,
    /// Starts a program again so long after it ends.
    pub restart_seconds: Option<u32>,
    /// Adds Udon scripts: loading by URL, desktop keys, sleep and more speed.
    pub udon: bool,
}

/// A prefab of a computer that was sized for [`Purpose::World`].
pub fn unity(
    computer: Computer,
    UnityOptions { name, titles, restart_seconds, udon }: UnityOptions,
) -> Result<Package> {
    let programs = titles.into_iter().chain(std::iter::repeat(name.clone())).zip(computer.cartridges);
    let programs = programs.map(|(name, cartridge)| topdeck_unity::Program { name, cartridge });
    let mut options = topdeck_unity::Options::new(&name, programs.collect());
    (options.restart_seconds, options.udon) = (restart_seconds, udon);
    Ok(topdeck_unity::export(&*computer.design, &options)?)
}
