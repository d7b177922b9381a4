//! Many cores. They take turns in one simulator, and so share its notes and its native code.

use crate::interpreter::{Interpreter, Outside};
use crate::memory::Memory;
use crate::word::{Registers, Word};
use crate::{Simulator, Tuning};
use num_bigint::BigUint;
use std::mem::swap;
use topdeck_machine::cores::{Bus, Cores, Fault, Pause, Reason, Sizes};
use topdeck_machine::{Dice, Instruction, Io, Limits, Program, Reg, State};

pub struct FastCores<'a> {
    simulator: Simulator<'a>,
    /// The entry of the seated core is a spare.
    #[expect(clippy::vec_box, reason = "they are large, and change places at every turn")]
    seats: Vec<Box<Seat>>,
    seated: u32,
}

impl<'a> FastCores<'a> {
    pub fn new(program: &'a Program, sizes: Sizes, limits: Limits, seed: u64, tuning: Tuning) -> FastCores<'a> {
        // Native code must leave to the interpreter all that may concern the bus, or depend on the core.
        let tuning = Tuning { paged_cells: tuning.paged_cells.min(sizes.private_cells.into()), ..tuning };
        let mut simulator = Simulator::new(program, limits, Dice::for_core(seed, 0), tuning);
        for site in &mut simulator.game.code.sites {
            site.is_interpreted = matches!(site.instruction, Some(Instruction::Output(_)));
        }
        let seat = |core| Box::new(Seat::new(Dice::for_core(seed, core), Memory::new(tuning, limits.memory_bytes)));
        FastCores { simulator, seats: (0..sizes.cores).map(seat).collect(), seated: 0 }
    }

    /// How often the interpreter played each instruction of the ring, over all cores.
    pub fn interpreted_counts(&self) -> impl Iterator<Item = u64> {
        self.simulator.interpreted_counts()
    }

    fn seat(&mut self, core: u32) -> &mut Simulator<'a> {
        if core != self.seated {
            self.seats[core as usize].exchange(&mut self.simulator.game);
            self.seats.swap(core as usize, self.seated as usize);
            self.seated = core;
        }
        &mut self.simulator
    }
}

impl Cores for FastCores<'_> {
    fn play(&mut self, core: u32, bus: &mut Bus, io: &mut dyn Io) -> Result<Pause, Reason> {
        let mut link = Link { core, bus, pause: None };
        let outcome = self.seat(core).play(io, &mut link)?;
        Ok(outcome.map(Pause::Halted).or(link.pause).expect("a core plays until it halts or pauses"))
    }

    fn position(&mut self, core: u32) -> (usize, u64) {
        let game = &self.seat(core).game;
        (game.address, game.steps)
    }

    fn state(&mut self, core: u32) -> State {
        self.seat(core).state()
    }
}

/// A core that is not playing.
struct Seat {
    registers: [Word; Reg::COUNT],
    big: [BigUint; Reg::COUNT],
    wide: Registers,
    memory: Memory,
    stack: Vec<u32>,
    depth: u64,
    flag: u8,
    combining: bool,
    chaining: bool,
    address: usize,
    steps: u64,
    dice: Dice,
}

impl Seat {
    fn new(dice: Dice, memory: Memory) -> Seat {
        Seat {
            registers: [0; Reg::COUNT],
            big: Default::default(),
            wide: Registers::default(),
            memory,
            stack: Vec::new(),
            depth: 0,
            flag: 0,
            combining: false,
            chaining: false,
            address: 0,
            steps: 0,
            dice,
        }
    }

    fn exchange(&mut self, game: &mut Interpreter) {
        // Native code is made for one shape, so all cores come to have the same. A failure only costs speed.
        if game.memory.shape().has_wide && !self.memory.shape().has_wide {
            self.memory.widen().ok();
        }
        swap(&mut self.registers, &mut game.frame.registers);
        swap(&mut self.big, &mut game.big);
        swap(&mut self.wide, &mut game.wide);
        swap(&mut self.memory, &mut game.memory);
        swap(&mut self.stack, &mut game.stack);
        swap(&mut self.depth, &mut game.frame.depth);
        swap(&mut self.flag, &mut game.frame.flag);
        swap(&mut self.combining, &mut game.combining);
        swap(&mut self.chaining, &mut game.chaining);
        swap(&mut self.address, &mut game.address);
        swap(&mut self.steps, &mut game.steps);
        swap(&mut self.dice, &mut game.dice);
    }
}

/// One core's way to the bus.
struct Link<'b> {
    core: u32,
    bus: &'b mut Bus,
    pause: Option<Pause>,
}

impl Outside for Link<'_> {
    type Error = Reason;

    #[inline(always)]
    fn carry_out(&mut self, game: &mut Interpreter, instruction: Instruction) -> Result<bool, Reason> {
        let word = |register: Reg| game.frame.registers[register.index()];
        match instruction {
            Instruction::Load(to, address) if !self.bus.is_private(word(address)) => {
                let value = self.bus.load(self.core, word(address))?;
                game.set(to, value.into());
            }
            Instruction::Store(address, value) if !self.bus.is_private(word(address)) => {
                self.pause = self.bus.store(self.core, word(address), word(value))?.map(Pause::Waiting);
            }
            Instruction::AInput(_) | Instruction::BInput(_) if self.core != 0 => return Err(Fault::Input.into()),
            Instruction::Output(_) if self.core != 0 => return Err(Fault::Output.into()),
            _ => return Ok(false),
        }
        Ok(true)
    }

    #[inline(always)]
    fn has_paused(&self) -> bool {
        self.pause.is_some()
    }
}
