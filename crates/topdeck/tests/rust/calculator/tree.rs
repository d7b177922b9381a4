use std::iter::Peekable;
use std::vec::IntoIter;

#[derive(Debug)]
pub enum Tree {
    Number(i64),
    Negated(Box<Tree>),
    Binary { operator: u8, sides: Box<(Tree, Tree)> },
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Syntax,
    Arithmetic,
}

type Bytes = Peekable<IntoIter<u8>>;

pub fn parse(text: &str) -> Result<Tree, Fault> {
    binary(&mut text.replace(' ', "").into_bytes().into_iter().peekable(), &[b"+-", b"*/"])
}

fn binary(bytes: &mut Bytes, levels: &[&[u8; 2]]) -> Result<Tree, Fault> {
    let [operators, tighter @ ..] = levels else { return atom(bytes) };
    let mut left = binary(bytes, tighter)?;
    while let Some(operator) = bytes.next_if(|byte| operators.contains(byte)) {
        left = Tree::Binary { operator, sides: Box::new((left, binary(bytes, tighter)?)) };
    }
    Ok(left)
}

fn atom(bytes: &mut Bytes) -> Result<Tree, Fault> {
    match bytes.next().ok_or(Fault::Syntax)? {
        b'-' => Ok(Tree::Negated(atom(bytes)?.into())),
        b'(' => binary(bytes, &[b"+-", b"*/"]).and_then(|tree| bytes.next().map(|_| tree).ok_or(Fault::Syntax)),
        first @ b'0'..=b'9' => {
            let rest = std::iter::from_fn(|| bytes.next_if(u8::is_ascii_digit));
            Ok(Tree::Number([first].into_iter().chain(rest).fold(0, |n, digit| n * 10 + i64::from(digit - b'0'))))
        }
        _ => Err(Fault::Syntax),
    }
}

impl Tree {
    pub fn value(&self) -> Result<i64, Fault> {
        match self {
            Tree::Number(number) => Ok(*number),
            Tree::Negated(tree) => Ok(-tree.value()?),
            Tree::Binary { operator, sides } => {
                let apply = match operator {
                    b'+' => i64::checked_add,
                    b'-' => i64::checked_sub,
                    b'*' => i64::checked_mul,
                    _ => i64::checked_div,
                };
                apply(sides.0.value()?, sides.1.value()?).ok_or(Fault::Arithmetic)
            }
        }
    }
}
