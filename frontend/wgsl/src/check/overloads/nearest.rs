//! Where no overload fits: the one that the author most likely meant, and the argument at fault.

use super::resolve::Miss;
use super::{Bindings, Call, Leaf, Match, Overload, Parameter, Pattern, Pointee, Scalars, Usage};
use crate::check::Checker;
use crate::check::misfit::{Fit, Nearest, Wanted};
use crate::check::textures::{Takes, TextureKind};
use crate::check::types::{Scalar, Shape, TypeId};

/// No overload has more parameters, so later arguments say nothing of which was meant.
const MOST_ARGUMENTS: usize = 16;

struct Attempt {
    cost: usize,
    overload: &'static Overload,
    bindings: Bindings,
    fit: Fit,
}

impl Checker<'_> {
    /// Any of the first `anchors` arguments may be the one that the others should follow.
    pub(in crate::check) fn nearest(&mut self, call: &Call, anchors: usize) -> Option<Nearest> {
        let anchors = anchors.min(call.arguments.len()).clamp(1, 4);
        let attempts =
            (0..anchors).flat_map(|anchor| call.overloads.iter().map(move |o| (o, anchor)));
        let best = attempts
            .map(|(overload, anchor)| self.attempt(overload, call, anchor))
            .min_by_key(|attempt| attempt.cost)?;
        let overload = best.overload;
        let mut settled = Match {
            overload,
            bindings: best.bindings,
            is_const: false,
        };
        let scalar = best.bindings.scalar;
        let scalar = scalar.and_then(|scalar| overload.scalars.best_for(scalar, false));
        let first = call
            .arguments
            .first()
            .and_then(|&ty| self.out.types.leaf(ty));
        settled.bindings.scalar = scalar.or(likeliest(overload.scalars, first));
        let count = overload.arity(call.given, call.arguments.len());
        let parameters = (0..count.min(MOST_ARGUMENTS))
            .map(|position| {
                let (name, pattern) = overload.parameter(position);
                let given = call.arguments.get(position).copied();
                (name, self.wanted(&mut settled, pattern, given))
            })
            .collect();
        let template = overload
            .template
            .map(|pattern| self.wanted(&mut settled, pattern, call.template));
        Some(Nearest {
            template,
            parameters,
            fit: best.fit,
        })
    }

    /// Matches the argument at `anchor` first, and adds up how far the others are off.
    fn attempt(&self, overload: &'static Overload, call: &Call, anchor: usize) -> Attempt {
        let (mut bindings, given) = (call.given, call.arguments.len());
        let count = overload.arity(bindings, given);
        let mut fit = (count != given).then_some(Fit::Count(count));
        let mut cost = if count == given {
            0
        } else {
            11 + count.abs_diff(given).min(4)
        };
        if self.bind_template(overload, call, &mut bindings).is_err() {
            (cost, fit) = (cost + 100, Some(Fit::Template));
        }
        // The other parameters follow the texture.
        let is_texture = |(_, pattern): &Parameter| matches!(pattern, Pattern::Texture(..));
        let anchor = overload
            .parameters
            .iter()
            .position(is_texture)
            .unwrap_or(anchor);
        let shared = count.min(given).min(MOST_ARGUMENTS);
        let others = (0..shared).filter(|&position| position != anchor);
        for position in (anchor < shared)
            .then_some(anchor)
            .into_iter()
            .chain(others)
        {
            let (pattern, ty) = (overload.parameter(position).1, call.arguments[position]);
            let Err(miss) = self.bind_type(overload, pattern, ty, &mut bindings) else {
                continue;
            };
            let is_float = self.out.types.leaf(ty).is_some_and(Scalar::is_float);
            cost += match (miss, pattern) {
                // Making a float of an integer loses less than the reverse.
                (Miss::Scalar, _) => 3 + usize::from(is_float),
                (Miss::Shape, _) => 6,
                // The kind of texture says most about what was meant.
                (Miss::Kind, Pattern::Texture(..)) => 40,
                // The first argument is seldom the one of the wrong kind.
                (Miss::Kind, _) => 10 + usize::from(position == 0),
            };
            fit = fit.or(Some(Fit::Argument(position)));
        }
        Attempt {
            cost,
            overload,
            bindings,
            fit: fit.unwrap_or(Fit::Argument(0)),
        }
    }

    /// What `pattern` asks for, with all that is still open taken from the argument `given`.
    fn wanted(&mut self, settled: &mut Match, pattern: Pattern, given: Option<TypeId>) -> Wanted {
        let fits = |ty: &TypeId| {
            let mut bindings = settled.bindings;
            (self.bind_type(settled.overload, pattern, *ty, &mut bindings)).is_ok()
        };
        let words = match (pattern, given.filter(fits)) {
            (Pattern::Numeric(form, leaf), _) => {
                let offered = given.and_then(|ty| self.out.types.shape(ty));
                let offered = offered.unwrap_or(Shape::scalar(Scalar::AbstractInt));
                let (columns, rows) = settled.bindings.extent(form, offered);
                let scalar = settled.leaf(leaf, offered.scalar).or(match leaf {
                    Leaf::Among(scalars) => likeliest(scalars, Some(offered.scalar)),
                    _ => None,
                });
                return Wanted::Type(self.out.types.shaped(Shape {
                    columns,
                    rows,
                    scalar: scalar.unwrap_or(Scalar::F32),
                }));
            }
            (_, Some(ty)) => return Wanted::Type(ty),
            (Pattern::Texture(kinds, usage), _) => match settled.bindings.texture {
                Some(texture) => textures(&[texture.kind], usage),
                None => textures(kinds, usage),
            },
            (Pattern::Named(name), _) => format!("`{name}`"),
            (Pattern::Pointer(spaces, pointee), _) => {
                let target = match pointee {
                    Pointee::RuntimeArray => "a runtime-sized array",
                    Pointee::Atomic => "a writable atomic",
                    Pointee::AtomicPair => "a writable `atomic<vec2u>`",
                    Pointee::Constructible => "a value of fixed size",
                    Pointee::Buffer => "a `buffer`",
                    Pointee::Named(name) => &format!("a `{name}`"),
                    Pointee::Any => "memory",
                };
                match spaces {
                    [only] => format!("a pointer to {target} in `{}` memory", only.word()),
                    _ => format!("a pointer to {target}"),
                }
            }
            (Pattern::Cooperative, _) => "a cooperative matrix".to_owned(),
            (Pattern::Any, _) => "any type".to_owned(),
        };
        Wanted::Words(words)
    }
}

/// The member that is most likely wanted in place of `offered`.
fn likeliest(scalars: Scalars, offered: Option<Scalar>) -> Option<Scalar> {
    if offered.is_some_and(Scalar::is_unsigned) && scalars.has(Scalar::I32) {
        return Some(Scalar::I32);
    }
    let usual = [
        Scalar::F32,
        Scalar::I32,
        Scalar::U32,
        Scalar::Bool,
        Scalar::F16,
    ];
    usual.into_iter().find(|&scalar| scalars.has(scalar))
}

fn textures(kinds: &[TextureKind], usage: Usage) -> String {
    let spell = |kind: &TextureKind| match (usage, kind.takes()) {
        (Usage::Filter, Takes::SampledType) => format!("`{}<f32>`", kind.name()),
        _ => format!("`{}`", kind.name()),
    };
    let names: Vec<_> = kinds.iter().take(3).map(spell).collect();
    let more = if kinds.len() > 3 { " or the like" } else { "" };
    let access = match usage {
        Usage::Read => " with `read` or `read_write` access",
        Usage::Write => " with `write` or `read_write` access",
        Usage::Query | Usage::Filter => "",
    };
    format!("{}{more}{access}", names.join(" or "))
}
