//! Puts our own functions in the place of some of the standard library's, which are found by their paths.
//!
//! Our symbols are named `topdeck GROUP VERB PATH`. A group is applied whole or not at all, so with a rustc that has
//! renamed a function or changed its type, the library's own code stays, and the deck is only larger.

use std::collections::BTreeMap;

use inkwell::module::Module;
use rustc_hash::FxHashMap;

use super::path_of;
use crate::llvm::ffi::{Linkage, Node, definitions, symbols};

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    /// Our function takes the place of the library's.
    Replaces,
    /// The same, and it is inlined into every caller.
    Inlines,
    /// Our declaration stands for the library's own function, even if that is replaced.
    Calls,
    /// Every function that other crates can call, and whose path starts so, must be replaced by the group.
    Covers,
}

struct Rule<'m> {
    verb: Verb,
    path: String,
    ours: Node<'m>,
}

pub fn apply(library: &Module) {
    let mut groups: BTreeMap<String, Vec<Rule>> = BTreeMap::new();
    for (group, rule) in symbols(library).into_iter().filter_map(rule_of) {
        groups.entry(group).or_default().push(rule);
    }
    let is_visible = |function: &Node| function.linkage() == Linkage::LLVMExternalLinkage;
    let theirs: FxHashMap<String, Node> =
        definitions(library).filter(is_visible).filter_map(|function| Some((path_of(function)?, function))).collect();

    let fits = |rules: &&Vec<Rule>| {
        let is_replaced = |path: &String| rules.iter().any(|rule| rule.verb != Verb::Calls && rule.path == *path);
        rules.iter().all(|rule| match rule.verb {
            Verb::Covers => theirs.keys().filter(|path| path.starts_with(&rule.path)).all(is_replaced),
            _ => theirs.get(&rule.path).is_some_and(|function| function.content_type() == rule.ours.content_type()),
        })
    };
    let rules: Vec<&Rule> = groups.values().filter(fits).flatten().collect();
    for rule in rules.iter().filter(|rule| matches!(rule.verb, Verb::Replaces | Verb::Inlines)) {
        let (function, name) = (theirs[&rule.path], theirs[&rule.path].name());
        function.replace_uses(rule.ours.as_value());
        function.set_name(&rule.path);
        function.set_linkage(Linkage::LLVMInternalLinkage);
        rule.ours.set_name(&name);
        if rule.verb == Verb::Inlines {
            rule.ours.add_attribute("alwaysinline");
        }
    }
    for rule in rules.iter().filter(|rule| rule.verb == Verb::Calls) {
        rule.ours.replace_uses(theirs[&rule.path].as_value());
    }
}

fn rule_of(ours: Node) -> Option<(String, Rule)> {
    let name = ours.name();
    let (group, rest) = name.strip_prefix("topdeck ")?.split_once(' ')?;
    let (verb, path) = rest.split_once(' ')?;
    let verb = match verb {
        "replaces" => Verb::Replaces,
        "inlines" => Verb::Inlines,
        "calls" => Verb::Calls,
        "covers" => Verb::Covers,
        _ => return None,
    };
    Some((group.into(), Rule { verb, path: path.into(), ours }))
}
