//! How a host talks to a running computer: it shows it the [`Link`] picture and reads its [`Report`].
//!
//! Both sides only count what they have sent and taken, so either may run any number of times between looks at the
//! other. A computer with no link, as in a world with no script, works all the same.

use std::collections::VecDeque;

use crate::builder::Builder;
use crate::cartridge::word_of;
use crate::picture::WORDS_A_ROW;
use crate::{Graph, Picture};

/// The first words of the link picture. The rings of keys and of input follow.
const FIELDS: [&str; 9] = [
    "CONNECTED",
    "SESSION",
    "OUTPUT_TAKEN",
    "KEYS_SENT",
    "INPUT_SENT",
    "INPUT_ENDED",
    "LIMITED",
    "LIMIT_LOW",
    "LIMIT_HIGH",
];
const RING_BYTES: u32 = 1024;
/// The bits of `CONNECTED`. With the second, a machine turns to another stream only once all its output is taken.
const READS_OUTPUT: u32 = 1;
const TELLS_STREAMS: u32 = 2;
const STREAMS: [&str; 3] = ["OUTPUT", "ERRORS", "NOTICE"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Running,
    Paused,
    Editing,
    WantsInput,
    Halted,
    /// The machine has taken as many steps as the link allows.
    Limit,
    /// The report's message says what is wrong.
    Error,
}

const STATES: [(State, &str); 7] = [
    (State::Running, "RUNNING"),
    (State::Paused, "PAUSED"),
    (State::Editing, "EDITING"),
    (State::WantsInput, "WANTS_INPUT"),
    (State::Halted, "HALTED"),
    (State::Limit, "LIMIT"),
    (State::Error, "ERROR"),
];

/// The computer's state, and its output since the last report.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Changes whenever the machine starts afresh.
    pub session: u32,
    pub state: State,
    /// As on the console's screen.
    pub message: Option<String>,
    /// The source offset of the next command, or of the one that the message is about.
    pub position: Option<usize>,
    pub steps: u64,
    /// At most one of these three holds anything.
    pub output: Vec<u8>,
    /// What the program wrote to standard error.
    pub errors: Vec<u8>,
    /// What the computer says of an abort or a fault, for a host that does not know the program.
    pub notice: Vec<u8>,
    /// Whether the terminal has caught up with the output.
    pub all_shown: bool,
}

/// Bytes on their way to the computer.
#[derive(Clone, Debug, Default)]
struct Stream {
    taken: u32,
    waiting: VecDeque<u8>,
}

impl Stream {
    fn sent(&self) -> u32 {
        self.taken.wrapping_add(self.waiting.len().min(RING_BYTES as usize) as u32)
    }

    fn ring(&self) -> Vec<u32> {
        let mut ring: Vec<u8> = self.waiting.iter().copied().take(RING_BYTES as usize).collect();
        ring.resize(RING_BYTES as usize, 0);
        ring.rotate_right((self.taken % RING_BYTES) as usize);
        ring.chunks(4).map(word_of).collect()
    }

    fn acknowledge(&mut self, taken: u32) {
        self.waiting.drain(..(taken.wrapping_sub(self.taken) as usize).min(self.waiting.len()));
        self.taken = taken;
    }
}

/// The host's side of the conversation.
#[derive(Clone, Debug, Default)]
pub struct Link {
    session: u32,
    output_taken: u32,
    keys: Stream,
    input: Stream,
    input_ended: bool,
    step_limit: Option<u64>,
}

impl Link {
    /// The word of the picture that counts the keys sent.
    pub const KEYS_SENT_WORD: u32 = 3;
    /// Key `n` is byte `n % KEY_RING_BYTES` of the words from this one on.
    pub const KEY_RING_WORD: u32 = FIELDS.len() as u32;
    pub const KEY_RING_BYTES: u32 = RING_BYTES;

    /// Presses keys of the console, as its touch panel does.
    pub fn press(&mut self, keys: &[u8]) {
        self.keys.waiting.extend(keys);
    }

    /// Streams bytes to the program of the last report's session. What is left is dropped when another begins.
    pub fn send_input(&mut self, bytes: &[u8]) {
        self.input.waiting.extend(bytes);
    }

    pub fn end_input(&mut self) {
        self.input_ended = true;
    }

    pub fn limit_steps(&mut self, limit: Option<u64>) {
        self.step_limit = limit;
    }

    /// Whether the computer has taken every key and byte.
    pub fn is_drained(&self) -> bool {
        self.keys.waiting.is_empty() && self.input.waiting.is_empty()
    }

    pub fn picture(&self) -> Picture {
        let limit = self.step_limit.unwrap_or(0);
        let fields: [u32; FIELDS.len()] = [
            READS_OUTPUT | TELLS_STREAMS,
            self.session,
            self.output_taken,
            self.keys.sent(),
            self.input.sent(),
            (self.input_ended && self.input.waiting.len() <= RING_BYTES as usize).into(),
            self.step_limit.is_some().into(),
            limit as u32,
            (limit >> 32) as u32,
        ];
        Picture::of_words(&[&fields[..], &self.keys.ring(), &self.input.ring()].concat(), WORDS_A_ROW)
    }

    /// Takes in the words of the regions `port` and `output`, read at the same moment.
    pub fn receive(&mut self, graph: &Graph, port: &[u32], output: &[u32]) -> Report {
        let field = |name| graph.region("port").1.field(port, name);
        let output_region = graph.region("output").1;
        let session = field("session");
        // Until the two agree on the session, one of them is out of date.
        if session != output_region.field(output, "session") {
            return Report { session: self.session, ..Report::default() };
        }
        if session != self.session {
            *self = Self { session, keys: self.keys.clone(), step_limit: self.step_limit, ..Self::default() };
        }
        self.keys.acknowledge(field("keys_taken"));
        self.input.acknowledge(field("input_taken"));

        let ring = &output_region.after_record(output)[..field("output_bytes") as usize / 4];
        let byte = |count: u32| ring[count as usize / 4 % ring.len()].to_le_bytes()[count as usize % 4];
        let fresh = 0..field("written").wrapping_sub(self.output_taken);
        let mut streams = STREAMS.map(|_| Vec::new());
        streams[field("stream") as usize % STREAMS.len()]
            .extend(fresh.map(|at| byte(self.output_taken.wrapping_add(at))));
        let [output, errors, notice] = streams;
        self.output_taken = field("written");

        let fill = |text: String, name| text.replace(&format!("{{{name}}}"), &field(name).to_string());
        let template = graph.messages.get(&field("message"));
        Report {
            session,
            state: STATES.get(field("state") as usize).map_or(State::Running, |&(state, _)| state),
            message: template.map(|text| ["line", "column", "detail"].into_iter().fold(text.clone(), fill)),
            position: Some(field("position")).filter(|&position| position != u32::MAX).map(|at| at as usize),
            steps: u64::from(field("steps_high")) << 32 | u64::from(field("steps_low")),
            output,
            errors,
            notice,
            all_shown: field("shown") == field("written"),
        }
    }
}

/// Tells the shaders the layout.
pub(crate) fn declare_layout(builder: &mut Builder) {
    let keys = Link::KEY_RING_WORD;
    builder.enumeration("LINK", &FIELDS);
    builder.enumeration("STREAM", &STREAMS);
    builder.constants(&[("LINK_TELLS_STREAMS", TELLS_STREAMS)]);
    builder.enumeration("STATE", &STATES.map(|(_, name)| name));
    builder.constants(&[("LINK_RING_BYTES", RING_BYTES), ("LINK_KEYS", keys), ("LINK_INPUT", keys + RING_BYTES / 4)]);
}
