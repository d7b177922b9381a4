//! Pointers that leave their arrays and come back, and pointers made from the difference of two others.

use super::integers::{INT, Integer};
use super::program::Program;

const COUNT: i64 = 8;

/// What is defined, or so nearly that it must work.
pub fn near(p: &mut Program) {
    let kind = p.integer();
    let a = p.filled_array(kind, COUNT);
    for _ in 0..p.between(1, 3) {
        let (q, index) = (p.name("q"), p.int_between(0, COUNT - 1));
        match p.between(0, 3) {
            0 => {
                put!(p, "for ({kind} *{q} = {a} + {index}; {q} >= {a}; {q}--) {{");
                p.show(kind, &format!("*{q} + ({q} - {a})"));
                p.put("}");
            }
            1 => {
                put!(p, "{kind} *{q} = {};", moved(p, kind, &a, "-", "1"));
                p.show(kind, &format!("{q}[{index} + 1]++"));
            }
            2 => {
                put!(p, "{kind} *{q} = {};", moved(p, kind, &a, "+", &index));
                let cast = p.pick(&["", "(char *)", "(uintptr_t)"]);
                p.show(INT, &format!("{cast}{a} - {cast}{q}"));
            }
            _ => {
                let (record, members) = p.record("int link;");
                let member = p.pick(&members);
                let body = format!("return ({record} *)((char *)link - offsetof({record}, link));");
                let owner = p.helper(format!("{record} *"), "owner", "void *link", &body);
                put!(p, "{record} {q}[{COUNT}];\n{q}[{index}].{} = {a}[{index}];", member.path);
                p.show(member.kind, &format!("{owner}(&{q}[{index}].link)->{}", member.path));
            }
        }
    }
    p.show_all(kind, &a, COUNT);
}

/// `pointer + distance` or `pointer - distance`, in one of the ways that people write it.
fn moved(p: &mut Program, kind: Integer, pointer: &str, sign: &str, distance: &str) -> String {
    match p.between(0, 4) {
        0 => format!("({kind} *)((uintptr_t){pointer} {sign} {distance} * sizeof({kind}))"),
        1 => format!("({kind} *)((char *){pointer} {sign} {distance} * sizeof({kind}))"),
        2 => format!("({pointer} {sign} {distance})"),
        _ => {
            let parameters = format!("{kind} *p, int distance");
            let function = p.helper(format!("{kind} *"), "move", &parameters, &format!("return p {sign} distance;"));
            format!("{function}({pointer}, {distance})")
        }
    }
}

pub fn far(p: &mut Program) {
    let kind = p.integer();
    let a = p.filled_array(kind, COUNT);
    for _ in 0..p.between(1, 2) {
        let (q, (out, back)) = (p.name("q"), p.pick(&[("-", "+"), ("-", "+"), ("+", "-")]));
        let reach = p.pick(&[20, 500, 500, 100_000, 2_000_000_000]);
        let distance = p.int_between(reach / 2, reach);
        put!(p, "{kind} *{}{q} = {};", p.pick(&["", "", "volatile "]), moved(p, kind, &a, out, &distance));
        let index = p.int_between(0, COUNT - 1);
        match p.between(0, 4) {
            // A native address may wrap if it goes further, which would change the order.
            0 | 1 if reach <= 500 || (out == "-" && reach <= 100_000) => {
                p.show(INT, &format!("({q} < {a}) + 2 * ({q} >= {a} + {COUNT})"));
                p.show(INT, &format!("{q} - {a}"));
            }
            2 => {
                let home = moved(p, kind, &q, back, &distance);
                p.show(kind, &format!("({home})[{index}]"));
                p.show(INT, &format!("{home} == {a}"));
            }
            3 => {
                let element = p.helper(kind, "element", &format!("{kind} *p, int i"), "return p[i];");
                p.show(kind, &format!("{element}({q}, {index} {back} {distance})"));
            }
            _ => put!(p, "for (int i = {back}{distance}; i <= {index} {back} {distance}; i++) {q}[i] += i;"),
        }
    }
    p.show_all(kind, &a, COUNT);
}

pub fn differences(p: &mut Program) {
    let kind = p.integer();
    let other = if p.chance(0.5) { kind } else { p.integer() };
    let (a, b) = (p.filled_array(kind, COUNT), p.filled_array(other, COUNT));
    let (index, cast) = (p.int_between(0, COUNT - 1), p.pick(&["(char *)", "(char *)", "(uintptr_t)"]));
    match p.between(0, 4) {
        0 => put!(p, "ptrdiff_t gap = {cast}{a} - {cast}{b};\n{kind} *found = ({kind} *)({cast}{b} + gap) + {index};"),
        1 => {
            let set = p.helper("void", "aim", "int *link, void *to", &format!("*link = {cast}to - {cast}link;"));
            let get = p.helper("void *", "follow", "int *link", &format!("return (void *)({cast}link + *link);"));
            let link = format!("{} + {}", p.array(INT, 3), p.int_between(0, 2));
            put!(p, "{set}({link}, {a} + {index});\n{kind} *found = {get}({link});");
        }
        2 => {
            let (join, part) = p.pick(&[("^", "^"), ("+", "-")]);
            put!(p, "{}uintptr_t both = (uintptr_t)({a} + {index}) {join} (uintptr_t){b};", p.pick(&["", "volatile "]));
            put!(p, "{kind} *found = ({kind} *)(both {part} (uintptr_t){b});");
        }
        3 => {
            // A pointer into a block is mended after the block has moved.
            let size = COUNT * kind.bytes;
            put!(p, "{kind} *old = memcpy(malloc({size}), {a}, {size}), *found = old + {index};");
            put!(p, "void *volatile neighbour = malloc(1);\n{kind} *grown = realloc(old, {});", p.int_between(64, 900));
            p.put_one_of(&[
                "found = grown + (found - old);".into(),
                "found += grown - old;".into(),
                format!("found = ({kind} *)({cast}found + ({cast}grown - {cast}old));"),
            ]);
        }
        _ => {
            // One cursor walks two arrays.
            let copy = p.array(kind, COUNT);
            put!(p, "ptrdiff_t gap = {cast}{copy} - {cast}{a};\n{kind} *found = {copy} + {index};");
            put!(p, "for ({kind} *q = {a}; q < {a} + {COUNT}; q++) *({kind} *)({cast}q + gap) = *q;");
        }
    }
    p.show(kind, "(*found)++");
    p.show_all(kind, &a, COUNT);
    p.show_all(other, &b, COUNT);
}
