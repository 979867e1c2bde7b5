//! Works out a project's `shadelog.toml`. Each guess is tried on the shaders before it is kept.

mod flags;
mod packages;
mod plan;
mod preludes;
mod probe;
mod values;

pub use plan::Plan;

use self::probe::Prober;
use crate::input::{self, Exclude, Form, Input};
use crate::outcome::Failure;
use crate::project::Workspace;
use crate::workers::Workers;

/// The configuration for the working folder of `workspace`.
pub fn plan(workspace: &Workspace, workers: &dyn Workers) -> Result<Plan, Failure> {
    let files = &workspace.files;
    let folder = files.working_folder();
    let found = input::find(workspace, vec![Input::named(".")], Exclude::Walked, workers);
    let mut plan = Plan::new(folder.clone());
    let mut shaders = Vec::new();
    for input in &found.inputs {
        // A folder with a configuration of its own is another project.
        let own = workspace
            .project_of(input)
            .map(|it| it.config.folder.clone());
        if Form::of(&input.path) == Some(Form::Wgsl)
            && own.is_ok_and(|own| own.is_none_or(|own| own.holds(folder)))
        {
            let file = files.locate(&input.path);
            shaders.extend(files.text(&file).ok().map(|text| (file, text)));
        }
    }
    packages::find(workspace, &shaders, &mut plan);
    let mut prober = Prober::new(workspace, workers, shaders, &plan)?;
    preludes::find(&mut prober, &mut plan)?;
    prober.leave_out_parts();
    values::find_constants(&prober, &mut plan);
    flags::resolve(&prober, &mut plan);
    values::find_macros(&prober, &mut plan);
    flags::cover(&prober, &mut plan);

    plan.shaders = prober.shaders.len();
    for (shader, trial) in prober
        .shaders
        .iter()
        .zip(prober.all(&plan, &Default::default()))
    {
        let problem = trial.problems.first().map(|it| it.message.clone());
        plan.unresolved
            .extend(problem.map(|it| (shader.file.clone(), it)));
        plan.unknown.extend(trial.supplied.iter().cloned());
    }
    Ok(plan)
}
