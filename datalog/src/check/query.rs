//! Turns a query into a relation and its rules.

use super::clause::{Draft, Part};
use super::{Checker, counted};
use crate::limits;
use crate::program::*;
use crate::syntax::ast::{self, Term};

impl<'s> Checker<'s> {
    /// Adds a relation whose columns are the variables of `body`, less those that start with `_`.
    pub(super) fn query(&mut self, body: &Term<'s>) {
        let mut names = Vec::new();
        body.variables(false, &mut |name| {
            let new = names.len() <= limits::COLUMNS
                && names
                    .iter()
                    .all(|other: &ast::Name| other.text != name.text);
            names.extend((new && !name.text.starts_with('_')).then_some(name));
        });
        if names.len() > limits::COLUMNS {
            return self.error(
                body.span,
                format!(
                    "a query may show {} at most",
                    counted(limits::COLUMNS, "variable")
                ),
            );
        }
        names.sort_by_key(|name| name.span);

        let relation = RelationId(self.program.data.relations.len() as u32);
        let mut types: Vec<Option<TypeId>> = vec![None; names.len()];
        let mut clauses = Vec::new();
        for conjunction in self.alternatives(body, 1) {
            let Some(mut clause) = self.clause(None, &conjunction, &[]) else {
                return;
            };
            let mut operands = Vec::new();
            for (name, column) in names.iter().zip(&mut types) {
                let found = clause
                    .variables
                    .iter()
                    .position(|v| v.outermost && v.name == name.text);
                let of = found
                    .and_then(|index| clause.variables[index].inferred.as_ref())
                    .map(|known| known.of);
                *column = of.and_then(|of| self.join_types(&[of, column.unwrap_or(of)]));
                let Some(index) = found.filter(|_| column.is_some()) else {
                    let message = format!(
                        "every alternative must give `{}` a value of one type",
                        name.text
                    );
                    return self.error(name.span, message);
                };
                operands.push((Operand::of_variable(index), name.span));
            }
            clause.head = Some(Part::atom(LiteralKind::Atom, relation, operands, body.span));
            clauses.push(clause);
        }
        let column = |(name, of): (&ast::Name, TypeId)| ColumnData {
            name: self.program.copy_text(name.span),
            doc: Text::default(),
            of,
            like: of,
        };
        let columns: Vec<_> = names
            .iter()
            .zip(types.into_iter().flatten())
            .map(column)
            .collect();
        let (name, columns) = (
            self.program.add_text("query"),
            self.program.data.columns.add(columns),
        );
        self.program.data.relations.add([RelationData {
            name,
            ..RelationData::new(body.span, columns)
        }]);
        for clause in clauses {
            self.add(Draft {
                clause,
                span: body.span,
                annotations: Vec::new(),
                stated: false,
            });
        }
    }
}
