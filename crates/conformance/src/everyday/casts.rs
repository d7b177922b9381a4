//! One object seen as several types, at offsets that only the run knows.

use super::integers::{INT, Integer, UNSIGNED_CHAR};
use super::program::Program;

const BUFFER_BYTES: i64 = 64;
/// No access starts later than this, or is longer than the rest of the buffer.
const LAST_OFFSET: i64 = 32;

pub fn buffer(p: &mut Program) {
    let element = p.integer();
    let count = BUFFER_BYTES / element.bytes;
    let array = p.filled_array(element, count);
    // A buffer that is seen at one width alone tempts the compiler to keep it in words.
    let is_uniform = p.chance(0.5);
    for _ in 0..p.between(1, 4) {
        let kind = if is_uniform { element } else { p.integer() };
        let at = address(p, &array, kind);
        match p.between(0, if is_uniform { 6 } else { 8 }) {
            0 | 1 => load(p, kind, &at),
            2 | 3 => store(p, kind, &at),
            4 => {
                let (count, stride) = (p.int_between(1, 3), p.pick(&[kind.bytes, kind.bytes + 1, 3]));
                put!(p, "for (char *at = {at}, *end = at + {count} * {stride}; at < end; at += {stride}) {{");
                p.pick(&[load, store])(p, kind, "at");
                p.put("}");
            }
            5 => put!(p, "memmove({at}, {}, {});", address(p, &array, kind), length(p, kind)),
            6 => put!(p, "memset({at}, {}, {});", p.int_between(0, 255), length(p, kind)),
            7 => {
                let (target, pointer) = (p.filled_array(kind, 2), p.name("p"));
                put!(p, "{kind} *{pointer} = {target} + 1;\nmemcpy({at}, &{pointer}, sizeof {pointer});");
                p.show(kind, &format!("**({kind} **)({at})"));
                // Addresses differ from build to build, so none may stay to be printed.
                put!(p, "*(void **)({at}) = 0;");
            }
            _ => put!(p, "*({} *)({at}) = {} / 8.0;", p.pick(&["float", "double"]), p.int_between(-9999, 9999)),
        }
    }
    p.show_all(element, &array, count);
}

/// A `char *` into the array, aligned for `kind` only by chance.
fn address(p: &mut Program, array: &str, kind: Integer) -> String {
    let offset = p.between(0, LAST_OFFSET);
    let (words, rest) = (offset / kind.bytes, offset % kind.bytes);
    match p.between(0, 5) {
        0 => format!("(char *){array} + {offset}"),
        1 => format!("(char *){array} + {} * {} + {rest}", kind.bytes, p.int(words)),
        2 => format!("(char *)(({kind} *){array} + {}) + {}", p.int(words), p.int(rest)),
        3 => format!("(char *)((uintptr_t){array} + {})", p.int(offset)),
        _ => format!("(char *){array} + {}", p.int(offset)),
    }
}

fn length(p: &mut Program, kind: Integer) -> String {
    match p.between(0, 2) {
        0 => p.between(1, 24).to_string(),
        1 => p.int_between(0, 24),
        _ => format!("{} * sizeof({kind})", p.int_between(0, 3)),
    }
}

/// The memory at `at`, as an lvalue.
fn view(p: &mut Program, kind: Integer, at: &str) -> String {
    if p.chance(0.8) {
        return format!("*({kind} *)({at})");
    }
    format!("((struct __attribute__((packed)) {{ {kind} value; }} *)({at}))->value")
}

fn load(p: &mut Program, kind: Integer, at: &str) {
    let value = if p.chance(0.4) {
        view(p, kind, at)
    } else {
        let body = p.pick(&[format!("{kind} x;\nmemcpy(&x, p, sizeof x);\nreturn x;"), "return *p;".into()]);
        format!("{}(({kind} *)({at}))", p.helper(kind, "get", &format!("const {kind} *p"), &body))
    };
    p.show(kind, &value);
}

fn store(p: &mut Program, kind: Integer, at: &str) {
    let value = p.edge_value(kind);
    if p.chance(0.5) {
        put!(p, "{} {} {value};", view(p, kind, at), p.pick(&["=", "=", "+=", "^="]));
    } else {
        let body = p.pick(&["memcpy(p, &x, sizeof x);".into(), format!("*({kind} *)p = x;")]);
        put!(p, "{}({at}, {value});", p.helper("void", "set", &format!("void *p, {kind} x"), &body));
    }
}

pub fn unions(p: &mut Program) {
    let (u, kinds) = (p.name("u"), [p.integer(), p.integer(), p.integer()]);
    let ([first, second, third], skipped) = (kinds, p.between(1, 7));
    let shifted = format!("struct __attribute__((packed)) {{ char skipped[{skipped}]; {third} v2[2]; }};");
    let counts = [24 / first.bytes, 24 / second.bytes, 2];
    let class = p.pick(&["", "static "]);
    put!(p, "{class}union {{ {first} v0[{}]; {second} v1[{}]; {shifted} }} {u}, {u}_copy;", counts[0], counts[1]);
    p.fill(first, &format!("{u}.v0"), &counts[0].to_string());
    for _ in 0..p.between(2, 5) {
        let view = p.between(0, 2) as usize;
        let element = format!("{u}.v{view}[{}]", p.int_between(0, counts[view] - 1));
        if p.chance(0.5) {
            put!(p, "{element} += {};", p.edge_value(kinds[view]));
        }
        p.show(kinds[view], &element);
    }
    put!(p, "{u}_copy = {u};");
    p.show_all(second, &format!("{u}_copy.v1"), counts[1]);
}

/// Large arrays start on a word, as gcc's do and clang's do not, and `malloc`'s blocks on two.
pub fn alignment(p: &mut Program) {
    for _ in 0..p.between(1, 3) {
        let (small, large, size) = (p.name("small"), p.name("large"), p.between(32, 300));
        let (odd, boundary) = (p.pick(&[1, 3, 5]), p.pick(&[8, 16, 64]));
        let boundary = match p.between(0, 3) {
            0 => {
                put!(p, "char *{small} = malloc({odd}), *{large} = malloc({size});");
                8
            }
            1 => {
                put!(
                    p,
                    "{0}char {small}[{odd}];\n{0}_Alignas({boundary}) char {large}[{size}];",
                    p.pick(&["", "static "])
                );
                boundary
            }
            _ => {
                p.define(&format!("static char {small}[{odd}], {large}[{size}] AS_WITH_GCC;"));
                4
            }
        };
        let index = p.int_between(0, 31);
        put!(p, "{small}[{index} % {odd}] = {large}[{index}] = {index};");
        p.show(UNSIGNED_CHAR, &format!("{small}[{index} % {odd}] + {large}[{index}]"));
        let boundary = p.pick(&[boundary.to_string(), format!("({boundary} + {index} - {large}[{index}])")]);
        p.show(INT, &format!("(uintptr_t)({large} + {index}) % {boundary}"));
    }
}
