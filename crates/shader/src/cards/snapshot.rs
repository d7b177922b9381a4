//! A card machine's state, from the regions that a host has read.

use topdeck_machine::State;

use super::layout::{Layout, RECORD_QUADS};
use super::{CardsDesign, Mode};
use crate::{Graph, ReadBack, Region};

/// As in `core.wgsl`.
const MARK_REFUSAL: u32 = 2;

/// One core, but for its memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Core {
    pub mode: Mode,
    /// With an empty memory and return stack.
    pub state: State,
    pub depth: u32,
    /// Ticks cut short by the cache, or by too many shared writes.
    pub stalls: u32,
    /// The instruction at which the program began to abort.
    pub abort_at: Option<usize>,
    /// Whether `malloc` has refused a block.
    pub was_refused: bool,
}

/// The cores of a running computer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// Each with its return stack.
    pub cores: Vec<Core>,
    /// The number of the core whose halt or fault ended the game.
    pub named: u32,
}

impl CardsDesign {
    /// Reads the cores from a host that runs this computer.
    pub fn snapshot<H: ReadBack>(&self, host: &H) -> Result<Game, H::Error> {
        let ((region, blocks), (_, memory)) = (host.read_back("core")?, host.read_back("memory")?);
        let old =
            Snapshot { computer: *self, layout: Layout::of(self), core_region: region.clone(), census_region: None };
        let core = |number| {
            let mut core = old.core(&blocks, number);
            core.state.return_stack = old.return_stack(&memory, number, core.depth);
            core
        };
        let census = self.cores.map(|_| host.read_back("census")).transpose()?;
        let named = census.map_or(0, |(region, words)| region.field(&words, "named"));
        Ok(Game { cores: (0..self.core_count()).map(core).collect(), named })
    }
}

// Temporary: use `CardsDesign::snapshot`.
#[doc(hidden)]
pub struct Snapshot {
    computer: CardsDesign,
    layout: Layout,
    core_region: Region,
    census_region: Option<Region>,
}

fn quad(words: &[u32], index: usize) -> u128 {
    words[index * 4..][..4].iter().rev().fold(0, |value, &word| value << 32 | u128::from(word))
}

impl Snapshot {
    pub fn new(computer: &CardsDesign, graph: &Graph) -> Snapshot {
        let region = |name| graph.region(name).1.clone();
        let census_region = computer.cores.map(|_| region("census"));
        Snapshot { computer: *computer, layout: Layout::of(computer), core_region: region("core"), census_region }
    }

    /// From the region `core`.
    pub fn core(&self, words: &[u32], number: u32) -> Core {
        let record = &words[self.layout.index(number, 0) * 4..];
        let field = |name| self.core_region.field(record, name);
        let register = |index: usize| quad(words, self.layout.index(number, RECORD_QUADS + index as u32)).into();
        let state = State {
            registers: std::array::from_fn(register),
            flag: field("flag") != 0,
            combining: field("combining") != 0,
            chaining: field("chaining") != 0,
            address: field("counter") as usize,
            steps: u64::from(field("steps_high")) << 32 | u64::from(field("steps_low")),
            ..State::default()
        };
        Core {
            mode: Mode::numbered(field("mode")),
            state,
            depth: field("depth"),
            stalls: field("stalls"),
            abort_at: (field("abort_at") as usize).checked_sub(1),
            was_refused: field("marks") & MARK_REFUSAL != 0,
        }
    }

    /// The whole state of a core, from the regions `core` and `memory`.
    pub fn state(&self, core_words: &[u32], memory: &[u32], number: u32) -> State {
        let Core { state, depth, .. } = self.core(core_words, number);
        let own = &memory[(number * self.computer.cells_a_core()) as usize * 4..];
        let cells = (0..self.computer.cells as usize).map(|address| (address, quad(own, address)));
        State {
            memory: cells
                .filter(|&(_, value)| value != 0)
                .map(|(address, value)| (address.into(), value.into()))
                .collect(),
            return_stack: self.return_stack(memory, number, depth),
            ..state
        }
    }

    /// From the region `memory`, given the core's depth.
    pub fn return_stack(&self, memory: &[u32], number: u32, depth: u32) -> Vec<usize> {
        let start = (number * self.computer.cells_a_core() + self.computer.cells) as usize * 4;
        memory[start..][..depth as usize].iter().map(|&entry| entry as usize).collect()
    }

    /// The core whose halt or fault ended the game. Only many cores have the region `census`.
    pub fn named_core(&self, census: &[u32]) -> u32 {
        self.census_region.as_ref().map_or(0, |region| region.field(census, "named"))
    }

    /// From the region `shared`, with the writes since the last barrier applied.
    pub fn shared(&self, words: &[u32]) -> Vec<u64> {
        let pair = |words: &[u32]| u64::from(words[1]) << 32 | u64::from(words[0]);
        let value = |cell: &[u32; 8]| {
            let [.., marks, writer] = *cell;
            let (storer, narrow) = (marks & 0xFFFF, marks >> 16);
            let start = pair(if storer == 0 { cell } else { &cell[4..] });
            let sum = start.wrapping_add(pair(&cell[2..]));
            match narrow {
                _ if storer != 0 && storer == writer => start,
                0 => sum,
                _ => sum & u64::from(u32::MAX),
            }
        };
        words.as_chunks().0.iter().take(self.computer.shared_cells as usize).map(value).collect()
    }
}
