//! Many cores. They take turns, and share one profile of the deck and one body of native code.

use crate::Tuning;
use crate::code::Code;
use crate::interpreter::{Interceptor, Interpreter};
use crate::jit::Jit;
use crate::survey::Survey;
use topdeck_machine::cores::{Bus, Cores, Fault, Pause, Reason, Sizes};
use topdeck_machine::{Cause, Dice, Instruction, Io, Limits, Program, Reg, State};

/// Cores that play as the plain interpreter's do, on the fast simulator.
pub struct FastCores<'a> {
    games: Vec<Interpreter<'a>>,
    /// The core that played last. It holds the [`Code`], and the others hold an empty one.
    current: usize,
    jit: Jit,
}

impl<'a> FastCores<'a> {
    /// The limits are for each core.
    pub fn new(program: &'a Program, sizes: Sizes, limits: Limits, seed: u64, tuning: Tuning) -> FastCores<'a> {
        // Native code must leave to the interpreter all that may concern the bus, or depend on the core.
        let tuning = Tuning { paged_cells: tuning.paged_cells.min(sizes.private_cells.into()), ..tuning };
        let mut code = Code::new(program);
        for site in &mut code.sites {
            site.is_interpreted = matches!(site.instruction, Some(Instruction::Output(_)));
        }
        let game = |core| Interpreter::new(std::mem::take(&mut code), limits, Dice::for_core(seed, core), tuning);
        FastCores { games: (0..sizes.cores).map(game).collect(), current: 0, jit: Jit::new(tuning) }
    }

    /// Takes a [`Survey`] of all cores from now on, of the parts of memory that start at these addresses.
    pub fn survey(&mut self, part_starts: &[u64]) {
        let code = &mut self.games[self.current].code;
        code.survey = Some(Survey::new(code.sites.len(), part_starts));
    }

    fn turn_to(&mut self, core: u32) {
        let previous = std::mem::replace(&mut self.current, core as usize);
        if let Ok([from, to]) = self.games.get_disjoint_mut([previous, self.current]) {
            std::mem::swap(&mut from.code, &mut to.code);
            // Native code is made for one shape, so all cores come to have the same. A failure only costs speed.
            if from.memory.shape().has_wide && !to.memory.shape().has_wide {
                to.memory.widen().ok();
            }
        }
    }

    /// The deck with its profile.
    pub fn into_code(mut self) -> Code<'a> {
        self.games.swap_remove(self.current).code
    }

    /// How often the interpreter played each instruction of the ring, over all cores.
    pub fn interpreted_counts(&self) -> impl Iterator<Item = u64> {
        self.games[self.current].code.sites.iter().map(|site| site.count)
    }
}

impl Cores for FastCores<'_> {
    fn play(&mut self, core: u32, bus: &mut Bus, io: &mut dyn Io) -> Result<Pause, Reason> {
        self.turn_to(core);
        let mut port = BusPort { core, bus, pause: None };
        let outcome = self.jit.play(&mut self.games[self.current], io, &mut port)?;
        Ok(outcome.map(Pause::Halted).or(port.pause).expect("a core plays until it halts or pauses"))
    }

    fn position(&mut self, core: u32) -> (usize, u64) {
        let game = &self.games[core as usize];
        (game.address, game.steps)
    }

    fn state(&mut self, core: u32) -> State {
        self.games[core as usize].state()
    }

    fn dice_position(&self, core: u32) -> u64 {
        self.games[core as usize].dice.position()
    }

    fn restore(&mut self, core: u32, state: &State, dice_position: u64) -> Result<(), Cause> {
        self.turn_to(core);
        let game = &mut self.games[core as usize];
        game.dice = game.dice.clone().at(dice_position);
        game.restore(state)
    }

    fn rewind(&mut self, core: u32, state: &State, limits: Limits) {
        self.games[core as usize].rewind(state, limits);
    }
}

/// One core's connection to the bus.
struct BusPort<'b> {
    core: u32,
    bus: &'b mut Bus,
    pause: Option<Pause>,
}

impl Interceptor for BusPort<'_> {
    type Error = Reason;

    #[inline(always)]
    fn intercept(&mut self, game: &mut Interpreter, instruction: Instruction) -> Result<bool, Reason> {
        let word = |register: Reg| game.frame.registers[register.index()];
        match instruction {
            Instruction::Load(to, address) if !self.bus.is_private(word(address)) => {
                game.set(to, self.bus.load(self.core, word(address))?.into());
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
