//! From the rows of a lint's fixes to edits, and the code that its helps show.

use rustc_hash::{FxHashMap, FxHashSet};
use shadelog_datalog::{Annotation, ArgumentKind, Fact, Layer, Reason, Relation, Type};
use shadelog_facts::{Change, Fix, Fragment, InputError, Node, Nodes, Safety, Target};

use crate::contract::fixes::{is_edit, is_fix};
use crate::story::value_in;
use crate::template::{Piece, pieces};
use crate::{Analysis, Lint, Rules};

/// A relation whose rows mend findings.
#[derive(Clone, Copy)]
pub struct Remedy<'r> {
    pub(crate) relation: Relation<'r>,
    annotation: Annotation<'r>,
}

impl<'r> Remedy<'r> {
    /// What it does, placeholders and all.
    pub fn title(self) -> &'r str {
        self.annotation.argument("").map_or("", |it| it.text)
    }

    /// What it declares. A fix that drops a comment is unsafe all the same.
    pub fn safety(self) -> Safety {
        match self.annotation.key() {
            "fix" => Safety::Safe,
            _ => Safety::Unsafe,
        }
    }

    pub(crate) fn is_for(self, lint: Lint) -> bool {
        let is_built_in = |relation: Relation| relation.layer() == Layer::BuiltIn;
        let mut named = self.annotation.arguments().skip(1);
        // A user's lint that hides a built-in one does not get its fixes.
        self.relation.id() == lint.id()
            || (named.any(|it| it.text == lint.name())
                && (is_built_in(lint.relation) || !is_built_in(self.relation)))
    }
}

impl Rules {
    /// The fixes of `lint`, in order of declaration.
    pub fn remedies<'r>(&'r self, lint: Lint<'r>) -> impl Iterator<Item = Remedy<'r>> {
        self.all_remedies().filter(move |it| it.is_for(lint))
    }

    pub(crate) fn all_remedies(&self) -> impl Iterator<Item = Remedy<'_>> {
        self.remedies.iter().filter_map(|&id| {
            let relation = self.program().relation(id);
            Some(Remedy {
                relation,
                annotation: relation.annotations().find(is_fix)?,
            })
        })
    }
}

/// The changes of the rows that agree on a node and a title.
type Drafts = Vec<(Node, String, Vec<Change>)>;

impl<'r> Analysis<'r> {
    /// The fixes for the findings of `lint` that point at `nodes`, by node, the best first.
    pub fn fixes(
        &mut self,
        lint: Lint<'r>,
        nodes: &[Node],
    ) -> Result<FxHashMap<Node, Vec<Fix>>, Box<InputError>> {
        let mut fixes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (rank, remedy) in self.rules.remedies(lint).enumerate() {
            for (at, title, changes) in self.drafts(remedy, &nodes.iter().copied().collect())? {
                let mut seen = FxHashSet::default();
                let distinct = changes.iter().filter(|&change| seen.insert(change));
                let splices: Option<Vec<_>> =
                    distinct.map(|it| self.module().rewrite(it)).collect();
                let fix =
                    splices.and_then(|it| Fix::new(title, remedy.safety(), rank, it.concat()));
                fixes.entry(at).or_default().extend(fix);
            }
        }
        Ok(fixes)
    }

    fn drafts(
        &mut self,
        Remedy {
            relation,
            annotation,
        }: Remedy<'r>,
        nodes: &FxHashSet<Node>,
    ) -> Result<Drafts, Box<InputError>> {
        let rows = self.rows(relation.id())?;
        let asked = rows.filter(|(_, cells)| nodes.contains(&Node(cells[0])));
        let mut rows: Vec<_> = asked.map(|(fact, cells)| (cells.to_vec(), fact)).collect();
        rows.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        let rules_edit = (relation.rules()).any(|rule| rule.annotations().any(|it| is_edit(&it)));
        let title = annotation.argument("").map_or("", |it| it.text);
        let mut drafts = Drafts::new();
        for (cells, fact) in rows {
            let at = Node(cells[0]);
            let column = |name: &str| {
                let mut columns = relation.columns().zip(&cells);
                columns.find_map(|(it, &cell)| (it.name == name).then_some((it.of, cell)))
            };
            let own = relation.annotations().filter(is_edit);
            let mut changes = Vec::from_iter(own.filter_map(|it| self.change(it, at, column)));
            if rules_edit {
                changes.extend(self.changes_of_rule(fact, at)?);
            }
            let title = self.fill(title, column);
            let mut of_node = drafts.iter_mut().rev().take_while(|draft| draft.0 == at);
            match of_node.find(|draft| draft.1 == title) {
                Some(draft) => draft.2.append(&mut changes),
                None => drafts.push((at, title, changes)),
            }
        }
        Ok(drafts)
    }

    /// The edits of the first rule that derives `fact`.
    fn changes_of_rule(&mut self, fact: Fact, at: Node) -> Result<Vec<Change>, Box<InputError>> {
        let step = self.database.derive(fact);
        let step = step.map_err(|stopped| self.explain(*stopped))?;
        let Reason::Rule(rule) = step.reason else {
            return Ok(Vec::new());
        };
        let rule = self.rules.program().rule(rule);
        let change = |edit| self.change(edit, at, |name| value_in(rule, &step, name));
        let edits = rule.annotations().filter(is_edit);
        Ok(edits.filter_map(change).collect())
    }

    fn change(
        &self,
        edit: Annotation,
        at: Node,
        value: impl Fn(&str) -> Option<(Type<'r>, u32)>,
    ) -> Option<Change> {
        let of_kind = |kind| edit.arguments().filter(move |it| it.kind == kind);
        let node = |name| {
            let argument = of_kind(ArgumentKind::Word).find(|it| it.name == name)?;
            Some(Node(value(argument.text)?.1))
        };
        let target = match (edit.key(), node("")) {
            ("rename", Some(node)) => Target::Name(node),
            (_, Some(first)) => Target::Text(Nodes {
                first,
                last: node("through").unwrap_or(first),
            }),
            (_, None) => (node("before").map(Target::Before))
                .or(node("after").map(Target::After))
                .unwrap_or(Target::Top(at)),
        };
        let text = of_kind(ArgumentKind::String).next();
        let code = self.code(text.map_or("", |it| it.text), &value)?;
        Some(Change { target, code })
    }

    /// `template`, with a quote for each placeholder that is a node.
    fn code(
        &self,
        template: &str,
        value: &impl Fn(&str) -> Option<(Type<'r>, u32)>,
    ) -> Option<Vec<Fragment>> {
        let mut code = Vec::new();
        for piece in pieces(template) {
            let text = match piece {
                Piece::Text(text) => text.to_owned(),
                Piece::Placeholder(name) => {
                    let (first, last) = name.split_once("..").unwrap_or((name, name));
                    let ((of, first), (_, last)) = (value(first)?, value(last)?);
                    if self.is_node(of) {
                        let (first, last) = (Node(first), Node(last));
                        code.push(Fragment::Quote(Nodes { first, last }));
                        continue;
                    }
                    self.words(of, first, |it| it.to_string())
                }
                Piece::Unclosed => return None,
            };
            match code.last_mut() {
                Some(Fragment::Text(last)) => *last += &text,
                _ if text.is_empty() => {}
                _ => code.push(Fragment::Text(text)),
            }
        }
        Some(code)
    }

    /// Like [`Analysis::fill`], but the code between backticks is whole, and grouped as it must be.
    pub(crate) fn fill_help(
        &self,
        template: &str,
        value: impl Fn(&str) -> Option<(Type<'r>, u32)>,
    ) -> String {
        let each = template.split('`').enumerate().map(|(index, part)| {
            let code = (index % 2 == 1).then(|| self.code(part, &value)).flatten();
            let code = code.filter(|fragments| fragments.len() > 1);
            (code.and_then(|it| self.module().spell(&it)))
                .unwrap_or_else(|| self.fill(part, &value))
        });
        Vec::from_iter(each).join("`")
    }
}
