//! Chooses a trace or a segment by its number.
//!
//! A graphics card gets a `switch`, as it waits for every test. Mesa would try the cases in turn, so it gets a tree of tests
//! that is shallowest for the most played.

use std::ops::Range;

/// The most tests side by side.
const FAN_OUT: usize = 4;
/// The most cases of an inner `switch`, for the sake of drivers that do as Mesa does.
const CASES: usize = 32;

/// The code of a trace or a segment.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// How often it is played in a step of its deck's trial.
    pub weight: f64,
    pub wgsl: String,
}

pub struct Tree<'a> {
    pub name: &'a str,
    /// The variable that chooses.
    pub number: &'a str,
    pub leaves: &'a [&'a Leaf],
}

impl Tree<'_> {
    /// The function `play_NAME`. Each leaf is a function of its own, as naga's time grows with the square of a
    /// function's length.
    pub fn functions(&self, is_for_mesa: bool) -> String {
        let Tree { name, leaves, .. } = self;
        let function = |(index, leaf): (usize, &&Leaf)| format!("fn {name}_{index}() {{\n{}}}\n", leaf.wgsl);
        let choice = if is_for_mesa { self.tests(0..leaves.len()) } else { self.switches() };
        leaves.iter().enumerate().map(function).chain([format!("fn play_{name}() {{\n{choice}}}")]).collect()
    }

    fn switches(&self) -> String {
        let (Tree { name, number, .. }, count) = (self, self.leaves.len());
        let inner = |group: usize| {
            switch(number, group * CASES..count.min((group + 1) * CASES), |index| format!("{name}_{index}();"))
        };
        if count <= CASES { inner(0) } else { switch(&format!("{number} / {CASES}u"), 0..count.div_ceil(CASES), inner) }
    }

    fn weight(&self, part: Range<usize>) -> f64 {
        self.leaves[part].iter().map(|leaf| leaf.weight).sum()
    }

    /// They try each leaf in turn, so one that sets the variable to a later leaf's number leads straight there.
    fn tests(&self, whole: Range<usize>) -> String {
        let Tree { name, number, .. } = self;
        let test = |part: Range<usize>| match (part.start, part.len()) {
            (_, 0) => String::new(),
            (only, 1) => format!("if {number} == {only}u {{ {name}_{only}(); }}\n"),
            (start, count) => format!("if {number} - {start}u < {count}u {{\n{}}}\n", self.tests(part)),
        };
        self.parts(whole).into_iter().map(test).collect()
    }

    /// Halves the heaviest part by weight, until there are enough.
    fn parts(&self, whole: Range<usize>) -> Vec<Range<usize>> {
        let mut parts = vec![whole.clone()];
        while parts.len() < FAN_OUT.min(whole.len()) {
            let longer = parts.iter().enumerate().filter(|(_, part)| part.len() > 1);
            let by_weight = longer.map(|(index, part)| (self.weight(part.clone()), index));
            let (weight, index) =
                by_weight.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are more leaves than parts");
            let part = parts[index].clone();
            let unevenness = |middle: usize| (self.weight(part.start..middle) - weight / 2.0).abs();
            let middles = (part.start + 1..part.end).map(|middle| (unevenness(middle), middle));
            let (_, middle) = middles.min_by(|a, b| a.0.total_cmp(&b.0)).expect("the part has two leaves");
            parts.splice(index..=index, [part.start..middle, middle..part.end]);
        }
        parts
    }
}

fn switch(selector: &str, cases: Range<usize>, body: impl Fn(usize) -> String) -> String {
    let cases: String = cases.map(|case| format!("case {case}u: {{ {} }}\n", body(case))).collect();
    format!("switch {selector} {{\n{cases}default: {{}}\n}}\n")
}
