//! A program pays for the rarer parts of the library only if it can use them.

use crate::c::{run_source, without_notes};
use crate::rig::Folder;

const PRELUDE: &str = "#include <errno.h>\n#include <locale.h>\n#include <stdarg.h>\n#include <stdio.h>\n\
                       void say(const char *f, ...) { va_list a; va_start(a, f); vprintf(f, a); }\n";

fn program(body: &str) -> String {
    format!("{PRELUDE}int main(void) {{ {body} }}")
}

fn cards(body: &str) -> usize {
    let folder = Folder::with("a.c", program(body));
    without_notes(&folder.run("build -Oz a.c --emit cards -o -", "").output()).lines().count()
}

#[test]
fn a_format_that_comes_through_a_function_brings_only_the_rare_conversions_that_it_names() {
    let plain = cards(r#"say("%d", 1);"#);
    for (body, output) in [
        (r#"say("%2$d%1$d", 1, 2);"#, "21"),
        (r#"say("%ls", L"wide");"#, "wide"),
        (r#"errno = EDOM; say("%m");"#, "Numerical argument out of domain"),
        (r#"say("%d% !", 5);"#, "5% !"),
    ] {
        run_source("a.c", &program(body), &[]).prints(output);
        assert!(cards(body) > plain, "{body}");
    }
}

#[test]
fn an_error_s_text_that_nothing_foretold_stops_the_run() {
    let body = "volatile char letter = 'm'; char format[3] = {'%'}; format[1] = letter; say(format);";
    run_source("a.c", &program(body), &[]).says(134, &["%m", "strerror"]);
}

#[test]
fn a_locale_that_nothing_depends_on_costs_nothing() {
    assert_eq!(cards(r#"setlocale(LC_ALL, ""); puts("hi");"#), cards(r#"puts("hi");"#));
}

#[test]
fn reading_and_printing_integers_takes_few_cards() {
    let cards = cards(r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b);"#);
    assert!(cards <= 500, "{cards}");
}
