//! How a game of cards ended, for people and for programs.

use num_bigint::BigUint;
use serde_json::json;
use std::collections::BTreeMap;
use std::process::ExitCode;
use std::time::Duration;
use topdeck_machine::{Deck, Outcome, Program, Reg, Stop};

pub type Registers = [BigUint; Reg::COUNT];

pub struct Ending {
    pub result: Result<Outcome, Stop>,
    pub steps: u64,
    pub registers: Registers,
    /// The cells that are not 0, if they are few enough to show.
    pub cells: Option<BTreeMap<BigUint, BigUint>>,
    pub time: Duration,
}

impl Ending {
    pub fn headline(&self) -> String {
        let what = match self.result {
            Ok(Outcome::Draw) => "A draw",
            Ok(Outcome::Alice) => "Alice wins",
            Ok(Outcome::Bob) => "Bob wins",
            Err(_) => "Stopped",
        };
        format!("{what} after {}", counted(self.steps, "step"))
    }

    pub fn stats(&self, deck: &Deck) -> String {
        let registers = self.registers.iter().enumerate().filter(|(_, value)| value.bits() > 0);
        let registers: Vec<String> =
            registers.map(|(index, value)| format!("r{index} = {}", abridged(value))).collect();
        let registers = if registers.is_empty() { "Every register is 0".into() } else { registers.join(", ") };
        let cells = self.cells.iter().flatten();
        let cells: Vec<String> = cells.map(|(at, value)| format!("[{}] = {}", abridged(at), abridged(value))).collect();
        let headline = format!("{}, played in {:.1?}", self.headline(), self.time);
        [headline, time_on_the_table(self.steps), deck_size(deck), registers, cells.join(", ")]
            .join("\n")
            .trim_end()
            .into()
    }

    pub fn json(&self, deck: &Deck) -> serde_json::Value {
        let outcome = match &self.result {
            Ok(Outcome::Draw) => "draw",
            Ok(Outcome::Alice) => "alice",
            Ok(Outcome::Bob) => "bob",
            Err(stop) if stop.cause.is_limit() => "limit",
            Err(_) => "fault",
        };
        let registers = self.registers.each_ref().map(BigUint::to_string);
        json!({ "outcome": outcome, "steps": self.steps, "cards": deck.card_count(), "registers": registers })
    }
}

pub fn few_cells(cells: impl Iterator<Item = (BigUint, BigUint)>) -> Option<BTreeMap<BigUint, BigUint>> {
    const FEW: usize = 32;
    Some(cells.take(FEW + 1).collect::<BTreeMap<_, _>>()).filter(|cells| cells.len() <= FEW)
}

pub fn exit_code(outcome: Outcome, registers: &Registers) -> ExitCode {
    match outcome {
        Outcome::Draw | Outcome::Alice => ExitCode::SUCCESS,
        Outcome::Bob => u8::try_from(&registers[Reg::R1.index()]).map_or(1, |status| status.max(1)).into(),
    }
}

/// The lands to gather, and how many they are in all.
pub fn deck_size(deck: &Deck) -> String {
    let lands: Vec<String> = deck.land_counts().iter().map(|(card, count)| format!("{count} {card}")).collect();
    let (cards, instructions) = (deck.card_count() as u64, deck.triples().len() as u64);
    let twice = if instructions == 1 { ", stacked twice" } else { "" };
    format!("Lands: {}\n{} ({}){twice}", lands.join(", "), counted(cards, "card"), counted(instructions, "instruction"))
}

/// A step is a round: a turn of Alice and a turn of Bob.
fn time_on_the_table(steps: u64) -> String {
    format!("{} turns: {} at a minute a round", 2 * u128::from(steps), in_largest_units(steps))
}

/// The largest unit that fits, and what is left in the next one, rounded down.
fn in_largest_units(minutes: u64) -> String {
    const UNITS: [(u64, &str); 4] = [(365 * 24 * 60, "year"), (24 * 60, "day"), (60, "hour"), (1, "minute")];
    let largest = UNITS.iter().position(|&(size, _)| size <= minutes).unwrap_or(UNITS.len() - 1);
    let (size, name) = UNITS[largest];
    let (whole, rest) = (counted(minutes / size, name), minutes % size);
    match UNITS.get(largest + 1) {
        Some(&(size, name)) if rest >= size => format!("{whole} and {}", counted(rest / size, name)),
        _ => whole,
    }
}

/// The words that follow a message to say where in the source it arose, if that is known.
pub fn place(program: &Program, address: usize) -> String {
    program.origin(address).map(|origin| format!(" in {origin}")).unwrap_or_default()
}

/// As [`place`]. Code that has no lines, such as the C library, is followed by its nearest caller that has one.
pub fn place_and_caller(program: &Program, address: usize, return_stack: &[usize]) -> String {
    let caller = program.caller_with_line(address, return_stack);
    place(program, address) + &caller.map(|origin| format!(", called from {origin}")).unwrap_or_default()
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn abridged(value: &BigUint) -> String {
    if value.bits() > 256 { format!("a number of {} bits", value.bits()) } else { value.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_is_told_in_its_two_largest_units() {
        for (minutes, told) in [
            (0, "0 minutes"),
            (59, "59 minutes"),
            (60, "1 hour"),
            (131, "2 hours and 11 minutes"),
            (1_499, "1 day"),
            (1_500, "1 day and 1 hour"),
            (1_000_000_000, "1902 years and 214 days"),
        ] {
            assert_eq!(in_largest_units(minutes), told);
        }
    }
}
