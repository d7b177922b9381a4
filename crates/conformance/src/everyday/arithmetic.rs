//! Overflow, long shifts, and floats that do not fit their integer.

use super::integers::{CHAR, INT, Integer, LONG_LONG, SHORT, UINT64, UNSIGNED, UNSIGNED_CHAR, UNSIGNED_SHORT};
use super::program::Program;

/// Random statements over a few variables, most of one type.
pub fn statements(p: &mut Program) {
    let usual = p.pick(&[CHAR, SHORT, UNSIGNED_SHORT, INT, INT, INT, INT, UNSIGNED, LONG_LONG, LONG_LONG]);
    let kinds: Vec<Integer> = (0..p.between(2, 4)).map(|_| if p.chance(0.75) { usual } else { p.integer() }).collect();
    let variables: Vec<String> = kinds.iter().map(|&kind| variable(p, kind)).collect();
    for _ in 0..p.between(2, 6) {
        statement(p, usual, &variables, 2);
    }
    for (&kind, variable) in kinds.iter().zip(&variables) {
        p.show(kind, variable);
    }
}

fn variable(p: &mut Program, kind: Integer) -> String {
    let (v, value) = (p.name("v"), p.edge_value(kind));
    match p.between(0, 5) {
        0 => p.define(&format!("static {kind} {v};")),
        1 => {
            let element = format!("{}[{}]", p.array(kind, 4), p.int_between(0, 3));
            put!(p, "{element} = {value};");
            return element;
        }
        _ => put!(p, "{kind} {v};"),
    }
    put!(p, "{v} = {value};");
    v
}

fn statement(p: &mut Program, kind: Integer, variables: &[String], depth: u32) {
    let (v, size) = (p.pick(variables), p.between(1, 3) as u32);
    match p.between(0, if depth == 0 { 5 } else { 9 }) {
        0 | 1 => {
            let value = p.expression(variables, size);
            p.show(kind, &value);
        }
        2 | 3 => put!(p, "{v} {} {};", p.pick(&["=", "+=", "-=", "*="]), p.expression(variables, size)),
        4 => {
            put!(p, "{v}{};", p.pick(&["++", "--", " += 100", " *= 2"]));
            p.show(kind, &v);
        }
        5 => {
            let value = p.expression(&["x".into(), "y".into()], size);
            let function = p.helper(kind, "compute", &format!("{kind} x, {kind} y"), &format!("return {value};"));
            put!(p, "{v} = {function}({}, {});", p.pick(variables), p.expression(variables, 1));
        }
        6 => {
            put!(p, "if ({}) {{\nputs(\"yes\");", p.condition(variables));
            statement(p, kind, variables, depth - 1);
            p.put("}");
        }
        _ => counted_loop(p, kind, variables, depth),
    }
}

/// A loop whose counter may wrap. A second counter ends it if the first never does.
fn counted_loop(p: &mut Program, kind: Integer, variables: &[String], depth: u32) {
    let (i, turns, max) = (p.name("i"), p.name("turns"), kind.signed_max());
    let (stride, distance) = (p.pick(&[1, 1, 1, 2, 7, 100]), p.between(0, 6));
    let (high, low) = (p.input(kind, max - distance * stride), p.input(kind, !max + distance * stride));
    let (one, count) = (p.int_between(1, 3), p.int_between(1, 12));
    let (start, test, next) = match p.between(0, 6) {
        0 => (high, format!("{i} > 0"), format!("+= {stride}")),
        1 => (low, format!("{i} < 0"), format!("-= {stride}")),
        2 => (high, format!("{i} != {low}"), format!("+= {stride}")),
        3 => (high, format!("{i} <= {}", p.input(kind, max)), format!("+= {stride}")),
        4 => (one, format!("{i} > 0"), format!("*= {}", p.pick(&[2, 3, 10, 1000]))),
        _ => ("0".into(), format!("{i} < {count}"), "+= 1".into()),
    };
    let limit = if depth == 2 { 40 } else { 5 };
    put!(p, "int {turns} = 0;\nfor ({kind} {i} = {start}; {test}; {i} {next}) {{\nif (++{turns} > {limit}) break;");
    // The body may read the counter, but assigns only to a copy.
    put!(p, "{kind} {i}_copy = {i};");
    let variables = [variables, &[format!("{i}_copy")]].concat();
    for _ in 0..p.between(1, 2) {
        statement(p, kind, &variables, depth - 1);
    }
    p.put("}");
    p.show(INT, &turns);
}

/// Each type, with the bits of the least and the greatest whole part that gcc and clang convert to it alike, with the
/// x87 or SSE. `None` is for any value at all.
const CONVERSIONS: &[(Integer, Option<(i64, i64)>)] = &[
    (CHAR, Some((15, 15))),
    (UNSIGNED_CHAR, Some((15, 15))),
    (UNSIGNED_SHORT, None),
    (INT, None),
    (INT, None),
    (UNSIGNED, Some((31, 32))),
    (LONG_LONG, None),
    (UINT64, Some((63, 64))),
];

pub fn conversions(p: &mut Program) {
    for _ in 0..p.between(1, 4) {
        let ((kind, limits), float) = (p.pick(CONVERSIONS), p.pick(&["float", "double", "double"]));
        let is_negative = p.chance(0.5);
        let most_bits = limits.map_or(70, |(below, above)| if is_negative { below } else { above });
        let near_width = kind.bits() + p.between(-1, 2);
        let bits = if p.chance(0.5) { near_width.min(most_bits) } else { p.between(0, most_bits) };
        // Twelve bits times a power of two are exact at any precision.
        let digits = p.between(2048, 4095);
        let digits = p.pick(&[2048, 4095, digits]);
        let (f, digits) = (p.name("f"), p.int(if is_negative { -digits } else { digits }));
        if limits.is_none() && p.chance(0.2) {
            put!(p, "{float} {f} = {};\n{f} = {} / {f};", p.int(0), p.pick(&[&digits, &f]));
        } else {
            put!(p, "{float} {f} = {digits} * ({float})0x1p{};", bits - 12);
        }
        let v = p.name("v");
        let convert =
            if p.chance(0.3) { p.helper(kind, "convert", &format!("{float} x"), "return x;") } else { String::new() };
        put!(p, "{kind} {v} = {convert}({f});");
        p.show(kind, &v);
        let used = p.expression(&[v], 2);
        p.show(kind, &used);
    }
}
