//! Calls through pointers of the wrong type, and functions' addresses used as numbers.

use super::integers::{INT, Integer, LONG_LONG, SHORT, UNSIGNED, UNSIGNED_CHAR};
use super::program::Program;

/// What a caller passes in one position.
#[derive(Clone, Copy)]
enum Argument {
    Word,
    Wide,
    /// A pointer to an array of these.
    Pointer(Integer),
    /// A number, passed as a callback's context.
    NumberAsPointer,
}

/// A table of functions that take some of the arguments that they are called with, as similar types.
pub fn loose(p: &mut Program) {
    let (mut arguments, mut types, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..p.between(1, 3) {
        let pointer = Argument::Pointer(p.integer());
        let argument = p.pick(&[Argument::Word, Argument::Word, Argument::Wide, pointer, Argument::NumberAsPointer]);
        let (kind, value) = match argument {
            Argument::Word => ("int", p.edge_value(INT)),
            Argument::Wide => ("long long", p.edge_value(LONG_LONG)),
            Argument::Pointer(kind) => ("void *", p.filled_array(kind, 2)),
            Argument::NumberAsPointer => ("void *", format!("(void *){}", p.edge_value(INT))),
        };
        arguments.push(argument);
        types.push(kind);
        values.push(value);
    }
    let (uses_result, count) = (p.chance(0.5), p.between(1, 4));
    let functions: Vec<String> = (0..count).map(|_| callee(p, &arguments, uses_result)).collect();

    let (kind, table) = (p.name("callback"), p.name("table"));
    let parameters = p.pick(&[types.join(", "), types.join(", "), String::new(), format!("{}, ...", types[0])]);
    p.define(&format!("typedef {} (*{kind})({parameters});", if uses_result { "int" } else { "void" }));
    let (stored, class) = (p.pick(&[&kind, &kind, "void *", "uintptr_t"]), p.pick(&["", "static ", "static const "]));
    let entries: Vec<String> = functions.iter().map(|function| format!("({stored}){function}")).collect();
    put!(p, "{class}{stored} {table}[] = {{ {} }};", entries.join(", "));
    put!(p, "for (int i = 0; i < {}; i++) {{", p.int(count));
    let call = format!("(({kind}){table}[i])({})", values.join(", "));
    if uses_result {
        p.show(INT, &call);
    } else {
        put!(p, "{call};");
    }
    p.put("}");
    if p.chance(0.25) {
        sort(p);
    }
}

fn callee(p: &mut Program, arguments: &[Argument], has_result: bool) -> String {
    let taken = p.between(0, arguments.len() as i64) as usize;
    let (mut parameters, mut uses) = (Vec::new(), Vec::new());
    for (index, &argument) in arguments[..taken].iter().enumerate() {
        let (parameter, used) = match argument {
            Argument::Word | Argument::NumberAsPointer if p.chance(0.3) => ("void *".into(), "(int)"),
            Argument::Word | Argument::NumberAsPointer => {
                (p.pick(&[INT, INT, UNSIGNED, SHORT, UNSIGNED_CHAR]).to_string(), "")
            }
            Argument::Wide => (p.pick(&["long long", "uint64_t"]).into(), ""),
            Argument::Pointer(kind) => (format!("{kind} *"), "*"),
        };
        parameters.push(format!("{parameter} x{index}"));
        uses.push(format!("({used}x{index})"));
    }
    if taken == arguments.len() && p.chance(0.25) {
        parameters.push("int never_passed".into());
    }
    let result =
        if has_result { p.pick(&["int", "unsigned", "void *"]) } else { p.pick(&["void", "int", "long long"]) };
    p.function(result, "handler", &parameters.join(", "), |p| {
        p.put("puts(\"self\");");
        for used in &uses {
            p.show(LONG_LONG, used);
        }
        uses.push(p.edge_value(INT));
        if result != "void" {
            put!(p, "return ({result})(int){};", p.expression(&uses, 1));
        }
    })
}

fn sort(p: &mut Program) {
    let (kind, count) = (p.integer(), p.between(2, 6));
    let array = p.filled_array(kind, count);
    let compare = p.helper(INT, "compare", &format!("{kind} *a, {kind} *b"), "return (*a > *b) - (*a < *b);");
    put!(p, "qsort({array}, {count}, sizeof *{array}, (int (*)(const void *, const void *)){compare});");
    p.show_all(kind, &array, count);
}

/// A table whose entries are functions, sentinels or data, told apart by their values or by tags in their low bits.
pub fn handles(p: &mut Program) {
    let (mask, is_tagged) = (p.pick(&[1, 3, 7]), p.chance(0.5));
    let (tag, data) = (if is_tagged { p.between(1, mask) } else { 0 }, p.name("data"));
    p.define(&format!("static _Alignas(8) long long {data}[4];"));
    let (table, count) = (p.name("table"), p.between(3, 8));
    let stored = p.pick(&["uintptr_t", "void *", "__typeof__(int (*)(int))"]);
    put!(p, "{}{stored} {table}[{count}];", p.pick(&["", "static "]));
    let highest_sentinel = p.pick(&[1, 2, 15, 255]);
    for index in 0..count {
        let entry = match p.between(0, 3) {
            0 => p.between(-1, highest_sentinel).to_string(),
            1 => format!("&{data}[{}]", p.int_between(0, 3)),
            _ => {
                let body = format!("return {};", p.expression(&["x".into()], 2));
                let function = p.helper("__attribute__((aligned(8))) int", "action", "int x", &body);
                if is_tagged { format!("((uintptr_t){function} {} {tag})", p.pick(&["|", "+"])) } else { function }
            }
        };
        put!(p, "{table}[{index}] = ({stored}){entry};");
    }
    put!(p, "for (int i = 0; i < {}; i++) {{\nuintptr_t word = (uintptr_t){table}[i];\nint is_data = 0;", p.int(count));
    put!(p, "for (int j = 0; j < 4; j++) is_data += (void *){table}[i] == &{data}[j];");
    put!(p, "if (word <= {highest_sentinel} || {table}[i] == ({stored})-1) printf(\"sentinel %d\\n\", (int)word);");
    p.put("else if (is_data) printf(\"data %d\\n\", (int)++*(long long *)word);");
    let function = if is_tagged {
        put!(p, "else if ((word & {mask}) != {tag}) puts(\"lost its tag\");");
        p.pick(&[format!("(word & ~{mask})"), format!("(word - {tag})")])
    } else {
        format!("{table}[i]")
    };
    put!(p, "else printf(\"%d\\n\", ((int (*)(int)){function})({}));\n}}", p.edge_value(INT));
}
