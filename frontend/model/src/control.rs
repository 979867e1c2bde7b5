//! A function as its front end states it: labelled blocks, and how each ends.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shadelog_facts::{Expr, Function, Node, Operator, Stmt, Variable};

use crate::values::{Detail, Values};
use crate::{Builder, Literal, Of, Val};

/// A block of the function under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(pub(crate) u32);

impl Label {
    /// Takes in whatever follows the end of a block.
    const UNREACHABLE: Self = Self(0);
    pub(crate) const ENTRY: Self = Self(1);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct Draft {
    pub source: Node,
    /// When it was entered, counting from 1.
    pub rank: u32,
    /// Its stretch of [`Body::targets`]: true before false, and the default before the cases.
    pub targets: Range<usize>,
    /// Its `"branch"` or `"switch"`.
    pub test: Option<Val>,
    /// The block that the front end's phis know it as.
    pub known_as: Label,
}

pub(crate) struct Local {
    pub pointer: Val,
    pub variable: Variable,
    /// Whether its address is used for more than to load and store.
    pub escapes: bool,
}

pub(crate) struct Body {
    pub function: Function,
    pub drafts: Vec<Draft>,
    pub targets: Vec<Label>,
    /// The literals of each `"switch"`, each with the position of its edge.
    pub cases: Vec<(Label, (usize, Val))>,
    pub current: Label,
    entered: u32,
    pub locals: Vec<Local>,
    pub phis: Vec<(Label, Val)>,
    /// What each of those is after each block.
    pub phi_inputs: FxHashMap<(Val, Label), Val>,
    /// Parameters and inputs.
    pub arrivals: Vec<(Label, Val)>,
    pub code: Vec<(Label, Val)>,
    pub statements: Vec<(Label, Stmt)>,
    pub expressions: Vec<(Label, (Expr, Val))>,
}

impl Body {
    pub fn new(function: Function) -> Self {
        let mut body = Self {
            function,
            drafts: Vec::new(),
            targets: Vec::new(),
            cases: Vec::new(),
            current: Label::ENTRY,
            entered: 1,
            locals: Vec::new(),
            phis: Vec::new(),
            phi_inputs: FxHashMap::default(),
            arrivals: Vec::new(),
            code: Vec::new(),
            statements: Vec::new(),
            expressions: Vec::new(),
        };
        for _ in [Label::UNREACHABLE, Label::ENTRY] {
            let label = body.label(function.into());
            body.drafts[label.index()].rank = 1;
        }
        body
    }

    pub fn label(&mut self, source: Node) -> Label {
        let label = Label(self.drafts.len() as u32);
        self.drafts.push(Draft {
            source,
            rank: 0,
            targets: 0..0,
            test: None,
            known_as: label,
        });
        label
    }

    /// A new empty block, whose one edge leads to `target`.
    pub fn relay(&mut self, source: Node, rank: u32, target: Label) -> Label {
        let label = self.label(source);
        let draft = &mut self.drafts[label.index()];
        (draft.rank, draft.targets) = (rank, self.targets.len()..self.targets.len() + 1);
        self.targets.push(target);
        label
    }

    /// The place among the locals of the one that `pointer` points into.
    pub fn local(&self, pointer: Val, values: &Values) -> Option<usize> {
        let root = values[pointer].root?;
        let Detail::Local(_, at) = values[root].detail else {
            return None;
        };
        (self.locals.get(at as usize)?.pointer == root).then_some(at as usize)
    }

    /// The same, if that local is put in SSA form.
    pub fn promoted(&self, pointer: Val, values: &Values) -> Option<usize> {
        self.local(pointer, values)
            .filter(|&at| !self.locals[at].escapes)
    }

    /// Notes a use of `operand` that may keep it or hand it on.
    #[inline]
    pub fn expose(&mut self, operand: Val, values: &Values) {
        if let Some(at) = self.local(operand, values) {
            self.locals[at].escapes = true;
        }
    }
}

/// Blocks. After the end of one, the code is unreachable until another is entered.
impl Builder<'_> {
    /// A new block that has the place of `source`.
    pub fn label(&mut self, source: Node) -> Label {
        (self.body.as_mut()).map_or(Label::UNREACHABLE, |body| body.label(source))
    }

    /// The block that instructions go to.
    pub fn current(&self) -> Label {
        (self.body.as_ref()).map_or(Label::UNREACHABLE, |body| body.current)
    }

    /// Goes on in `label`. As far as the edges allow, blocks are ordered as they are entered.
    pub fn enter(&mut self, label: Label) {
        let Some(body) = &mut self.body else { return };
        body.entered += 1;
        body.current = match &mut body.drafts[label.index()].rank {
            rank @ 0 => {
                *rank = body.entered;
                label
            }
            _ => Label::UNREACHABLE,
        };
    }

    /// Ends the block with a plain edge.
    pub fn jump(&mut self, target: Label) {
        self.close(&[target], None);
    }

    /// Ends the block with a choice of two edges.
    pub fn branch(&mut self, condition: Val, if_true: Label, if_false: Label, source: Node) {
        if let Some(Literal::Bool(holds)) = self.values.literal(condition) {
            return self.jump(if holds { if_true } else { if_false });
        }
        let test = self.push(Operator::Branch, &[condition], Of::untyped(source));
        self.close(&[if_true, if_false], Some(test));
    }

    /// Ends the block with the edge of the case that equals `selector`, or else with `default`.
    pub fn switch(&mut self, selector: Val, cases: &[(Val, Label)], default: Label, source: Node) {
        let literal = |v| self.values.literal(v);
        if literal(selector).is_some() && cases.iter().all(|&(v, _)| literal(v).is_some()) {
            let chosen = cases
                .iter()
                .find(|&&(v, _)| literal(v) == literal(selector));
            return self.jump(chosen.map_or(default, |&(_, target)| target));
        }
        if cases.iter().all(|&(_, target)| target == default) {
            return self.jump(default);
        }
        let test = self.push(Operator::Switch, &[selector], Of::untyped(source));
        let Some(body) = &mut self.body else { return };
        let mut targets = vec![default];
        let mut positions = FxHashMap::from_iter([(default, 0)]);
        for &(label, target) in cases {
            let position = *positions.entry(target).or_insert_with(|| {
                targets.push(target);
                targets.len() - 1
            });
            body.cases.push((body.current, (position, label)));
        }
        self.close(&targets, Some(test));
    }

    /// Ends the block with a `"return"`.
    pub fn leave(&mut self, result: Option<Val>, source: Node) {
        self.push(Operator::Return, result.as_slice(), Of::untyped(source));
        self.stop();
    }

    /// Ends the block with no edge out.
    pub fn stop(&mut self) {
        self.close(&[], None);
    }

    fn close(&mut self, targets: &[Label], test: Option<Val>) {
        let Some(body) = &mut self.body else { return };
        let current = std::mem::replace(&mut body.current, Label::UNREACHABLE);
        let start = body.targets.len();
        body.targets.extend_from_slice(targets);
        let draft = &mut body.drafts[current.index()];
        (draft.targets, draft.test) = (start..body.targets.len(), test);
    }
}
