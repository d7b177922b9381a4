//! Rewrites three things in C++ that GCC takes and clang refuses, and that students' and contest programs are full of.
//!
//! `main()` with no type gets one. In `int counts[n] = {0}`, the initialiser becomes one more declarator, whose own
//! initialiser fills the array. A global such as `array` or `tie`, whose name libc++ also brings into a program that is
//! `using namespace std`, gets a `::`. Lines keep their numbers.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

/// How clang's complaints begin. The last is for a `main` that it takes to be a misspelt `std::min`.
const REFUSALS: [&str; 3] = [
    "variable-sized object may not be initialized",
    "a type specifier is required for all declarations",
    "no template named 'main'",
];

/// Comes before each meaning of an ambiguous name.
const CANDIDATE: &str = ": note: candidate found by name lookup is '";

/// A line and a column, both from 1, and the name there if it is ambiguous. The column counts bytes.
pub type Place = (usize, usize, Option<String>);

/// Bytes of a text, and what takes their place.
type Edit = (Range<usize>, Vec<u8>);

/// Where in each file clang has made such a complaint.
pub fn refused(diagnostics: &str) -> BTreeMap<PathBuf, Vec<Place>> {
    let lines: Vec<_> = diagnostics.lines().collect();
    let parse = |index: usize| {
        let (place, message) = lines[index].split_once(": error: ")?;
        let name = clashing_global(message, &lines[index + 1..]);
        let is_known = name.is_some() || REFUSALS.iter().any(|refusal| message.starts_with(refusal));
        let (rest, column) = place.rsplit_once(':').filter(|_| is_known)?;
        let (file, line) = rest.rsplit_once(':')?;
        Some((PathBuf::from(file), (line.parse().ok()?, column.parse().ok()?, name)))
    };
    let mut files = BTreeMap::<_, Vec<_>>::new();
    (0..lines.len()).filter_map(parse).for_each(|(file, place)| files.entry(file).or_default().push(place));
    files
}

/// The name that an error calls ambiguous, if its notes show that it is a global and otherwise only in `std`.
fn clashing_global(message: &str, following: &[&str]) -> Option<String> {
    let name = message.strip_prefix("reference to '")?.strip_suffix("' is ambiguous")?;
    let notes = following.iter().take_while(|line| !line.contains(": error: "));
    let candidates = notes.filter_map(|line| line.split_once(CANDIDATE)?.1.strip_suffix('\''));
    let own: Vec<_> = candidates.filter(|candidate| !candidate.starts_with("std::")).collect();
    (own == [name]).then(|| name.into())
}

/// The text mended at those places, if any of them is written out plainly enough.
pub fn rewrite(text: &[u8], places: &[Place]) -> Option<Vec<u8>> {
    let lengths = text.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::len);
    let starts: Vec<usize> = lengths.scan(0, |start, length| Some(std::mem::replace(start, *start + length))).collect();
    let edit = |(line, column, name): &Place| {
        let at = starts.get(line.checked_sub(1)?)? + column.checked_sub(1)?;
        let edit = match name {
            Some(name) => qualified(text, at, name),
            None => typed_main(text, at).or_else(|| Some(Array::around(text, at)?.filled(text))),
        };
        Some((at, edit?))
    };
    let edits: BTreeMap<_, Edit> = places.iter().filter_map(edit).collect();
    let (mut result, mut copied) = (Vec::new(), 0);
    for (range, replacement) in edits.values() {
        // One that lies within another waits for clang's next complaint.
        if let Some(before) = text.get(copied..range.start) {
            result.extend([before, replacement].concat());
            copied = range.end;
        }
    }
    (!edits.is_empty()).then(|| [&result, &text[copied..]].concat())
}

/// `signed` is safe from `#define int long long`, which is why many programs leave the type out.
fn typed_main(text: &[u8], at: usize) -> Option<Edit> {
    let is_main = text.get(at..)?.strip_prefix(b"main")?.trim_ascii_start().starts_with(b"(");
    (is_main && !text[..at].ends_with(b"signed ")).then(|| (at..at, b"signed ".into()))
}

fn qualified(text: &[u8], at: usize, name: &str) -> Option<Edit> {
    let is_bare = text.get(at..)?.starts_with(name.as_bytes()) && !text[..at].ends_with(b"::");
    is_bare.then(|| (at..at, b" ::".into()))
}

/// Offsets in `name[a][b] = {list}`.
struct Array<'a> {
    name: &'a str,
    dimensions: usize,
    declarator_end: usize,
    list_start: usize,
    end: usize,
}

impl Array<'_> {
    /// `length` is where one of its lengths starts.
    fn around(text: &[u8], length: usize) -> Option<Array<'_>> {
        let mut head = text.get(..length)?.trim_ascii_end().strip_suffix(b"[")?.trim_ascii_end();
        while head.ends_with(b"]") {
            head = head[..head.iter().rposition(|&byte| byte == b'[')?].trim_ascii_end();
        }
        let name = head.rsplit(|&byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'_').next()?;
        let name = str::from_utf8(name).ok().filter(|name| !name.is_empty())?;
        let (mut rest, mut dimensions) = (&text[head.len()..], 0);
        while let Some(after) = after_group(rest, *b"[]") {
            (rest, dimensions) = (after, dimensions + 1);
        }
        let list = rest.trim_ascii_start().strip_prefix(b"=").unwrap_or(rest).trim_ascii_start();
        let [declarator_end, list_start, end] =
            [rest, list, after_group(list, *b"{}")?].map(|it| text.len() - it.len());
        // Where the rows' lengths vary, only a first element has a plain place.
        let is_plain = dimensions == 1 || !text[list_start..end].contains(&b',');
        is_plain.then_some(Array { name, dimensions, declarator_end, list_start, end })
    }

    fn filled(&self, text: &[u8]) -> Edit {
        let Array { name, end, .. } = self;
        let first = "[0]".repeat(self.dimensions);
        let breaks = "\n".repeat(text[self.declarator_end..self.list_start].iter().filter(|&&it| it == b'\n').count());
        let before = format!(
            ", *__{name}_filler_{end} __attribute__((__unused__)) = __extension__({{ auto *__all = &{name}{first}; \
             typedef __typeof__(*__all) __element; __element __given[] = {breaks}"
        );
        let after = format!(
            "; for (__SIZE_TYPE__ __at = 0; __at * sizeof *__all < sizeof {name}; __at++) \
             __all[__at] = __at * sizeof *__all < sizeof __given ? __given[__at] : __element(); \
             (__typeof__(__{name}_filler_{end}))0; }})"
        );
        (
            self.declarator_end..self.end,
            [before.as_bytes(), &text[self.list_start..self.end], after.as_bytes()].concat(),
        )
    }
}

/// What follows the brackets that the text starts with.
fn after_group(text: &[u8], [open, close]: [u8; 2]) -> Option<&[u8]> {
    let (inside, mut depth) = (text.trim_ascii_start().strip_prefix(&[open])?, 1);
    let closes = |&byte: &u8| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    };
    Some(&inside[inside.iter().position(closes)? + 1..])
}
