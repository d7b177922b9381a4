//! A deck's input and output, and the answers to its questions.

use super::clock::Clock;
use super::deck::{Deck, Provenance};
use super::files::{FileNotice, Files};
use super::strings;
use super::terminal;
use super::write_back::{self, Replay};
use crate::host::{Input, Notice, Run};
use crate::outcome::{Ending, Outcome, Place, Stop, Trace};
use num_bigint::BigUint;
use std::io::{self, SeekFrom};
use std::mem;
use std::time::Duration;
use topdeck_machine::cores::Reason;
use topdeck_machine::{Cause, END_OF_INPUT, Io, Player, Question, SavedGame, State, Stream, StreamKind, TerminalMode};

/// How much of a word that is no number is read and shown.
const SHOWN_BYTES: usize = 40;

pub struct Console<'a, 'run> {
    deck: &'a Deck,
    run: &'a mut Run<'run>,
    /// A terminal could be read again after its end, but a program expects the end to last.
    input_ended: bool,
    someone_types: bool,
    is_unbuffered: bool,
    /// By the number of the stream.
    is_closed: [bool; 3],
    arguments: Vec<u8>,
    environment: Vec<u8>,
    files: Files,
    write_back_point: Option<State>,
    clock: Clock,
    has_aborted: bool,
    terminal_mode: TerminalMode,
    caught_signals: u64,
    /// A game that is to be saved has wanted more input than there is.
    is_paused: bool,
    pub heap_was_refused: bool,
}

impl<'a, 'run> Console<'a, 'run> {
    pub fn new(deck: &'a Deck, run: &'a mut Run<'run>) -> crate::Result<Self> {
        let name =
            if deck.provenance == Provenance::Compiled { deck.file.with_extension("") } else { deck.file.clone() };
        // Only core 0 is answered, and the cores must not start differently.
        let is_alone = deck.cores().is_none_or(|cores| cores == 1);
        let SavedGame { terminal_mode, caught_signals, is_closed, elapsed, idle, .. } =
            *deck.start.as_ref().unwrap_or(&SavedGame::default());
        if terminal_mode != TerminalMode::default() {
            run.host.set_terminal_mode(terminal_mode);
        }
        if caught_signals != 0 {
            run.host.catch_signals(caught_signals);
        }
        Ok(Console {
            arguments: if is_alone { strings::arguments(&run.options.invocation, &name)? } else { Vec::new() },
            environment: strings::environment(&run.options.invocation)?,
            files: Files::new(&run.options.folders)?,
            write_back_point: None,
            input_ended: false,
            someone_types: run.input.kind() == StreamKind::Terminal,
            is_unbuffered: run.host.kind(Stream::Output) == StreamKind::Terminal,
            is_closed,
            clock: Clock::start(elapsed, idle),
            has_aborted: false,
            terminal_mode,
            caught_signals,
            is_paused: false,
            heap_was_refused: false,
            deck,
            run,
        })
    }

    /// Completes a game that is to be saved, if it has ended in a way that lets it go on.
    pub fn save(&mut self, ending: Ending, game: Option<SavedGame>) -> (Ending, Option<SavedGame>) {
        let Some(game) = game else { return (ending, None) };
        let ending = match ending {
            Ending::Stopped(Stop::Deck { reason: Reason::Plain(Cause::StepLimit(_)), .. }) => Ending::Paused,
            // An interruption breaks off a wait for input.
            Ending::Stopped(Stop::Deck { reason: Reason::Plain(Cause::Read(_)), .. })
                if self.run.host.is_interrupted() =>
            {
                Ending::Interrupted
            }
            Ending::Interrupted if self.is_paused => Ending::Paused,
            ending => ending,
        };
        match self.run.keeps(&ending) {
            true if self.files.are_in_use() => (Ending::Stopped(Stop::OpenFiles), None),
            true => {
                let Console { terminal_mode, caught_signals, is_closed, .. } = *self;
                let (elapsed, idle, prompt) = (self.clock.elapsed(), self.clock.idle, self.run.prompt());
                (ending, Some(SavedGame { terminal_mode, caught_signals, is_closed, elapsed, idle, prompt, ..game }))
            }
            false => (ending, None),
        }
    }

    /// Has a game that has ended write its shared mappings, if it has asked for that.
    pub fn write_back(&mut self, ending: Ending, replay: Replay) -> Ending {
        let Some(point) = self.write_back_point.take() else { return ending };
        self.run.host.set_writing_back(true);
        let is_written = write_back::play(&mut self.files, &point, self.run.options.limits, replay);
        self.run.host.set_writing_back(false);
        if is_written {
            return ending;
        }
        if !ending.is_cut_short() {
            return Ending::Stopped(Stop::MappingsLost);
        }
        self.flush().ok();
        self.run.host.notice(Notice::File(FileNotice::MappingsLost));
        ending
    }

    pub fn finish(mut self, ending: Ending, steps: u64, place: Option<Place>) -> Outcome {
        let ending = match (terminal::explain(ending, &self.clock, self.run), self.files.finish()) {
            (ending @ Ending::Stopped(_), _) | (ending, Ok(())) => ending,
            (_, Err(cause)) => Ending::Stopped(Stop::Output(cause)),
        };
        let outcome = self.run.finish(ending, steps, place);
        self.clock.outlast_seed(self.run.host);
        outcome
    }

    /// Listing a deck's memory and freeing it take no part in its time.
    pub fn stop_clock(&mut self) {
        self.run.end = Some(std::time::Instant::now());
    }

    fn flush(&mut self) -> Result<(), Cause> {
        self.run.host.flush().map_err(cannot_write)
    }

    fn call_files(&mut self) -> Result<Option<u64>, Cause> {
        let answer = self.files.answer(Question::FileCall, 0);
        if let Some(notice) = self.files.notice.take() {
            self.flush()?;
            self.run.host.notice(Notice::File(notice));
        }
        Ok(answer)
    }

    fn print(&mut self, bytes: &[u8]) -> Result<(), Cause> {
        if !self.is_closed[1] {
            self.run.print(bytes).map_err(cannot_write)?;
        }
        if self.is_unbuffered { self.flush() } else { Ok(()) }
    }

    fn read_byte(&mut self, player: Player) -> Result<Option<u8>, Cause> {
        if self.input_ended || self.is_closed[0] {
            return Ok(None);
        }
        let first = |input: &mut dyn Input| input.fill_buf().map(|bytes| bytes.first().copied()).map_err(cannot_read);
        let byte = if self.run.input.buffered() > 0 {
            first(self.run.input)?
        } else {
            // Whoever answers must first see the question.
            self.flush()?;
            if self.someone_types {
                self.run.host.notice(Notice::Prompt(player));
            }
            self.clock.idle(|| first(self.run.input))?
        };
        self.run.input.consume(usize::from(byte.is_some()));
        self.input_ended = byte.is_none();
        Ok(byte)
    }

    /// Empty at the end of the input.
    fn read_word(&mut self, player: Player) -> Result<Vec<u8>, Cause> {
        let (mut word, mut is_number, most_bits) = (Vec::new(), true, self.run.options.limits.number_bits);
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
            if word.len() as u64 > most_bits / 3 + SHOWN_BYTES as u64 {
                return Err(Cause::NumberLimit(most_bits));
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
            let word = String::from_utf8_lossy(&word).chars().take(SHOWN_BYTES).collect();
            let complaint = Cause::NotANumber { player, word };
            if !self.someone_types {
                return Err(complaint);
            }
            self.run.host.notice(Notice::BadInput(complaint.to_string()));
        }
    }

    /// A file or a pipe that has ended has no byte ready.
    fn ready_bytes(&mut self) -> Result<u64, Cause> {
        if !self.someone_types && !self.input_ended {
            self.clock.idle(|| self.run.input.read_ahead()).map_err(cannot_read)?;
        }
        Ok(self.run.input.buffered() as u64)
    }

    fn input_length(&mut self) -> io::Result<u64> {
        let (position, length) = (self.run.input.stream_position()?, self.run.input.seek(SeekFrom::End(0))?);
        self.run.input.seek(SeekFrom::Start(position)).and(Ok(length))
    }

    /// A run that must repeat is not told the time, and so makes it up from its dice.
    fn nanoseconds(&self, time: Duration) -> Option<u64> {
        self.run.options.seed.is_none().then_some(time.as_nanos() as u64)
    }
}

impl Io for Console<'_, '_> {
    fn input(&mut self, player: Player) -> Result<BigUint, Cause> {
        let numbers = self.deck.settings.numbers;
        let value = if numbers { self.read_number(player)? } else { self.read_byte(player)?.map(BigUint::from) };
        self.is_paused = value.is_none() && self.run.options.saves_state;
        if self.is_paused {
            return Err(Cause::Interrupted);
        }
        Ok(value.unwrap_or_else(|| END_OF_INPUT.into()))
    }

    fn output(&mut self, stream: Stream, value: &BigUint) -> Result<(), Cause> {
        let byte = value.iter_u32_digits().next().unwrap_or(0) as u8;
        match stream {
            Stream::Output if self.deck.settings.numbers => self.print(format!("{value}\n").as_bytes()),
            Stream::Output => self.print(&[byte]),
            Stream::Error if self.is_closed[2] => Ok(()),
            // It carries messages, so it is text even when the output is numbers.
            Stream::Error => self.flush().map(|()| self.run.host.write_errors(&[byte])),
        }
    }

    fn output_many(&mut self, values: &[u64]) -> Result<(), Cause> {
        if self.deck.settings.numbers {
            return values.iter().try_for_each(|value| self.print(format!("{value}\n").as_bytes()));
        }
        self.print(&Vec::from_iter(values.iter().map(|&value| value as u8)))
    }

    fn abort(&mut self, reason: &str, address: usize, return_stack: &[usize]) {
        // A failed assertion is told once, however many cores it fails on.
        if !mem::replace(&mut self.has_aborted, true) || self.deck.cores().is_none() {
            self.flush().ok();
            let trace = Trace::new(&self.deck.program, address, return_stack);
            self.run.host.notice(Notice::Abort { reason: reason.into(), trace });
        }
    }

    fn answer(&mut self, question: Question, number: u64) -> Result<Option<u64>, Cause> {
        let numbers = self.deck.settings.numbers;
        match question {
            // Where a number takes many bytes, the input's bytes say nothing about the program's.
            Question::InputReady if numbers => return Ok(self.someone_types.then_some(0)),
            Question::StreamKind => {
                let kind = match number {
                    0 => self.run.input.kind(),
                    1 => self.run.host.kind(Stream::Output),
                    2 => self.run.host.kind(Stream::Error),
                    _ => return Ok(None),
                };
                return Ok((kind != StreamKind::File || !numbers).then_some(kind as u64));
            }
            Question::InputReady => return Ok(Some(self.ready_bytes()?.min(number))),
            Question::InputPosition => return self.run.input.stream_position().map(Some).map_err(cannot_read),
            Question::InputLength => return self.input_length().map(Some).map_err(cannot_read),
            Question::StartTime => return Ok(self.nanoseconds(self.clock.start_time)),
            Question::ElapsedTime => return Ok(self.nanoseconds(self.clock.elapsed())),
            Question::BusyTime => return Ok(self.nanoseconds(self.clock.busy())),

            Question::HeapRefusal if mem::replace(&mut self.heap_was_refused, true) => {}
            Question::HeapRefusal => self.flush().map(|()| self.run.host.notice(Notice::HeapRefusal))?,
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
                self.run.input.seek(SeekFrom::Start(number)).map_err(cannot_read)?;
                self.input_ended = false;
            }
            Question::Sleep => {
                self.flush()?;
                self.clock.sleep(Duration::from_nanos(number), self.run.host);
                if self.is_interrupted() {
                    return Err(Cause::Interrupted);
                }
            }
            Question::Seed if self.run.options.seed.is_some() => {}
            Question::Seed => self.clock.note_seed(number),
            Question::Arguments => return Ok(Some(strings::answer(&self.arguments, number))),
            Question::Environment => return Ok(Some(strings::answer(&self.environment, number))),
            Question::FileCall => return self.call_files(),
            Question::FileRequest | Question::FileReply | Question::ReadByte | Question::WriteByte => {
                return Ok(self.files.answer(question, number));
            }
            Question::WriteBack => {}
            Question::TerminalMode
            | Question::AwaitInput
            | Question::WindowSize
            | Question::CatchSignals
            | Question::TakeSignal
            | Question::Alarm
            | Question::TimeLeft => {
                match question {
                    Question::TerminalMode => self.terminal_mode = TerminalMode(number as u8 % TerminalMode::DISCARD),
                    Question::CatchSignals => self.caught_signals = number,
                    _ => {}
                }
                let has_ended = self.input_ended || self.is_closed[0];
                return terminal::answer(question, number, has_ended, &mut self.clock, self.run);
            }
        }
        Ok(None)
    }

    fn note_write_back_point(&mut self, state: State) {
        self.write_back_point = Some(state);
    }

    fn is_interrupted(&self) -> bool {
        self.run.host.is_interrupted() || self.clock.has_missed_alarm()
    }
}

fn cannot_read(cause: io::Error) -> Cause {
    Cause::Read(cause.to_string())
}

fn cannot_write(cause: io::Error) -> Cause {
    Cause::Write(cause.to_string())
}
