//! `rules/lib/uniformity/` in ascent, for shaders without diagnostic filters. Ascent has no demand,
//! so its rules work out by hand which slice of the graph they need.
//!
//! Which built-ins are collective and which inputs are uniform is data, and is taken from ours.

use std::collections::BTreeSet;
use std::fmt::Write;

use shadelog_facts::{Access, Facts, Relation, SlotKind, Source};

use super::{Answers, Contest, RULES, Random, rows, tuples};

pub const UNIFORMITY: Contest = Contest {
    goals: &[("violation", 1)],
    tables: &[
        "collective",
        "uniform_argument",
        "varying_result",
        "uniform_input",
    ],
    referee: |facts, tables| {
        let program = run(facts, tables, Vec::new());
        vec![program.violation.iter().map(|row| row.0).collect()]
    },
};

/// The same analysis, asked about every node.
#[allow(dead_code, reason = "the benchmark leaves it out")]
pub const VARIATION: Contest = Contest {
    goals: &[("may_vary", 2), ("summary", 2)],
    referee: |facts, tables| {
        let cells = Relation::ALL.iter().flat_map(|&it| facts.cells(it));
        let last = cells.filter(|&&cell| cell < 1 << 16).max().unwrap();
        let scopes: BTreeSet<_> = tables[2].chunks(2).map(|row| row[1]).collect();
        let asked = (0..=*last).flat_map(|node| scopes.iter().map(move |&scope| (node, scope)));
        let program = run(facts, tables, asked.collect());
        let flat = |rows: Vec<(u32, u32)>| rows.into_iter().flat_map(<[u32; 2]>::from).collect();
        vec![flat(program.may_vary), flat(program.summary)]
    },
    ..UNIFORMITY
};

ascent::ascent! {
    struct Uniformity;

    relation depends(u32, u32);
    relation call(u32, u32);
    relation builtin_call(u32, u32);
    relation argument(u32, u32, u32);
    relation slot(u32, u32, u32, u32);
    relation call_input(u32, u32, u32);
    relation call_output(u32, u32, u32);
    relation function_input(u32, u32, u32);
    relation function_output(u32, u32, u32);
    relation stage_input(u32, u32, u32, u32);
    relation memory_input(u32, u32, u32, u32);
    relation collective(u32, u32, u32);
    relation uniform_argument(u32, u32);
    relation varying_result(u32, u32);
    relation uniform_input(u32, u32, u32);

    relation collective_call(u32, u32, u32, u32);
    collective_call(at, name, s, control) <-- collective(name, _, s), builtin_call(at, name), call_input(at, way, control), slot(way, kind, _, _), if *kind == SlotKind::Control as u32;
    relation asked_about(u32, u32);
    asked_about(control, s) <-- collective_call(_, _, s, control);
    asked_about(e, s) <-- collective_call(at, name, s, _), uniform_argument(name, i), argument(at, i, e);

    relation in_slice(u32);
    in_slice(n) <-- asked_about(n, _);
    in_slice(b) <-- in_slice(a), depends(a, b);
    in_slice(exit) <-- in_slice(out), call_output(c, slot, out), call(c, f), function_output(f, slot, exit);
    in_slice(given) <-- in_slice(entry), function_input(f, slot, entry), call(c, f), call_input(c, slot, given);
    relation asked_scope(u32);
    asked_scope(s) <-- asked_about(_, s);

    relation carries(u32, u32);
    carries(a, b) <-- in_slice(a), depends(a, b);
    relation leaves(u32, u32, u32);
    leaves(out, c, exit) <-- in_slice(out), call_output(c, slot, out), call(c, f), function_output(f, slot, exit);
    relation enters(u32, u32, u32);
    enters(entry, c, given) <-- in_slice(entry), function_input(f, slot, entry), call(c, f), call_input(c, slot, given);

    relation source(u32, u32);
    source(n, s) <-- stage_input(n, _, builtin, stage), in_slice(n), asked_scope(s), !uniform_input(builtin, stage, s);
    source(n, s) <-- in_slice(n), memory_input(n, _, _, access), if *access == Access::ReadWrite as u32, asked_scope(s);
    source(n, s) <-- in_slice(n), builtin_call(n, name), varying_result(name, s), asked_scope(s);

    relation influences(u32, u32);
    influences(exit, exit) <-- function_output(_, _, exit), in_slice(exit);
    influences(exit, b) <-- influences(exit, a), carries(a, b);
    influences(exit, given) <-- influences(exit, out), passes(out, given);
    relation summary(u32, u32);
    summary(exit, entry) <-- influences(exit, entry), function_input(_, _, entry);
    relation passes(u32, u32);
    passes(out, given) <-- summary(exit, entry), leaves(out, c, exit), enters(entry, c, given);

    relation varies(u32, u32);
    varies(n, s) <-- source(n, s);
    varies(a, s) <-- varies(b, s), carries(a, b);
    varies(out, s) <-- varies(given, s), passes(out, given);
    varies(out, s) <-- varies(exit, s), leaves(out, _, exit);

    relation may_vary(u32, u32);
    may_vary(n, s) <-- varies(n, s);
    may_vary(a, s) <-- may_vary(b, s), carries(a, b);
    may_vary(out, s) <-- may_vary(given, s), passes(out, given);
    may_vary(entry, s) <-- may_vary(given, s), enters(entry, _, given);

    relation violation(u32);
    violation(at) <-- collective_call(at, _, s, control), may_vary(control, s);
    violation(e) <-- collective_call(at, name, s, control), uniform_argument(name, i), argument(at, i, e), may_vary(e, s), !may_vary(control, s);
}

fn run(facts: &Facts, tables: &Answers, asked_about: Vec<(u32, u32)>) -> Uniformity {
    let pairs = |cells| tuples::<2, _>(cells);
    let triples = |cells| tuples::<3, _>(cells);
    let mut program = Uniformity {
        depends: pairs(facts.cells(Relation::Depends)),
        call: pairs(facts.cells(Relation::Call)),
        builtin_call: pairs(facts.cells(Relation::BuiltinCall)),
        argument: triples(facts.cells(Relation::Argument)),
        slot: rows::<4>(facts, Relation::Slot).map(Into::into).collect(),
        call_input: triples(facts.cells(Relation::CallInput)),
        call_output: triples(facts.cells(Relation::CallOutput)),
        function_input: triples(facts.cells(Relation::FunctionInput)),
        function_output: triples(facts.cells(Relation::FunctionOutput)),
        stage_input: rows::<4>(facts, Relation::StageInput)
            .map(Into::into)
            .collect(),
        memory_input: rows::<4>(facts, Relation::MemoryInput)
            .map(Into::into)
            .collect(),
        collective: triples(&tables[0]),
        uniform_argument: pairs(&tables[1]),
        varying_result: pairs(&tables[2]),
        uniform_input: triples(&tables[3]),
        asked_about,
        ..Uniformity::default()
    };
    program.run();
    program
}

/// A compute shader whose `functions` call earlier ones, under branches and loops, through pointers.
pub fn shader(seed: u64, functions: u32) -> Facts {
    let mut writer = Writer {
        random: Random(seed),
        text: "var<private> shared_state: u32;\n".into(),
        callees: 0,
    };
    for function in 0..functions {
        writer.callees = function;
        writeln!(
            writer.text,
            "fn f{function}(a: u32, p: ptr<function, u32>) -> u32 {{ var x = 0u; var y = 1u;"
        )
        .unwrap();
        writer.block(2);
        let result = writer.value();
        writeln!(writer.text, "return {result}; }}").unwrap();
    }
    let main = "@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) lane: u32)";
    writeln!(
        writer.text,
        "{main} {{ var x = 0u; _ = f{}(lane, &x); }}",
        functions - 1
    )
    .unwrap();

    struct Alone;
    impl shadelog_wgsl::Host for Alone {}
    let lowered = shadelog_wgsl::lower(
        &Source::written("random.wgsl", writer.text),
        &Alone,
        RULES.all_facts(),
    );
    lowered
        .unwrap_or_else(|errors| panic!("{}", errors[0].message))
        .facts
}

struct Writer {
    random: Random,
    text: String,
    callees: u32,
}

impl Writer {
    fn block(&mut self, depth: u32) {
        for _ in 0..2 + self.random.below(4) {
            let (target, value) = (
                ["x", "y", "*p"][self.random.below(3) as usize],
                self.value(),
            );
            let statement = match self.random.below(if depth > 0 { 12 } else { 9 }) {
                0 => "workgroupBarrier();".to_owned(),
                1 => format!("{target} = subgroupShuffleXor(x, {value});"),
                2 => format!("if {value} == 7u {{ return y; }}"),
                3 if self.callees > 0 => {
                    let callee = self.callees - 1 - self.random.below(self.callees.min(4));
                    format!("{target} = f{callee}({value}, &y);")
                }
                9 | 10 => format!("if {value} > 1u {{"),
                11 => format!("while {value} > 2u {{"),
                _ => format!("{target} = {value} + {};", self.value()),
            };
            self.text += &statement;
            if statement.ends_with('{') {
                self.block(depth - 1);
                self.text += "}\n";
            }
        }
    }

    fn value(&mut self) -> &'static str {
        match self.random.below(200) {
            0 => "shared_state",
            1 => "subgroupAdd(1u)",
            other => ["x", "y", "a", "*p", "3u"][other as usize % 5],
        }
    }
}
