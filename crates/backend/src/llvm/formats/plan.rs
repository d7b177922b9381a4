//! A call and its replacement, described without LLVM, and what the two kinds of format have in common.

pub struct Call<'a> {
    pub name: &'a str,
    pub arguments: &'a [Argument],
    pub is_result_used: bool,
    pub pointer_bits: u32,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Argument {
    /// Of so many bits.
    Integer(u32),
    Double,
    /// A pointer to a constant string.
    Text(Vec<u8>),
    StandardOutput,
    Pointer,
    Other,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Piece {
    /// Text that goes straight to standard output.
    Output(Vec<u8>),
    Call {
        name: &'static str,
        operands: Vec<Operand>,
        result_bits: Option<u32>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    Int(i32),
    Argument(usize),
    /// The low `kept` bits of an integer argument, extended to `bits`.
    Resized {
        index: usize,
        kept: u32,
        bits: u32,
        is_signed: bool,
    },
    FloatBits(usize),
    Text(Vec<u8>),
    Null,
    /// What the piece before gave.
    Previous,
}

pub fn call(name: &'static str, operands: impl Into<Vec<Operand>>) -> Piece {
    Piece::Call { name, operands: operands.into(), result_bits: None }
}

pub fn call_giving(bits: u32, name: &'static str, operands: impl Into<Vec<Operand>>) -> Piece {
    Piece::Call { name, operands: operands.into(), result_bits: Some(bits) }
}

/// The arguments of a call, taken in turn. Each method gives `None` for a missing argument or one of another type.
pub struct Arguments<'a> {
    all: &'a [Argument],
    next: usize,
}

impl<'a> Arguments<'a> {
    pub fn of(call: &Call<'a>) -> Arguments<'a> {
        Arguments { all: call.arguments, next: 0 }
    }

    pub fn peek(&self) -> Option<&'a Argument> {
        self.all.get(self.next)
    }

    fn take(&mut self, is_wanted: impl FnOnce(&Argument) -> bool) -> Option<usize> {
        is_wanted(self.peek()?).then(|| {
            self.next += 1;
            self.next - 1
        })
    }

    pub fn text(&mut self) -> Option<&'a [u8]> {
        let Argument::Text(text) = self.peek()? else { return None };
        self.next += 1;
        Some(text)
    }

    pub fn pointer(&mut self) -> Option<Operand> {
        let is_pointer = |it: &Argument| matches!(it, Argument::Pointer | Argument::Text(_) | Argument::StandardOutput);
        self.take(is_pointer).map(Operand::Argument)
    }

    pub fn double(&mut self) -> Option<Operand> {
        self.take(|argument| *argument == Argument::Double).map(Operand::FloatBits)
    }

    /// An integer's index, and its bits.
    pub fn integer(&mut self) -> Option<(usize, u32)> {
        let &Argument::Integer(bits @ (32 | 64)) = self.peek()? else { return None };
        Some((self.take(|_| true)?, bits))
    }

    pub fn int(&mut self) -> Option<Operand> {
        self.integer().filter(|&(_, bits)| bits == 32).map(|(index, _)| Operand::Argument(index))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    None,
    Bits(u32),
    /// `l`, `z` or `t`: as wide as a pointer.
    Word,
}

impl Length {
    pub fn bits(self, pointer_bits: u32) -> u32 {
        match self {
            Length::None => 32,
            Length::Bits(bits) => bits,
            Length::Word => pointer_bits,
        }
    }
}

/// What is left of a format.
pub struct Format<'a>(pub &'a [u8]);

impl Format<'_> {
    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn accept(&mut self, text: &[u8]) -> bool {
        self.0.strip_prefix(text).map(|rest| self.0 = rest).is_some()
    }

    /// No digits are 0. Fails on a number too large for an `int`.
    pub fn number(&mut self) -> Option<i32> {
        let digits = self.0.split_off(..self.0.iter().take_while(|byte| byte.is_ascii_digit()).count())?;
        digits.iter().try_fold(0_i32, |number, digit| number.checked_mul(10)?.checked_add(i32::from(digit - b'0')))
    }

    pub fn length(&mut self) -> Length {
        const LENGTHS: [(&[u8], Length); 8] = [
            (b"hh", Length::Bits(8)),
            (b"h", Length::Bits(16)),
            (b"ll", Length::Bits(64)),
            (b"j", Length::Bits(64)),
            (b"L", Length::Bits(64)),
            (b"l", Length::Word),
            (b"z", Length::Word),
            (b"t", Length::Word),
        ];
        LENGTHS.into_iter().find(|(letters, _)| self.accept(letters)).map_or(Length::None, |(_, length)| length)
    }
}
