//! The lines of a trace, and the words and truths that they name. Whatever is known beforehand is folded.

use std::collections::HashSet;
use std::fmt::{self, Display, Formatter};

/// A `u32` in the shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Word {
    Known(u32),
    Named(String),
}

/// A `bool` in the shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Truth {
    Known(bool),
    Named(String),
}

pub const ZERO: Word = Word::Known(0);

impl Display for Word {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Word::Known(word) => write!(f, "{word}u"),
            Word::Named(name) => f.write_str(name),
        }
    }
}

impl Display for Truth {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Truth::Known(truth) => truth.fmt(f),
            Truth::Named(name) => f.write_str(name),
        }
    }
}

#[derive(Default)]
pub struct Body {
    /// Each with the name that it defines, if that is all it does.
    lines: Vec<(Option<String>, String)>,
    /// The names that depend on [`Body::UNKNOWN`].
    unknown: HashSet<String>,
}

fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
}

impl Body {
    /// Stands for a value that the body does not have. No line may use what depends on it.
    pub const UNKNOWN: &str = "unknown";

    pub fn is_unknown(&self, expression: &impl ToString) -> bool {
        names_in(&expression.to_string()).any(|name| name == Body::UNKNOWN || self.unknown.contains(name))
    }

    pub fn line(&mut self, text: String) {
        self.lines.push((None, text));
    }

    /// Names an expression that has no effect.
    pub fn name(&mut self, expression: String) -> String {
        let name = format!("v{}", self.lines.len());
        self.unknown.extend(self.is_unknown(&expression).then(|| name.clone()));
        self.lines.push((Some(name.clone()), format!("let {name} = {expression};")));
        name
    }

    pub fn word(&mut self, expression: String) -> Word {
        Word::Named(self.name(expression))
    }

    pub fn truth(&mut self, expression: String) -> Truth {
        Truth::Named(self.name(expression))
    }

    /// Calls a function that has its effect only if its last argument holds, and says whether it had.
    pub fn attempt(&mut self, function: &str, arguments: &str, condition: &Truth) -> Truth {
        let name = format!("v{}", self.lines.len());
        self.line(format!("let {name} = {function}({arguments}, {condition});"));
        Truth::Named(name)
    }

    /// Without the names that nothing uses.
    pub fn finish(self) -> String {
        let (mut used, mut kept) = (HashSet::new(), Vec::new());
        for (name, text) in self.lines.iter().rev() {
            if name.as_deref().is_none_or(|name| used.contains(name)) {
                used.extend(names_in(text));
                kept.extend(["\n", text]);
            }
        }
        kept.into_iter().rev().collect()
    }

    fn fold(&mut self, a: &Word, operator: &str, b: &Word, apply: fn(u32, u32) -> u32) -> Word {
        match (a, b) {
            (&Word::Known(a), &Word::Known(b)) => Word::Known(apply(a, b)),
            _ => self.word(format!("{a} {operator} {b}")),
        }
    }

    pub fn plus(&mut self, a: &Word, b: &Word) -> Word {
        match (a, b) {
            (&ZERO, other) | (other, &ZERO) => other.clone(),
            _ => self.fold(a, "+", b, u32::wrapping_add),
        }
    }

    pub fn minus(&mut self, a: &Word, b: &Word) -> Word {
        if *b == ZERO { a.clone() } else { self.fold(a, "-", b, u32::wrapping_sub) }
    }

    pub fn times(&mut self, a: &Word, b: &Word) -> Word {
        match (a, b) {
            (&ZERO, _) | (_, &ZERO) => ZERO,
            (Word::Known(1), other) | (other, Word::Known(1)) => other.clone(),
            _ => self.fold(a, "*", b, u32::wrapping_mul),
        }
    }

    /// The divisor must not be 0.
    pub fn over(&mut self, a: &Word, b: &Word) -> Word {
        self.fold(a, "/", b, |a, b| a / b)
    }

    pub fn or(&mut self, a: &Word, b: &Word) -> Word {
        match (a, b) {
            (&ZERO, other) | (other, &ZERO) => other.clone(),
            _ => self.fold(a, "|", b, |a, b| a | b),
        }
    }

    pub fn masked(&mut self, a: &Word, mask: u32) -> Word {
        if mask == 0 { ZERO } else { self.fold(a, "&", &Word::Known(mask), |a, b| a & b) }
    }

    /// The word that starts `bits` below the top of `low`, up to 31, and goes on in `high`.
    pub fn funnel(&mut self, low: &Word, high: &Word, bits: u32) -> Word {
        if bits == 0 {
            return high.clone();
        }
        let low = self.fold(low, ">>", &Word::Known(u32::BITS - bits), |a, b| a >> b);
        let high = self.fold(high, "<<", &Word::Known(bits), |a, b| a << b);
        self.or(&low, &high)
    }

    pub fn below(&mut self, a: &Word, b: &Word) -> Truth {
        match (a, b) {
            (Word::Known(a), Word::Known(b)) => Truth::Known(a < b),
            (Word::Known(u32::MAX), _) | (_, &ZERO) => Truth::Known(false),
            _ if a == b => Truth::Known(false),
            _ => self.truth(format!("{a} < {b}")),
        }
    }

    pub fn equal(&mut self, a: &Word, b: &Word) -> Truth {
        match (a, b) {
            (Word::Known(_), Word::Known(_)) => Truth::Known(a == b),
            _ => self.truth(format!("{a} == {b}")),
        }
    }

    pub fn not(&mut self, a: &Truth) -> Truth {
        if let Truth::Known(truth) = a { Truth::Known(!truth) } else { self.truth(format!("!{a}")) }
    }

    pub fn either(&mut self, a: &Truth, b: &Truth) -> Truth {
        self.join(a, "|", b, true)
    }

    pub fn both(&mut self, a: &Truth, b: &Truth) -> Truth {
        self.join(a, "&", b, false)
    }

    fn join(&mut self, a: &Truth, operator: &str, b: &Truth, decisive: bool) -> Truth {
        match (a, b) {
            (&Truth::Known(truth), other) | (other, &Truth::Known(truth)) => {
                if truth == decisive {
                    Truth::Known(truth)
                } else {
                    other.clone()
                }
            }
            _ => self.truth(format!("{a} {operator} {b}")),
        }
    }

    pub fn choose(&mut self, condition: &Truth, yes: &Word, no: &Word) -> Word {
        match condition {
            Truth::Known(truth) => (if *truth { yes } else { no }).clone(),
            _ if yes == no => yes.clone(),
            _ => self.word(format!("select({no}, {yes}, {condition})")),
        }
    }

    /// 0 or 1.
    pub fn bit(&mut self, truth: &Truth) -> Word {
        self.choose(truth, &Word::Known(1), &ZERO)
    }
}
