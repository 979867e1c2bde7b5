//! Moves the items of each component into it.

use super::ast::{Component, Item};
use crate::{Diagnostic, limits};

/// Leaves no [`Item::End`] in `items`, and gives the mistakes in their nesting.
pub fn components(items: &mut Vec<Item>) -> Vec<Diagnostic> {
    if !items
        .iter()
        .any(|item| matches!(item, Item::Component(_) | Item::End(_)))
    {
        return Vec::new();
    }
    let mut open: Vec<Component> = Vec::new();
    let mut mistakes = Vec::new();
    for item in std::mem::take(items) {
        let whole = match item {
            Item::Component(component) if open.len() == limits::COMPONENT_NESTING => {
                let message = format!("components are nested more than {} deep", open.len());
                return vec![Diagnostic::error(component.span, message)];
            }
            Item::Component(component) => {
                open.push(component);
                continue;
            }
            Item::End(end) => {
                let Some(mut component) = open.pop() else {
                    mistakes.push(Diagnostic::error(end, "this `}` closes nothing"));
                    continue;
                };
                component.span = component.span.to(end);
                Item::Component(component)
            }
            other => other,
        };
        open.last_mut()
            .map_or(&mut *items, |it| &mut it.body)
            .push(whole);
    }
    for component in open {
        mistakes.push(Diagnostic::error(
            component.span,
            "this component is never closed",
        ));
        items.push(Item::Component(component));
    }
    mistakes
}
