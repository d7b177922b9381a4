//! Input as people hand it over: files of any size and in the usual encodings, and what is typed to a program.

mod encoding;
mod io;
mod read;

pub use encoding::{Text, decode};
pub use encoding_rs::{Encoding, UTF_8};
pub use io::Io;
pub use read::{MAX_FILE_BYTES, MAX_STREAM_BYTES, read, read_stream};
