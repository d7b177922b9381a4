//! A model of the original shader machine. It counts frames, and a frame is one command run or jumped over.

use crate::engine::shift;
use crate::{EndOfInput, Engine, Io, Position, Program, RunError, Stop};

/// The 63 rows under the registers.
pub const CELLS: u32 = 63 * 64;

const TEXEL_MASK: u32 = 0xFF_FFFF;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Run,
    JumpForward,
    JumpBackward,
    Halted,
    Fault,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers {
    pub counter: u32,
    pub pointer: u32,
    pub mode: Mode,
    pub bytes_read: u32,
    pub bytes_written: u32,
    pub output_data: u32,
    pub depth: u32,
    pub output_valid: bool,
}

impl Registers {
    /// The first eight texels of row 0.
    pub fn texels(&self) -> [u32; 8] {
        let Self { counter, pointer, mode, bytes_read, bytes_written, output_data, depth, output_valid } = *self;
        [counter, pointer, mode as u32, bytes_read, bytes_written, output_data, depth, output_valid.into()]
    }
}

/// The engine that matches the original shader machine, register for register.
pub struct Classic<'a> {
    program: &'a Program,
    end_of_input: EndOfInput,
    registers: Registers,
    tape: Vec<u32>,
    frames: u64,
}

impl<'a> Classic<'a> {
    pub fn new(program: &'a Program, end_of_input: EndOfInput) -> Self {
        let mut machine =
            Self { program, end_of_input, registers: Registers::default(), tape: vec![0; CELLS as usize], frames: 0 };
        machine.halt_at_end();
        machine
    }

    pub fn registers(&self) -> Registers {
        self.registers
    }

    #[inline(always)]
    fn frame(&mut self, io: &mut Io) -> Result<(), RunError> {
        let r = &mut self.registers;
        let command = self.program.commands[r.counter as usize];
        let cell = &mut self.tape[r.pointer as usize];
        r.output_valid = false;
        match (r.mode, command.symbol) {
            (Mode::Run, b'+') => *cell = (*cell + 1) & 0xFF,
            (Mode::Run, b'-') => *cell = cell.wrapping_sub(1) & 0xFF,
            (Mode::Run, b'<' | b'>') => match shift(r.pointer as usize, command.symbol, CELLS as usize) {
                Ok(pointer) => r.pointer = pointer as u32,
                Err(side) => {
                    r.mode = Mode::Fault;
                    return Err(RunError::LeftTape { position: self.program.position(command.offset), side });
                }
            },
            (Mode::Run, b'.') => {
                io.output.write_all(&[*cell as u8])?;
                (r.output_data, r.output_valid) = (*cell, true);
                r.bytes_written = (r.bytes_written + 1) & TEXEL_MASK;
            }
            (Mode::Run, b',') => match io.take_if(|_| true)? {
                Some(byte) => (*cell, r.bytes_read) = (byte.into(), (r.bytes_read + 1) & TEXEL_MASK),
                None => *cell = self.end_of_input.apply(*cell) & 0xFF,
            },
            (Mode::Run, b'[') if *cell == 0 => (r.mode, r.depth) = (Mode::JumpForward, 1),
            (Mode::Run, b']') if *cell != 0 => (r.mode, r.depth) = (Mode::JumpBackward, 1),
            (Mode::JumpForward, b'[') | (Mode::JumpBackward, b']') => r.depth += 1,
            (Mode::JumpForward, b']') | (Mode::JumpBackward, b'[') => r.depth -= 1,
            _ => {}
        }
        if r.depth == 0 {
            r.mode = Mode::Run;
        }
        r.counter = if r.mode == Mode::JumpBackward { r.counter - 1 } else { r.counter + 1 };
        self.frames += 1;
        self.halt_at_end();
        Ok(())
    }

    /// Ends the jump that `bracket` has just begun, counting one frame for each command on the way.
    fn skip_scan(&mut self, bracket: u32, limit: u64) {
        let partner = self.program.commands[bracket as usize].partner;
        let frames = self.frames + u64::from(partner.abs_diff(bracket));
        if frames <= limit {
            self.frames = frames;
            self.registers = Registers { counter: partner + 1, mode: Mode::Run, depth: 0, ..self.registers };
            self.halt_at_end();
        }
    }

    fn halt_at_end(&mut self) {
        if self.registers.counter as usize == self.program.commands.len() {
            self.registers.mode = Mode::Halted;
        }
    }
}

impl Engine for Classic<'_> {
    fn run(&mut self, io: &mut Io, limit: u64) -> Result<Stop, RunError> {
        while self.registers.mode != Mode::Halted {
            if self.frames >= limit {
                return Ok(Stop::Limit);
            }
            let Registers { counter, mode, .. } = self.registers;
            self.frame(io)?;
            if mode == Mode::Run && self.registers.depth != 0 {
                self.skip_scan(counter, limit);
            }
        }
        Ok(Stop::Halted)
    }

    fn steps(&self) -> u64 {
        self.frames
    }

    fn tape(&self) -> &[u32] {
        &self.tape
    }

    fn position(&self) -> Option<Position> {
        self.program.commands.get(self.registers.counter as usize).map(|command| self.program.position(command.offset))
    }
}
