//! What there is to say of the thing under the cursor: its type, value, layout and uniformity.

use std::fmt::Write;

use shadelog_datalog::Pattern;
use shadelog_facts::{Location, Node};
use shadelog_rules::{Analysis, Fact, RelationId, Rules};

use super::definition::mentions_at;
use super::{DETAIL, Session};
use crate::diagnostic::{Note, Place};
use crate::text::count;

/// The relations whose nodes a cursor can be on, each with the column that holds them.
const POINTED_AT: [(&str, usize); 3] = [("expression", 0), ("declaration", 0), ("member", 2)];
/// The others that a hover reads.
const READ: [&str; 19] = [
    "array_stride",
    "binding",
    "element_type",
    "function",
    "index",
    "member_access",
    "member_layout",
    "non_uniform",
    "parameter",
    "parent",
    "read",
    "refers_to",
    "result_type",
    "type",
    "type_layout",
    "type_of",
    "uniform",
    "variable",
    "write",
];
/// The members of a struct that are listed.
const MEMBERS: usize = 64;

/// What a stretch of a shader is.
pub struct Hover {
    /// The stretch.
    pub at: Location,
    /// Its name, or its text cut short.
    pub name: String,
    /// Its declaration or its type, with its value and its layout, written as WGSL.
    pub code: String,
    /// Whether all invocations have the same value for it, if it has one and that is known.
    pub uniformity: Option<Uniformity>,
}

/// Whether a value is the same in all invocations.
pub enum Uniformity {
    /// It is.
    Uniform,
    /// It may not be.
    Varying {
        /// Why, from the value back to the cause.
        notes: Vec<Note>,
        /// How many notes are left out of the very middle of those.
        omitted: usize,
    },
}

impl Session {
    /// What the smallest thing around `offset` in the open shader `name` is.
    pub fn hover(&self, name: &str, offset: usize) -> Option<Hover> {
        let (subject, _) = self.subject(name).ok()?;
        let rules = Rules::built_in();
        let names = READ.into_iter().chain(POINTED_AT.map(|(name, _)| name));
        let selection = rules.select(names.map(|name| id(&rules, name)));
        subject.find_at(offset, selection.wanted(), |module| {
            let (rules, analysis) = (&rules, Analysis::new(&rules, &selection, module));
            Reader { rules, analysis }.hover(name, offset)
        })
    }
}

fn id(rules: &Rules, name: &str) -> RelationId {
    rules
        .built_in_relation(name)
        .expect("the library declares it")
        .id()
}

struct Reader<'r> {
    rules: &'r Rules,
    analysis: Analysis<'r>,
}

impl Reader<'_> {
    fn hover(&mut self, file: &str, offset: usize) -> Option<Hover> {
        let (node, at) = self.pointed_at(file, offset)?;
        let name = self.analysis.module().describe(Node(node));
        let declared = self.row("refers_to", node).map_or(node, |row| row[1]);
        let mut code = (self.function(node))
            .or_else(|| self.type_itself(node))
            .or_else(|| self.value(declared, node))?;
        let of = self.row("type_of", node).map_or(node, |row| row[1]);
        if let Some(layout) = self.struct_within(of) {
            code = if self.is_struct(node) {
                layout
            } else {
                format!("{code}\n\n{layout}")
            };
        }
        let uniformity = self.uniformity(node, file);
        Some(Hover {
            at,
            name,
            code,
            uniformity,
        })
    }

    /// A name stands for itself if it is an expression, and otherwise for what it names.
    fn pointed_at(&mut self, file: &str, offset: usize) -> Option<(u32, Location)> {
        let mut nodes = Vec::new();
        for (name, column) in POINTED_AT {
            let rows = self.analysis.rows(id(self.rules, name)).ok()?;
            nodes.extend(rows.map(|(_, row)| row[column]));
        }
        let module = self.analysis.module();
        let located = nodes
            .into_iter()
            .filter_map(|node| Some((node, module.locate(Node(node))?)));
        let mut around = Vec::from_iter(
            located.filter(|(_, at)| at.span.contains(&offset) && at.source.name == file),
        );
        for mention in Vec::from_iter(mentions_at(module, file, offset)) {
            // Of `light.colour`, the whole says more than the member does.
            if let Some(Node(node)) = mention.of
                && self.row("member_layout", node).is_none()
            {
                around.push((node, mention.at));
            }
        }
        around.into_iter().min_by_key(|(_, at)| at.span.len())
    }

    fn function(&mut self, f: u32) -> Option<String> {
        let name = self.row("function", f)?[1];
        let parameters = self.rows("parameter", f).into_iter();
        let parameters = Vec::from_iter(parameters.map(|row| self.typed(row[2]))).join(", ");
        let result = self
            .row("result_type", f)
            .map(|row| format!(" -> {}", self.words(row[1])));
        Some(format!(
            "fn {}({parameters}){}",
            self.analysis.symbol(name),
            result.unwrap_or_default()
        ))
    }

    fn type_itself(&mut self, t: u32) -> Option<String> {
        self.row("type", t)?;
        Some(self.words(t) + &self.extent(t))
    }

    /// `node`, which is `declared` or else its own declaration, with its type and its value.
    fn value(&mut self, declared: u32, node: u32) -> Option<String> {
        let mut code = String::new();
        if let Some(row) = self.row("binding", declared) {
            _ = write!(code, "@group({}) @binding({}) ", row[1], row[2]);
        }
        let keyword = self.row("declaration", declared).map(|row| row[1]);
        let memory = self.row("variable", declared);
        let word = |cell| self.analysis.symbol(cell);
        _ = match (
            keyword.map(word),
            memory.map(|row| (word(row[1]), word(row[2]))),
        ) {
            (_, Some(("storage", access))) => write!(code, "var<storage, {access}> "),
            (_, Some((space, _))) if !matches!(space, "function" | "handle") => {
                write!(code, "var<{space}> ")
            }
            (Some(keyword), _) if keyword != "parameter" => write!(code, "{keyword} "),
            _ => Ok(()),
        };
        // A use of an abstract constant has the type that it is converted to.
        let shown = if keyword.is_some() { declared } else { node };
        self.row("type_of", shown)?;
        code += &self.typed(shown);
        let value = self.analysis.module().origin.value(Node(shown));
        if let Some(value) = value.filter(|it| *it != self.words(shown)) {
            _ = write!(code, " = {value}");
        }
        if let Some(row) = self.row("member_layout", node) {
            _ = write!(code, "  // offset {}, size {}", row[1], row[2]);
        }
        Some(code)
    }

    /// The layout of `t` if it is a struct, or of the struct that it holds or points to.
    fn struct_within(&mut self, mut t: u32) -> Option<String> {
        while !self.is_struct(t) {
            t = self.row("element_type", t)?[1];
        }
        let mut code = format!("struct {} {{{}\n", self.words(t), self.extent(t));
        let (members, mut end) = (self.rows("member", t), None);
        let pad = |code: &mut String, from: Option<u32>, to: u32| {
            if let Some(bytes) = from
                .and_then(|from| to.checked_sub(from))
                .filter(|&it| it > 0)
            {
                _ = writeln!(code, "    // {} of padding", count(bytes as usize, "byte"));
            }
        };
        for row in members.iter().take(MEMBERS) {
            let layout = self.row("member_layout", row[2]).map(|it| (it[1], it[2]));
            pad(&mut code, end, layout.map_or(0, |(offset, _)| offset));
            let remark = layout.map(|(offset, size)| format!("  // offset {offset}, size {size}"));
            _ = writeln!(
                code,
                "    {},{}",
                self.typed(row[2]),
                remark.unwrap_or_default()
            );
            end = layout.and_then(|(offset, size)| offset.checked_add(size));
        }
        match members.len().checked_sub(MEMBERS + 1) {
            Some(more) => _ = writeln!(code, "    // {}", count(more + 1, "more member")),
            None => pad(
                &mut code,
                end,
                self.row("type_layout", t).map_or(0, |row| row[1]),
            ),
        }
        Some(code + "}")
    }

    fn is_struct(&mut self, t: u32) -> bool {
        self.row("type", t)
            .is_some_and(|row| self.analysis.symbol(row[1]) == "struct")
    }

    /// A comment with the size of the type `t`, if it has one.
    fn extent(&mut self, t: u32) -> String {
        let stride = self
            .row("array_stride", t)
            .map(|row| format!(", stride {}", row[1]));
        let layout = self.row("type_layout", t);
        layout.map_or(String::new(), |row| {
            format!(
                "  // size {}, align {}{}",
                row[1],
                row[2],
                stride.unwrap_or_default()
            )
        })
    }

    fn uniformity(&mut self, node: u32, file: &str) -> Option<Uniformity> {
        // A `var` has many values, and each use of it has its own verdict.
        if self.row("variable", node).is_some() || self.is_only_written(node) {
            return None;
        }
        // The analysis takes all that stands in divergent code for non-uniform, even a constant.
        if self.analysis.module().origin.value(Node(node)).is_some() {
            return Some(Uniformity::Uniform);
        }
        let Some(&fact) = self.facts("non_uniform", node).first() else {
            // Text that has no meaning may hide a cause.
            let is_whole = self.analysis.module().errors.is_empty();
            return (is_whole && self.row("uniform", node).is_some())
                .then_some(Uniformity::Uniform);
        };
        let story = self.analysis.story(fact, DETAIL).ok()?;
        let note = |note: shadelog_rules::Note| Note {
            place: Place::within(file, self.analysis.module().locate(note.at)),
            message: note.message,
        };
        let (notes, omitted) = (story.notes.into_iter().map(note).collect(), story.omitted);
        Some(Uniformity::Varying { notes, omitted })
    }

    /// Whether `e` names memory that is stored to, or a whole that holds such memory.
    fn is_only_written(&mut self, mut e: u32) -> bool {
        while let Some(outer) = self.row("parent", e).map(|row| row[1])
            && let Some(path) = self
                .row("index", outer)
                .or_else(|| self.row("member_access", outer))
            && path[1] == e
        {
            e = outer;
        }
        self.row("write", e).is_some() && self.row("read", e).is_none()
    }

    /// `name: type`.
    fn typed(&mut self, node: u32) -> String {
        let of = self.row("type_of", node).map(|row| self.words(row[1]));
        format!("{}: {}", self.words(node), of.as_deref().unwrap_or("?"))
    }

    fn words(&self, node: u32) -> String {
        self.analysis.module().describe(Node(node))
    }

    /// The facts of the relation `name` whose first cell is `first`. A stopped rule has none.
    fn facts(&mut self, name: &str, first: u32) -> Vec<Fact> {
        let relation = id(self.rules, name);
        let columns = 0..self.rules.program().relation(relation).columns().len();
        let cells = columns
            .map(|column| (column == 0).then_some(first))
            .collect();
        let matching = self
            .analysis
            .database_mut()
            .matching(&Pattern { relation, cells });
        matching.unwrap_or_default()
    }

    fn rows(&mut self, name: &str, first: u32) -> Vec<Vec<u32>> {
        let facts = self.facts(name, first).into_iter();
        facts
            .map(|fact| self.analysis.database().cells(fact).to_vec())
            .collect()
    }

    fn row(&mut self, name: &str, first: u32) -> Option<Vec<u32>> {
        self.rows(name, first).into_iter().next()
    }
}
