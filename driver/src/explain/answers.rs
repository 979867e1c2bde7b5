//! The answers to a query.

use serde::Serialize;
use shadelog_datalog::{Fact, Relation};

use super::{Cell, Explainer};
use crate::outcome::Failure;

/// The values of a query's variables.
pub struct Answers<'r> {
    /// Its columns are the variables.
    pub relation: Relation<'r>,
    /// In order of value.
    pub facts: Vec<Fact>,
}

#[derive(Serialize)]
struct Document<'r> {
    columns: Vec<&'r str>,
    rows: Vec<Vec<Cell>>,
}

impl<'r> Answers<'r> {
    /// Answers the query that the rules of `explainer` were compiled with.
    pub fn of(explainer: &mut Explainer<'r>) -> Result<Self, Failure> {
        let relation = explainer.program().query().expect("the query was compiled");
        explainer.evaluate(|database| database.compute(relation.id()))?;
        let database = explainer.database();
        let mut facts: Vec<_> = database.facts(relation.id()).collect();
        facts.sort_by(|&a, &b| database.values(a).cmp(database.values(b)));
        Ok(Self { relation, facts })
    }

    /// The names of the variables.
    pub fn columns(&self) -> Vec<&'r str> {
        self.relation.columns().map(|it| it.name).collect()
    }

    /// `{"columns": [NAME], "rows": [[CELL]]}`.
    pub fn document(&self, explainer: &mut Explainer) -> Result<impl Serialize + use<'r>, Failure> {
        let row = |&fact| explainer.row(fact, Explainer::cell).into_iter().collect();
        Ok(Document {
            columns: self.columns(),
            rows: self.facts.iter().map(row).collect::<Result<_, _>>()?,
        })
    }
}
