//! Reads `@[demand]` and `@[given]`.

use crate::{Annotation, ArgumentKind, Diagnostic, Relation};

/// The sets of columns by which `relation` can be asked for, the preferred first.
pub(super) fn declared(relation: Relation) -> Result<Vec<u64>, Box<Diagnostic>> {
    if let Some(columns) = given(relation)? {
        return Ok(vec![columns]);
    }
    let mut modes = Vec::new();
    for annotation in relation.annotations().filter(|it| it.key() == "demand") {
        let each_alone = 0..relation.columns().len();
        let named = match columns(relation, annotation)? {
            0 => each_alone.map(|column| 1 << column).collect(),
            columns => vec![columns],
        };
        for mode in named {
            if !modes.contains(&mode) {
                modes.push(mode);
            }
        }
    }
    Ok(modes)
}

/// The columns that the readers of `relation` give it.
pub(super) fn given(relation: Relation) -> Result<Option<u64>, Box<Diagnostic>> {
    let Some(annotation) = relation.annotation("given") else {
        return Ok(None);
    };
    match columns(relation, annotation)? {
        0 => Err(Diagnostic::error(annotation.span(), "expected `@[given(column, …)]`").into()),
        columns => Ok(Some(columns)),
    }
}

fn columns(relation: Relation, annotation: Annotation) -> Result<u64, Box<Diagnostic>> {
    let key = annotation.key();
    let malformed = |span| Diagnostic::error(span, format!("expected `@[{key}(column, …)]`"));
    if !annotation.is_readable() {
        return Err(malformed(annotation.span()).into());
    }
    let names = || relation.columns().map(|column| column.name);
    let mut columns = 0;
    for argument in annotation.arguments() {
        if argument.kind != ArgumentKind::Word || !argument.name.is_empty() {
            return Err(malformed(argument.span).into());
        }
        let Some(column) = names().position(|name| name == argument.text) else {
            let message = format!("`{}` has no column `{}`", relation.name(), argument.text);
            let error = Diagnostic::error(argument.span, message);
            return Err(error.suggest(argument.text, names()).into());
        };
        columns |= 1 << column;
    }
    Ok(columns)
}
