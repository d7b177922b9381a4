//! Plans calls of the `scanf` family.

use super::plan::{Arguments, Call, Format, Length, Operand, Piece, call, call_giving};

pub fn plan(site: &Call) -> Option<Vec<Piece>> {
    let mut arguments = Arguments::of(site);
    let name = site.name.trim_start_matches("__isoc99_").trim_start_matches("__isoc23_");
    let mut pieces = vec![match name {
        "scanf" => call("__topdeck_scan_from_input", []),
        "fscanf" => call("__topdeck_scan_from_stream", [arguments.pointer()?]),
        "sscanf" => call("__topdeck_scan_from_string", [arguments.pointer()?]),
        _ => return None,
    }];
    let mut format = Format(arguments.text()?);
    if name == "scanf"
        && let Some(decimals) = decimals(site)
    {
        pieces.extend(decimals);
        format = Format(&format.0[format.0.trim_ascii_end().len()..]);
    }
    while let Some(byte) = format.byte() {
        match byte {
            b' ' | b'\t'..=b'\r' => pieces.push(call("__topdeck_scan_space", [])),
            b'%' if format.accept(b"%") => {
                pieces.push(call("__topdeck_scan_space", []));
                pieces.push(call("__topdeck_scan_literal", [Operand::Int(byte.into())]));
            }
            b'%' => pieces.extend(conversion(&mut format, &mut arguments, site.pointer_bits)?),
            _ => pieces.push(call("__topdeck_scan_literal", [Operand::Int(byte.into())])),
        }
    }
    pieces.push(call_giving(32, "__topdeck_scan_end", []));
    Some(pieces)
}

/// Most formats hold only `%d`s and spaces, for which there are smaller and quicker pieces. Spaces at the end are left.
fn decimals(site: &Call) -> Option<Vec<Piece>> {
    let (mut arguments, mut pieces) = (Arguments::of(site), Vec::new());
    let mut format = Format(arguments.text()?.trim_ascii_end());
    while !format.0.is_empty() {
        format.0 = format.0.trim_ascii_start().strip_prefix(b"%")?;
        let piece = match (format.length().bits(site.pointer_bits), format.byte()?) {
            (32, b'd') => "__topdeck_scan_decimal_32",
            (64, b'd') => "__topdeck_scan_decimal_64",
            _ => return None,
        };
        pieces.push(call(piece, [arguments.pointer()?]));
    }
    Some(pieces)
}

fn conversion(format: &mut Format, arguments: &mut Arguments, pointer_bits: u32) -> Option<Vec<Piece>> {
    let target = if format.accept(b"*") { Operand::Null } else { arguments.pointer()? };
    let (width, length) = (Operand::Int(format.number()?), format.length());
    let integer_reader = if length.bits(pointer_bits) == 64 { "__topdeck_scan_64" } else { "__topdeck_scan_long" };
    let integer = |base| (length.bits(pointer_bits), integer_reader, base);
    // A float's format is named by the bits of its fraction.
    let (bits, reader, parameter) = match format.byte()? {
        b'd' => integer(-10),
        b'u' => integer(10),
        b'i' => integer(0),
        b'o' => integer(8),
        b'x' | b'X' => integer(16),
        b'a' | b'e' | b'f' | b'g' if length == Length::None => (32, "__topdeck_scan_float", 23),
        b'a' | b'e' | b'f' | b'g' => (64, "__topdeck_scan_float", 52),
        _ if length != Length::None => return None,
        b'c' => return Some(vec![call("__topdeck_scan_chars", [target, width])]),
        b's' => return Some(vec![call("__topdeck_scan_word", [target, width])]),
        b'[' => return Some(vec![call("__topdeck_scan_set", [target, width, set(format)?])]),
        _ => return None,
    };
    let assignment = match bits {
        8 => "__topdeck_scan_assign_8",
        16 => "__topdeck_scan_assign_16",
        32 => "__topdeck_scan_assign_32",
        _ => "__topdeck_scan_assign_64",
    };
    let mut pieces = vec![call_giving(64, reader, [width, Operand::Int(parameter)])];
    pieces.extend((target != Operand::Null).then(|| call(assignment, [target, Operand::Previous])));
    Some(pieces)
}

/// The text after a `[`, with its closing `]`. A `]` that comes first is a member.
fn set(format: &mut Format) -> Option<Operand> {
    let start = format.0;
    format.accept(b"^");
    format.accept(b"]");
    while format.byte()? != b']' {}
    Some(Operand::Text(start[..start.len() - format.0.len()].into()))
}
