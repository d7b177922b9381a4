//! Input files as people hand them over: of any size, and in any of the usual encodings.

mod encoding;
mod read;

pub use encoding::{Text, decode};
pub use encoding_rs::{Encoding, UTF_8};
pub use read::{MAX_FILE_BYTES, MAX_STREAM_BYTES, read, read_stream};
