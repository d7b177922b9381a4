//! Cores that are plain interpreters.

use super::*;
use crate::{Cause, Dice, Instruction, Interpreter, Reg};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The cores that define the parallel machine.
pub struct PlainCores<'a>(Vec<Interpreter<'a>>);

impl<'a> PlainCores<'a> {
    pub fn new(program: &'a Program, sizes: Sizes, limits: Limits, seed: u64) -> PlainCores<'a> {
        let first = Interpreter::new(program, limits, Dice::new(seed));
        PlainCores((0..sizes.cores).map(|core| first.with_dice(Dice::for_core(seed, core))).collect())
    }
}

impl Cores for PlainCores<'_> {
    fn play(&mut self, core: u32, bus: &mut Bus, io: &mut dyn Io) -> Result<Pause, Reason> {
        loop {
            let mut pause = None;
            let intercept = |instruction, registers: &mut [BigUint; Reg::COUNT]| {
                let word = |register: Reg| registers[register.index()].to_u128().unwrap_or(u128::MAX);
                match instruction {
                    Instruction::Load(to, address) if !bus.is_private(word(address)) => {
                        registers[to.index()] = bus.load(core, word(address))?.into();
                    }
                    Instruction::Store(address, value) if !bus.is_private(word(address)) => {
                        pause = bus.store(core, word(address), word(value))?.map(Pause::Waiting);
                    }
                    Instruction::AInput(_) | Instruction::BInput(_) if core != 0 => return Err(Fault::Input.into()),
                    Instruction::Output(_) if core != 0 => return Err(Fault::Output.into()),
                    _ => return Ok(false),
                }
                Ok::<_, Reason>(true)
            };
            let outcome = self.0[core as usize].try_step(io, intercept)?;
            if let Some(pause) = outcome.map(Pause::Halted).or(pause) {
                return Ok(pause);
            }
        }
    }

    fn position(&mut self, core: u32) -> (usize, u64) {
        let state = self.0[core as usize].state();
        (state.address, state.steps)
    }

    fn state(&mut self, core: u32) -> State {
        self.0[core as usize].state().clone()
    }

    fn dice_position(&self, core: u32) -> u64 {
        self.0[core as usize].dice().position()
    }

    fn restore(&mut self, core: u32, state: &State, dice_position: u64) -> Result<(), Cause> {
        let game = &mut self.0[core as usize];
        *game = game.with_dice(game.dice().clone().at(dice_position));
        game.restore(state)
    }

    fn rewind(&mut self, core: u32, state: &State, limits: Limits) {
        self.0[core as usize].rewind(state, limits);
    }
}
