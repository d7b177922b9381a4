//! Makes one closed module of the user's modules and the part of the C library that they use.

use inkwell::AddressSpace;
use inkwell::builder::BuilderError;
use inkwell::module::Module;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{BasicMetadataValueEnum, BasicValueEnum};
use rustc_hash::FxHashSet;

use super::ffi::{self, Layout, Linkage, Llvm, Node, definitions, symbols};
use super::{sharing, undefined};
use crate::error::Error;
use crate::ir::Allocator;
use crate::options::{Input, Level};

pub const START: &str = "__topdeck_start";

/// The library's heap functions. They stay whole, so that each call is seen to make or end an object.
pub type Allocators = Vec<(&'static str, Allocator)>;

const ALLOCATORS: [(&str, Allocator); 5] = [
    ("__topdeck_allocate", Allocator::Allocate),
    ("aligned_alloc", Allocator::AllocateAligned),
    ("calloc", Allocator::AllocateZeroed),
    ("realloc", Allocator::Reallocate),
    ("free", Allocator::Free),
];

/// Variables of the library, each with the function that sets it. Only a program that names one runs that at its start.
const FETCHED_VARIABLES: [(&str, &str); 4] = [
    ("environ", "__topdeck_fetch_environment"),
    ("program_invocation_name", "__topdeck_fetch_program_name"),
    ("program_invocation_short_name", "__topdeck_fetch_program_name"),
    ("__progname", "__topdeck_fetch_program_name"),
];

pub fn is_allocator(name: &str) -> bool {
    ALLOCATORS.iter().any(|allocator| allocator.0 == name)
}

pub fn parse<'c>(llvm: &'c Llvm, input: &Input) -> Result<Module<'c>, Error> {
    llvm.parse(&input.bytes).map_err(|message| {
        let (position, cause) = message.split_once("error: ").unwrap_or(("", &message));
        let line = position.split(':').find(|part| part.parse::<u32>().is_ok());
        let file = line.map_or_else(|| input.name.clone(), |line| format!("{}:{line}", input.name));
        Error::Unreadable { file, cause: cause.lines().next().unwrap_or_default().into() }
    })
}

/// Reads no function's body yet, unless the module is text.
pub fn parse_lazily<'c>(llvm: &'c Llvm, input: &Input) -> Result<Module<'c>, Error> {
    llvm.parse_lazily(&input.bytes).map_or_else(|| parse(llvm, input), Ok)
}

pub fn bitcode(module: &Module) -> Vec<u8> {
    module.write_bitcode_to_memory().as_slice().to_vec()
}

pub fn triple(module: &Module) -> String {
    module.get_triple().as_str().to_string_lossy().into_owned()
}

pub fn has_layout(module: &Module) -> bool {
    !module.get_data_layout().as_str().is_empty()
}

/// The user's modules as one, and in time the library too.
pub struct Linked<'c> {
    pub module: Module<'c>,
    pub allocators: Allocators,
    llvm: &'c Llvm,
    runtime: &'c Input,
    /// Until it is linked.
    library: Option<Module<'c>>,
}

impl<'c> Linked<'c> {
    pub fn new(llvm: &'c Llvm, inputs: &[Input], runtime: &'c Input) -> Result<Linked<'c>, Error> {
        let library = load_library(llvm, runtime)?;
        let module = join(llvm, inputs, |input, module| {
            verify(input, module)?;
            adopt_target(module, &library).map_err(|cause| Error::Link { file: input.name.clone(), cause })
        })?;
        Ok(Linked { module, allocators: Vec::new(), llvm, runtime, library: Some(library) })
    }

    /// These functions of the library, with what they use.
    pub fn helpers(&self, names: &[String]) -> Result<Module<'c>, Error> {
        let library = load_library(self.llvm, self.runtime)?;
        let context = self.module.get_context();
        let mut helpers = context.create_module("");
        helpers.set_data_layout(&library.get_data_layout());
        helpers.set_triple(&library.get_triple());
        for name in names.iter().filter(|name| library.get_function(name).is_some()) {
            helpers.add_function(name, context.void_type().fn_type(&[], false), None);
        }
        take_from_library(self.llvm, &mut helpers, library, self.runtime, |_| false)?;
        close(&helpers, &names.iter().map(String::as_str).collect::<Vec<_>>());
        Ok(helpers)
    }
}

pub fn link_library(Linked { module, allocators, llvm, runtime, library }: &mut Linked, _: Level) -> Result<(), Error> {
    let library = library.take().expect("the library is linked once");
    let defined: FxHashSet<_> =
        symbols(module).into_iter().filter(|&symbol| is_exported(symbol)).map(Node::name).collect();
    // Or the general `printf` would be linked though no call of it is left.
    ffi::run_passes(module, "strip-dead-prototypes").map_err(Error::Internal)?;
    module.add_function(START, module.get_context().void_type().fn_type(&[], false), None);
    // As in other C libraries, a program that has its own `round` or `index` does not change what the library does.
    take_from_library(llvm, module, library, runtime, |name| defined.contains(name) && !is_replaceable(name))?;

    *allocators = ALLOCATORS.into_iter().filter(|(name, _)| !defined.contains(*name)).collect();
    let roots: Vec<_> = allocators.iter().map(|&(name, _)| name).chain([START]).collect();
    close(module, &roots);
    Ok(())
}

/// Lazily, so that a build takes no time over the part of the library that it does not use.
fn load_library<'c>(llvm: &'c Llvm, runtime: &Input) -> Result<Module<'c>, Error> {
    let library = parse_lazily(llvm, runtime)?;
    // What is inlined from the library then counts as the caller's line.
    library.strip_debug_info();
    Ok(library)
}

/// Links in what the module uses.
fn take_from_library<'c>(
    llvm: &'c Llvm,
    module: &mut Module<'c>,
    library: Module<'c>,
    runtime: &Input,
    is_shadowed: impl Fn(&str) -> bool,
) -> Result<(), Error> {
    const FROM_LIBRARY: &str = "topdeck-library";
    for symbol in symbols(&library).into_iter().filter(|&symbol| is_exported(symbol)) {
        // Either way, the linker takes it only if something uses it.
        let is_private = is_shadowed(&symbol.name());
        symbol.set_linkage(if is_private { Linkage::LLVMInternalLinkage } else { Linkage::LLVMLinkOnceAnyLinkage });
    }
    definitions(&library).for_each(|function| function.add_attribute(FROM_LIBRARY));
    library.set_data_layout(&module.get_data_layout());
    llvm.link(module, library).map_err(|cause| Error::Link { file: runtime.name.clone(), cause })?;

    for function in definitions(module).filter(|function| function.has_marker(FROM_LIBRARY)) {
        function.remove_attribute(FROM_LIBRARY);
        undefined::define_in(module, function)?;
        match &*function.name() {
            // Their bodies are the intrinsics, which are expanded to suit the objects of each call.
            "memcpy" | "memmove" | "memset" => function.add_attribute("alwaysinline"),
            // The back end chooses the second argument at each call.
            "malloc" => function.add_attribute("alwaysinline"),
            name if is_allocator(name) => function.add_attribute("noinline"),
            _ => {}
        }
    }
    Ok(())
}

/// One module of all, each of which is prepared first.
pub fn join<'c>(
    llvm: &'c Llvm,
    inputs: &[Input],
    prepare: impl Fn(&Input, &Module) -> Result<(), Error>,
) -> Result<Module<'c>, Error> {
    let mut whole = None;
    for input in inputs {
        let module = parse(llvm, input)?;
        prepare(input, &module)?;
        match &mut whole {
            None => whole = Some(module),
            Some(whole) => llvm.link(whole, module).map_err(|cause| Error::Link { file: input.name.clone(), cause })?,
        }
    }
    whole.ok_or(Error::NoMain)
}

/// Faults in the debug information cost only the line numbers.
pub fn verify(input: &Input, module: &Module) -> Result<(), Error> {
    let result = module.verify().or_else(|_| {
        module.strip_debug_info();
        module.verify()
    });
    result.map_err(|cause| Error::Unreadable { file: input.name.clone(), cause: cause.to_string().trim_end().into() })
}

fn adopt_target(module: &Module, library: &Module) -> Result<(), String> {
    if !ffi::file_scope_assembly(module).trim().is_empty() {
        return Err("assembly at file scope is not supported on the card machine".into());
    }
    if has_layout(module) {
        let (own, common) = (Layout::of(module), Layout::of(library));
        if !own.is_little_endian() {
            return Err("compiled for a big-endian processor, and the card machine is little-endian".into());
        }
        if own.pointer_width() != common.pointer_width() {
            let (own, common) = (own.pointer_width(), common.pointer_width());
            return Err(format!("its pointers have {own} bits, and those of the rest of the program have {common}"));
        }
    } else {
        module.set_data_layout(&library.get_data_layout());
    }
    module.set_triple(&library.get_triple());
    Ok(())
}

/// Whether this is a definition that other modules can use.
pub fn is_exported(symbol: Node) -> bool {
    use Linkage::*;
    !symbol.is_declaration()
        && !matches!(symbol.linkage(), LLVMInternalLinkage | LLVMPrivateLinkage | LLVMAvailableExternallyLinkage)
}

/// Whether the library must use the program's own definition: of the heap, of `new` and `delete`, of a hook, or of a
/// variable through which the two talk.
fn is_replaceable(name: &str) -> bool {
    const VARIABLES: [&str; 6] = ["optarg", "optind", "opterr", "optopt", "signgam", "error_print_progname"];
    name == "malloc"
        || VARIABLES.contains(&name)
        || is_allocator(name)
        || ["_Zn", "_Zd", "__topdeck_"].iter().any(|prefix| name.starts_with(prefix))
}

/// Tells LLVM that nothing outside the module uses anything but the roots.
fn close(module: &Module, roots: &[&str]) {
    for symbol in symbols(module).into_iter().filter(|symbol| !symbol.is_declaration()) {
        let name = symbol.name();
        let is_root = is_exported(symbol) && roots.contains(&&*name);
        symbol.set_linkage(if is_root { Linkage::LLVMExternalLinkage } else { Linkage::LLVMInternalLinkage });
        if name.starts_with("llvm.") {
            // Lists such as `llvm.used` are for a linker. Under another name they are dead variables.
            symbol.set_name("list");
        }
    }
}

/// Defines what the library's start code calls.
pub fn define_entry_points(module: &Module) -> Result<(), Error> {
    let is_function = |symbol: Node| symbol.content_type().kind() == ffi::TypeKind::LLVMFunctionTypeKind;
    let defined =
        |name| symbols(module).into_iter().find(|&it| it.name() == name && !it.is_declaration() && is_function(it));
    // A program that brings its own start code calls `main` itself, if it has one.
    let main = defined("_start").filter(|&start| is_exported(start)).or_else(|| defined("main"));
    let mut destructors = listed_functions(module, "llvm.global_dtors");
    destructors.reverse();
    define_main(module, main.ok_or(Error::NoMain)?)?;
    define_calls(module, "__topdeck_run_constructors", &constructors(module))?;
    Ok(define_calls(module, "__topdeck_run_destructors", &destructors)?)
}

/// They may write to shared variables, which `main` sees only after a barrier.
fn constructors<'m>(module: &'m Module) -> Vec<Node<'m>> {
    let mut constructors = listed_functions(module, "llvm.global_ctors");
    if !constructors.is_empty() && sharing::has_shared(module) {
        constructors.push(procedure(module, sharing::BARRIER));
    }
    let used: Vec<_> = symbols(module).into_iter().filter(|symbol| symbol.is_declaration()).map(Node::name).collect();
    for (_, fetch) in FETCHED_VARIABLES.iter().filter(|(variable, _)| used.iter().any(|name| name == variable)) {
        constructors.insert(0, procedure(module, fetch));
    }
    constructors
}

/// A function that takes and gives nothing, which is declared if need be.
fn procedure<'m>(module: &'m Module, name: &str) -> Node<'m> {
    if module.get_function(name).is_none() {
        module.add_function(name, module.get_context().void_type().fn_type(&[], false), None);
    }
    symbols(module).into_iter().find(|symbol| symbol.name() == name).expect("it is declared")
}

/// The constructors or destructors, in order of priority.
fn listed_functions<'m>(module: &'m Module, list: &str) -> Vec<Node<'m>> {
    let list = symbols(module).into_iter().find(|symbol| symbol.is_variable() && symbol.name() == list);
    let Some(list) = list.and_then(Node::initialiser) else { return Vec::new() };
    let entries = (0..list.ty().part_count().unwrap_or(0)).filter_map(|index| list.part(index));
    let mut entries: Vec<_> = entries.filter_map(|entry| Some((entry.part(0)?.number()?, entry.part(1)?))).collect();
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    entries.into_iter().map(|(_, function)| function).filter(|function| !function.is_blank()).collect()
}

fn define_calls(module: &Module, name: &str, callees: &[Node]) -> Result<(), BuilderError> {
    let context = module.get_context();
    let (builder, signature) = (context.create_builder(), context.void_type().fn_type(&[], false));
    builder.position_at_end(context.append_basic_block(module.add_function(name, signature, None), ""));
    for callee in callees {
        builder.build_indirect_call(signature, callee.as_pointer(), &[], "")?;
    }
    builder.build_return(None).map(drop)
}

/// `main` may take anything from no argument to the environment, and may return nothing.
fn define_main(module: &Module, main: Node) -> Result<(), BuilderError> {
    let context = module.get_context();
    let (builder, int, pointer) =
        (context.create_builder(), context.i32_type(), context.ptr_type(AddressSpace::default()));
    let signature = int.fn_type(&[int.into(), pointer.into()], false);
    let adapter = module.add_function("__topdeck_main", signature, None);
    builder.position_at_end(context.append_basic_block(adapter, ""));
    let given = adapter.get_params();

    let signature = module.get_function(&main.name()).map_or(signature, |main| main.get_type());
    let mut arguments: Vec<BasicMetadataValueEnum> = Vec::new();
    for (index, wanted) in signature.get_param_types().into_iter().flat_map(BasicTypeEnum::try_from).enumerate() {
        arguments.push(match (index, wanted) {
            (0, BasicTypeEnum::IntType(wanted)) => {
                builder.build_int_cast(given[0].into_int_value(), wanted, "")?.into()
            }
            (1, BasicTypeEnum::PointerType(_)) => given[1].into(),
            (2, BasicTypeEnum::PointerType(_)) => {
                let fetch = module.add_function("__topdeck_first_environment", pointer.fn_type(&[], false), None);
                builder.build_call(fetch, &[], "")?.try_as_basic_value().unwrap_basic().into()
            }
            _ => wanted.const_zero().into(),
        });
    }
    let result = builder.build_indirect_call(signature, main.as_pointer(), &arguments, "")?;
    let status = match result.try_as_basic_value().basic() {
        Some(BasicValueEnum::IntValue(status)) => builder.build_int_cast(status, int, "")?,
        _ => int.const_zero(),
    };
    builder.build_return(Some(&status)).map(drop)
}
