//! Memory that is used as one type and then as another, and read in ways that do not depend on what it held.

use super::integers::{INT, Integer, LONG_LONG, SHORT, UINT64, UNSIGNED, UNSIGNED_CHAR, UNSIGNED_SHORT};
use super::program::Program;

pub fn heap(p: &mut Program) {
    let (take, give) = if p.chance(0.4) { ("malloc".into(), "free".into()) } else { p.allocator() };
    for _ in 0..p.between(1, 2) {
        let (old, old_kind, count) = (p.name("old"), p.integer(), p.int_between(12, 30));
        put!(p, "{old_kind} *{old} = {take}({count} * sizeof *{old});");
        dirty(p, old_kind, &old, &count);
        let (new, kind, count) = (p.name("new"), p.integer(), p.int_between(2, 12));
        let size = format!("{count} * sizeof *{new}");
        match p.between(0, 3) {
            0 if take == "malloc" => put!(p, "{kind} *{new} = realloc({old}, {size});"),
            1 if take == "malloc" => {
                put!(p, "free({old});\n{kind} *{new} = malloc(1);\n{new} = realloc({new}, {size});")
            }
            _ => put!(p, "{give}({old});\n{kind} *{new} = {take}({size});"),
        }
        probe(p, kind, &new, &count);
        put!(p, "{give}({new});");
    }
}

/// Two functions, or two blocks of one, whose arrays may lie in the same place.
pub fn stack(p: &mut Program) {
    let shares_function = p.chance(0.25);
    for use_array in [dirty, probe] {
        let write = |p: &mut Program| {
            let (array, kind, count) = (p.name("a"), p.integer(), p.between(2, 10));
            let length = p.int(count);
            let (qualifier, size) = (p.pick(&["", "", "volatile "]), p.pick(&[count.to_string(), length.clone()]));
            put!(p, "{qualifier}{kind} {array}[{size}];");
            use_array(p, kind, &array, &length);
            (kind, array)
        };
        let depth = p.int_between(1, 3);
        if shares_function {
            put!(p, "for (int turn = 0; turn < {depth}; turn++) {{");
            write(p);
            p.put("}");
        } else {
            let function = p.function("void", "frame", "int depth", |p| {
                let (kind, array) = write(p);
                if p.chance(0.7) {
                    p.put("if (depth) self(depth - 1);");
                }
                p.show(kind, &format!("{array}[depth % 2]"));
            });
            put!(p, "{function}({depth});");
        }
    }
}

/// Lists of one record after another, in the same memory. Bit-fields and padding are stale when they are first touched.
pub fn lists(p: &mut Program) {
    let (take, give) = p.allocator();
    for _ in 0..p.between(2, 3) {
        let ((record, members), head) = (p.record(""), p.name("head"));
        put!(p, "{record} *{head} = 0;\nfor (int i = 0; i < {}; i++) {{", p.int_between(1, 5));
        put!(p, "{record} *node = {take}(sizeof *node), draft;");
        let by_copy = p.chance(0.3);
        for member in &members {
            let variables = ["i".into(), p.edge_value(member.kind)];
            put!(p, "{}{} = {};", if by_copy { "draft." } else { "node->" }, member.path, p.expression(&variables, 1));
        }
        if by_copy {
            p.put_one_of(&["*node = draft;".into(), "memcpy(node, &draft, sizeof draft);".into()]);
        }
        put!(p, "node->next = {head};\n{head} = node;\n}}\nwhile ({head}) {{\n{record} *node = {head};");
        for member in &members {
            p.show(member.kind, &format!("node->{}", member.path));
        }
        put!(p, "{head} = node->next;\n{give}(node);\n}}");
    }
}

/// Leaves large values behind, and reads them so that the stores stay.
fn dirty(p: &mut Program, kind: Integer, array: &str, count: &str) {
    p.fill(kind, array, count);
    let index = p.int_between(0, 100);
    p.show(kind, &format!("{array}[{index} % {count}]"));
}

/// Reads an array that was never written, and leaves every element with a known value.
fn probe(p: &mut Program, kind: Integer, a: &str, count: &str) {
    let (bits, pattern, each) = (kind.bits(), p.edge_value(UNSIGNED), format!("for (int i = 0; i < {count}; i++)"));
    let one = if kind.bytes == 8 { "1ull" } else { "1u" };
    match p.between(0, 5) {
        0 => {
            let stride = p.pick(&[1, 2, 4, 8]);
            let shifted = p.pick(&[format!("<< {stride} |"), format!("* {} +", 1 << stride)]);
            put!(p, "for (int i = 0; i < {count} * {0}; i++) {{\nint at = i / {0};", bits / stride);
            put!(p, "{a}[at] = {a}[at] {shifted} ({pattern} >> i % 29) % {};\n}}", 1 << stride);
        }
        1 => {
            put!(p, "{each} for (int bit = 0; bit < {bits}; bit++) {{");
            put!(
                p,
                "if ({pattern} >> (i + bit) % 32 & 1) {a}[i] |= {one} << bit;\nelse {a}[i] &= ~({one} << bit);\n}}"
            );
        }
        2 => {
            let mask = p.edge_value(kind);
            put!(p, "{each} {a}[i] = ({a}[i] & ~{mask}) | (i & {mask});");
            put!(p, "{each} {a}[i] = ({a}[i] & {mask}) | ({pattern} & ~{mask});");
        }
        3 => {
            let zero = p.int(0);
            let cleared = p.pick(&[format!("&= {zero}"), format!("*= {zero}"), format!("-= {a}[i + {zero}]")]);
            put!(p, "{each} {a}[i] {cleared};");
        }
        4 if kind.bytes < 8 => range_test(p, kind, a, &each),
        _ => sparse_set(p, kind, a, count),
    }
    p.show_all(kind, a, count);
}

fn range_test(p: &mut Program, kind: Integer, a: &str, each: &str) {
    let (max, inside) = (kind.signed_max(), p.name("inside"));
    let (low, high) = if kind.is_signed { (!max, max) } else { (0, 2 * max + 1) };
    let wide = if kind.bytes == 4 { LONG_LONG } else { INT };
    let (low, high) = (p.input(wide, low), p.input(wide, high));
    let test = p.pick(&[format!("{a}[i] >= {low} && {a}[i] <= {high}"), format!("{a}[i] / ({high} + 2) == 0")]);
    put!(p, "int {inside} = 0;\n{each} {inside} += {test};\n{each} {a}[i] = {inside};");
}

/// Briggs and Torczon's set, whose index needs no clearing.
fn sparse_set(p: &mut Program, kind: Integer, a: &str, count: &str) {
    let (dense, size, stride) = (p.name("dense"), p.name("size"), p.int_between(1, 6));
    let index = p.pick(&[UNSIGNED_CHAR, UNSIGNED_SHORT, UNSIGNED, UINT64]);
    put!(p, "{} {dense}[16], {size} = 0;", p.pick(&[SHORT, INT, kind]));
    put!(p, "for (int i = 0; i < 20; i++) {{\nint key = i * {stride} % {count};\n{index} at = {a}[key];");
    put!(p, "if (at < {size} && {dense}[at] == key) continue;\n{a}[key] = {size};\n{dense}[{size}++] = key;\n}}");
    put!(p, "for (int i = 0; i < {count}; i++) {a}[i] = {dense}[i % {size}];");
}
