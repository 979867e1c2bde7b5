//! Finds the files that declare what a shader uses and lacks.

use std::collections::BTreeSet;

use shadelog_source::contents;

use super::Plan;
use super::probe::Prober;
use crate::files::RealPath;
use crate::outcome::Failure;
use crate::project::Defines;

/// A prelude may lack names in turn, this many times over.
const MOST_ROUNDS: usize = 6;

pub(super) fn find(prober: &mut Prober, plan: &mut Plan) -> Result<(), Failure> {
    let files = &prober.workspace.files;
    // Two whole shaders may well share a name by chance.
    let is_library = |file: &RealPath| {
        files
            .text(file)
            .is_ok_and(|it| !contents::has_entry_point(&it.text))
    };
    let alone = prober.all(plan, &Defines::new());
    for _ in 0..MOST_ROUNDS {
        let mut has_grown = false;
        for (shader, trial) in prober.shaders.iter().zip(prober.all(plan, &Defines::new())) {
            let is_likely = |(file, is_joined): &(&RealPath, &bool)| {
                (**is_joined && !is_library(&shader.file)) || is_library(file)
            };
            for (sibling, _) in trial.siblings.iter().filter(is_likely) {
                let preludes = plan.preludes.entry(shader.file.clone()).or_default();
                if !preludes.contains(sibling) {
                    preludes.insert(0, sibling.clone());
                    prober.forget(shader);
                    has_grown = true;
                }
            }
        }
        if !has_grown {
            break;
        }
        prober.configure(plan)?;
    }
    let joined = prober.all(plan, &Defines::new());
    for ((shader, alone), joined) in prober.shaders.iter().zip(alone).zip(joined) {
        if joined.problems.len() >= alone.problems.len()
            && plan.preludes.remove(&shader.file).is_some()
        {
            prober.forget(shader);
        }
    }
    // A prelude is judged within the shaders that it goes before.
    let of_wholes = plan.preludes.iter().filter(|(file, _)| !is_library(file));
    let parts: BTreeSet<_> = of_wholes
        .flat_map(|(_, preludes)| preludes.clone())
        .collect();
    plan.preludes
        .retain(|file, _| !(parts.contains(file) && is_library(file)));
    prober.configure(plan)
}
