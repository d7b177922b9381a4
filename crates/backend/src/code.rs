//! Machine code in blocks: registers are assigned, but nothing is placed yet.

use topdeck_machine::assembly::Bounds;
use topdeck_machine::{Instruction, Question, Reg};

use crate::int::Int;
use crate::ir::{FuncId, Place};

/// At a call it points at or above the last cell in use on the stack, which grows upward.
pub const STACK_POINTER: Reg = Reg::new(11);

/// A set of registers, one bit each.
pub type RegSet = u16;

pub fn bit(register: Reg) -> RegSet {
    1 << register.index()
}

#[derive(Clone, Debug)]
pub struct Routine {
    pub id: FuncId,
    /// The first is the entry. r0 and the flag carry nothing from one block to another.
    pub blocks: Vec<CodeBlock>,
    /// How often it is thought to be called.
    pub frequency: f32,
    /// The registers that it may read before it writes them: its parameters, and the stack pointer if it uses that.
    pub reads: RegSet,
    /// The registers that it or its callees may leave changed, r0 included.
    pub clobbers: RegSet,
    /// The registers that callers read after a return: results, and all that are not clobbered.
    pub live_out: RegSet,
}

#[derive(Clone, Debug)]
pub struct CodeBlock {
    pub steps: Vec<(Step, Place)>,
    pub end: End,
    pub end_place: Place,
    /// How often it is thought to run for each call of its routine.
    pub frequency: f32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Neither a `NumBuild`, a jump, a call, a return nor a halt.
    Plain(Instruction),
    /// Puts a number in r0.
    Constant(Int),
    /// Puts an address in r0.
    Boundary(Late),
    Call(FuncId),
    OutputError(Reg),
    /// Free: a simulator checks that the stack has room for this many cells from the stack pointer on.
    CheckStack(u64),
    /// Free: a simulator checks that the register is not past the room for variable-length arrays.
    CheckAllocas(Reg),
    /// Free: a simulator checks that the register is within the bounds.
    Check(Reg, Bounds),
    /// Free: a simulator may replace the register with its answer.
    Ask(Reg, Question),
}

/// An address that is known only once everything is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Late {
    StackStart,
    AllocasStart,
    AllocasEnd,
    HeapStart,
    HeapEnd,
}

/// Targets are indices into [`Routine::blocks`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Jump(usize),
    /// By the flag that the block's steps leave.
    Branch {
        set: usize,
        clear: usize,
    },
    Table(Reg, Vec<usize>),
    Return,
    /// `HaltD`, `HaltA`, or `HaltB` with the status already in r1.
    Halt(Instruction),
    /// Ends with status 134.
    Abort(Option<String>),
    Unreachable,
}
