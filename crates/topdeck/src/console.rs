//! A deck's input and output on the standard streams, and the answers to its questions.

use crate::clock::Clock;
use crate::failure::tell;
use crate::interrupt;
use crate::report::place_and_caller;
use crate::streams::{self, Input, Output};
use num_bigint::BigUint;
use std::io::{self, BufRead, BufWriter, IsTerminal, Write};
use std::time::Duration;
use topdeck_machine::{Cause, END_OF_INPUT, Io, Limits, Player, Program, Question, Stream, StreamKind};

/// How much of a word that is no number is read and shown.
const SHOWN_BYTES: usize = 40;

pub struct Console<'a> {
    program: &'a Program,
    numbers: bool,
    /// The longest number that may be typed, roughly.
    pub number_bits: u64,
    /// A run that must repeat is not told the time, and so makes it up from its dice.
    pub is_seeded: bool,
    input: Input,
    /// A terminal could be read again after its end, but a program expects the end to last.
    input_ended: bool,
    someone_types: bool,
    output: BufWriter<Output>,
    is_unbuffered: bool,
    /// By the number of the stream.
    is_closed: [bool; 3],
    clock: Clock,
    pub has_told_of_refusal: bool,
}

impl Console<'_> {
    pub fn new(program: &Program, numbers: bool) -> Console<'_> {
        Console {
            program,
            numbers,
            number_bits: Limits::DEFAULT.number_bits,
            is_seeded: false,
            input: Input::new(),
            input_ended: false,
            someone_types: io::stdin().is_terminal(),
            output: BufWriter::new(Output),
            is_unbuffered: io::stdout().is_terminal(),
            is_closed: [false; 3],
            clock: Clock::start(),
            has_told_of_refusal: false,
        }
    }

    pub fn flush(&mut self) -> Result<(), Cause> {
        self.output.flush().map_err(cannot_write)
    }

    fn read_byte(&mut self, player: Player) -> Result<Option<u8>, Cause> {
        if self.input_ended || self.is_closed[0] {
            return Ok(None);
        }
        if self.input.buffer().is_empty() {
            // Whoever answers must first see the question.
            self.flush()?;
            if self.someone_types {
                write!(io::stderr(), "{player:?}> ").ok();
            }
            self.clock.idle(|| self.input.fill_buf().map(drop)).map_err(cannot_read)?;
        }
        let byte = self.input.buffer().first().copied();
        self.input.consume(usize::from(byte.is_some()));
        self.input_ended = byte.is_none();
        Ok(byte)
    }

    /// Empty at the end of the input.
    fn read_word(&mut self, player: Player) -> Result<Vec<u8>, Cause> {
        let (mut word, mut is_number) = (Vec::new(), true);
        while let Some(byte) = self.read_byte(player)? {
            match byte {
                _ if !char::from(byte).is_whitespace() || !byte.is_ascii() => word.push(byte),
                _ if word.is_empty() => {}
                _ => break,
            }
            is_number &= word.is_empty() || byte.is_ascii_digit();
            if !is_number && !self.someone_types && word.len() >= SHOWN_BYTES {
                break;
            }
            // A digit is worth more than three bits.
            if word.len() as u64 > self.number_bits / 3 + SHOWN_BYTES as u64 {
                return Err(Cause::NumberLimit(self.number_bits));
            }
        }
        Ok(word)
    }

    fn read_number(&mut self, player: Player) -> Result<Option<BigUint>, Cause> {
        loop {
            let word = self.read_word(player)?;
            if word.iter().all(u8::is_ascii_digit) {
                return Ok(BigUint::parse_bytes(&word, 10));
            }
            let shown: String = String::from_utf8_lossy(&word).chars().take(SHOWN_BYTES).collect();
            let complaint = format!("{player:?} must name a whole number of 0 or more, not {shown:?}");
            if !self.someone_types {
                return Err(Cause::Io(complaint));
            }
            tell(complaint);
        }
    }

    /// A file or a pipe that has ended has no byte ready.
    fn ready_bytes(&mut self) -> Result<u64, Cause> {
        if !self.someone_types && !self.input_ended {
            self.clock.idle(|| self.input.read_ahead()).map_err(cannot_read)?;
        }
        Ok(self.input.buffer().len() as u64)
    }

    fn nanoseconds(&self, time: Duration) -> Option<u64> {
        (!self.is_seeded).then_some(time.as_nanos() as u64)
    }

    fn tell_of_refusal(&mut self) -> Result<(), Cause> {
        if !std::mem::replace(&mut self.has_told_of_refusal, true) {
            self.flush()?;
            tell(
                "note: malloc refused a block. --max-memory gives more, or --memory if the program was built with that",
            );
        }
        Ok(())
    }
}

impl Drop for Console<'_> {
    fn drop(&mut self) {
        self.clock.outlast_seed();
    }
}

impl Io for Console<'_> {
    fn input(&mut self, player: Player) -> Result<BigUint, Cause> {
        let value = if self.numbers { self.read_number(player)? } else { self.read_byte(player)?.map(BigUint::from) };
        Ok(value.unwrap_or_else(|| END_OF_INPUT.into()))
    }

    fn output(&mut self, stream: Stream, value: &BigUint) -> Result<(), Cause> {
        let byte = value.iter_u32_digits().next().unwrap_or(0) as u8;
        if self.is_closed[if stream == Stream::Error { 2 } else { 1 }] {
            return Ok(());
        }
        if stream == Stream::Error {
            self.flush()?;
            // It carries messages, so it is text even when the output is numbers.
            io::stderr().write_all(&[byte]).ok();
            return Ok(());
        }
        if self.numbers { writeln!(self.output, "{value}") } else { self.output.write_all(&[byte]) }
            .map_err(cannot_write)?;
        if self.is_unbuffered { self.flush() } else { Ok(()) }
    }

    fn output_many(&mut self, values: &[u64]) -> Result<(), Cause> {
        if self.is_closed[1] {
            return Ok(());
        }
        let write = |&value: &u64| {
            if self.numbers { writeln!(self.output, "{value}") } else { self.output.write_all(&[value as u8]) }
        };
        values.iter().try_for_each(write).map_err(cannot_write)?;
        if self.is_unbuffered { self.flush() } else { Ok(()) }
    }

    fn abort(&mut self, reason: &str, address: usize, return_stack: &[usize]) {
        self.flush().ok();
        tell(format!("error: {reason}{}", place_and_caller(self.program, address, return_stack)));
    }

    fn answer(&mut self, question: Question, number: u64) -> Result<Option<u64>, Cause> {
        match question {
            // Where a number takes many bytes, the input's bytes say nothing about the program's.
            Question::InputReady if self.numbers => return Ok(self.someone_types.then_some(0)),
            Question::StreamKind => {
                let kind = streams::kind(number).filter(|&kind| kind != StreamKind::File || !self.numbers);
                return Ok(kind.map(|kind| kind as u64));
            }
            Question::InputReady => return Ok(Some(self.ready_bytes()?.min(number))),
            Question::InputPosition => return self.input.position().map(Some).map_err(cannot_read),
            Question::InputLength => return self.input.length().map(Some).map_err(cannot_read),
            Question::StartTime => return Ok(self.nanoseconds(self.clock.start_time())),
            Question::ElapsedTime => return Ok(self.nanoseconds(self.clock.elapsed())),
            Question::BusyTime => return Ok(self.nanoseconds(self.clock.busy())),

            Question::HeapRefusal => self.tell_of_refusal()?,
            Question::Flush => self.flush()?,
            Question::Unbuffer => {
                self.is_unbuffered = true;
                self.flush()?;
            }
            Question::Close => {
                self.flush()?;
                if let Some(is_closed) = self.is_closed.get_mut(number as usize) {
                    *is_closed = true;
                }
            }
            Question::SeekInput => {
                self.input.seek(number).map_err(cannot_read)?;
                self.input_ended = false;
            }
            Question::Sleep => {
                self.flush()?;
                self.clock.sleep(Duration::from_nanos(number));
                if interrupt::requested() {
                    return Err(Cause::Io("interrupted".into()));
                }
            }
            Question::Seed if self.is_seeded => {}
            Question::Seed => self.clock.note_seed(number),
        }
        Ok(None)
    }

    fn is_interrupted(&self) -> bool {
        interrupt::requested()
    }
}

fn cannot_read(cause: io::Error) -> Cause {
    Cause::Io(format!("cannot read the input: {cause}"))
}

fn cannot_write(cause: io::Error) -> Cause {
    Cause::Io(format!("cannot write the output: {cause}"))
}
