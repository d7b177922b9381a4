//! Runs Piet pictures, with the CPU as their oracle.

use topdeck_piet::{Codels, Interpreter, Io, Limits, Stop};
use topdeck_shader::blocks::Capacity;
use topdeck_shader::console::keyboard::RESET;
use topdeck_shader::console::records::Control;
use topdeck_shader::piet::{self, Core, PietDesign, STACK};
use topdeck_shader::{Encoding, Picture, Report, State};

pub type Rig = crate::rig::Rig<PietDesign>;

#[derive(Debug, PartialEq, Eq)]
pub struct Outcome {
    pub state: State,
    pub message: Option<String>,
    pub steps: u64,
    pub output: Vec<u8>,
    pub stack: Vec<i64>,
    /// The codel and the heading at the step limit.
    pub pointer: Option<[u32; 3]>,
}

/// Small memories, and rings that soon fill.
pub fn small(encoding: Encoding) -> PietDesign {
    let mut design = PietDesign::default();
    (design.devices.encoding, design.devices.visible) = (encoding, false);
    (design.devices.input_bytes, design.devices.output_bytes) = (64, 128);
    design.capacity = Capacity { side: 1024, codels: 2048 };
    design.stack_entries = 2500;
    design
}

impl Rig {
    /// Waits for the computer to start a picture that differs from its last.
    #[track_caller]
    pub fn insert(&mut self, picture: &Picture) {
        let arrival = self.record::<Control>().arrival;
        self.show(picture);
        self.until(|rig| rig.record::<Control>().arrival != arrival && rig.is_settled());
    }

    /// Also waits for the machine to join any new session.
    pub fn press_and_settle(&mut self, keys: &[u8]) {
        self.computer.link.press(keys);
        self.until(|rig| rig.computer.link.is_drained() && rig.is_settled());
    }

    fn is_settled(&self) -> bool {
        let session = self.record::<Control>().session;
        self.report.session == session && self.record::<Core>().session == session
    }

    /// Runs a picture that differs from the last, and checks it against the CPU.
    #[track_caller]
    pub fn check(&mut self, codels: &Codels, input: &[u8], limit: u64) -> Outcome {
        // The old program must not go past the new limit.
        self.computer.link.limit_steps(Some(0));
        self.insert(&piet::cartridge(codels));
        self.finish(codels, input, limit)
    }

    /// The same for the picture that the computer has.
    #[track_caller]
    pub fn check_again(&mut self, codels: &Codels, input: &[u8], limit: u64) -> Outcome {
        self.computer.link.limit_steps(Some(0));
        self.press_and_settle(&[RESET]);
        self.finish(codels, input, limit)
    }

    #[track_caller]
    pub fn finish(&mut self, codels: &Codels, input: &[u8], limit: u64) -> Outcome {
        self.computer.link.limit_steps(Some(limit));
        self.feed(input);
        self.until(|rig| match rig.report.state {
            State::Limit => rig.report.steps == limit,
            state => state == State::Halted || state == State::Error,
        });
        let outcome = self.outcome();
        assert_eq!(outcome, on_cpu(codels, input, limit, &self.design), "{codels:?} on {}", input.escape_ascii());
        outcome
    }

    pub fn outcome(&self) -> Outcome {
        let Report { state, steps, .. } = self.report;
        let (words, core) = (self.words(STACK), self.record::<Core>());
        let entries = words.chunks(2).map(|pair| i64::from(pair[1]) << 32 | i64::from(pair[0]));
        let stack = entries.take(core.depth as usize).collect();
        let pointer = (state == State::Limit).then_some([core.x, core.y, core.heading]);
        Outcome { state, message: self.report.message.clone(), steps, output: self.output.clone(), stack, pointer }
    }
}

/// What the shader must do: the same as the CPU, up to the first step that passes one of its limits.
fn on_cpu(codels: &Codels, input: &[u8], limit: u64, design: &PietDesign) -> Outcome {
    let (mut interpreter, mut io) = (Interpreter::new(codels, Limits::default()), Io::new(input, Vec::new()));
    interpreter.bad_roll = design.bad_roll;
    let (mut state, mut message, mut steps) = (State::Limit, None, 0);
    while steps < limit && state == State::Limit {
        let stop = interpreter.run(&mut io, steps + 1).unwrap();
        let (stack, codel) = (interpreter.stack(), interpreter.pointer().codel);
        let cause = if stack.last().is_some_and(|top| i64::try_from(top).is_err()) {
            "a number does not fit the shader's signed 64 bits".to_owned()
        } else if stack.len() > design.stack_entries as usize {
            format!("the stack grows past {} entries", design.stack_entries)
        } else {
            (state, steps) = (if stop == Stop::Halted { State::Halted } else { state }, steps + 1);
            continue;
        };
        (state, message) = (State::Error, Some(format!("{cause}, at codel ({}, {})", codel.x, codel.y)));
    }
    if state == State::Error {
        return Outcome { state, message, pointer: None, ..on_cpu(codels, input, steps, design) };
    }
    let stack = interpreter.stack().iter().map(|value| value.try_into().unwrap()).collect();
    let at = interpreter.pointer();
    let pointer = (state == State::Limit).then(|| [at.codel.x.into(), at.codel.y.into(), at.heading.index() as u32]);
    Outcome { state, message, steps, output: io.output, stack, pointer }
}
