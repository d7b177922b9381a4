//! Chooses the cells of each class, from what the analysis knows of it.

use std::collections::{BTreeMap, BTreeSet};

use num_integer::gcd;

use super::class::{Layout, MEMORY_SHARE, Position};
use super::packing::Packing;
use super::segments::{Access, Cell, cut_into_cells};
use crate::ir::*;
use crate::memory::analysis::{Classes, Fact, Node, PointsTo, Traits};
use crate::memory::size::OVERHEAD;

/// The scale of a class whose pointers never move.
const LONE_CELL_SCALE: u64 = 1 << 16;
/// How many pointers to members, each into the struct before, a floor allows for.
const NESTING: usize = 3;
/// The addresses that a floor allows for the elements of a null pointer, as a processor leaves its first page empty.
const NULL_ELEMENTS: u64 = 1 << 12;
/// No floor is higher, so that a huge struct does not make small programs' addresses long.
const HIGHEST_FLOOR: u64 = 1 << 20;
/// No cell holds more bits than this, unless the program accesses more at once.
const MACHINE_WIDTH: u32 = 128;

pub struct Layouts<'a> {
    pub points_to: &'a PointsTo,
    /// A width that holds any cell.
    pub raw_width: u32,
    /// The first field that no class uses.
    pub next_field: Field,
    by_class: BTreeMap<Node, Layout>,
    surveys: BTreeMap<Node, Survey<'a>>,
    never_accessed: Layout,
}

/// What is known of a class before it is laid out.
#[derive(Default)]
struct Survey<'a> {
    accesses: Vec<Access<'a>>,
    /// Divides every offset and every scale of an index.
    unit: u64,
    largest_back_step: u64,
    largest_mark: u64,
    null_members: BTreeSet<u64>,
    has_null_elements: bool,
}

impl<'a> Layouts<'a> {
    pub fn new(points_to: &'a PointsTo, program: &Program, memory: u64) -> Layouts<'a> {
        let classes = &points_to.classes;
        let mut next_field = Field::new(program.fields.len());
        let bytes = program.objects.values().map(|object| object.size).fold(0, u64::saturating_add);
        let statics_end = memory.min(bytes.saturating_mul(2).saturating_add(OVERHEAD + HIGHEST_FLOOR));
        let lay_out = |(&class, survey): (&Node, &Survey)| {
            let mut layout = survey.cut(classes, class, &mut next_field);
            let end = if layout.traits.intersects(Traits::HOLDS_TRANSIENT) { memory } else { statics_end };
            let largest_scale = (1 << (program.pointer_width.min(64) - 1)) / end.max(1);
            layout.scale = survey.scale(&layout, classes.stride(class), largest_scale.max(1));
            if layout.traits.intersects(Traits::HOLDS_SHARED) {
                layout.share(program.pointer_width);
            }
            layout.floor = survey.floor(&layout, memory);
            (class, layout)
        };
        let surveys = survey(points_to);
        let by_class: BTreeMap<Node, Layout> = surveys.iter().map(lay_out).collect();
        let cells = by_class.values().flat_map(|layout| &layout.cells);
        let raw_width = cells.map(Cell::width).fold(MACHINE_WIDTH, u32::max);
        Layouts {
            points_to,
            raw_width,
            next_field,
            by_class,
            surveys,
            never_accessed: Layout { scale: 1, floor: 1, ..Layout::default() },
        }
    }

    pub fn of_value(&self, function: FuncId, value: Value) -> Position<'_> {
        self.of_node(self.points_to.value(function, value))
    }

    pub fn of_object(&self, object: Object) -> Position<'_> {
        self.of_node(self.points_to.object(object))
    }

    pub fn of_node(&self, node: Node) -> Position<'_> {
        let (class, offset) = self.points_to.classes.find(node);
        self.by_class.get(&class).unwrap_or(&self.never_accessed).position(offset)
    }

    /// The fields that may hold a zero which no store put there, and which the bytes of no global show.
    pub fn zeroed_fields(&self) -> impl Iterator<Item = Field> {
        let zeroed = self.by_class.values().filter(|layout| layout.traits.intersects(Traits::ZEROED));
        zeroed.flat_map(Layout::fields)
    }

    /// The lowest address for the heap and the stack.
    pub fn lowest_transient_address(&self, memory: u64) -> u64 {
        let transient = self.by_class.values().filter(|layout| layout.traits.intersects(Traits::HOLDS_TRANSIENT));
        transient.map(|layout| layout.lowest_address(0, memory)).max().unwrap_or(0)
    }

    pub fn pack(&mut self, class: Node, packing: Packing, program: &Program) {
        let layout = self.by_class.get_mut(&class).expect("a class that is accessed has a layout");
        layout.cells = vec![Cell { start: 0, size: WORD_BYTES, field: Field::ANY }];
        (layout.period, layout.pitch, layout.scale, layout.packing) = (WORD_BYTES, WORD_BYTES, 1, Some(packing));
        layout.floor = self.surveys[&class].floor(layout, program.map.size);
    }

    pub fn has_packed_class(&self) -> bool {
        self.by_class.values().any(|layout| layout.packing.is_some())
    }

    /// Has the loads of a class reduce what they find, unless a cell is as wide as the load that would find it.
    pub fn distrust(&mut self, class: Node) {
        let is_narrow =
            |layout: &Layout| layout.packing.is_none() && layout.cells.iter().all(|cell| cell.width() < MACHINE_WIDTH);
        self.by_class.entry(class).and_modify(|layout| layout.is_untrusted = is_narrow(layout));
    }

    /// A line for each class that has cells, to see why a program got the layouts that it did.
    pub fn describe(&self, program: &Program) -> String {
        let mut members = BTreeMap::<Node, BTreeSet<String>>::new();
        let mut add = |node, name| members.entry(self.points_to.classes.class(node)).or_default().insert(name);
        for (index, object) in program.objects.iter() {
            add(self.points_to.object(index), object.name.clone());
        }
        for id in program.function_ids() {
            for inst in program[id].insts().filter(|inst| matches!(inst.op, Op::Load)) {
                add(self.points_to.value(id, inst.args[0]), format!("{}()", program[id].name));
            }
        }
        let line = |(class, layout): (&Node, &Layout)| {
            let cells: Vec<_> = layout.cells.iter().map(|cell| (cell.start, cell.size)).collect();
            let (period, scale, members) = (layout.period, layout.scale, members.get(class)?);
            let untrusted = if layout.is_untrusted { ", untrusted" } else { "" };
            let rebased = if layout.traits.intersects(Traits::REBASED) { ", rebased" } else { "" };
            let packed =
                layout.packing.map_or("", |it| if it.relies_on_claims { ", packed by claims" } else { ", packed" });
            layout.has_cells().then(|| {
                format!("period {period}, scale {scale}{packed}{untrusted}{rebased}, {cells:?}: {members:?}\n")
            })
        };
        self.by_class.iter().filter_map(line).collect()
    }
}

fn survey(points_to: &PointsTo) -> BTreeMap<Node, Survey<'_>> {
    let classes = &points_to.classes;
    let mut surveys = BTreeMap::<Node, Survey>::new();
    for node in
        classes.nodes().filter(|&node| classes.traits(node).intersects(Traits::HOLDS_OBJECT | Traits::DEREFERENCED))
    {
        let (class, offset) = classes.find(node);
        let survey = surveys.entry(class).or_default();
        survey.unit = gcd(survey.unit, offset.unsigned_abs());
    }
    for span in &points_to.spans {
        let (class, offset) = classes.find(span.address);
        let displacements = points_to.choices.displacements(span.address);
        let access = Access { offset, displacements, size: span.size, is_load: span.is_load };
        surveys.entry(class).or_default().accesses.push(access);
    }
    for (node, fact) in &points_to.facts {
        let Some(survey) = surveys.get_mut(&classes.class(*node)) else { continue };
        match *fact {
            Fact::NullElement => survey.has_null_elements = true,
            Fact::NullMember(bytes) => _ = survey.null_members.insert(bytes),
            Fact::Scale(scale) => survey.unit = gcd(survey.unit, scale),
            Fact::BackStep(bytes) => survey.largest_back_step = survey.largest_back_step.max(bytes),
            Fact::Mark(number) => survey.largest_mark = survey.largest_mark.max(number),
        }
    }
    // An address that has become an integer may be compared with small numbers anywhere.
    let is_address = |node: &Node| classes.traits(*node).intersects(Traits::FROM_ADDRESS);
    let marks = points_to.facts.iter().filter(|(node, _)| is_address(node));
    let largest = marks.filter_map(|(_, fact)| if let Fact::Mark(number) = fact { Some(*number) } else { None }).max();
    for (_, survey) in
        surveys.iter_mut().filter(|(class, _)| classes.traits(**class).intersects(Traits::READ_AS_INTEGER))
    {
        survey.largest_mark = survey.largest_mark.max(largest.unwrap_or(0));
    }
    surveys
}

impl Survey<'_> {
    fn cut(&self, classes: &Classes, class: Node, next_field: &mut Field) -> Layout {
        let period = classes.stride(class);
        let cells = cut_into_cells(&self.accesses, period as i64, next_field);
        Layout {
            pitch: cells.windows(2).map(|pair| pair[1].start.abs_diff(pair[0].start)).fold(period, gcd),
            traits: classes.traits(class),
            largest_back_step: self.largest_back_step,
            period,
            cells,
            ..Layout::default()
        }
    }

    /// `largest` is the scale up to which every address of the class, in bytes, fits a signed integer.
    fn scale(&self, layout: &Layout, stride: u64, largest: u64) -> u64 {
        let starts = layout.cells.iter().map(|cell| cell.start.unsigned_abs());
        let unit = starts.chain([stride]).fold(self.unit, gcd);
        let scale = if unit == 0 { LONE_CELL_SCALE } else { unit };
        let counts_bytes = layout.shows_alignment()
            || layout.traits.intersects(Traits::MADE_FROM_INTEGER | Traits::UNSCALED | Traits::HOLDS_HEAP)
            || layout.traits.intersects(Traits::ORDERED) && scale > largest
            || layout.traits.intersects(Traits::MEASURED) && unit == 0;
        match scale.trailing_zeros().saturating_sub(largest.ilog2()) {
            _ if counts_bytes => 1,
            excess if layout.traits.intersects(Traits::WRAPS) => scale >> excess,
            _ => scale,
        }
    }

    /// Above every mark, and every address that a member of a null pointer may have where it is accessed.
    fn floor(&self, layout: &Layout, memory: u64) -> u64 {
        let bytes = self.null_members.iter().rev().take(NESTING).fold(0, |sum: u64, &bytes| sum.saturating_add(bytes));
        let elements = if self.has_null_elements { NULL_ELEMENTS } else { 0 };
        let members = layout.extent(bytes).saturating_add(elements).min(HIGHEST_FLOOR).min(memory / MEMORY_SHARE);
        self.largest_mark.max(if layout.traits.intersects(Traits::MAY_BE_NULL) { members } else { 0 }) + 1
    }
}
