//! Calls: direct, through a pointer, and of inline assembly.

use std::collections::BTreeMap;

use topdeck_machine::assembly::{Bounds, Trap};

use super::constants::is_absent;
use super::primitives::Primitive;
use super::*;
use crate::int::*;
use crate::llvm::ffi::Type;
use crate::llvm::{distances, divisions, undefined, unset};

/// Resizes values to these widths, dropping those left over and making up the rest with zeros.
pub fn fit(b: &mut Builder, values: &[Value], widths: &[u32]) -> Values {
    let fit_one = |(index, &width): (usize, &u32)| match values.get(index) {
        Some(&value) => b.resize(value, width, View::Unsigned),
        None => b.constant(width, 0),
    };
    widths.iter().enumerate().map(fit_one).collect()
}

impl<'m> Body<'_, '_, 'm> {
    /// Gives `None` if the call does not return.
    pub fn call(&mut self, call: Node<'m>) -> Result<Option<Values>> {
        let callee = call.callee().without_aliases();
        if callee.is_assembly() {
            return self.assembly(call, callee).map(Some);
        }
        let results = if !callee.is_function() {
            Some(self.indirect_call(call, callee)?)
        } else if !callee.is_declaration() {
            // Old C may call a function with other arguments than it takes. The definition decides.
            let signature = self.definition_signature(callee)?;
            let (arguments, _) = self.arguments(call, callee.content_type(), &signature)?;
            Some(self.b.emit(Op::Call(self.unit.function_id(callee)), &arguments, &signature.results))
        } else if callee.name().starts_with("llvm.") {
            return self.intrinsic(call, &callee.name());
        } else {
            self.external_call(call, callee)?
        };
        let widths = self.widths(call.ty())?;
        Ok(results.map(|results| self.pass(&results, &widths)))
    }

    fn external_call(&mut self, call: Node<'m>, callee: Node<'m>) -> Result<Option<Values>> {
        let (name, arguments) = (callee.name(), call.arguments());
        let (primitive, arguments) = match Primitive::named(&name) {
            Some(Primitive::Abort(_)) => {
                let reason = arguments.first().and_then(|text| text.string_literal());
                (Primitive::Abort(reason.map(|text| String::from_utf8_lossy(&text).into())), Vec::new())
            }
            Some(primitive) => (primitive, arguments),
            None if name == divisions::CHECK => match arguments[0].number() {
                Some(is_zero) if !is_zero.is_zero() => (Primitive::Abort(Some("division by zero".into())), Vec::new()),
                None if self.is_unoptimised && divisions::is_folded(call) => {
                    let is_zero = self.scalar(arguments[0])?;
                    self.b.leave_if(is_zero, |b| b.abort("division by zero"));
                    return Ok(Some(Values::new()));
                }
                _ => return Ok(Some(Values::new())),
            },
            None if name.starts_with(unset::ANY) => return self.zeros(call.ty()).map(Some),
            None if name == undefined::FOLDED => {
                let reason = "a constant is shifted by its width or more, converted out of range, or divided by zero";
                (Primitive::Abort(Some(reason.into())), Vec::new())
            }
            None if name == distances::HIDE => return self.values(arguments[0]).map(Some),
            None if name == divisions::SIGNED_CHECK => return self.check_quotient(&arguments).map(Some),
            None if name.starts_with(undefined::TO_SIGNED) => {
                return self.hidden_conversion(call, View::Signed).map(Some);
            }
            None if name.starts_with(undefined::TO_UNSIGNED) => {
                return self.hidden_conversion(call, View::Unsigned).map(Some);
            }
            None if is_absent(callee) => (Primitive::Abort(Some(format!("`{name}` is not defined"))), Vec::new()),
            None => return self.undefined(&name, call.ty()).map(Some),
        };
        let (arguments, widths) = (self.all_values(arguments)?, self.widths(call.ty())?);
        Ok(self.primitive(primitive, &arguments, &widths))
    }

    /// Where LLVM knows that the divisor is -1, no division is left to notice that the dividend is the least integer.
    fn check_quotient(&mut self, arguments: &[Node<'m>]) -> Result<Values> {
        if arguments[0].number().is_some_and(|is_minus_one| is_minus_one.is_one()) {
            let overflows = self.scalar(arguments[1])?;
            self.b.effect(Op::Check(Bounds { least: 0, most: 0, trap: Trap::DivisionOverflow }), &[overflows]);
        }
        Ok(Values::new())
    }

    fn indirect_call(&mut self, call: Node<'m>, callee: Node<'m>) -> Result<Values> {
        let mut signature = self.signature(call.called_type())?;
        signature.structures = self.structures(call.called_type().parameters(), |index| call.by_value_type(index))?;
        if call.users().next().is_none() {
            signature.results.clear();
        }
        let (mut arguments, shape) = self.arguments(call, call.called_type(), &signature)?;
        arguments.push(self.scalar(callee)?);
        let program = &mut self.unit.importer.program;
        let dispatcher = program.functions.push(Function::default());
        program.indirect.dispatchers.insert(dispatcher, shape);
        Ok(self.b.emit(Op::Call(dispatcher), &arguments, &signature.results))
    }

    pub fn signature(&self, function: Type<'m>) -> Result<Signature> {
        let parameters = function.parameters().into_iter().map(|of| self.widths(of)).collect::<Result<Vec<_>>>()?;
        let results = self.widths(function.result())?;
        Ok(Signature {
            parameters: parameters.concat(),
            is_variadic: function.is_variadic(),
            results,
            ..Signature::default()
        })
    }

    fn definition_signature(&self, function: Node<'m>) -> Result<Signature> {
        let of = function.content_type();
        let structures = self.structures(of.parameters(), |index| function.by_value_parameter(index))?;
        Ok(Signature { structures, ..self.signature(of)? })
    }

    fn structures(
        &self,
        parameters: Vec<Type<'m>>,
        by_value: impl Fn(usize) -> Option<Type<'m>>,
    ) -> Result<BTreeMap<usize, u64>> {
        let (mut structures, mut at) = (BTreeMap::new(), 0);
        for (index, parameter) in parameters.into_iter().enumerate() {
            structures.extend(by_value(index).map(|of| (at, self.layout.size(of))));
            at += self.widths(parameter)?.len();
        }
        Ok(structures)
    }

    /// The object that stands for a function's address.
    pub fn function_object(&mut self, function: Node<'m>) -> Result<Object> {
        let (signature, id) = (self.definition_signature(function)?, self.unit.function_id(function));
        let program = &mut self.unit.importer.program;
        if !program.indirect.targets.contains_key(&id) {
            let data = ObjectData { name: function.name(), align: function.alignment(), ..ObjectData::default() };
            let object = program.objects.push(ObjectData { is_function: true, ..data });
            program.indirect.targets.insert(id, Target { object, signature });
        }
        Ok(program.indirect.targets[&id].object)
    }

    /// What a callee of this type is given, and the shape of that.
    fn arguments(&mut self, call: Node<'m>, callee: Type<'m>, signature: &Signature) -> Result<(Values, CallShape)> {
        let given = call.arguments();
        let fixed = if signature.is_variadic { callee.parameters().len().min(given.len()) } else { given.len() };
        let own = Signature { structures: BTreeMap::new(), ..signature.clone() };
        let (mut values, mut shape) = (Values::new(), CallShape { signature: own, ..CallShape::default() });
        for (index, &argument) in given[..fixed].iter().enumerate() {
            if call.is_sign_extended(index) {
                shape.signed.push(values.len());
            }
            match call.by_value_type(index) {
                None => values.extend(self.values(argument)?),
                Some(of) => {
                    let (size, align) = (self.layout.size(of), call.argument_alignment(index).unwrap_or(1));
                    let from = self.scalar(argument)?;
                    let copy = self.temporary("argument", size, align.max(self.layout.align(of)));
                    self.copy(copy, from, size);
                    shape.signature.structures.insert(values.len(), size);
                    values.push(copy);
                }
            }
        }
        if self.b.function.widths(&values) != signature.parameters || shape.signature != *signature {
            let word = self.pointer_width;
            let home =
                |(&at, &size): (&usize, &u64)| (at, self.temporary("argument", size.next_multiple_of(8), word / 8));
            let homes = signature.structures.iter().map(home).collect();
            let words = self.b.push_arguments(&values, &shape, word);
            values = self.b.pop_arguments(&mut words.into_iter(), signature, &homes, word);
        }
        if signature.is_variadic {
            let (start, words) = self.pack_varargs(call, fixed)?;
            values.push(start);
            shape.variable_words = words;
        }
        Ok((values, shape))
    }

    /// What a caller finds, where it expects results of these widths.
    fn pass(&mut self, values: &[Value], widths: &[u32]) -> Values {
        if self.b.function.widths(values) == widths {
            return values.into();
        }
        let words = self.b.split_into_words(values, View::Unsigned, self.pointer_width);
        self.b.join_words(&mut words.into_iter(), widths, self.pointer_width)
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
                    self.store(address, argument.ty(), &values)?;
                }
                None => {}
            }
        }
        Ok(results.into_iter().flatten().collect())
    }
}
