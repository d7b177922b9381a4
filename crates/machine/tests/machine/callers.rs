use crate::program;
use topdeck_machine::{Dice, Interpreter, Limits, Script};

/// The caller that is named when the game faults. Functions whose names start with `lib` have no lines.
fn caller(source: &str) -> Option<String> {
    let mut program = program(source);
    program.origins.values_mut().filter(|origin| origin.function.starts_with("lib")).for_each(|origin| origin.line = 0);
    let mut game = Interpreter::new(&program, Limits::with_steps(1000), Dice::new(0));
    let stop = game.run(&mut Script::default()).unwrap_err();
    program.caller_with_line(stop.address, &game.state().return_stack).map(ToString::to_string)
}

#[test]
fn the_nearest_caller_with_a_line_is_named() {
    let source =
        "main: Call f|HaltD|lib_b: Cards 4, 9, 9|f: Add1 r1|Call lib_a|Return f|lib_a: Call lib_b|Return lib_a";
    assert_eq!(caller(source).unwrap(), "f (test.s:5)");
    assert_eq!(caller("main: Call f|HaltD|f: Cards 4, 9, 9"), None);
    assert_eq!(caller("lib: Cards 4, 9, 9"), None);
}

#[test]
fn calls_that_push_the_same_number_are_told_apart() {
    // Each call lies as far from its function as the other.
    let source = |a, b| format!("main: Call lib_a|Call lib_b|HaltD|lib_a: {a}|Return lib_a|lib_b: {b}|Return lib_b");
    assert_eq!(caller(&source("DivCeil r1, r2", "Add1 r1")).unwrap(), "main (test.s:1)");
    assert_eq!(caller(&source("Add1 r1", "DivCeil r1, r2")).unwrap(), "main (test.s:2)");
}

#[test]
fn no_caller_is_named_if_either_may_have_led_there() {
    let source = "main: Call lib_a|Call lib_b|HaltD|lib_a: Add1 r1|Add1 r1|lib_b: DivCeil r1, r2|Return lib_b";
    assert_eq!(caller(source), None);
}
