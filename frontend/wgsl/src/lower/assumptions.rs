//! Facts about `// shadelog: assume(…)`.

use super::Writer;
use crate::check::assumptions::AssumedKind;

impl Writer<'_> {
    pub(super) fn assumptions(&mut self) {
        let (program, nodes) = (self.program, &self.nodes);
        for &condition in &program.assumptions {
            let (at, span) = (nodes.assumed(condition), program.assumed[condition].span);
            self.facts.assumption(at);
            let around = program.ast.functions.iter().find(|(_, function)| {
                let body = program.ast.stmts[function.body].span;
                body.start < span.start && span.end < body.end
            });
            if let Some((function, _)) = around {
                self.facts.assumption_in(at, nodes.function(function));
            }
        }
        for (id, part) in program.assumed.iter() {
            let at = nodes.assumed(id);
            match &part.kind {
                AssumedKind::Number(n) => self.facts.assumed_number(at, n.cast_signed()),
                AssumedKind::Name(name, members) => {
                    let members = self.facts.symbol(members);
                    self.facts.assumed_name(at, *name, members);
                }
                AssumedKind::Length(name) => self.facts.assumed_length(at, *name),
                AssumedKind::Not(operand) => self.facts.assumed_not(at, nodes.assumed(*operand)),
                AssumedKind::Binary(op, left, right) => {
                    let op = self.facts.symbol(op.spelling());
                    let [left, right] = [*left, *right].map(|it| nodes.assumed(it));
                    self.facts.assumed_binary(at, op, left, right);
                }
            }
        }
    }
}
