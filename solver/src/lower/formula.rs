//! Conjunctions and disjunctions of linear constraints.

use smallvec::SmallVec;

use crate::linear::Linear;
use crate::system::Relation;

/// Each comes after its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Formula(u32);

impl Formula {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub type Parts = SmallVec<[Formula; 6]>;

#[derive(Debug)]
pub enum Shape {
    Row(Linear, Relation),
    All(Parts),
    Any(Parts),
}

pub struct Formulas(Vec<Shape>);

impl Default for Formulas {
    fn default() -> Self {
        let mut shapes = Vec::with_capacity(48);
        shapes.extend([Shape::All(Parts::new()), Shape::Any(Parts::new())]);
        Self(shapes)
    }
}

impl Formulas {
    pub fn shapes(&self) -> &[Shape] {
        &self.0
    }

    fn add(&mut self, shape: Shape) -> Formula {
        self.0.push(shape);
        Formula(self.0.len() as u32 - 1)
    }

    pub fn not_negative(&mut self, form: Linear) -> Formula {
        match form.as_constant() {
            Some(0..) => Formula::TRUE,
            Some(_) => Formula::FALSE,
            None => self.add(Shape::Row(form, Relation::NotNegative)),
        }
    }

    pub fn zero(&mut self, form: Linear) -> Formula {
        match form.as_constant() {
            Some(0) => Formula::TRUE,
            Some(_) => Formula::FALSE,
            None => self.add(Shape::Row(form, Relation::IsZero)),
        }
    }

    pub fn not_zero(&mut self, form: Linear) -> Formula {
        let sides = [form.times(-1), form].map(|side| self.not_negative(side + -1));
        self.any(sides)
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        self.join(parts, [Formula::TRUE, Formula::FALSE], Shape::All)
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        self.join(parts, [Formula::FALSE, Formula::TRUE], Shape::Any)
    }

    fn join(
        &mut self,
        parts: impl IntoIterator<Item = Formula>,
        [neutral, decisive]: [Formula; 2],
        shape: fn(Parts) -> Shape,
    ) -> Formula {
        let parts: Parts = parts.into_iter().filter(|&it| it != neutral).collect();
        match parts[..] {
            [] => neutral,
            [only] => only,
            _ if parts.contains(&decisive) => decisive,
            _ => self.add(shape(parts)),
        }
    }

    /// Whether `model` meets `formula`. `truths` keeps what is known of that, by formula.
    pub fn holds(&self, formula: Formula, model: &[i64], truths: &mut [Option<bool>]) -> bool {
        if let Some(known) = truths[formula.index()] {
            return known;
        }
        let holds = match &self.0[formula.index()] {
            Shape::Row(form, Relation::IsZero) => form.value(model) == 0,
            Shape::Row(form, Relation::NotNegative) => form.value(model) >= 0,
            Shape::All(parts) => parts.iter().all(|&it| self.holds(it, model, truths)),
            Shape::Any(parts) => parts.iter().any(|&it| self.holds(it, model, truths)),
        };
        truths[formula.index()] = Some(holds);
        holds
    }
}
