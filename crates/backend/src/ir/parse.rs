//! Reads functions in the printer's form, for the back end's own routines and for tests.
//!
//! Any word may name a value or a block, `;` starts a comment, and a value must be defined on an earlier line than
//! its uses. Operations on bytes have no text form.

use rustc_hash::FxHashMap;

use super::*;

/// What the text may refer to outside itself.
pub trait Names {
    /// The number written `$name`.
    fn number(&mut self, name: &str) -> Option<Int>;
    /// The function in `call.name`.
    fn function(&mut self, name: &str) -> Option<FuncId>;
}

/// Parses the function called `name`, from its `function` line to the next.
pub fn function(text: &str, name: &str, names: &mut dyn Names) -> Result<Function, String> {
    let lines: Vec<&str> = text
        .lines()
        .map(|line| line.split(';').next().unwrap_or("").trim())
        .filter(|line| !line.is_empty())
        .skip_while(|line| line.strip_prefix("function ") != Some(name))
        .skip(1)
        .take_while(|line| !line.starts_with("function "))
        .collect();
    let function = Function { name: name.into(), ..Function::default() };
    let mut parser = Parser { function, values: FxHashMap::default(), blocks: Vec::new(), names };
    for (label, params) in lines.iter().filter_map(|line| block_heading(line)) {
        let block = parser.function.add_block(&[]);
        parser.function[block].params = parser.define(params)?.to_vec();
        parser.blocks.push(label);
    }
    if parser.blocks.is_empty() {
        return Err(format!("no function `{name}`"));
    }
    let mut block = Block::ENTRY;
    for line in lines {
        match block_heading(line) {
            Some((label, _)) => block = parser.block(label)?,
            None => parser.line(block, line).map_err(|cause| format!("{name}: `{line}`: {cause}"))?,
        }
    }
    Ok(parser.function)
}

fn block_heading(line: &str) -> Option<(&str, &str)> {
    line.strip_suffix(')')?.split_once('(')
}

struct Parser<'a> {
    function: Function,
    values: FxHashMap<&'a str, Value>,
    blocks: Vec<&'a str>,
    names: &'a mut dyn Names,
}

fn split_width(word: &str) -> Result<(&str, u32), String> {
    match word.split_once(':') {
        None => Ok((word, NATURAL)),
        Some((name, width)) => Ok((name, width.parse().map_err(|_| format!("bad width in `{word}`"))?)),
    }
}

impl<'a> Parser<'a> {
    fn block(&self, label: &str) -> Result<Block, String> {
        self.blocks.iter().position(|&known| known == label).map(Block::at).ok_or(format!("no block `{label}`"))
    }

    fn define(&mut self, words: &'a str) -> Result<Values, String> {
        let define = |word| {
            let (name, width) = split_width(word)?;
            let value = self.function.add_value(width);
            self.values.insert(name, value).map_or(Ok(value), |_| Err(format!("`{name}` is defined twice")))
        };
        words.split_whitespace().map(define).collect()
    }

    fn operand(&mut self, word: &str) -> Result<Value, String> {
        let (name, width) = split_width(word)?;
        let number = name.strip_prefix('$').map_or_else(|| name.parse().ok(), |name| self.names.number(name));
        match number {
            Some(number) => Ok(self.function.add_constant(width, number)),
            None => self.values.get(name).copied().ok_or(format!("no value `{name}`")),
        }
    }

    fn line(&mut self, block: Block, line: &'a str) -> Result<(), String> {
        let (results, rest) = line.split_once('=').unwrap_or(("", line));
        let (rest, targets) = rest.split_once("->").unwrap_or((rest, ""));
        let mut words = rest.split_whitespace();
        let name = words.next().ok_or("no operation")?;
        let args: Values = words.map(|word| self.operand(word)).collect::<Result<_, _>>()?;
        let kind = match name {
            "jump" => ExitKind::Jump,
            "branch" => ExitKind::Branch,
            "branchless" => ExitKind::BranchLess,
            "draw" => ExitKind::Draw,
            "return" => {
                self.function.result_widths = self.function.widths(&args);
                ExitKind::Return
            }
            _ => {
                let op = self.op(name).ok_or("unknown operation")?;
                let results = self.define(results)?;
                self.function[block].insts.push(Inst { op, args, results, place: Place::UNKNOWN });
                return Ok(());
            }
        };
        let targets = targets.split_whitespace().map(|label| self.block(label)).collect::<Result<_, _>>()?;
        self.function[block].exit = Exit { kind, args, targets, place: Place::UNKNOWN };
        Ok(())
    }

    fn op(&mut self, name: &str) -> Option<Op> {
        if let Some(callee) = name.strip_prefix("call.") {
            return self.names.function(callee).map(Op::Call);
        }
        use BinaryOp::*;
        let binaries =
            [Add, Sub, Mul, UDiv, URem, SDiv, SRem, And, Or, Xor, Shl, LShr, AShr].into_iter().flat_map(|op| {
                [Promises::NONE, Promises::UNSIGNED, Promises::SIGNED, Promises::BOTH]
                    .map(|promises| Op::Binary(op, promises))
            });
        let orders = View::BOTH.into_iter().flat_map(|view| [Predicate::Less(view), Predicate::LessOrEqual(view)]);
        let compares = orders.chain([Predicate::Equal, Predicate::NotEqual]).map(Op::Compare);
        let cells =
            [Field::ANY, Field::TABLE].into_iter().flat_map(|field| [Op::LoadCell(field), Op::StoreCell(field)]);
        let naturals = [Op::Sum, Op::Product, Op::SubCond, Op::DivRem];
        let tests = [false, true].map(|negated| Op::AnyLess { negated });
        let others = [Op::Select, Op::ZExt, Op::SExt, Op::Trunc, Op::Input(Source::Alice), Op::Output { error: false }];
        let mut all = naturals.into_iter().chain(cells).chain(tests).chain(others).chain(compares).chain(binaries);
        all.find(|op| op.to_string() == name)
    }
}
