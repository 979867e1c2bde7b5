//! A lowered module: its facts, and the way back to what the user wrote.

use crate::{
    Change, CompiledFrom, Facts, Fragment, Function, InputError, Location, Node, Nodes, Splice,
    Symbols, Target,
};

/// What a front end makes of its input.
pub struct Module {
    /// The rows.
    pub facts: Facts,
    /// The places of the nodes.
    pub origin: Box<dyn Origin>,
    /// The stretches of text in which the author has turned a lint off.
    pub suppressions: Vec<Suppression>,
    /// The faults that the front end went on past. The rows state what it could still make out.
    pub errors: Vec<InputError>,
}

/// The model of a function would be larger than the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge(pub Function);

impl Module {
    /// The rows of the model, which `facts` lacks. `symbols` must extend those of `facts`, and gains
    /// what these rows need. From here on the module knows the places of the model's nodes.
    pub fn model(&self, symbols: &mut Symbols) -> Result<Facts, TooLarge> {
        let mut model = self.facts.sequel(std::mem::take(symbols));
        let outcome = self.origin.model(&mut model);
        *symbols = model.take_symbols();
        self.facts.adopt_places(&mut model);
        outcome.map(|()| model)
    }

    /// The place of `node`, or `None` if a rule made the id up or the node is written nowhere.
    pub fn locate(&self, node: Node) -> Option<Location> {
        self.origin.locate(self.facts.anchor(node))
    }

    /// The place in another language's source that `node` came from.
    pub fn compiled_from(&self, node: Node) -> Option<CompiledFrom> {
        self.origin.compiled_from(self.facts.anchor(node))
    }

    /// A few words on one line that stand for `node` in a message.
    pub fn describe(&self, node: Node) -> String {
        let described = self.origin.describe(self.facts.anchor(node));
        described.unwrap_or_else(|| node.0.to_string())
    }

    /// What `change` does to the module's files, if it can be made there.
    pub fn rewrite(&self, change: &Change) -> Option<Vec<Splice>> {
        let anchor = |node| self.facts.anchor(node);
        let target = match change.target {
            Target::Text(nodes) => Target::Text(self.anchors(nodes)),
            Target::Name(node) => Target::Name(anchor(node)),
            Target::Before(node) => Target::Before(anchor(node)),
            Target::After(node) => Target::After(anchor(node)),
            Target::Top(node) => Target::Top(anchor(node)),
        };
        let code = self.anchored(&change.code);
        self.origin.rewrite(&Change { target, code })
    }

    /// `code` on one line, if the module has a text to quote.
    pub fn spell(&self, code: &[Fragment]) -> Option<String> {
        self.origin.spell(&self.anchored(code))
    }

    fn anchored(&self, code: &[Fragment]) -> Vec<Fragment> {
        let each = code.iter().map(|fragment| match fragment {
            Fragment::Quote(nodes) => Fragment::Quote(self.anchors(*nodes)),
            text => text.clone(),
        });
        each.collect()
    }

    fn anchors(&self, Nodes { first, last }: Nodes) -> Nodes {
        let [first, last] = [first, last].map(|node| self.facts.anchor(node));
        Nodes { first, last }
    }
}

/// A name in the text, with what it stands for.
pub struct Mention {
    /// Where it is written.
    pub at: Location,
    /// The variable, function, member or type.
    pub of: Option<Node>,
    /// Where the name is declared, unless it is predeclared.
    pub declared: Option<Location>,
}

/// Maps the ids that a front end reserved back to its input. Its methods must accept any id, and
/// may put their work off until the first call: most modules have no findings.
pub trait Origin: Send + Sync {
    /// The place of `node`.
    fn locate(&self, node: Node) -> Option<Location>;

    /// The name of `node`, or its text cut to a few words.
    fn describe(&self, node: Node) -> Option<String>;

    /// The value of `node`, for people, if it is a constant.
    fn value(&self, _node: Node) -> Option<String> {
        None
    }

    /// The names in the module's text, for an editor.
    fn mentions(&self) -> Vec<Mention> {
        Vec::new()
    }

    /// Writes the model of the module. Most runs never need it.
    fn model(&self, _facts: &mut Facts) -> Result<(), TooLarge> {
        Ok(())
    }

    /// All the text of `node`, of which its place may be only the name or the first line.
    fn extent(&self, node: Node) -> Option<Location> {
        self.locate(node)
    }

    /// What `change` does to the text, if there is one that can be changed.
    fn rewrite(&self, _change: &Change) -> Option<Vec<Splice>> {
        None
    }

    /// `code` on one line, with the text of the nodes that it quotes.
    fn spell(&self, _code: &[Fragment]) -> Option<String> {
        None
    }

    /// The place that `node` was compiled from, if the module records it.
    fn compiled_from(&self, _node: Node) -> Option<CompiledFrom> {
        None
    }
}

/// A request in the source to change a lint's severity within a stretch of text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suppression {
    /// The lint's name, where it is written.
    pub lint: Location,
    /// `off`, `info`, `warning` or `error`.
    pub severity: &'static str,
    /// The text that it covers. Of several that cover a finding, the shortest holds.
    pub range: Location,
}
