//! A pointer that is used rightly once, and then when it is null.

use super::program::Program;
use super::storage::Member;

pub fn dereference(p: &mut Program) {
    let size = p.pick(&[8, 8, 40, 300, 5000, 70_000]);
    let (record, members) = p.record(&format!("char text[{size}]; int (*method)(int);"));
    match p.between(0, 2) {
        0 => put!(p, "static {record} only;\n{record} *object = &only;"),
        1 if size <= 300 => put!(p, "{record} only = {{ 0 }}, *object = &only;"),
        _ => put!(p, "{record} *object = calloc(1, sizeof *object);"),
    }
    let member = p.pick(&members);
    put!(p, "object->{} = {};", member.path, p.edge_value(member.kind));

    let (turns, last) = (p.int_between(2, 4), p.int_between(0, 1));
    let pointer = match p.between(0, 4) {
        0 => format!("turn == {last} ? 0 : object"),
        1 => "turn ? object->next : object".into(),
        2 => {
            let body = "for (; list; list = list->next) if (!skipped--) return list;\nreturn 0;";
            let find = p.helper(format!("{record} *"), "find", &format!("{record} *list, int skipped"), body);
            format!("{find}(object, turn)")
        }
        3 => {
            put!(p, "static {record} *slots[4];\nslots[0] = object;");
            "slots[turn]".into()
        }
        _ => {
            p.define(&format!("static {record} *never_set;"));
            "turn ? never_set : object".into()
        }
    };
    if p.chance(0.1) {
        put!(p, "object->method = {};", p.helper("int", "method", "int x", "return x + 1;"));
        put!(p, "for (int turn = 0; turn < {turns}; turn++) {{\nprintf(\"%d\\n\", object->method(turn));");
        put!(p, "if (turn == {last}) object->method = 0;\n}}\nobject->method(0);");
        return;
    }
    put!(
        p,
        "for (int turn = 0; turn < {turns}; turn++) {{\n{record} *{}p = {pointer};",
        p.pick(&["", "", "volatile "])
    );
    if p.chance(0.4) {
        let visit = p.function("void", "visit", &format!("{record} *p"), |p| access(p, &record, &member, size));
        put!(p, "{visit}(p);");
    } else {
        access(p, &record, &member, size);
    }
    p.put("puts(\"survived\");\n}");
    // Stores must be seen to matter, or an optimiser may rightly drop them.
    p.show(member.kind, &format!("object->{} + object->text[{last}]", member.path));
}

fn access(p: &mut Program, record: &str, member: &Member, size: i64) {
    let (place, index, length) = (format!("p->{}", member.path), p.int_between(0, size - 1), p.int_between(1, 7));
    match p.between(0, 7) {
        0 | 1 => p.show(member.kind, &place),
        2 | 3 => put!(p, "{place} {} {length};", p.pick(&["=", "+="])),
        4 => p.put_one_of(&[format!("p->text[{index}] = 1;"), format!("printf(\"%d\\n\", p->text[{index}]);")]),
        5 if size <= 300 => {
            put!(p, "{record} copy = *p;");
            p.show(member.kind, &format!("copy.{}", member.path));
        }
        _ => p.put_one_of(&[
            "printf(\"%d\\n\", (int)strlen(p->text));".into(),
            "printf(\"%d\\n\", strcmp(p->text, \"abc\") < 0);".into(),
            "printf(\"%d\\n\", atoi(p->text));".into(),
            "puts(p->text);".into(),
            "strcpy(p->text, \"abc\");".into(),
            format!("memset(p->text, 'x', {length});"),
            format!("memcpy(p->text, \"abcdefg\", {length});"),
            format!("sprintf(p->text, \"%d\", {length});"),
        ]),
    }
}
