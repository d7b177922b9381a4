//! The IR as text, at any stage. docs/optimiser.md describes it.
//!
//! The printer numbers values in the order of their definitions. The parser takes any word as the name of a value or
//! a block.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use topdeck_machine::Question;
use topdeck_machine::assembly::{Bounds, Trap};

use super::*;
use crate::syntax::{ParseError, Parser, Printer, Result, Symbols, Syntax, keywords, record};

keywords!(Op:
    "add" flags => [Op::Binary(BinaryOp::Add, flags)]
    "sub" flags => [Op::Binary(BinaryOp::Sub, flags)]
    "mul" flags => [Op::Binary(BinaryOp::Mul, flags)]
    "udiv" flags => [Op::Binary(BinaryOp::UDiv, flags)]
    "urem" flags => [Op::Binary(BinaryOp::URem, flags)]
    "sdiv" flags => [Op::Binary(BinaryOp::SDiv, flags)]
    "srem" flags => [Op::Binary(BinaryOp::SRem, flags)]
    "and" flags => [Op::Binary(BinaryOp::And, flags)]
    "or" flags => [Op::Binary(BinaryOp::Or, flags)]
    "xor" flags => [Op::Binary(BinaryOp::Xor, flags)]
    "shl" flags => [Op::Binary(BinaryOp::Shl, flags)]
    "lshr" flags => [Op::Binary(BinaryOp::LShr, flags)]
    "ashr" flags => [Op::Binary(BinaryOp::AShr, flags)]
    "select" => [Op::Select]
    "zext" => [Op::ZExt]
    "sext" => [Op::SExt]
    "trunc" => [Op::Trunc]
    "ctpop" => [Op::CountOnes]
    "ctlz" => [Op::LeadingZeros]
    "cttz" => [Op::TrailingZeros]
    "offset" flags scale => [Op::Offset { scale, flags }]
    "address" object => [Op::Address(object)]
    "ptrtoint" => [Op::PtrToInt]
    "inttoptr" => [Op::IntToPtr]
    "order" predicate => [Op::Order(predicate)]
    "load" => [Op::Load]
    "store" => [Op::Store]
    "memcpy" => [Op::Copy { may_overlap: false }]
    "memmove" => [Op::Copy { may_overlap: true }]
    "memset" => [Op::Fill]
    "blindcopy" => [Op::Blind(BlindOp::Copy)]
    "blindclear" => [Op::Blind(BlindOp::Clear)]
    "blindswap" => [Op::Blind(BlindOp::Swap)]
    "alloca" align => [Op::Alloca { align }]
    "stacksave" => [Op::StackSave]
    "stackrestore" => [Op::StackRestore]
    "setjmp" => [Op::SetJump]
    "longjmp" => [Op::LongJump]
    "unwind" => [Op::Unwind]
    "unwound" => [Op::Unwound]
    "loadcell" field => [Op::LoadCell(field)]
    "storecell" field => [Op::StoreCell(field)]
    "frameaddress" cell => [Op::FrameAddress(cell)]
    "boundary" boundary => [Op::Boundary(boundary)]
    "checkallocas" => [Op::CheckAllocas]
    "sum" => [Op::Sum]
    "product" => [Op::Product]
    "subcond" => [Op::SubCond]
    "divrem" => [Op::DivRem]
    "divceil" => [Op::DivCeil]
    "storerow" => [Op::StoreRow { error: false }]
    "errorrow" => [Op::StoreRow { error: true }]
    "anyless" => [Op::AnyLess { negated: false }]
    "noneless" => [Op::AnyLess { negated: true }]
    "call" callee => [Op::Call(callee)]
    "input" => [Op::Input(Source::Alice)]
    "bobinput" => [Op::Input(Source::Bob)]
    "rand6" => [Op::Input(Source::Rand6)]
    "rand20" => [Op::Input(Source::Rand20)]
    "output" => [Op::Output { error: false }]
    "erroroutput" => [Op::Output { error: true }]
    "ask" question => [Op::Ask(question)]
    "check" bounds => [Op::Check(bounds)]
    "cold" => [Op::Cold]
    "" predicate => [Op::Compare(predicate)]
);

keywords!(Predicate:
    "eq" => [Predicate::Equal]
    "ne" => [Predicate::NotEqual]
    "ult" => [Predicate::Less(View::Unsigned)]
    "slt" => [Predicate::Less(View::Signed)]
    "ule" => [Predicate::LessOrEqual(View::Unsigned)]
    "sle" => [Predicate::LessOrEqual(View::Signed)]
);

keywords!(TerminatorKind:
    "jump" => [TerminatorKind::Jump]
    "branch" => [TerminatorKind::Branch]
    "branchless" => [TerminatorKind::BranchLess]
    "switch" cases => [TerminatorKind::Switch(cases)]
    "table" entries => [TerminatorKind::Table(entries)]
    "return" => [TerminatorKind::Return]
    "draw" => [TerminatorKind::Draw]
    "alicewins" => [TerminatorKind::AliceWins]
    "bobwins" => [TerminatorKind::BobWins]
    "abort" reason => [TerminatorKind::Abort(reason)]
    "unreachable" => [TerminatorKind::Unreachable]
);

keywords!(Boundary:
    "stack_start" => [Boundary::StackStart]
    "allocas_start" => [Boundary::AllocasStart]
    "allocas_end" => [Boundary::AllocasEnd]
    "heap_start" => [Boundary::HeapStart]
    "heap_end" => [Boundary::HeapEnd]
    "row" => [Boundary::Row]
);

keywords!(Allocator:
    "malloc" => [Allocator::Allocate]
    "aligned_alloc" => [Allocator::AllocateAligned]
    "calloc" => [Allocator::AllocateZeroed]
    "realloc" => [Allocator::Reallocate]
    "free" => [Allocator::Free]
);

keywords!(Service:
    "share" => [Service::Share]
    "core" => [Service::Core]
    "cores" => [Service::Cores]
    "barrier" => [Service::Barrier]
    "add" width => [Service::Add { width, fetches: false }]
    "fetch_add" width => [Service::Add { width, fetches: true }]
    "show" => [Service::Show]
);

keywords!(Field: "field" index => [Field(index)]);

record!(Program: pointer_width entry);
record!(Function: result_widths allocator service frame_cells is_rare is_dispatcher);
record!(ObjectData: size align owner is_function bytes);
record!(MemoryMap: size has_cores shared_cells spread_table);
record!(StaticCells: end kept_for_constants spares_taken spare_cells image runs);
record!(IndirectCalls: targets dispatchers);
record!(Target: object signature);
record!(CallShape: signature signed variable_words);
record!(Signature: parameters structures is_variadic results);

impl Syntax for Image {
    fn print(&self, out: &mut Printer) {
        out.print(&self.cells().to_vec());
    }

    fn parse(input: &mut Parser) -> Result<Self> {
        let mut image = Image::default();
        image.store(input.parse::<Vec<_>>()?);
        Ok(image)
    }
}

impl Syntax for CellRun {
    fn print(&self, out: &mut Printer) {
        out.print(&self.field).word(self.start).word(self.stride).word(self.count);
    }

    fn parse(input: &mut Parser) -> Result<Self> {
        Ok(CellRun { field: input.parse()?, start: input.parse()?, stride: input.parse()?, count: input.parse()? })
    }
}

impl Syntax for FuncId {
    fn print(&self, out: &mut Printer) {
        out.symbol('@', self.index());
    }

    fn parse(input: &mut Parser) -> Result<Self> {
        input.word().and_then(|word| input.look_up(word)).map(|index| FuncId(index as u32))
    }
}

impl Syntax for Object {
    fn print(&self, out: &mut Printer) {
        out.symbol('%', self.index());
    }

    fn parse(input: &mut Parser) -> Result<Self> {
        FuncId::parse(input).map(|symbol| Object(symbol.0))
    }
}

impl Syntax for WrapFlags {
    fn print(&self, out: &mut Printer) {
        self.iter_names().for_each(|(name, _)| _ = out.word(name.to_lowercase()));
    }

    fn parse(input: &mut Parser) -> Result<Self> {
        Ok(WrapFlags::new(input.eat("nuw"), input.eat("nsw")))
    }
}

impl Syntax for Question {
    fn print(&self, out: &mut Printer) {
        out.word(format!("{self:?}"));
    }

    fn parse(input: &mut Parser) -> Result<Self> {
        let found = Question::ALL.into_iter().find(|question| input.eat(&format!("{question:?}")));
        found.ok_or_else(|| input.expected("a question"))
    }
}

/// As in `null 16 any`.
impl Syntax for Bounds {
    fn print(&self, out: &mut Printer) {
        let most: &dyn Display = if self.most == u64::MAX { &"any" } else { &self.most };
        out.word(self.trap.name()).word(self.least).word(most);
    }

    fn parse(input: &mut Parser) -> Result<Self> {
        let trap = Trap::ALL.into_iter().find(|trap| input.eat(trap.name())).ok_or_else(|| input.expected("a trap"))?;
        Ok(Bounds { trap, least: input.parse()?, most: if input.eat("any") { u64::MAX } else { input.parse()? } })
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let out = &mut self.printer();
        out.line("program").print(self).line("memory").print(&self.map).line("statics").print(&self.statics);
        out.line("indirect").print(&self.indirect);
        for (field, range) in self.fields.iter().skip(Field::TABLE.index() + 1) {
            out.line("").print(&field).print(range);
        }
        for (object, data) in &self.objects {
            out.line("object").print(&object).print(data);
        }
        self.function_ids().for_each(|id| self.print_function(id, out));
        writeln!(f, "{}", out.text)
    }
}

impl Program {
    fn printer(&self) -> Printer {
        let mut out = Printer::default();
        out.declare('@', self.functions.values().map(|function| &function.name));
        out.declare('%', self.objects.values().map(|object| &object.name));
        out
    }

    pub fn function_text(&self, id: FuncId) -> String {
        let mut out = self.printer();
        self.print_function(id, &mut out);
        out.text
    }

    fn print_function(&self, id: FuncId, out: &mut Printer) {
        let function = &self[id];
        let numbers: FxHashMap<_, _> = function.blocks.values().flat_map(BlockData::definitions).zip(0..).collect();
        let list = |out: &mut Printer, values: &[Value], are_definitions: bool| {
            for &value in values {
                let (width, constant) = (function.width(value), function.constant(value));
                let name = constant.map(Int::to_string).or_else(|| Some(format!("v{}", numbers.get(&value)?)));
                let has_width = width != NATURAL && (are_definitions || constant.is_some());
                out.word(name.unwrap_or("?".into()) + &if has_width { format!(":{width}") } else { String::new() });
            }
        };
        out.line("").line("function").print(&id).print(function);
        let mut loc = SourceLoc::UNKNOWN;
        for (block, BlockData { params, insts, terminator }) in &function.blocks {
            list(out.line("").word(block).word('('), params, true);
            out.word(')');
            for inst in insts {
                out.locate(&mut loc, inst.loc, &self.origins);
                list(out.line("  "), &inst.results, true);
                out.word(if inst.results.is_empty() { "" } else { "=" });
                inst.residue.inspect(|residue| _ = out.word("residue").word(residue));
                list(out.print(&inst.op), &inst.args, false);
            }
            out.locate(&mut loc, terminator.loc, &self.origins);
            list(out.line("  ").print(&terminator.kind), &terminator.args, false);
            out.word(if terminator.targets.is_empty() { "" } else { "->" });
            terminator.targets.iter().for_each(|target| _ = out.word(target));
        }
    }
}

impl FromStr for Program {
    type Err = ParseError;

    fn from_str(text: &str) -> std::result::Result<Program, ParseError> {
        Parser::run(text, None, |input| {
            let mut program = Program::default();
            while input.next_line()? {
                match input.word()? {
                    "program" => program = input.parse()?,
                    "memory" => program.map = input.parse()?,
                    "statics" => program.statics = input.parse()?,
                    "indirect" => program.indirect = input.parse()?,
                    "field" if input.parse::<usize>()? == program.fields.len() => {
                        _ = program.fields.push(input.parse()?)
                    }
                    "object" => _ = program.objects.push(ObjectData { name: input.name()?, ..input.parse()? }),
                    "function" => _ = program.functions.push(parse_function(input, &mut program.origins)?),
                    other => return Err(format!("`{other}` declares nothing here")),
                }
            }
            Ok(program)
        })
    }
}

/// Reads one function out of a text whose symbols lie outside it.
pub fn routine(text: &str, name: &str, symbols: Symbols) -> std::result::Result<Function, ParseError> {
    Parser::run(text, Some(&mut |word| symbols(word)), |input| {
        while input.next_line()? {
            if input.eat("function") && input.rest().front().is_some_and(|symbol| symbol.get(1..) == Some(name)) {
                return parse_function(input, &mut Program::default().origins);
            }
            input.until("");
        }
        Err(format!("there is no function `{name}`"))
    })
}

fn parse_function(input: &mut Parser, origins: &mut PrimaryMap<SourceLoc, Origin>) -> Result<Function> {
    let mut scope = Scope { function: Function { name: input.name()?, ..input.parse()? }, ..Scope::default() };
    for heading in input.block_headings() {
        let params = scope.define(heading[2..].strip_suffix(&[")"]).unwrap_or(&heading[2..]))?.to_vec();
        scope.blocks.insert(heading[0], scope.function.blocks.push(BlockData { params, ..BlockData::default() }));
    }
    let (mut block, mut loc) = (None, SourceLoc::UNKNOWN);
    while input.next_line_of_function()? {
        if input.rest().get(1) == Some(&"(") {
            block = Some(scope.block(input.until("")[0])?);
        } else if input.eat("loc") {
            loc = input.location(origins)?;
        } else {
            scope.parse_line(input, block.ok_or("code stands before the first block")?, loc)?;
        }
    }
    match scope.values.iter().filter(|(_, (_, is_defined))| !is_defined).map(|(name, _)| name).min() {
        Some(name) => Err(format!("`{name}` is never defined in `{}`", scope.function.name)),
        None => Ok(scope.function),
    }
}

/// A function that is being read, and the names in it.
#[derive(Default)]
struct Scope<'a> {
    function: Function,
    /// Each with whether its definition has been seen, which may follow a use.
    values: FxHashMap<&'a str, (Value, bool)>,
    blocks: FxHashMap<&'a str, Block>,
}

fn split_width(word: &str) -> Result<(&str, u32)> {
    let Some((name, width)) = word.split_once(':') else { return Ok((word, NATURAL)) };
    Ok((name, width.parse().map_err(|_| format!("`{word}` has a bad width"))?))
}

impl<'a> Scope<'a> {
    fn block(&self, label: &str) -> Result<Block> {
        self.blocks.get(label).copied().ok_or_else(|| format!("there is no block `{label}`"))
    }

    fn named(&mut self, name: &'a str) -> &mut (Value, bool) {
        self.values.entry(name).or_insert_with(|| (self.function.add_value(NATURAL), false))
    }

    fn define(&mut self, words: &[&'a str]) -> Result<Values> {
        let define = |word: &&'a str| {
            let (name, width) = split_width(word)?;
            let (value, was_defined) = *self.named(name);
            (self.named(name).1, self.function.values[value].width) = (true, width);
            if was_defined { Err(format!("`{name}` is defined twice")) } else { Ok(value) }
        };
        words.iter().map(define).collect()
    }

    /// The operands, up to the targets if there are any.
    fn operands(&mut self, input: &mut Parser<'a>) -> Result<Values> {
        let words = input.until("->");
        let operand = |word| {
            let (name, width) = split_width(word)?;
            let number: Option<Int> =
                if name.starts_with('$') { Some(input.look_up(name)?.into()) } else { name.parse().ok() };
            Ok(if let Some(number) = number { self.function.add_constant(width, number) } else { self.named(name).0 })
        };
        words.into_iter().map(operand).collect()
    }

    fn parse_line(&mut self, input: &mut Parser<'a>, block: Block, loc: SourceLoc) -> Result<()> {
        let results = if input.rest().contains(&"=") { input.until("=") } else { Vec::new() };
        if let Ok(kind) = input.parse() {
            let args = self.operands(input)?;
            let targets = input.until("").into_iter().map(|label| self.block(label)).collect::<Result<_>>()?;
            if kind == TerminatorKind::Return && self.function.result_widths.is_empty() {
                self.function.result_widths = self.function.widths(&args);
            }
            self.function[block].terminator = Terminator { kind, args, targets, loc };
        } else {
            let residue = if input.eat("residue") { Some(input.parse()?) } else { None };
            let (op, args) = (input.parse()?, self.operands(input)?);
            let results = self.define(&results)?;
            self.function[block].insts.push(Inst { op, args, results, loc, residue });
        }
        Ok(())
    }
}
