//! Floats, as the integers of their bits. What touches only the sign or the class is done in line, and the rest by
//! the helpers in the C library's `float/` and `math/`.

use smallvec::smallvec;

use super::*;
use crate::int::*;

const BELOW: Predicate = Predicate::Less(View::Unsigned);

/// What the library's comparison returns.
const LESS: u32 = 0;
const EQUAL: u32 = 1;
const GREATER: u32 = 2;
const UNORDERED: u32 = 3;

/// Intrinsics that do just what the C function of the same name does.
const MATH_FUNCTIONS: &str = "sqrt sin cos tan asin acos atan atan2 sinh cosh tanh pow exp exp2 log log2 log10 \
     fma floor ceil trunc rint nearbyint round";

pub fn negate(b: &mut Builder, x: Value) -> Value {
    b.with(BinaryOp::Add, x, pow2(b.width(x) - 1))
}

fn magnitude(b: &mut Builder, x: Value) -> Value {
    b.with(BinaryOp::And, x, mask(b.width(x) - 1))
}

/// Whether `start <= x < end`.
fn is_within(b: &mut Builder, x: Value, start: Int, end: Int) -> Value {
    let length = end - &start;
    if length.is_one() {
        return b.compare_with(Predicate::Equal, x, start);
    }
    let distance = if start.is_zero() { x } else { b.with(BinaryOp::Sub, x, start) };
    b.compare_with(BELOW, distance, length)
}

impl<'m> Body<'_, '_, 'm> {
    fn check_float(&self, width: u32) -> Result<u32> {
        match width {
            32 | 64 => Ok(width),
            _ => Err(self.unsupported(format!("arithmetic on {width}-bit floats"))),
        }
    }

    fn float_helper(&mut self, float_width: u32, operation: &str, args: &[Value], width: u32) -> Result<Value> {
        let name = format!("__topdeck_f{}_{operation}", self.check_float(float_width)?);
        Ok(self.call_helper(name, args, width))
    }

    pub fn float_arithmetic(&mut self, operation: &str, x: Value, y: Value) -> Result<Value> {
        self.float_helper(self.b.width(x), operation, &[x, y], self.b.width(x))
    }

    /// Calls a function of <math.h>, in the form that suits its first argument.
    pub fn math(&mut self, name: &str, args: &[Value]) -> Result<Value> {
        self.math_giving(name, args, self.b.width(args[0]))
    }

    fn math_giving(&mut self, name: &str, args: &[Value], width: u32) -> Result<Value> {
        let suffix = if self.check_float(self.b.width(args[0]))? == 32 { "f" } else { "" };
        Ok(self.call_helper(format!("{name}{suffix}"), args, width))
    }

    pub fn compare_floats(&mut self, predicate: u32, x: Value, y: Value) -> Result<Value> {
        let holds_for = |&(_, bit): &(u32, u32)| predicate >> bit & 1 == 1;
        let outcomes = [(LESS, 2), (EQUAL, 0), (GREATER, 1), (UNORDERED, 3)];
        let [accepted, refused]: [Vec<u32>; 2] = [true, false]
            .map(|side| outcomes.iter().filter(|pair| holds_for(pair) == side).map(|pair| pair.0).collect());
        if accepted.is_empty() || refused.is_empty() {
            return Ok(self.b.constant(1, refused.is_empty()));
        }
        let outcome = self.float_helper(self.b.width(x), "compare", &[x, y], 32)?;
        let b = &mut self.b;
        Ok(match (&accepted[..], &refused[..]) {
            (&[only], _) => b.compare_with(Predicate::Equal, outcome, only),
            (_, &[only]) => b.compare_with(Predicate::NotEqual, outcome, only),
            ([LESS, EQUAL], _) => b.compare_with(BELOW, outcome, GREATER),
            ([GREATER, UNORDERED], _) => {
                let equal = b.constant(32, EQUAL);
                b.compare(BELOW, equal, outcome)
            }
            _ => {
                let [first, second] = [0, 1].map(|index| b.compare_with(Predicate::Equal, outcome, accepted[index]));
                b.binary(BinaryOp::Or, first, second)
            }
        })
    }

    pub fn resize_float(&mut self, x: Value, width: u32) -> Result<Value> {
        self.float_helper(self.b.width(x), &format!("to_f{}", self.check_float(width)?), &[x], width)
    }

    /// The integer type of the helpers that serve this one: its name and its width.
    fn helper_integer(&self, width: u32, view: View) -> Result<(String, u32)> {
        let wide = [64, 128].into_iter().find(|&wide| width <= wide);
        let wide =
            wide.ok_or_else(|| self.unsupported(format!("converting between floats and {width}-bit integers")))?;
        Ok((format!("{}{wide}", if view == View::Signed { 'i' } else { 'u' }), wide))
    }

    pub fn integer_to_float(&mut self, x: Value, width: u32, view: View) -> Result<Value> {
        let (name, wide) = self.helper_integer(self.b.width(x), view)?;
        let x = self.b.resize(x, wide, view);
        self.float_helper(width, &format!("from_{name}"), &[x], width)
    }

    /// As x86 converts: what does not fit becomes the least signed integer of 32 bits or more. An unsigned or narrower
    /// result is the low bits of a wider signed one.
    pub fn truncate_float(&mut self, x: Value, width: u32, view: View) -> Result<Value> {
        let (name, wide) = match (width + u32::from(view == View::Unsigned), width) {
            (..=32, _) => ("i32", 32),
            (..=64, _) => ("i64", 64),
            (_, 64) => ("u64", 64),
            _ => return self.saturate_float(x, width, view),
        };
        let integer = self.float_helper(self.b.width(x), &format!("truncate_to_{name}"), &[x], wide)?;
        Ok(self.b.resize(integer, width, view))
    }

    /// The helpers saturate at their own width.
    fn saturate_float(&mut self, x: Value, width: u32, view: View) -> Result<Value> {
        let (name, wide) = self.helper_integer(width, view)?;
        let mut integer = self.float_helper(self.b.width(x), &format!("to_{name}"), &[x], wide)?;
        let b = &mut self.b;
        if width < wide {
            let greatest = b.constant(wide, mask(width - u32::from(view == View::Signed)));
            integer = arithmetic::minimum(b, view, integer, greatest);
            if view == View::Signed {
                let least = b.constant(wide, -pow2(width - 1));
                integer = arithmetic::maximum(b, view, integer, least);
            }
        }
        Ok(b.resize(integer, width, view))
    }

    /// A conversion that has been hidden from LLVM, which would have folded it if its operand is known and in range.
    pub fn hidden_conversion(&mut self, call: Node<'m>, view: View) -> Result<Values> {
        self.lanewise(call.arguments(), call.ty(), |this, args, width| {
            let known = this.b.function.small_constant(args[0]);
            let known = known.and_then(|bits| match this.b.width(args[0]) {
                32 => Some(f32::from_bits(bits as u32).into()),
                64 => Some(f64::from_bits(bits)),
                _ => None,
            });
            match known.filter(|float: &f64| (0.0..=i32::MAX.into()).contains(float)) {
                Some(float) => Ok(this.b.constant(width, float as i32)),
                None => this.truncate_float(args[0], width, view),
            }
        })
    }

    /// The intrinsic of this name, for one lane.
    pub fn float_intrinsic(&mut self, name: &str, args: &[Value], width: u32) -> Result<Option<Value>> {
        Ok(Some(match (name, args) {
            ("fabs", &[x]) => magnitude(&mut self.b, x),
            ("copysign", &[x, y]) => {
                let (size, sign) = (magnitude(&mut self.b, x), self.b.with(BinaryOp::And, y, pow2(width - 1)));
                self.b.join(sign, size)
            }
            ("canonicalize" | "arithmetic.fence", &[x]) => x,
            ("is.fpclass", &[x, classes]) => self.is_in_classes(x, classes)?,
            ("fmuladd", &[x, y, z]) => {
                let product = self.float_arithmetic("mul", x, y)?;
                self.float_arithmetic("add", product, z)?
            }
            ("fptosi.sat", &[x]) => self.saturate_float(x, width, View::Signed)?,
            ("fptoui.sat", &[x]) => self.saturate_float(x, width, View::Unsigned)?,
            ("minnum" | "minimumnum", _) => self.math("fmin", args)?,
            ("maxnum" | "maximumnum", _) => self.math("fmax", args)?,
            ("minimum" | "maximum", &[x, y]) => self.extreme(name == "minimum", x, y)?,
            ("roundeven", _) => self.math("rint", args)?,
            ("lround" | "llround" | "lrint" | "llrint", _) => {
                let rounded = self.math_giving(&format!("ll{}", name.trim_start_matches('l')), args, 64)?;
                self.b.resize(rounded, width, View::Signed)
            }
            ("ldexp", &[x, exponent]) => {
                let exponent = self.b.resize(exponent, 32, View::Signed);
                self.math(name, &[x, exponent])?
            }
            ("powi", &[x, exponent]) => self.integer_power(x, exponent)?,
            ("exp10", &[x]) => {
                let ten = self.float_constant(width, 10.0);
                self.math("pow", &[ten, x])?
            }
            _ if MATH_FUNCTIONS.split(' ').any(|known| known == name) => self.math(name, args)?,
            _ => return Ok(None),
        }))
    }

    /// The intrinsics that give two results.
    pub fn float_pair(&mut self, name: &str, x: Value) -> Result<(Value, Value)> {
        if name == "sincos" {
            return Ok((self.math("sin", &[x])?, self.math("cos", &[x])?));
        }
        let width = if name == "frexp" { 32 } else { self.b.width(x) };
        let second = self.temporary(name, u64::from(width / 8), width / 8);
        let first = self.math(name, &[x, second])?;
        Ok((first, self.b.load(second, width)))
    }

    fn float_constant(&mut self, width: u32, number: f32) -> Value {
        self.b.constant(width, if width == 32 { number.to_bits().into() } else { f64::from(number).to_bits() })
    }

    /// By squaring, which rounds as `__powidf2` does elsewhere.
    fn integer_power(&mut self, x: Value, exponent: Value) -> Result<Value> {
        let width = self.check_float(self.b.width(x))?;
        let multiply = self.helper(format!("__topdeck_f{width}_mul"), &[width, width], width);
        let one = self.float_constant(width, 1.0);
        let is_negative = self.b.is_negative(exponent);
        let count = self.b.negate_if(is_negative, exponent);
        let power = self.b.repeat(&[one, x, count], |b, state| {
            let product = b.value(Op::Call(multiply), &[state[0], state[1]], width);
            let is_odd = b.resize(state[2], 1, View::Unsigned);
            let power = b.select(is_odd, product, state[0]);
            let square = b.value(Op::Call(multiply), &[state[1], state[1]], width);
            let rest = b.with(BinaryOp::LShr, state[2], 1);
            (smallvec![power, square, rest], b.compare_with(Predicate::NotEqual, rest, 0))
        })[0];
        let reciprocal = self.float_arithmetic("div", one, power)?;
        Ok(self.b.select(is_negative, reciprocal, power))
    }

    /// The minimum or maximum that passes NaNs on, and puts -0 below +0.
    fn extreme(&mut self, is_minimum: bool, x: Value, y: Value) -> Result<Value> {
        let width = self.b.width(x);
        let outcome = self.float_helper(width, "compare", &[x, y], 32)?;
        let nan = self.float_constant(width, f32::NAN);
        let b = &mut self.b;
        let (if_less, if_greater) = if is_minimum { (x, y) } else { (y, x) };
        let is_negative = b.is_negative(x);
        let if_equal = b.select(is_negative, if_less, if_greater);
        Ok([(LESS, if_less), (EQUAL, if_equal), (GREATER, if_greater)].into_iter().fold(nan, |other, (case, value)| {
            let is_case = b.compare_with(Predicate::Equal, outcome, case);
            b.select(is_case, value, other)
        }))
    }

    /// Each class is an interval of bit patterns.
    fn is_in_classes(&mut self, x: Value, classes: Value) -> Result<Value> {
        // From zero up to quiet NaN, the bit of `classes` for a positive float and for a negative one.
        const BITS: [[u32; 2]; 6] = [[6, 5], [7, 4], [8, 3], [9, 2], [0, 0], [1, 1]];
        let width = self.check_float(self.b.width(x))?;
        let fraction = if width == 32 { 23 } else { 52 };
        let (sign, normal) = (pow2(width - 1), pow2(fraction));
        let infinity = &sign - &normal;
        let starts =
            [Int::ZERO, Int::ONE, normal, infinity.clone(), &infinity + 1, infinity + pow2(fraction - 1), sign];

        let classes = self.b.function.constant(classes).and_then(|classes| u32::try_from(classes).ok()).unwrap_or(0);
        let [positive, negative] = [0, 1].map(|side| BITS.map(|bits| classes >> bits[side] & 1 == 1));
        let b = &mut self.b;
        let (x, sides) = if positive == negative { (magnitude(b, x), 1) } else { (x, 2) };
        let mut found = None;
        for (side, wanted) in [positive, negative].iter().enumerate().take(sides) {
            let mut end = 0;
            for run in wanted.chunk_by(|a, b| a == b) {
                end += run.len();
                if run[0] {
                    let base = &starts[6] * side;
                    let is_here = is_within(b, x, &starts[end - run.len()] + &base, &starts[end] + base);
                    found = Some(found.map_or(is_here, |found| b.binary(BinaryOp::Or, found, is_here)));
                }
            }
        }
        Ok(found.unwrap_or_else(|| b.constant(1, 0)))
    }
}
