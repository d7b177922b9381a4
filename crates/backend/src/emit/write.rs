//! Writes routines that have been laid out as assembly.

use rustc_hash::FxHashSet;
use topdeck_machine::assembly::{Assembly, Item, Label, Watch};
use topdeck_machine::{Condition, Instruction, Reg};

use super::body::{Block, Body, Unit};
use super::regions::Regions;
use crate::code::{End, STACK_POINTER, Step};
use crate::int::{Int, IntExt};
use crate::ir::{ABORT_STATUS, Place};

/// `order` lists the bodies in use, the entry first.
pub fn write(unit: &Unit, order: &[usize], regions: &Regions) -> Assembly {
    let mut writer = Writer {
        unit,
        regions,
        assembly: Assembly::default(),
        names: FxHashSet::default(),
        entries: vec![Label(0); unit.bodies.len()],
        place: None,
        would_chain: false,
        is_checking: false,
    };
    for &index in order {
        writer.entries[index] = writer.add_label(label_name(&unit.bodies[index].name));
    }
    for &index in order {
        writer.body(&unit.bodies[index], writer.entries[index]);
    }
    writer.assembly
}

/// Whether a block goes on to the one after it with no jump taken.
pub fn falls_into(block: &Block, next: usize) -> bool {
    match block.end {
        End::Jump(target) => target == next && !block.ends_in_check(),
        End::Branch { set, clear } => set == next || clear == next,
        _ => false,
    }
}

/// Whether a block's end takes any instruction.
pub fn has_exit(block: &Block, next: usize) -> bool {
    match block.end {
        End::Jump(_) => !falls_into(block, next),
        _ => block.end != End::Unreachable,
    }
}

/// The nearest name that the assembly parser takes for a label.
fn label_name(function: &str) -> String {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '$');
    let name: String = function.chars().map(|c| if is_allowed(c) { c } else { '_' }).collect();
    let is_register = name.strip_prefix(['r', 'R']).is_some_and(|rest| rest.parse::<Int>().is_ok());
    if is_register || !name.starts_with(|c: char| !c.is_ascii_digit()) { format!("_{name}") } else { name }
}

struct Writer<'a> {
    unit: &'a Unit,
    regions: &'a Regions,
    assembly: Assembly,
    names: FxHashSet<String>,
    entries: Vec<Label>,
    place: Option<Place>,
    /// Whether the last instruction was a `NumBuild`.
    would_chain: bool,
    /// Whether a check waits for the next instruction, which must then have the check's origin.
    is_checking: bool,
}

impl Writer<'_> {
    fn add_label(&mut self, mut name: String) -> Label {
        let number = self.assembly.labels.len();
        while !self.names.insert(name.clone()) {
            name = format!("{name}${number}");
        }
        self.assembly.labels.push(name);
        Label(number as u32)
    }

    fn push(&mut self, item: Item) {
        if item.is_code() {
            self.would_chain = matches!(item, Item::Instruction(Instruction::NumBuild(_)));
            self.is_checking = false;
        }
        self.is_checking |= matches!(item, Item::Watch(Watch::Bounds { .. }));
        self.assembly.items.push(item);
    }

    fn instruction(&mut self, instruction: Instruction) {
        self.push(Item::Instruction(instruction));
    }

    fn move_to(&mut self, place: Place) {
        if self.is_checking {
            return;
        }
        let origins = &self.unit.origins;
        if self.place.is_none_or(|old| old != place && origins[old.index()] != origins[place.index()]) {
            self.push(Item::Origin(origins[place.index()].clone()));
        }
        self.place = Some(place);
    }

    fn body(&mut self, body: &Body, entry: Label) {
        let labels = self.block_labels(body, entry);
        for (index, block) in body.blocks.iter().enumerate() {
            self.assembly.items.extend(labels[index].map(Item::Label));
            for (step, place) in &block.steps {
                self.move_to(*place);
                self.step(step);
            }
            if has_exit(block, index + 1) {
                self.move_to(block.end_place);
                self.end(&block.end, index + 1, |target| labels[target].expect("every jump's target has a label"));
            }
        }
    }

    fn block_labels(&mut self, body: &Body, entry: Label) -> Vec<Option<Label>> {
        let mut is_target = vec![false; body.blocks.len()];
        for (index, block) in body.blocks.iter().enumerate() {
            let fallen = block.targets().position(|target| target == index + 1 && falls_into(block, target));
            for (position, target) in block.targets().enumerate() {
                is_target[target] |= Some(position) != fallen;
            }
        }
        let name = self.assembly.labels[entry.0 as usize].clone();
        let mut labels = vec![None; body.blocks.len()];
        labels[0] = Some(entry);
        for (number, index) in (1..labels.len()).filter(|&index| is_target[index]).enumerate() {
            labels[index] = Some(self.add_label(format!("{name}.{}", number + 1)));
        }
        labels
    }

    fn step(&mut self, step: &Step) {
        match *step {
            Step::Plain(instruction) => self.instruction(instruction),
            Step::Constant(ref number) => self.number(&number.digits()),
            Step::Boundary(_) => unreachable!("boundaries have become constants"),
            Step::Call(callee) => self.push(Item::Call(self.entries[callee.index()])),
            Step::OutputError(register) => {
                self.push(Item::Watch(Watch::ErrorOutput));
                self.instruction(Instruction::Output(register));
            }
            Step::CheckStack(cells) => {
                let limit = self.regions.stack.end.saturating_sub(cells);
                self.push(Item::Watch(Watch::StackLimit { register: STACK_POINTER, limit }));
            }
            Step::Check(register, bounds) => self.push(Item::Watch(Watch::Bounds { register, bounds })),
            Step::Ask(register, question) => self.push(Item::Watch(Watch::Ask { register, question })),
            Step::CheckAllocas(register) => {
                self.push(Item::Watch(Watch::StackLimit { register, limit: self.regions.allocas.end }));
            }
        }
    }

    fn number(&mut self, digits: &[u8]) {
        if self.would_chain {
            self.instruction(Instruction::Zero(Reg::R0));
        }
        digits.iter().for_each(|&digit| self.instruction(Instruction::NumBuild(digit)));
    }

    fn end(&mut self, end: &End, next: usize, label: impl Fn(usize) -> Label) {
        match *end {
            End::Jump(target) => self.push(Item::Jump(Condition::Always, label(target))),
            End::Branch { set, clear } if set == next => self.push(Item::Jump(Condition::FlagClear, label(clear))),
            End::Branch { set, clear } => {
                self.push(Item::Jump(Condition::FlagSet, label(set)));
                if clear != next {
                    self.push(Item::Jump(Condition::Always, label(clear)));
                }
            }
            End::Table(index, ref targets) => {
                self.push(Item::JumpTable(index, targets.iter().map(|&target| label(target)).collect()));
            }
            End::Return => self.push(Item::Return(label(0))),
            End::Halt(halt) => self.instruction(halt),
            End::Abort(ref reason) => {
                self.assembly.items.extend(reason.clone().map(|reason| Item::Watch(Watch::Abort(reason))));
                self.number(&[ABORT_STATUS]);
                self.instruction(Instruction::Move(Reg::R1, Reg::R0));
                self.instruction(Instruction::HaltB);
            }
            End::Unreachable => {}
        }
    }
}
