//! The operations that the card machine's tick plays, and their four words. `code.wgsl` unpacks them.

use topdeck_machine::assembly::Watch;
use topdeck_machine::{Condition, Direction, Instruction, Reg};

use crate::builder::Builder;

/// Operands are slots: the twelve registers, and these.
pub const ZERO: u32 = 12;
pub const ONE: u32 = 13;
const RING_LENGTH: u32 = 14;
pub const SINK: u32 = 15;

/// r0 takes the constant first.
pub const SETS_R0: u32 = 1;
/// r0 takes operand B.
pub const COPIES_B: u32 = 2;
/// r0 takes the distance last.
pub const LEAVES_DISTANCE: u32 = 4;
/// It does not apply while a NumBuild would chain.
pub const STARTS_ON_DIGIT: u32 = 8;
pub const ENDS_ON_DIGIT: u32 = 16;
/// An FLess follows the main instruction.
pub const COMPARES: u32 = 32;
/// It has a [`Guard`], in the bits above its distance.
const GUARDED: u32 = 64;
pub const GUARDED_DISTANCE_BITS: u32 = 20;

pub const WATCH_ABORT: u32 = 1;
pub const WATCH_ERROR_OUTPUT: u32 = 2;
/// `malloc` refuses a block.
pub const WATCH_REFUSAL: u32 = 4;

/// A check fails if its operand is less than its bound or, with this variant, greater.
const CHECK_MOST: u32 = 1;

pub const MOST_STEPS: usize = 31;

/// The tick tells the four families apart by their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Add,
    Subtract,
    Less,
    Halve,
    Flag,

    Load,
    Store,
    Call,
    Return,

    Multiply,
    Digit,
    Divide,
    DivideUp,
    /// A jump by r0.
    Leap,

    Output,
    Input,
    Watch,
    Roll,
    Halt,
    Undefined,
    Check,
}

#[rustfmt::skip]
const KINDS: [&str; Kind::Check as usize + 1] = [
    "ADD", "SUBTRACT", "LESS", "HALVE", "FLAG",
    "LOAD", "STORE", "CALL", "RETURN",
    "MULTIPLY", "DIGIT", "DIVIDE", "DIVIDE_UP", "LEAP",
    "OUTPUT", "INPUT", "WATCH", "ROLL", "HALT", "UNDEFINED", "CHECK",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Op {
    pub kind: Kind,
    pub destination: u32,
    pub a: u32,
    pub b: u32,
    pub variant: u32,
    pub steps: u32,
    pub flags: u32,
    /// See [`fits_op`].
    pub constant: u128,
    /// The operands of [`COMPARES`].
    pub compared: [u32; 2],
    /// Taken after the rest, by the flag that the rest leaves.
    pub jump: Option<(Condition, u32)>,
    /// A jump's distance, a short return's length, a watch's limit for operand B, or the top of a check's bound.
    pub distance: u32,
    pub guard: Option<Guard>,
}

/// The operation applies only if an operand is at least so large. That checks a pointer for null at no dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard {
    pub is_on_b: bool,
    pub least: u32,
}

impl Guard {
    pub const GREATEST_LEAST: u32 = u32::MAX >> (GUARDED_DISTANCE_BITS + 1);
}

/// Whether a constant is all in one of its four limbs.
pub fn fits_op(constant: u128) -> bool {
    constant >> (32 * limb_of(constant)) <= u32::MAX.into()
}

fn limb_of(constant: u128) -> u32 {
    constant.trailing_zeros() / 32 % 4
}

pub fn slot(register: Reg) -> u32 {
    register.index() as u32
}

/// Bit 0 for a clear flag, and bit 1 for a set one.
fn condition_bits(condition: Condition) -> u32 {
    u32::from(condition.holds(false)) | u32::from(condition.holds(true)) << 1
}

impl Op {
    pub const NOTHING: Op = Op::new(Kind::Add, SINK, ZERO, ZERO, 0);

    pub const fn new(kind: Kind, destination: u32, a: u32, b: u32, variant: u32) -> Op {
        Op {
            kind,
            destination,
            a,
            b,
            variant,
            steps: 1,
            flags: 0,
            constant: 0,
            compared: [0; 2],
            jump: None,
            distance: 0,
            guard: None,
        }
    }

    /// Notes the `WATCH_` bits. Its limits, which only the first folded form used, are on no register.
    pub fn watch(variant: u32) -> Op {
        Op { steps: 0, ..Op::new(Kind::Watch, SINK, ZERO, ZERO, variant) }
    }

    /// A watch that has a destination gives it the constant.
    pub fn answer(register: Reg, number: u32) -> Op {
        Op { steps: 0, constant: number.into(), ..Op::new(Kind::Watch, slot(register), ZERO, ZERO, 0) }
    }

    /// Stops the core if the register is past the bound. `fault` is 0 for the stack, or one more than a trap's number.
    pub fn check(register: Reg, bound: u64, is_most: bool, fault: u32) -> Op {
        let op = Op::new(Kind::Check, SINK, slot(register), ZERO, u32::from(is_most) * CHECK_MOST);
        Op { steps: 0, constant: (bound as u32).into(), distance: (bound >> 32) as u32, compared: [fault, 0], ..op }
    }

    /// An instruction by itself, or `None` for a short jump, which depends on its place.
    pub fn of(instruction: Instruction) -> Option<Op> {
        use Instruction::*;
        let in_place = |kind, a: Reg, b| Op::new(kind, slot(a), slot(a), b, 0);
        let giving = |kind, to: Reg, variant| Op::new(kind, slot(to), ZERO, ZERO, variant);
        let control = |kind, variant| Op::new(kind, SINK, 0, 0, variant);
        Some(match instruction {
            Add(a, b) => in_place(Kind::Add, a, slot(b)),
            Add1(a) => in_place(Kind::Add, a, ONE),
            SubCond(a, b) => in_place(Kind::Subtract, a, slot(b)),
            Sub1Cond(a) => in_place(Kind::Subtract, a, ONE),
            Halve(a) => in_place(Kind::Halve, a, ZERO),
            Mult(a, b) => in_place(Kind::Multiply, a, slot(b)),
            Divide(a) => in_place(Kind::Divide, a, 0),
            DivCeil(a, b) => in_place(Kind::DivideUp, a, slot(b)),
            Move(to, from) => Op::new(Kind::Add, slot(to), slot(from), ZERO, 0),
            Zero(to) => giving(Kind::Add, to, 0),
            FLess(a, b) => Op::new(Kind::Less, SINK, slot(a), slot(b), 0),
            FIsZero(a) => Op::new(Kind::Less, SINK, slot(a), ONE, 0),
            Load(to, address) => Op::new(Kind::Load, slot(to), slot(address), ZERO, 0),
            Store(address, value) => Op::new(Kind::Store, SINK, slot(address), slot(value), 0),
            Output(a) => Op::new(Kind::Output, SINK, slot(a), ZERO, 0),
            AInput(to) => giving(Kind::Input, to, 0),
            BInput(to) => giving(Kind::Input, to, 1),
            SetF(to) => giving(Kind::Flag, to, 0),
            SetNF(to) => giving(Kind::Flag, to, 1),
            Rand6(to) => giving(Kind::Roll, to, 0),
            Rand20(to) => giving(Kind::Roll, to, 1),
            NumBuild(digit) => {
                Op { flags: ENDS_ON_DIGIT, constant: digit.into(), ..Op::new(Kind::Digit, 0, 0, ZERO, 0) }
            }
            Jump(condition, direction, 0) => {
                let variant = condition_bits(condition) * 2 + u32::from(direction == Direction::Backward);
                Op::new(Kind::Leap, SINK, 0, RING_LENGTH, variant)
            }
            Jump(..) => return None,
            CallFwd => control(Kind::Call, 0),
            CallBwd => control(Kind::Call, 1),
            CallBwdR => control(Kind::Call, 2),
            Return(length) => Op { distance: length.into(), ..control(Kind::Return, (length != 0).into()) },
            HaltD => control(Kind::Halt, 0),
            HaltA => control(Kind::Halt, 1),
            HaltB => control(Kind::Halt, 2),
        })
    }

    pub fn words(&self) -> [u32; 4] {
        let operands = self.destination << 5 | self.a << 9 | self.b << 13;
        let flags = self.flags | self.guard.map_or(0, |_| GUARDED);
        let first = self.kind as u32 | operands | self.variant << 17 | self.steps << 20 | flags << 25;
        let guard = self.guard.map_or(0, |guard| guard.least << 1 | u32::from(guard.is_on_b));
        let last = self.distance | guard << GUARDED_DISTANCE_BITS;
        let limb = limb_of(self.constant);
        let jump = self.jump.map_or(0, |(condition, target)| target | condition_bits(condition) << 28);
        let [left, right] = self.compared;
        [first, (self.constant >> (32 * limb)) as u32, jump | left << 20 | right << 24 | limb << 30, last]
    }
}

/// What an operation of the first folded form watches, from its words. They do not hold an abort's reason.
pub fn watches_in(&[first, constant, _, distance]: &[u32; 4]) -> Vec<Watch> {
    if first & 31 != Kind::Watch as u32 {
        return Vec::new();
    }
    let stack_limit = |shift: u32, limit: u32| {
        let slot = first >> shift & 15;
        (slot < ZERO).then(|| Watch::StackLimit { register: Reg::new(slot as u8), limit: limit.into() })
    };
    let has = |variant: u32| first >> 17 & variant != 0;
    let abort = has(WATCH_ABORT).then(|| Watch::Abort("the program aborted, and its source would say why".into()));
    let error_output = has(WATCH_ERROR_OUTPUT).then_some(Watch::ErrorOutput);
    [stack_limit(9, constant), stack_limit(13, distance), abort, error_output].into_iter().flatten().collect()
}

pub fn declare_format(builder: &mut Builder) {
    builder.enumeration("KIND", &KINDS);
    builder.constants(&[
        ("ZERO", ZERO),
        ("ONE", ONE),
        ("RING_LENGTH", RING_LENGTH),
        ("SINK", SINK),
        ("FIRST_CACHE_SLOT", SINK + 1),
        ("OP_SETS_R0", SETS_R0),
        ("OP_COPIES_B", COPIES_B),
        ("OP_LEAVES_DISTANCE", LEAVES_DISTANCE),
        ("OP_STARTS_ON_DIGIT", STARTS_ON_DIGIT),
        ("OP_ENDS_ON_DIGIT", ENDS_ON_DIGIT),
        ("OP_COMPARES", COMPARES),
        ("OP_GUARDED", GUARDED),
        ("GUARDED_DISTANCE_BITS", GUARDED_DISTANCE_BITS),
        ("CHECK_MOST", CHECK_MOST),
        ("WATCH_ABORT", WATCH_ABORT),
        ("WATCH_ERROR_OUTPUT", WATCH_ERROR_OUTPUT),
        ("WATCH_REFUSAL", WATCH_REFUSAL),
    ]);
}
