//! From the bytes that an editor saved to UTF-8 with LF line ends.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8};
use std::io;

/// A file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    /// With LF line ends and no byte-order mark. What is read as UTF-8 keeps any invalid bytes, as it does in a C
    /// compiler, so a string in Latin-1 keeps its length.
    pub bytes: Vec<u8>,
    /// What the file was read as.
    pub encoding: &'static Encoding,
    /// Whether it may be in another encoding, in which it would say something else.
    pub is_doubtful: bool,
}

/// A byte-order mark comes before `stated`, and that before a guess. Fails if the bytes are not in that encoding.
pub fn decode(bytes: &[u8], stated: Option<&'static Encoding>) -> io::Result<Text> {
    let (known, bytes) = Encoding::for_bom(bytes).map_or((stated, bytes), |(it, mark)| (Some(it), &bytes[mark..]));
    let (encoding, is_doubtful) = known.map_or_else(|| guess(bytes), |known| (known, false));
    let bytes = if encoding == UTF_8 {
        with_lf(bytes)
    } else {
        let invalid = || io::Error::new(io::ErrorKind::InvalidData, format!("it is not valid {}", encoding.name()));
        with_lf(encoding.decode_without_bom_handling_and_without_replacement(bytes).ok_or_else(invalid)?.as_bytes())
    };
    Ok(Text { bytes, encoding, is_doubtful })
}

/// Also says whether the guess is in doubt: whether the detector would choose otherwise for Japan or for the West.
///
/// Only Shift-JIS is converted unasked, since a byte of it that looks like ASCII may be half of a character: 表 ends in
/// `\` and ー in `[`.
fn guess(bytes: &[u8]) -> (&'static Encoding, bool) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guesses = [None, Some(&b"jp"[..]), Some(&b"uk"[..])].map(|region| detector.guess(region, Utf8Detection::Allow));
    match guesses {
        [guess, ..] if guess == SHIFT_JIS => (SHIFT_JIS, guesses != [SHIFT_JIS; 3]),
        // UTF-16 with no mark is full of zeros, and may be valid UTF-8.
        _ => (UTF_8, bytes.contains(&0) || guesses.iter().any(|&guess| guess != UTF_8 && !guess.is_single_byte())),
    }
}

fn with_lf(text: &[u8]) -> Vec<u8> {
    let mut parts = text.split(|&byte| byte == b'\r');
    let mut joined = parts.next().unwrap_or_default().to_vec();
    for part in parts {
        joined.push(b'\n');
        joined.extend(part.strip_prefix(b"\n").unwrap_or(part));
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;
    use encoding_rs::{BIG5, GBK, UTF_16BE, UTF_16LE, WINDOWS_1252};

    fn guessed(bytes: &[u8]) -> (Vec<u8>, bool) {
        let text = decode(bytes, None).unwrap();
        (text.bytes, text.is_doubtful)
    }

    #[test]
    fn line_ends_become_lf() {
        assert_eq!(guessed(b"a\r\n\r\nb\rc\r\r\nd\n\re\r").0, b"a\n\nb\nc\n\nd\n\ne\n");
    }

    #[test]
    fn utf_16_is_read_in_both_orders_by_its_mark_or_its_name() {
        for (name, order) in [(UTF_16LE, u16::to_le_bytes as fn(_) -> _), (UTF_16BE, u16::to_be_bytes)] {
            let saved: Vec<u8> = "\u{feff}3 島\r\n".encode_utf16().flat_map(order).collect();
            assert_eq!(guessed(&saved), ("3 島\n".into(), false));
            assert!(guessed(&saved[2..6]).1);
            assert_eq!(decode(&saved[2..], Some(name)).unwrap().bytes, "3 島\n".as_bytes());
        }
    }

    #[test]
    fn a_few_words_make_shift_jis_sure() {
        for text in ["+ー+", "3 冠雪の沼", "4 島\n3 森\n", "int x; // 結果を表示\n", "// 計算可能\n"] {
            assert_eq!(guessed(&SHIFT_JIS.encode(text).0), (text.into(), false), "{text}");
        }
    }

    #[test]
    fn little_text_and_other_languages_are_doubtful_until_the_encoding_is_stated() {
        let japanese = ["// 表\n", "// ソ\n", "CPUの表示"].map(|text| (SHIFT_JIS, text));
        for (encoding, text) in japanese.into_iter().chain([(BIG5, "// 計算成功\n"), (GBK, "计算结果")]) {
            let saved = encoding.encode(text).0;
            assert!(guessed(&saved).1, "{text}");
            let stated = Text { bytes: text.into(), encoding, is_doubtful: false };
            assert_eq!(decode(&saved, Some(encoding)).unwrap(), stated);
        }
    }

    #[test]
    fn western_bytes_are_left_alone() {
        let texts: [&[u8]; 5] = [b"\"caf\xE9\\n\"", b"\xE0[-]", b"don\x92t \xE9]", b"\x93Hi\x94 \xE9]", b"\xFF\0+"];
        let quotes: [&[u8]; 2] = [b"\"\x93Hello\x94\\n\"", b"\x91A b\x92[-]"];
        for text in texts.into_iter().chain(quotes) {
            assert_eq!(guessed(text).0, text);
        }
        assert!(!guessed(b"// \xA9 1999 J\xF6rg M\xFCller, caf\xE9 \n").1);
    }

    #[test]
    fn western_text_that_passes_for_kanji_is_doubtful() {
        assert!(guessed(&WINDOWS_1252.encode("\"“I’m in!”\\n\"").0).1);
    }

    #[test]
    fn a_mark_beats_the_stated_encoding_and_invalid_bytes_are_refused() {
        assert_eq!(decode("\u{feff}é".as_bytes(), Some(SHIFT_JIS)).unwrap().bytes, "é".as_bytes());
        assert_eq!(decode(b"caf\xE9 ", Some(SHIFT_JIS)).unwrap_err().to_string(), "it is not valid Shift_JIS");
    }
}
