//! The IR as text. `parse` reads the part of it that computes.

use std::fmt::{self, Display, Formatter};

use super::*;

impl Display for Op {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let sign = |view: &View| if *view == View::Signed { 's' } else { 'u' };
        match self {
            Op::Binary(op, promises) => write!(f, "{}{promises}", format!("{op:?}").to_lowercase()),
            Op::Compare(Predicate::Equal) => write!(f, "eq"),
            Op::Compare(Predicate::NotEqual) => write!(f, "ne"),
            Op::Compare(Predicate::Less(view)) => write!(f, "{}lt", sign(view)),
            Op::Compare(Predicate::LessOrEqual(view)) => write!(f, "{}le", sign(view)),
            Op::Offset { scale, promises } => write!(f, "offset.{scale}{promises}"),
            Op::AnyLess { negated } => write!(f, "{}", if *negated { "noneless" } else { "anyless" }),
            Op::Output { error } => write!(f, "output{}", if *error { ".error" } else { "" }),
            Op::LoadCell(field) => write!(f, "loadcell.{}", field.0),
            Op::StoreCell(field) => write!(f, "storecell.{}", field.0),
            Op::Address(object) => write!(f, "address.{}", object.0),
            Op::Call(callee) => write!(f, "call.{}", callee.0),
            other => write!(f, "{}", format!("{other:?}").to_lowercase().replace(' ', "")),
        }
    }
}

impl Display for Promises {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(
            f,
            "{}{}",
            if self.no_unsigned_wrap { ".nuw" } else { "" },
            if self.no_signed_wrap { ".nsw" } else { "" }
        )
    }
}

impl Function {
    fn suffix(&self, value: Value) -> String {
        match self.width(value) {
            NATURAL => String::new(),
            width => format!(":{width}"),
        }
    }

    fn list_definitions(&self, values: &[Value]) -> String {
        values.iter().map(|&value| format!("v{}{}", value.0, self.suffix(value))).collect::<Vec<_>>().join(" ")
    }

    fn list_uses(&self, values: &[Value]) -> String {
        let name = |&value: &Value| match self.constant(value) {
            Some(number) => format!(" {number}{}", self.suffix(value)),
            None => format!(" v{}", value.0),
        };
        values.iter().map(name).collect()
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "function {}", self.name)?;
        for id in self.block_ids() {
            let BlockData { params, insts, exit } = &self[id];
            writeln!(f, "b{}({})", id.0, self.list_definitions(params))?;
            for inst in insts {
                let equals = if inst.results.is_empty() { "" } else { " = " };
                writeln!(
                    f,
                    "  {}{equals}{}{}",
                    self.list_definitions(&inst.results),
                    inst.op,
                    self.list_uses(&inst.args)
                )?;
            }
            write!(f, "  {}{}", format!("{:?}", exit.kind).to_lowercase(), self.list_uses(&exit.args))?;
            if !exit.targets.is_empty() {
                write!(f, " ->")?;
            }
            exit.targets.iter().try_for_each(|target| write!(f, " b{}", target.0))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (index, object) in self.objects.iter().enumerate() {
            writeln!(f, "; object {index}: {}, {} bytes", object.name, object.size)?;
        }
        self.functions.iter().enumerate().try_for_each(|(index, function)| writeln!(f, "; {index}\n{function}"))
    }
}
