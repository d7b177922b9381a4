use crate::{assembled, run};
use topdeck_machine::Outcome;
use topdeck_machine::assembly::parse;

#[test]
fn every_spelling_assembles() {
    for (source, expected) in [
        ("aDD R1 r2 ; a comment: here", "Add r1, r2"),
        ("Set r1,r2", "Move r1, r2"),
        ("NumBuild #4, #8|NumBuild 4 8|NumBuild 56|numbuild #56", "NumBuild 56|NumBuild 56|NumBuild 56|NumBuild 56"),
        ("AInput 1|Store 3 4", "AInput r1|Store r3, r4"),
        ("JumpFwd|JumpBwdF r0|JumpFwdNF #3|JumpBwd 0", "JumpFwd r0|JumpBwdF r0|JumpFwdNF 3|JumpBwd r0"),
        ("CallFwd|CallBwd r0|CallBwdR R0", "CallFwd|CallBwd|CallBwdR"),
        ("Return|Return r0|Return 3|Return #3|Return r3", "Return r0|Return r0|Return 3|Return 3|HaltD"),
        ("a: b.c: HaltA|JumpFwdF a|JumpBwd $d|HaltB|$d :|HaltD", "HaltA|JumpBwdF 2|JumpFwd 1|HaltB|HaltD"),
        ("Cards 4, 1, 2|Cards 4 9 9", "Add1 r2|Cards 4, 9, 9"),
    ] {
        assert_eq!(assembled(source), expected);
    }
}

#[test]
fn a_bare_return_finds_its_function_past_inner_labels() {
    let game = run("Call twice|Output r1|HaltA|\
        late: Return|\
        twice: Call once|Call once|Jump late|\
        once: Add1 r1|FIsZero r1|JumpF inner|Return|inner: Return");
    assert_eq!((game.outcome, game.output), (Ok(Outcome::Alice), vec![2]));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (source, culprit, message) in [
        ("Mlut r1, r2", "Mlut", "unknown instruction `Mlut`"),
        ("Add r1, r12", "r12", "expected a register from r0 to r11, found `r12`"),
        ("Add r1, #5", "#5", "expected a register from r0 to r11, found `#5`"),
        ("Add r1", "Add r1", "Add takes two registers"),
        ("HaltD r1", "HaltD r1", "HaltD takes no operand"),
        ("Move r1, r1", "Move r1, r1", "Move needs two different registers"),
        ("FLess 2 2", "FLess 2 2", "FLess needs two different registers"),
        ("Divide r6", "Divide r6", "Divide cannot take r0, the divisor, or r6, the quotient"),
        ("NumBuild 144", "144", "expected a number from 0 to 143, found `144`"),
        ("NumBuild 1, 12", "12", "expected a number from 0 to 11, found `12`"),
        ("JumpFwd 12", "12", "expected a number from 0 to 11, found `12`"),
        ("JumpFwd r3", "r3", "expected a number from 0 to 11, found `r3`"),
        ("CallFwd 5", "CallFwd 5", "CallFwd takes one label or r0"),
        ("Jump stop", "stop", "undefined label `stop`"),
        ("top:", "top", "the label `top` is already defined on line 1"),
        ("r1: HaltD", "r1", "`r1` cannot be a label"),
        ("second: Return\nCall top\nCall second", "Return", "this Return is reached from both `top` and `second`"),
    ] {
        let text = format!("top: Add1 r1\r\n  {source}");
        let error = parse(&text, "test.s").unwrap_err();
        assert_eq!((error.line, &text[error.span], error.message.as_str()), (2, culprit, message));
    }
    assert_eq!(parse("; nothing\nend:", "test.s").unwrap_err().message, "the program has no instructions");
}
