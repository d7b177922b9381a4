//! Calls: direct, through a pointer, and of inline assembly.

use super::constants::{is_absent, literal, resolve_aliases};
use super::dispatch::{Signature, fit};
use super::primitives::Primitive;
use super::*;
use crate::llvm::divisions;
use crate::llvm::door::Type;

impl<'m> Body<'_, '_, 'm> {
    /// Gives `None` if the call does not return.
    pub fn call(&mut self, call: Node<'m>) -> Result<Option<Values>> {
        let callee = resolve_aliases(call.callee());
        if callee.is_assembly() {
            return self.assembly(call, callee).map(Some);
        }
        let results = if !callee.is_function() {
            Some(self.indirect_call(call, callee)?)
        } else if !callee.is_declaration() {
            // Old C may call a function with other arguments than it takes. The definition decides.
            let signature = self.signature(callee.content_type())?;
            let arguments = self.arguments(call, callee.content_type(), &signature)?;
            Some(self.b.emit(Op::Call(self.unit.function_id(callee)), &arguments, &signature.results))
        } else if callee.name().starts_with("llvm.") {
            return self.intrinsic(call, &callee.name());
        } else {
            self.external_call(call, callee)?
        };
        let widths = self.widths(call.ty())?;
        Ok(results.map(|results| fit(&mut self.b, &results, &widths)))
    }

    fn external_call(&mut self, call: Node<'m>, callee: Node<'m>) -> Result<Option<Values>> {
        let (name, arguments) = (callee.name(), call.arguments());
        let (primitive, arguments) = match Primitive::named(&name) {
            Some(Primitive::Abort(_)) => (Primitive::Abort(arguments.first().copied().and_then(literal)), Vec::new()),
            Some(primitive) => (primitive, arguments),
            None if name == divisions::CHECK => match arguments[0].number() {
                Some(is_zero) if !is_zero.is_zero() => (Primitive::Abort(Some("division by zero".into())), Vec::new()),
                _ => return Ok(Some(Values::new())),
            },
            None if is_absent(callee) => (Primitive::Abort(Some(format!("`{name}` is not defined"))), Vec::new()),
            None => return Err(self.undefined(&name)),
        };
        let (arguments, widths) = (self.all_values(arguments)?, self.widths(call.ty())?);
        Ok(self.primitive(primitive, &arguments, &widths))
    }

    fn indirect_call(&mut self, call: Node<'m>, callee: Node<'m>) -> Result<Values> {
        let mut signature = self.signature(call.called_type())?;
        if call.users().next().is_none() {
            signature.results.clear();
        }
        let mut arguments = self.arguments(call, call.called_type(), &signature)?;
        arguments.push(self.scalar(callee)?);
        let Importer { dispatch, program, .. } = &mut *self.unit.importer;
        Ok(self.b.emit(Op::Call(dispatch.dispatcher(program, &signature)), &arguments, &signature.results))
    }

    pub fn signature(&self, function: Type<'m>) -> Result<Signature> {
        let parameters = function.parameters().into_iter().map(|of| self.widths(of)).collect::<Result<Vec<_>>>()?;
        let results = self.widths(function.result())?;
        Ok(Signature { parameters: parameters.concat(), is_variadic: function.is_variadic(), results })
    }

    pub fn function_address(&mut self, function: Node<'m>) -> Result<usize> {
        if function.is_declaration() && Primitive::named(&function.name()).is_none() {
            return Err(self.undefined(&function.name()));
        }
        let (signature, id) = (self.signature(function.content_type())?, self.unit.function_id(function));
        Ok(self.unit.importer.dispatch.address(id, signature))
    }

    fn arguments(&mut self, call: Node<'m>, callee: Type<'m>, signature: &Signature) -> Result<Values> {
        let given = call.arguments();
        let fixed = if signature.is_variadic { callee.parameters().len().min(given.len()) } else { given.len() };
        let mut values = Values::new();
        for (index, &argument) in given[..fixed].iter().enumerate() {
            match call.by_value_type(index) {
                None => values.extend(self.values(argument)?),
                Some(of) => {
                    let (size, align) = (self.layout.size(of), call.argument_alignment(index).unwrap_or(1));
                    let from = self.scalar(argument)?;
                    let copy = self.temporary("argument", size, align.max(self.layout.align(of)));
                    self.copy(copy, from, size, align);
                    values.push(copy);
                }
            }
        }
        let mut values = fit(&mut self.b, &values, &signature.parameters);
        if signature.is_variadic {
            values.push(self.pack_varargs(call, fixed)?);
        }
        Ok(values)
    }

    /// Empty assembly is a barrier to the optimiser. All it does is pass each tied input to its output.
    fn assembly(&mut self, call: Node<'m>, assembly: Node<'m>) -> Result<Values> {
        enum Output<'m> {
            Result(usize),
            Memory(Node<'m>),
        }
        // Rust's `black_box` and many barriers hold only a comment.
        let is_comment = |line: &str| line.starts_with(['#', '/']) && (!line.starts_with("/*") || line.ends_with("*/"));
        if !assembly.assembly_text().lines().map(str::trim).all(|line| line.is_empty() || is_comment(line)) {
            return Err(self.unsupported("inline assembly"));
        }
        let constraints = assembly.assembly_constraints();
        let constraints: Vec<_> = constraints.split(',').filter(|text| !text.starts_with(['~', '!'])).collect();
        let is_result = |text: &str| text.starts_with('=') && !text.contains('*');
        let types: Vec<_> = match constraints.iter().filter(|text| is_result(text)).count() {
            1 => vec![call.ty()],
            count => (0..count as u64).map(|index| call.ty().part(index)).collect(),
        };
        let mut results = types.into_iter().map(|of| self.zeros(of)).collect::<Result<Vec<_>>>()?;

        let (mut arguments, mut positions, mut outputs) = (call.arguments().into_iter(), 0.., Vec::new());
        for constraint in constraints {
            if is_result(constraint) {
                outputs.extend(positions.next().map(Output::Result));
                continue;
            }
            let Some(argument) = arguments.next() else { break };
            if constraint.starts_with('=') {
                outputs.push(Output::Memory(argument));
            }
            match constraint.split('|').find_map(|choice| outputs.get(choice.parse::<usize>().ok()?)) {
                Some(&Output::Result(position)) => {
                    let (values, widths) = (self.values(argument)?, self.b.function.widths(&results[position]));
                    results[position] = arithmetic::regroup(&mut self.b, &values, &widths);
                }
                Some(&Output::Memory(address)) => {
                    let (address, values) = (self.scalar(address)?, self.values(argument)?);
                    self.store(address, argument.ty(), &values, 1)?;
                }
                None => {}
            }
        }
        Ok(results.into_iter().flatten().collect())
    }
}
