//! Finds which of their costlier features the general `printf` and `scanf` need.
//!
//! Most formats that reach them are still literals, which came through a function such as `die(format, ...)`. Those
//! are traced and read. A format that cannot be traced may use anything.

use inkwell::module::Module;
use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::Format;
use crate::llvm::ffi::{Node, Opcode, TypeKind, definitions, symbols};

// The C library's `stdio/format.h` has the same bits.
pub const FLOATS: u32 = 1;
const POSITIONS: u32 = 2;
const WIDE: u32 = 4;
const ERROR_TEXT: u32 = 8;
const ALLOCATION: u32 = 16;
const STRAY_PERCENT: u32 = 32;

/// The messages for `%m` are thousands of cards, so an untraced format gets them only if one of these brings them
/// anyway, or if some literal has `%m`.
const ERROR_PRINTERS: &[&str] = &["strerror", "perror", "err", "warn", "error"];

/// The functions that give one of their arguments, with its index.
const TRANSLATORS: &[(&str, usize)] = &[("gettext", 0), ("dgettext", 1), ("dcgettext", 1)];

/// All but floats, which show in the arguments.
pub fn needed(module: &Module) -> u32 {
    let functions = definitions(module);
    let parameters = functions.flat_map(|it| it.parameters().into_iter().enumerate().map(move |(n, p)| (p, (it, n))));
    let parameters = parameters.collect();
    let (mut features, mut is_untraced) = (0, false);
    for function in symbols(module).into_iter().filter(|it| it.is_function() && it.is_declaration()) {
        let name = function.name();
        let is_scan = name.contains("scanf");
        let formats = match format_index(&name) {
            Some(index) => arguments_at(function, index).and_then(|formats| trace(formats, &parameters)),
            None if is_scan || name.contains("printf") => None,
            None => continue,
        };
        is_untraced |= formats.is_none() && !is_scan;
        features |= match formats {
            Some(formats) => formats.iter().fold(0, |all, format| all | used_by(format, is_scan)),
            None => POSITIONS | WIDE | if is_scan { ALLOCATION } else { STRAY_PERCENT },
        };
    }
    if is_untraced && symbols(module).into_iter().any(suggests_error_text) { features | ERROR_TEXT } else { features }
}

fn format_index(name: &str) -> Option<usize> {
    let name = name.trim_start_matches("__isoc99_").trim_start_matches("__isoc23_");
    Some(match name.strip_prefix('v').unwrap_or(name) {
        "printf" | "scanf" | "wprintf" | "wscanf" | "warn" | "warnx" => 0,
        "fprintf" | "sprintf" | "dprintf" | "asprintf" | "fwprintf" | "err" | "errx" | "syslog" => 1,
        "fscanf" | "sscanf" | "fwscanf" | "swscanf" => 1,
        "snprintf" | "swprintf" | "error" => 2,
        "error_at_line" => 4,
        _ => return None,
    })
}

/// `None` if the function's address is taken.
fn arguments_at(function: Node, index: usize) -> Option<Vec<Node>> {
    let arguments = function.users().map(|user| {
        let arguments = user.is_call().then(|| user.arguments())?;
        arguments.get(index).copied().filter(|_| !arguments.contains(&function))
    });
    arguments.collect()
}

/// The literals that the values can be, if they can be nothing else.
fn trace<'m>(mut values: Vec<Node<'m>>, parameters: &FxHashMap<Node<'m>, (Node<'m>, usize)>) -> Option<Vec<Vec<u8>>> {
    let (mut seen, mut literals) = (FxHashSet::default(), Vec::new());
    while let Some(value) = values.pop() {
        if !seen.insert(value) {
            continue;
        }
        if let Some(&(function, index)) = parameters.get(&value) {
            values.extend(arguments_at(function, index)?);
        } else if value.is(Opcode::LLVMPHI) {
            values.extend(value.operands());
        } else if value.is(Opcode::LLVMSelect) {
            values.extend(value.operands().skip(1));
        } else if value.is_call() {
            let callee = Some(value.callee()).filter(|it| it.is_function() && it.is_declaration())?.name();
            let &(_, index) = TRANSLATORS.iter().find(|(name, _)| *name == callee)?;
            values.push(*value.arguments().get(index)?);
        } else if value.is_variable() || !(value.is_constant() && value.is_blank()) {
            literals.push(literal(value)?);
        }
    }
    Some(literals)
}

/// A wide literal keeps its ASCII, which is all that a conversion is made of.
fn literal(value: Node) -> Option<Vec<u8>> {
    value.string_literal().or_else(|| {
        let data = (value.is_variable() && value.is_read_only()).then(|| value.initialiser())??;
        let is_wide = data.ty().kind() == TypeKind::LLVMArrayTypeKind && data.ty().part(0).bits() == Some(32);
        let bytes = (is_wide && data.is_plain_data()).then(|| data.plain_data())?;
        let characters = bytes.as_chunks().0.iter().map(|&unit| u32::from_ne_bytes(unit)).take_while(|&c| c != 0);
        Some(characters.map(|c| u8::try_from(c).unwrap_or(b'?')).collect())
    })
}

fn suggests_error_text(symbol: Node) -> bool {
    if symbol.is_function() {
        return symbol.is_declaration() && ERROR_PRINTERS.contains(&&*symbol.name());
    }
    let data = symbol.is_variable().then(|| symbol.initialiser()).flatten().filter(|data| data.is_plain_data());
    // One with a stray `%` is more likely a date's format.
    data.is_some_and(|data| used_by(&data.plain_data(), false) & (ERROR_TEXT | STRAY_PERCENT) == ERROR_TEXT)
}

fn used_by(text: &[u8], is_scan: bool) -> u32 {
    let (mut format, mut features) = (Format(text), 0);
    while let Some(byte) = format.byte() {
        if byte != b'%' {
            continue;
        }
        let mut is_long = false;
        loop {
            match format.byte() {
                Some(b'$') => features |= POSITIONS,
                Some(b'm') if is_scan => features |= ALLOCATION,
                Some(b'0'..=b'9' | b'*' | b'.' | b'-' | b'+' | b' ' | b'#' | b'\'') => {}
                Some(b'h' | b'l' | b'j' | b'q' | b'L' | b't' | b'z') => is_long = true,
                letter => {
                    features |= match letter {
                        Some(b'C' | b'S') => WIDE,
                        Some(b'c' | b's' | b'[') if is_long => WIDE,
                        Some(b'm') => ERROR_TEXT,
                        Some(letter) if b"%aAbBcdeEfFgGinopsuxX".contains(&letter) => 0,
                        _ if is_scan => 0,
                        _ => STRAY_PERCENT,
                    };
                    break;
                }
            }
        }
    }
    features
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_needs_only_what_it_names() {
        let cases = [
            ("%d $5 %%m %-*.3lld%s ls", false, 0),
            ("%2$s", false, POSITIONS),
            ("%10ls %m", false, WIDE | ERROR_TEXT),
            ("100%\n", false, STRAY_PERCENT),
            ("%m[a-z]%l[a]", true, ALLOCATION | WIDE),
        ];
        for (format, is_scan, features) in cases {
            assert_eq!(used_by(format.as_bytes(), is_scan), features, "{format}");
        }
    }
}
