use crate::Level;
use crate::int::{Int, mask, pow2};
use crate::ir::{Stage, verify::verify};
use crate::tests::import;
use crate::tests::interpret;

fn output(text: &str, level: Level) -> Vec<Int> {
    let program = import(&format!("declare void @__topdeck_output(i64)\n{text}"), level).unwrap();
    verify(&program, Stage::Bytes).unwrap();
    interpret::run(&program, &[], 10_000_000, &mut |_, _, _| {}).unwrap().output
}

fn failure(text: &str) -> String {
    import(text, Level::O0).map(drop).unwrap_err().to_string()
}

/// Runs `body`, which makes `%r` of `%x` and `%y`, on edge values. At O2 LLVM works out every result by itself.
fn agrees_with_llvm(width: u32, body: &str) {
    let half = pow2(width - 1);
    let pattern = Int::from(0x9e37_79b9_7f4a_7c15u64) & mask(width);
    let edges = [0.into(), 1.into(), 3.into(), pow2(width / 2), &half - 1, half, mask(width) - 1, mask(width), pattern];
    let pairs = edges.iter().flat_map(|x| edges.iter().map(move |y| (x, y)));
    let calls: String = pairs.map(|(x, y)| format!("call void @case(T {x}, T {y})\n")).collect();
    let text = format!(
        "define internal void @case(T %x, T %y) inlinehint {{\n{body}\ncall void @__topdeck_output(T %r)\nret void }}
         define void @main() {{\n{calls}ret void }}"
    );
    let text = text.replace('T', &format!("i{width}"));
    let folded = output(&text.replace("inlinehint", "alwaysinline"), Level::O2);
    assert_eq!(folded.len(), edges.len().pow(2));
    assert_eq!(output(&text, Level::O0), folded, "i{width}: {body}");
}

#[test]
fn integer_intrinsics_agree_with_llvm() {
    let pairs = "smin smax umin umax scmp ucmp sadd.sat uadd.sat ssub.sat usub.sat".split(' ');
    let mut calls: Vec<_> = pairs.map(|name| format!("{name}(T %x, T %y)")).collect();
    calls.extend(["abs", "ctlz", "cttz"].map(|name| format!("{name}(T %x, i1 false)")));
    calls.extend(["ctpop", "bitreverse"].map(|name| format!("{name}(T %x)")));
    calls.extend(["sshl.sat", "ushl.sat"].map(|name| format!("{name}(T %x, T 3)")));
    for operands in ["T %x, T %y, T 0", "T %x, T %y, T 3", "T %x, T 5, T %y"] {
        calls.extend(["fshl", "fshr"].map(|name| format!("{name}({operands})")));
    }
    for width in [7, 64] {
        calls.iter().for_each(|call| agrees_with_llvm(width, &format!("%r = call T @llvm.{call}")));
    }
    agrees_with_llvm(48, "%r = call T @llvm.bswap(T %x)");
}

#[test]
fn overflow_agrees_with_llvm() {
    for name in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
        let pair = format!("%p = call {{T, i1}} @llvm.{name}.with.overflow(T %x, T %y)");
        for width in [7, 64] {
            agrees_with_llvm(width, &format!("{pair}\n%r = extractvalue {{T, i1}} %p, 0"));
            agrees_with_llvm(width, &format!("{pair}\n%o = extractvalue {{T, i1}} %p, 1\n%r = zext i1 %o to T"));
        }
    }
}

#[test]
fn float_classes_agree_with_llvm() {
    for classes in (0..10).map(|bit| 1 << bit).chain([3, 96, 264, 504, 516, 0x2d5]) {
        // The masks turn edge values into infinities and both kinds of NaN.
        let body = format!(
            "%m = and T %y, u0x7f800000\n%b = xor T %x, %m\n%f = bitcast T %b to float
             %c = call i1 @llvm.is.fpclass(float %f, i32 {classes})\n%r = zext i1 %c to T"
        );
        agrees_with_llvm(32, &body);
    }
}

#[test]
fn vectors_agree_with_llvm() {
    let vectors = "%a = bitcast T %x to <4 x i8>\n%b = bitcast T %y to <4 x i8>";
    for body in [
        "%s = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 7, i32 0, i32 5, i32 2>
         %t = bitcast <4 x i8> %s to <2 x i16>\n%u = add <2 x i16> %t, splat (i16 7777)\n%r = bitcast <2 x i16> %u to T",
        "%c = icmp slt <4 x i8> %a, %b\n%m = bitcast <4 x i1> %c to i4\n%r = zext i4 %m to T",
        "%i = and T %y, 3\n%e = extractelement <4 x i8> %a, T %i\n%r = sext i8 %e to T",
        "%i = and T %y, 3\n%v = insertelement <4 x i8> %a, i8 9, T %i\n%r = bitcast <4 x i8> %v to T",
        "%e = call i8 @llvm.vector.reduce.smax(<4 x i8> %a)\n%r = zext i8 %e to T",
    ] {
        agrees_with_llvm(32, &format!("{vectors}\n{body}"));
    }
}

#[test]
fn constructors_run_by_priority() {
    let text = "@llvm.global_ctors = appending global [2 x {i32, ptr, ptr}]
            [{i32, ptr, ptr} {i32 200, ptr @late, ptr null}, {i32, ptr, ptr} {i32 101, ptr @early, ptr null}]
        define void @late() { call void @__topdeck_output(i64 2) ret void }
        define void @early() { call void @__topdeck_output(i64 1) ret void }
        define void @main() { call void @__topdeck_output(i64 3) ret void }";
    assert_eq!(output(text, Level::O2), [1, 2, 3].map(Int::from));
}

#[test]
fn bad_modules_are_errors() {
    assert!(failure("\n\ndefine nonsense").starts_with("test.ll:3: "));
    assert!(failure("BC\u{c0}\u{de}").starts_with("test.ll"));
    let broken = "define i32 @main() { %a = add i32 %a, 1 ret i32 %a }
        !llvm.module.flags = !{!0} !0 = !{i32 2, !\"Debug Info Version\", i32 3}";
    assert!(failure(broken).starts_with("test.ll: not LLVM IR"));
    assert!(failure("define void @other() { ret void }").contains("no `main`"));
}

#[test]
fn only_what_is_reached_must_be_supported() {
    let unused = "declare void @missing()
        define void @calls() { call void @missing() ret void }
        define void @assembles() { call void asm \"nop\", \"\"() ret void }";
    let calling = |name: &str| format!("{unused} define void @main() {{ call void @{name}() ret void }}");
    assert!(import(&format!("{unused} define void @main() {{ ret void }}"), Level::O0).is_ok());
    assert_eq!(failure(&calling("calls")), "in `calls`: undefined symbol `missing`");
    assert!(failure(&calling("assembles")).starts_with("in `assembles`: inline assembly"));
}
