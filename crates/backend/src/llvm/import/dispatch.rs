//! Calls through pointers.
//!
//! The machine calls only fixed addresses. So a function's address is a small number, and a call through a pointer
//! calls a *dispatcher*, which switches on that number among the functions that have the call's signature.

use super::*;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Signature {
    /// Without the address of the variable arguments, which follows them.
    pub parameters: Vec<u32>,
    pub is_variadic: bool,
    /// Empty also for a call that ignores its results.
    pub results: Vec<u32>,
}

impl Signature {
    fn can_call(&self, callee: &Signature) -> bool {
        self.parameters == callee.parameters && (self.results.is_empty() || self.results == callee.results)
    }
}

/// Resizes values to these widths, dropping those left over and making up the rest with zeros.
pub fn fit(b: &mut Builder, values: &[Value], widths: &[u32]) -> Values {
    let fit_one = |(index, &width): (usize, &u32)| match values.get(index) {
        Some(&value) => b.resize(value, width, View::Unsigned),
        None => b.constant(width, 0),
    };
    widths.iter().enumerate().map(fit_one).collect()
}

struct Target {
    address: usize,
    signature: Signature,
}

#[derive(Default)]
pub struct Dispatch {
    targets: BTreeMap<FuncId, Target>,
    dispatchers: BTreeMap<Signature, FuncId>,
}

impl Dispatch {
    /// Even and not zero, because C++ marks pointers to virtual members with the low bit.
    pub fn address(&mut self, function: FuncId, signature: Signature) -> usize {
        let address = 2 * (self.targets.len() + 1);
        self.targets.entry(function).or_insert(Target { address, signature }).address
    }

    /// It takes the pointer last, so that the arguments can stay where they are.
    pub fn dispatcher(&mut self, program: &mut Program, signature: &Signature) -> FuncId {
        *self.dispatchers.entry(signature.clone()).or_insert_with(|| {
            let mut parameters = signature.parameters.clone();
            parameters.resize(parameters.len() + usize::from(signature.is_variadic) + 1, program.pointer_width);
            program.add_function(Function::new("call through a pointer", &parameters, &signature.results))
        })
    }

    pub fn define_dispatchers(&self, program: &mut Program) {
        // A function that no call suits has presumably been cast, and any of them might mean it.
        let is_cast = |target: &Target| !self.dispatchers.keys().any(|call| call.can_call(&target.signature));
        let targets: Vec<_> = self.targets.iter().map(|(&id, target)| (id, target, is_cast(target))).collect();
        for (call, &id) in &self.dispatchers {
            let callees = targets.iter().filter(|(_, target, is_cast)| *is_cast || call.can_call(&target.signature));
            define_dispatcher(
                &mut program[id],
                call,
                &callees.map(|&(id, target, _)| (id, target)).collect::<Vec<_>>(),
            );
        }
    }
}

fn define_dispatcher(function: &mut Function, call: &Signature, callees: &[(FuncId, &Target)]) {
    let parameters = function.params().to_vec();
    let (fixed, pointer) = (&parameters[..call.parameters.len()], parameters[parameters.len() - 1]);
    let blocks: Vec<_> = (0..=callees.len()).map(|_| function.add_block(&[])).collect();
    let mut b = Builder::new(function, Block::ENTRY);
    let cases = callees.iter().enumerate().map(|(index, (_, target))| (target.address.into(), index + 1));
    b.exit(ExitKind::Switch(cases.collect()), &[pointer], &blocks);

    b.block = blocks[0];
    b.exit(ExitKind::Abort(Some("the pointer called is not a function of that type".into())), &[], &[]);
    for (&block, &(callee, target)) in blocks[1..].iter().zip(callees) {
        b.block = block;
        let mut arguments = fit(&mut b, fixed, &target.signature.parameters);
        if target.signature.is_variadic {
            arguments.push(if call.is_variadic { parameters[fixed.len()] } else { b.constant_like(pointer, 0) });
        }
        let results = b.emit(Op::Call(callee), &arguments, &target.signature.results);
        let results = fit(&mut b, &results, &call.results);
        b.exit(ExitKind::Return, &results, &[]);
    }
}
