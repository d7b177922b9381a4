//! Arguments, the environment and files.

use std::env;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

fn main() -> io::Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    println!("{} {} {}", arguments.join("|"), env::var("COLOUR").unwrap(), env::var_os("UNSET").is_none());
    println!("{}", env::vars().filter(|(name, _)| name == "COLOUR").count());

    let folder = Path::new("decks/red");
    fs::create_dir_all(folder)?;
    fs::write(folder.join("a.txt"), "4 Lightning Bolt\n")?;
    writeln!(OpenOptions::new().append(true).open(folder.join("a.txt"))?, "{} Mountain", 20)?;
    fs::copy(folder.join("a.txt"), folder.join("b.txt"))?;
    fs::rename(folder.join("b.txt"), folder.join("c.txt"))?;
    for line in BufReader::new(File::open(folder.join("c.txt"))?).lines() {
        println!("> {}", line?);
    }
    let (mut file, mut tail) = (File::open(folder.join("a.txt"))?, String::new());
    println!("{} {} {tail}", file.seek(SeekFrom::End(-9))?, file.read_to_string(&mut tail)?);

    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(|entry| entry.file_name());
    for entry in entries {
        println!("{} {} {}", entry.path().display(), entry.metadata()?.len(), entry.file_type()?.is_file());
    }
    fs::remove_dir_all("decks")?;
    println!("{} {}", folder.exists(), fs::read_to_string(folder).unwrap_err());
    File::open("missing").map(drop)
}
