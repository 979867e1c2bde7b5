//! Decides where each step goes when it fails.
//!
//! That is the nearest step with more rows to offer, unless nothing from here on reads what it
//! and the steps since have bound: then another row would change nothing, and it is skipped.

use super::{Action, Register, Step};

/// A step, with what the analysis needs to know about it.
pub struct Draft {
    pub step: Step,
    /// Whether it can offer more than one row.
    pub choice: bool,
    pub reads: Vec<Register>,
    /// The first register that it or a later step writes.
    pub writes_from: Register,
}

struct Choice {
    position: usize,
    /// The last step that reads what was bound from this one until the next choice.
    needed_until: usize,
}

pub fn link(drafts: &mut [Draft]) {
    let mut needed_until = vec![0; drafts.len()];
    for (position, draft) in drafts.iter().enumerate() {
        for &register in &draft.reads {
            if let Some(writer) = drafts
                .partition_point(|draft| draft.writes_from <= register)
                .checked_sub(1)
            {
                needed_until[writer] = position;
            }
        }
    }

    let mut choices: Vec<Choice> = Vec::new();
    let mut aggregates = Vec::new();
    for position in 0..drafts.len() {
        let action = drafts[position].step.action;
        let mut needed = needed_until[position];
        if action == Action::End {
            let (begin, height): (usize, _) = aggregates.pop().expect("an aggregate has begun");
            choices.truncate(height);
            drafts[begin].step.index = position as u32;
            needed = needed_until[begin];
        }
        while choices
            .pop_if(|choice| choice.needed_until < position)
            .is_some()
        {}
        drafts[position].step.back = choices
            .last()
            .map_or(u32::MAX, |choice| choice.position as u32);

        if action == Action::Begin {
            // The body comes back here when it has no more rows.
            aggregates.push((position, choices.len()));
            choices.push(Choice {
                position,
                needed_until: usize::MAX,
            });
        } else if drafts[position].choice {
            choices.push(Choice {
                position,
                needed_until: needed,
            });
        } else if let Some(choice) = choices.last_mut() {
            choice.needed_until = choice.needed_until.max(needed);
        }
    }
}
