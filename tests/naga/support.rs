//! Ways to write a module briefly, and to see what the rules make of it.

use std::sync::Arc;

use shadelog_facts::Node;
use shadelog_naga::{Encoding, Ir};
use shadelog_rules::{Analysis, Detail, Rules};

pub use crate::common::{Sandbox, seeded};

/// Sound modules that between them use most of the IR.
pub const SHADERS: [&str; 3] = [
    include_str!("shaders/compute.wgsl"),
    include_str!("shaders/render.wgsl"),
    include_str!("shaders/rays.wgsl"),
];

pub const HANDLE_LINTS: [&str; 3] = ["dangling_handle", "forward_reference", "handle_cycle"];
pub const EMIT_LINTS: [&str; 2] = ["unemitted_expression", "invalid_emit"];
pub const UNUSED_LINTS: [&str; 4] = [
    "unused_type",
    "unused_expression",
    "unused_global",
    "unused_function",
];

pub fn parse(wgsl: &str) -> naga::Module {
    naga::front::wgsl::parse_str(wgsl)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)))
}

pub fn hold(module: &naga::Module) -> Arc<Ir> {
    Arc::new(Ir::copy(module).unwrap())
}

pub fn to_ron(module: &naga::Module) -> String {
    hold(module).write(Encoding::Ron).unwrap()
}

/// A module as RON. Each field holds the entries of an arena.
#[derive(Clone, Copy)]
pub struct Ron<'a> {
    pub types: &'a str,
    pub constants: &'a str,
    pub overrides: &'a str,
    pub global_variables: &'a str,
    pub global_expressions: &'a str,
    pub functions: &'a str,
    pub filters: &'a str,
    /// The expressions and the statements of the one entry point.
    pub main: (&'a str, &'a str),
    /// Optional fields of the module.
    pub rest: &'a str,
}

pub const U32: &str = "(inner: Scalar((kind: Uint, width: 4)))";

/// A `u32`, and a private variable `cell` of that type.
pub const BASE: Ron = Ron {
    types: U32,
    constants: "",
    overrides: "",
    global_variables: r#"(name: Some("cell"), space: Private, ty: 0, memory_decorations: (""))"#,
    global_expressions: "",
    functions: "",
    filters: "",
    main: ("", ""),
    rest: "",
};

impl Ron<'_> {
    pub fn text(self) -> String {
        let Self {
            types,
            constants,
            overrides,
            global_variables,
            global_expressions,
            functions,
            filters,
            main,
            rest,
        } = self;
        let main = function("main", main.0, main.1);
        format!(
            "(types: [{types}], special_types: (predeclared_types: {{}}), constants: [{constants}], \
             overrides: [{overrides}], global_variables: [{global_variables}], \
             global_expressions: [{global_expressions}], functions: [{functions}], \
             entry_points: [(name: \"main\", stage: Compute, workgroup_size: (8, 1, 1), function: {main})], \
             diagnostic_filters: [{filters}], {rest})"
        )
    }

    pub fn read(self) -> Arc<Ir> {
        Arc::new(Ir::read(&self.text(), Encoding::Ron).unwrap())
    }
}

/// A function as RON, with a comma after it.
pub fn function(name: &str, expressions: &str, body: &str) -> String {
    format!(
        "(name: Some({name:?}), arguments: [], local_variables: [], expressions: [{expressions}], \
         named_expressions: {{}}, body: [{body}]),"
    )
}

/// A finding, with an entity for each node.
#[derive(Debug)]
pub struct Found {
    pub lint: String,
    pub entity: String,
    pub severity: &'static str,
    pub message: String,
    /// Each note, with its line of the listing.
    pub notes: Vec<(String, String)>,
}

/// The findings of `lints`, asked for by name.
pub fn findings(ir: &Arc<Ir>, lints: &[&str]) -> Vec<Found> {
    findings_on_request(ir, lints, lints)
}

pub fn findings_on_request(ir: &Arc<Ir>, lints: &[&str], requested: &[&str]) -> Vec<Found> {
    let rules = Rules::built_in();
    let lints: Vec<_> = lints.iter().map(|name| rules.lint(name).unwrap()).collect();
    let selection = rules.select(lints.iter().map(|lint| lint.id()));
    let mut module = shadelog_naga::lower("test", ir, selection.wanted()).unwrap();
    for name in requested {
        let name = module.facts.symbol(name);
        module.facts.requested_lint(name);
    }
    let mut analysis = Analysis::new(&rules, &selection, module);
    let mut found = Vec::new();
    for lint in lints {
        for finding in analysis.findings(lint).unwrap() {
            let story = analysis.story(finding.fact, Detail::All).unwrap();
            let place = |node: Node| analysis.module().locate(node).unwrap();
            found.push(Found {
                lint: finding.lint.to_owned(),
                entity: place(finding.at).entity.unwrap(),
                severity: finding.severity.word(),
                message: finding.message,
                notes: story
                    .notes
                    .into_iter()
                    .map(|note| (note.message, place(note.at).text().to_owned()))
                    .collect(),
            });
        }
    }
    found
}

/// The findings about handles and `Emit`s, each as its lint and its entity.
pub fn faults(ir: &Arc<Ir>) -> Vec<String> {
    brief(ir, &[&HANDLE_LINTS[..], &EMIT_LINTS].concat())
}

pub fn brief(ir: &Arc<Ir>, lints: &[&str]) -> Vec<String> {
    findings(ir, lints)
        .iter()
        .map(|found| format!("{} {}", found.lint, found.entity))
        .collect()
}
