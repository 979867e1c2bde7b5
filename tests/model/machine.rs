//! Runs the model of one of `programs`. Its users of locals never look at memory, so a wrong phi
//! gives another result than the same program in another format.

use std::collections::BTreeMap;

use shadelog_facts::Relation::*;

use crate::rows::Rows;

type Map<T> = BTreeMap<u32, T>;

#[derive(Clone, Debug)]
enum Datum {
    Number(u32),
    Parts(Vec<Datum>),
    /// A variable, and the path into it.
    Pointer(u32, Vec<usize>),
}

impl Datum {
    fn number(&self) -> u32 {
        match *self {
            Self::Number(n) => n,
            _ => panic!("{self:?} is no number"),
        }
    }

    /// The part at `path`. A zero stands for a composite of zeros.
    fn at(&mut self, path: &[usize]) -> &mut Self {
        path.iter().fold(self, |whole, &step| {
            if let Self::Number(0) = whole {
                *whole = Self::Parts(vec![Self::Number(0); 4]);
            }
            match whole {
                Self::Parts(parts) => &mut parts[step],
                _ => panic!("{whole:?} has no parts"),
            }
        })
    }

    fn part(&self, index: &Self) -> Self {
        self.clone().at(&[index.number() as usize]).clone()
    }

    fn combine(&self, other: &Self, op: &str) -> Self {
        let (a, b) = match (self, other) {
            (&Self::Number(a), &Self::Number(b)) => (a, b),
            (Self::Parts(parts), _) => {
                let lanes = parts.iter().enumerate().map(|(n, part)| match other {
                    Self::Parts(others) => part.combine(&others[n], op),
                    scalar => part.combine(scalar, op),
                });
                return Self::Parts(lanes.collect());
            }
            _ => panic!("{self:?} {op} {other:?}"),
        };
        Self::Number(match op {
            "add" => a.wrapping_add(b),
            "subtract" => a.wrapping_sub(b),
            "multiply" => a.wrapping_mul(b),
            "and" => a & b,
            "or" => a | b,
            "xor" => a ^ b,
            "less" => (a < b).into(),
            "less_equal" => (a <= b).into(),
            "equal" => (a == b).into(),
            "not_equal" => (a != b).into(),
            _ => panic!("no program has `{op}`"),
        })
    }
}

struct Machine<'a> {
    rows: &'a Rows,
    operators: Map<&'a str>,
    operands: Map<Vec<u32>>,
    code: Map<Vec<u32>>,
    phi_inputs: BTreeMap<(u32, u32), u32>,
    results: Map<Datum>,
    memory: Map<Datum>,
    roots: Map<u32>,
    steps: usize,
}

/// What the function with two parameters gives for `arguments`.
pub fn run(rows: &Rows, arguments: &[u32; 2]) -> u32 {
    let literals = rows.all(LiteralInt).chain(rows.all(LiteralBool));
    let mut machine = Machine {
        rows,
        operators: rows.operators(),
        operands: Rows::lists(rows.all(Operand)),
        code: rows.code(),
        phi_inputs: (rows.all(PhiInput).map(|[phi, b, x]| ((phi, b), x))).collect(),
        results: literals.map(|[v, n]| (v, Datum::Number(n))).collect(),
        memory: Map::new(),
        roots: rows.map(PointerRoot),
        steps: 0,
    };
    for [variable, x] in rows.all(InitialValue) {
        let first = machine.value(x);
        machine.memory.insert(variable, first);
    }
    let is_subject = |[_, entry]: &[u32; 2]| {
        let code = machine.code.get(entry).into_iter().flatten();
        code.filter(|v| machine.operators[v] == "parameter").count() == 2
    };
    let [subject, _] = rows.all(EntryBlock).find(is_subject).unwrap();
    (machine.call(subject, arguments.map(Datum::Number).into())).number()
}

impl Machine<'_> {
    fn call(&mut self, function: u32, arguments: Vec<Datum>) -> Datum {
        let mut arguments = arguments.into_iter();
        let (mut from, mut block) = (0, self.rows.map(EntryBlock)[&function]);
        loop {
            self.steps += 1;
            assert!(self.steps < 10_000, "the program does not end");
            let mut code = self.code.get(&block).cloned().unwrap_or_default();
            let phis = code.partition_point(|v| self.operators[v] == "phi");
            let input = |phi| (phi, self.value(self.phi_inputs[&(phi, from)]));
            let merged = Vec::from_iter(code.drain(..phis).map(input));
            self.results.extend(merged);
            for v in code {
                let result = match self.operators[&v] {
                    "parameter" => arguments.next().unwrap(),
                    "return" => return self.value(self.operands[&v][0]),
                    _ => self.compute(v),
                };
                self.results.insert(v, result);
            }
            (from, block) = (block, self.next(block));
        }
    }

    fn next(&mut self, block: u32) -> u32 {
        let rows = self.rows;
        let mut number = |v| self.value(v).number();
        let mut branches = rows
            .all(BranchEdge)
            .filter(|[from, _, _, _]| *from == block);
        if let Some([_, to, _, _]) = branches.find(|&[_, _, test, holds]| number(test) == holds) {
            return to;
        }
        let mut cases = rows.all(CaseEdge).filter(|[from, _, _, _]| *from == block);
        match cases.find(|&[_, _, selector, label]| number(selector) == number(label)) {
            Some([_, to, _, _]) => to,
            None => *(rows.map(DefaultEdge).get(&block)).unwrap_or(&rows.map(BlockEdge)[&block]),
        }
    }

    fn value(&mut self, v: u32) -> Datum {
        let known = self.results.get(&v).cloned();
        known.unwrap_or_else(|| self.compute(v))
    }

    fn memory(&mut self, pointer: &Datum) -> &mut Datum {
        let Datum::Pointer(variable, path) = pointer else {
            panic!("{pointer:?} is no pointer");
        };
        self.memory
            .entry(*variable)
            .or_insert(Datum::Number(0))
            .at(path)
    }

    fn compute(&mut self, v: u32) -> Datum {
        let operands = self.operands.get(&v).cloned().unwrap_or_default();
        let operands = Vec::from_iter(operands.into_iter().map(|x| self.value(x)));
        match (self.operators[&v], &operands[..]) {
            ("zero" | "undefined" | "branch" | "switch", _) => Datum::Number(0),
            ("variable", []) => Datum::Pointer(self.roots[&v], Vec::new()),
            ("member" | "element" | "component", [Datum::Pointer(variable, path), index]) => {
                Datum::Pointer(*variable, [path, &[index.number() as usize][..]].concat())
            }
            ("load", [pointer]) => self.memory(pointer).clone(),
            ("store" | "declare", [pointer, x]) => {
                std::mem::replace(self.memory(pointer), x.clone())
            }
            ("call", _) => self.call(self.rows.map(Callee)[&v], operands),
            ("construct", _) => Datum::Parts(operands),
            ("splat", [scalar]) => Datum::Parts(vec![scalar.clone(); 4]),
            ("extract", [whole, index]) => whole.part(index),
            ("swizzle", [whole, lanes @ ..]) => {
                Datum::Parts(lanes.iter().map(|lane| whole.part(lane)).collect())
            }
            ("insert", [whole, index, part]) => {
                let mut copy = whole.clone();
                *copy.at(&[index.number() as usize]) = part.clone();
                copy
            }
            ("select", [no, yes, test]) => [no, yes][test.number() as usize].clone(),
            ("not", [test]) => Datum::Number(test.number() ^ 1),
            (op, [left, right]) => left.combine(right, op),
            (op, _) => panic!("no program has `{op}`"),
        }
    }
}
