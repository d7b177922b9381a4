//! From the bytes that an editor saved to UTF-8 with LF line ends.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE};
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

/// Also says whether the guess is in doubt. Only UTF-16 and Shift-JIS are converted unasked, since a byte of theirs that
/// looks like ASCII may be half of a character: in Shift-JIS, 表 ends in `\` and ー in `[`.
fn guess(bytes: &[u8]) -> (&'static Encoding, bool) {
    match bytes {
        [1..=127, 0, 1..=127, 0, ..] if bytes.len().is_multiple_of(2) => return (UTF_16LE, false),
        [0, 1..=127, 0, 1..=127, ..] if bytes.len().is_multiple_of(2) => return (UTF_16BE, false),
        _ if str::from_utf8(bytes).is_ok() => return (UTF_8, false),
        _ => {}
    }
    // Windows-1252's `’t` is a common kanji too, so only kana make the detector expect Japanese, and leave no doubt.
    let as_shift_jis = SHIFT_JIS.decode_without_bom_handling_and_without_replacement(bytes);
    let has_kana = as_shift_jis.as_ref().is_some_and(|text| text.contains(|it| matches!(it, 'ぁ'..='ヶ' | 'ー')));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    match detector.guess(Some(if has_kana { b"jp" } else { b"uk" }), Utf8Detection::Deny) {
        guess if guess == SHIFT_JIS => (SHIFT_JIS, !has_kana),
        guess => (UTF_8, as_shift_jis.is_some() || !guess.is_single_byte()),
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
    use encoding_rs::{BIG5, GBK, WINDOWS_1252};

    fn guessed(bytes: &[u8]) -> (Vec<u8>, bool) {
        let text = decode(bytes, None).unwrap();
        (text.bytes, text.is_doubtful)
    }

    #[test]
    fn line_ends_become_lf() {
        assert_eq!(guessed(b"a\r\n\r\nb\rc\r\r\nd\n\re\r").0, b"a\n\nb\nc\n\nd\n\ne\n");
    }

    #[test]
    fn utf_16_is_read_in_both_orders_with_and_without_a_mark() {
        for mark in ["", "\u{feff}"] {
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let saved: Vec<u8> = format!("{mark}3 島\r\n").encode_utf16().flat_map(order).collect();
                assert_eq!(guessed(&saved), ("3 島\n".into(), false));
            }
        }
    }

    #[test]
    fn one_kana_makes_shift_jis_sure() {
        for text in ["// ソ\n", "的な", "+ー+", "CPUの表示", "3 冠雪の沼", "ｶﾅ ゾ"] {
            assert_eq!(guessed(&SHIFT_JIS.encode(text).0), (text.into(), false), "{text}");
        }
    }

    #[test]
    fn kanji_alone_are_doubtful_until_the_encoding_is_stated() {
        for (encoding, text) in [(SHIFT_JIS, "// 表\n"), (SHIFT_JIS, "能"), (BIG5, "// 計算成功\n"), (GBK, "计算结果")]
        {
            let saved = encoding.encode(text).0;
            assert!(guessed(&saved).1, "{text}");
            let stated = Text { bytes: text.into(), encoding, is_doubtful: false };
            assert_eq!(decode(&saved, Some(encoding)).unwrap(), stated);
        }
        assert_eq!(guessed(&SHIFT_JIS.encode("4 島\n3 森\n").0), ("4 島\n3 森\n".into(), true));
    }

    #[test]
    fn western_bytes_are_left_alone() {
        let texts: [&[u8]; 5] = [b"\"caf\xE9\\n\"", b"\xE0[-]", b"don\x92t \xE9]", b"\x93Hi\x94 \xE9]", b"\xFF\0+"];
        let quotes: [&[u8]; 3] = [b"\"\x93Hello\x94\\n\"", b"\"\x93I\x92m in!\x94\\n\"", b"\x91A b\x92[-]"];
        for text in texts.into_iter().chain(quotes) {
            assert_eq!(guessed(text).0, text);
        }
        assert!(!guessed(b"// \xA9 1999 J\xF6rg M\xFCller, caf\xE9 \n").1);
    }

    #[test]
    fn western_text_that_passes_for_kanji_is_doubtful() {
        assert!(guessed(&WINDOWS_1252.encode("“a”b “c”d").0).1);
    }

    #[test]
    fn a_mark_beats_the_stated_encoding_and_invalid_bytes_are_refused() {
        assert_eq!(decode("\u{feff}é".as_bytes(), Some(SHIFT_JIS)).unwrap().bytes, "é".as_bytes());
        assert_eq!(decode(b"caf\xE9 ", Some(SHIFT_JIS)).unwrap_err().to_string(), "it is not valid Shift_JIS");
    }
}
