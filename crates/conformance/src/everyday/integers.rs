//! C's integer types, their edge values, and random expressions over them.

use std::fmt;

use super::program::Program;

#[derive(Clone, Copy, PartialEq)]
pub struct Integer {
    name: &'static str,
    pub bytes: i64,
    pub is_signed: bool,
}

pub const CHAR: Integer = Integer { name: "char", bytes: 1, is_signed: true };
pub const UNSIGNED_CHAR: Integer = Integer { name: "unsigned char", bytes: 1, is_signed: false };
pub const SHORT: Integer = Integer { name: "short", bytes: 2, is_signed: true };
pub const UNSIGNED_SHORT: Integer = Integer { name: "unsigned short", bytes: 2, is_signed: false };
pub const INT: Integer = Integer { name: "int", bytes: 4, is_signed: true };
pub const UNSIGNED: Integer = Integer { name: "unsigned", bytes: 4, is_signed: false };
pub const LONG_LONG: Integer = Integer { name: "long long", bytes: 8, is_signed: true };
pub const UINT64: Integer = Integer { name: "uint64_t", bytes: 8, is_signed: false };

impl Integer {
    pub fn bits(self) -> i64 {
        8 * self.bytes
    }

    /// The greatest value of the signed type of this width.
    pub fn signed_max(self) -> i64 {
        i64::MAX >> (64 - self.bits())
    }

    pub fn format(self) -> &'static str {
        match (self.bytes, self.is_signed) {
            (8, true) => "%lld",
            (8, false) => "%llu",
            (4, false) => "%u",
            _ => "%d",
        }
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

impl Program {
    pub fn integer(&mut self) -> Integer {
        self.pick(&[CHAR, UNSIGNED_CHAR, SHORT, UNSIGNED_SHORT, INT, INT, UNSIGNED, UNSIGNED, LONG_LONG, UINT64])
    }

    /// An input of this type, most often near a value at which something wraps.
    pub fn edge_value(&mut self, kind: Integer) -> String {
        let (max, near, any) = (kind.signed_max(), self.between(0, 5), self.between(-i64::MAX, i64::MAX));
        let (root, count) = (max.isqrt() + near, self.between(-3, 70));
        let value =
            self.pick(&[max, !max, max - near, !max + near, max / 2 + near, root, -root, -near, count, any, any]);
        self.input(kind, value)
    }

    /// An expression with no side effects and no division that can trap.
    pub fn expression(&mut self, variables: &[String], depth: u32) -> String {
        if depth == 0 || self.chance(0.15) {
            return self.pick(variables);
        }
        let a = self.expression(variables, depth - 1);
        let b = if self.chance(0.35) { self.constant() } else { self.expression(variables, depth - 1) };
        let v = self.pick(variables);
        match self.between(0, 15) {
            0..=5 => format!("({a} {} {b})", self.pick(&["+", "-", "*"])),
            6 => format!("({a} {} {b})", self.pick(&["&", "|", "^"])),
            7 => format!("({}{a})", self.pick(&["-", "-", "~"])),
            8 => self.pick(&[format!("abs({a})"), format!("llabs({a})"), format!("({v} < 0 ? -{v} : {v})")]),
            9 | 10 => format!("({a} {} {})", self.pick(&["<<", ">>"]), self.shift_count(&v)),
            11 => format!("({a} {} {})", self.pick(&["<<", ">>"]), self.between(1, 31)),
            12 => {
                let divisor =
                    self.pick(&["2", "3", "10", "256", "1000000007", "-7", &format!("(({v} & 63) + 1)")]).to_owned();
                format!("({a} {} {divisor})", self.pick(&["/", "%"]))
            }
            13 | 14 => format!("(({}){a})", self.integer()),
            _ => format!("({} ? {a} : {b})", self.condition(variables)),
        }
    }

    /// Often a test for overflow, made after the fact.
    pub fn condition(&mut self, variables: &[String]) -> String {
        let (a, b, stride) = (self.pick(variables), self.expression(variables, 1), self.between(1, 300));
        let order = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        self.pick(&[
            format!("{a} {order} {b}"),
            format!("{b} {order} 0"),
            format!("{a} + {stride} {order} {a}"),
            format!("{a} - {stride} {order} {b}"),
            format!("{a} + {b} {order} {a}"),
            format!("{a} * {stride} / {stride} == {a}"),
        ])
    }

    fn constant(&mut self) -> String {
        self.pick(&["1", "1", "2", "3", "10", "31", "255", "1000", "65599", "1103515245", "2147483647", "2654435761u"])
            .into()
    }

    /// Never a constant, which compilers fold in different ways when it is out of range.
    fn shift_count(&mut self, variable: &str) -> String {
        let n = self.int_between(0, 70);
        self.pick(&[n.clone(), format!("(32 - {n})"), format!("({variable} & 127)"), variable.into()])
    }
}
