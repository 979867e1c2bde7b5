//! The code that a rule writes, with what it quotes filled in.

use shadelog_facts::{Fragment, Location, Nodes, Patch};

use super::extent::Shape;
use super::grouping::{Form, Skeleton, would_join};
use super::{Editor, layout};
use crate::lower::nodes::Thing;

/// Code on its way to a place.
pub(super) struct Code<'f> {
    fragments: &'f [Fragment],
    /// Its text with a letter for each quote, and the offset of each fragment in that.
    outline: (String, Vec<usize>),
    skeleton: std::cell::OnceCell<Skeleton>,
}

/// How the lines of some code are indented.
#[derive(Clone, Copy, Default)]
pub(super) struct Margin<'t> {
    pub base: &'t str,
    pub step: &'t str,
}

impl<'f> Code<'f> {
    pub fn new(fragments: &'f [Fragment]) -> Self {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for fragment in fragments {
            starts.push(text.len());
            text += match fragment {
                Fragment::Text(words) => words,
                Fragment::Quote(_) => "x",
            };
        }
        Self {
            fragments,
            outline: (text, starts),
            skeleton: Default::default(),
        }
    }

    /// Its form, as an expression.
    pub fn form(&self, editor: &Editor) -> Form {
        match self.fragments {
            [Fragment::Quote(nodes)] => editor.form(*nodes),
            _ => self.skeleton().form(),
        }
    }

    /// Its parts. A line within braces is indented by one more step, and so are those of a quote.
    pub fn write(&self, editor: &Editor, margin: Margin) -> Option<Vec<Patch>> {
        let (mut parts, mut depth) = (Vec::new(), 0_usize);
        for (fragment, &start) in self.fragments.iter().zip(&self.outline.1) {
            let nodes = match fragment {
                Fragment::Text(text) => {
                    parts.push(Patch::New(indented(text, margin, &mut depth)));
                    continue;
                }
                Fragment::Quote(nodes) => *nodes,
            };
            let Some(old) = editor.quoted(nodes) else {
                parts.push(Patch::New((editor.describe)(nodes.first)?));
                continue;
            };
            let form = editor.form(nodes);
            let is_bare = form == Form::Tight
                || (self.skeleton().slot(start).takes(form)
                    && !would_join(&self.outline.0[..start], old.text()));
            parts.extend((!is_bare).then(|| Patch::New("(".to_owned())));
            let (mut rest, deeper) = (old.clone(), margin.step.repeat(depth));
            let lines = layout::later_lines(&old.source.text, old.span.clone());
            for line in lines.take_while(|_| !deeper.is_empty()) {
                let span = std::mem::replace(&mut rest.span.start, line)..line;
                let line = Location {
                    span,
                    ..old.clone()
                };
                parts.extend([Patch::Old(line), Patch::New(deeper.clone())]);
            }
            parts.push(Patch::Old(rest));
            parts.extend((!is_bare).then(|| Patch::New(")".to_owned())));
        }
        Some(parts)
    }

    fn skeleton(&self) -> &Skeleton {
        self.skeleton.get_or_init(|| Skeleton::new(&self.outline.0))
    }
}

/// `text`, with each line indented for the `depth` of braces that it stands in.
fn indented(text: &str, margin: Margin, depth: &mut usize) -> String {
    let mut out = String::new();
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            let depth = depth.saturating_sub(usize::from(line.starts_with('}')));
            out.extend(["\n", margin.base, &margin.step.repeat(depth)]);
        }
        out += line;
        *depth = (*depth + line.matches('{').count()).saturating_sub(line.matches('}').count());
    }
    out
}

impl Editor<'_> {
    /// The text that stands for `nodes` in code: the name of a declaration, and all of anything else.
    pub(super) fn quoted(&self, nodes: Nodes) -> Option<Location> {
        match self.nodes.thing(nodes.first)? {
            Thing::Expr(_) | Thing::Stmt(_) | Thing::Attribute(_) => Some(self.run(nodes)?.0),
            _ if nodes.first != nodes.last => Some(self.run(nodes)?.0),
            Thing::Type(_) => None,
            _ => self.name(nodes.first),
        }
    }

    /// The text from one node to another, if they are neighbours.
    pub(super) fn run(&self, Nodes { first, last }: Nodes) -> Option<(Location, Shape)> {
        if first == last {
            return self.extent(first);
        }
        let ((mut run, shape), (end, _)) = (self.outer_extent(first)?, self.outer_extent(last)?);
        if run.source.name != end.source.name || end.span.start < run.span.end {
            return None;
        }
        run.span.end = end.span.end;
        let mut code = layout::code(&run.source.text, run.span.clone()).flat_map(str::bytes);
        let depth = code.try_fold(0_usize, |depth, byte| match byte {
            b'(' | b'[' | b'{' => Some(depth + 1),
            b')' | b']' | b'}' => depth.checked_sub(1),
            _ => Some(depth),
        });
        drop(code);
        (depth == Some(0)).then_some((run, shape))
    }

    fn form(&self, nodes: Nodes) -> Form {
        match self.nodes.thing(nodes.first) {
            Some(Thing::Expr(id)) if nodes.first == nodes.last => {
                Form::of(self.program.ast.exprs[id].kind)
            }
            _ => Form::Tight,
        }
    }
}
