//! Reading that ends, whatever the path names.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// The longest file that [`read`] takes.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// Lower, since a pipe or a device must be read to learn its length.
pub const MAX_STREAM_BYTES: u64 = 1 << 27;

/// Opening a named pipe waits for a writer, who may never come.
const WAIT_FOR_A_WRITER: Duration = Duration::from_secs(3);

/// Reads a file, a pipe or a device whole, or fails if it passes its limit.
pub fn read(file: &Path) -> io::Result<Vec<u8>> {
    match file.metadata()? {
        found if is_stream(&found) => read_stream(open_stream(file)?),
        found if found.len() > MAX_FILE_BYTES => Err(too_long("a file", MAX_FILE_BYTES)),
        _ => fs::read(file),
    }
}

/// Reads to the end, or fails after [`MAX_STREAM_BYTES`].
pub fn read_stream(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(MAX_STREAM_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_STREAM_BYTES {
        Err(too_long("a pipe or a device", MAX_STREAM_BYTES))
    } else {
        Ok(bytes)
    }
}

fn is_stream(found: &Metadata) -> bool {
    !found.is_file() && !found.is_dir()
}

fn open_stream(file: &Path) -> io::Result<File> {
    let (file, (sender, opened)) = (file.to_owned(), mpsc::channel());
    thread::spawn(move || sender.send(File::open(file)));
    let nobody = |_| io::Error::new(io::ErrorKind::TimedOut, "it is a pipe, and nothing is writing to it");
    opened.recv_timeout(WAIT_FOR_A_WRITER).map_err(nobody)?
}

fn too_long(what: &str, limit: u64) -> io::Error {
    let message = format!("it is longer than {} MiB, the most that topdeck reads from {what}", limit >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}
