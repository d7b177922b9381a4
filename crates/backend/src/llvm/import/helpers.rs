//! Helpers are called before their bodies are at hand, and are filled in later from a copy of the library.

use super::*;
use crate::llvm::ffi::TypeKind;

pub struct Helper {
    id: FuncId,
    parameters: Vec<u32>,
    result: u32,
    first_use: Origin,
    is_defined: bool,
}

impl Importer {
    /// The next helpers to import. Those of <math.h> come first, since they want the basic ones in turn.
    pub fn wanted_helpers(&self) -> Option<Vec<String>> {
        let wanted = self.helpers.iter().filter(|(_, helper)| !helper.is_defined).map(|(name, _)| name.clone());
        let (basic, math): (Vec<_>, Vec<_>) = wanted.partition(|name| name.starts_with("__topdeck_"));
        [math, basic].into_iter().find(|names| !names.is_empty())
    }

    pub fn import_helpers(&mut self, module: &Module, names: &[String]) -> Result<()> {
        let mut unit = Unit::new(self, module);
        for name in names {
            let Some(helper) = unit.importer.helpers.get_mut(name) else { continue };
            helper.is_defined = true;
            let undefined = || Error::Undefined([(name.clone(), helper.first_use.clone())].into());
            let source = find_function(module, name).ok_or_else(undefined)?;
            let (id, mut adapter) = (helper.id, Function::new(name, &helper.parameters, &[helper.result]));
            let mut body = Body::new(&mut unit, &mut adapter, id);
            let signature = body.signature(source.content_type())?;
            if signature.parameters == body.b.function.widths(body.b.function.params())
                && signature.results == body.b.function.result_widths
            {
                unit.functions.insert(source, id);
                unit.pending.push_back(Pending::Function(source, id));
            } else {
                body.adapt_helper(source)?;
                unit.importer.program[id] = adapter;
            }
        }
        unit.import_pending()
    }
}

impl<'m> Body<'_, '_, 'm> {
    pub fn helper(&mut self, name: String, parameters: &[u32], result: u32) -> FuncId {
        if let Some(helper) = self.unit.importer.helpers.get(&name) {
            return helper.id;
        }
        let id = self.unit.importer.program.functions.push(Function::default());
        let helper = Helper { id, parameters: parameters.into(), result, first_use: self.origin(), is_defined: false };
        self.unit.importer.helpers.insert(name, helper);
        id
    }

    pub fn call_helper(&mut self, name: String, args: &[Value], width: u32) -> Value {
        let helper = self.helper(name, &self.b.function.widths(args), width);
        self.b.emit(Op::Call(helper), args, &[width])[0]
    }

    /// Calls a helper to which the C calling convention passes 128-bit integers in halves, or through memory.
    fn adapt_helper(&mut self, source: Node<'m>) -> Result<()> {
        let (given, width) = (self.b.function.params().to_vec(), self.b.function.result_widths[0]);
        let signature = self.signature(source.content_type())?;
        let result_room = signature.results.is_empty().then(|| self.temporary("result", 16, 16));
        let skipped = usize::from(result_room.is_some());
        let mut arguments: Values = result_room.into_iter().collect();
        if source.parameters().get(skipped).is_some_and(|first| first.ty().kind() == TypeKind::LLVMPointerTypeKind) {
            let room = self.temporary("argument", 16, 16);
            self.b.store(room, given[0]);
            arguments.push(room);
        } else {
            arguments.extend(arithmetic::regroup(&mut self.b, &given, &signature.parameters[skipped..]));
        }
        let results = self.b.emit(Op::Call(self.unit.function_id(source)), &arguments, &signature.results);
        let result = match result_room {
            Some(room) => self.b.load(room, width),
            None => self.b.concatenate(&results, width),
        };
        self.b.terminate(TerminatorKind::Return, &[result], &[]);
        Ok(())
    }
}
