//! Fixes the inputs of a run.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use shadelog_facts::{Safety, Source};

use super::rounds::{Fixed, to_fixpoint};
use crate::analysis::Run;
use crate::baseline::{Baseline, Baselines};
use crate::files::{RealPath, read};
use crate::input::{Found, Input};
use crate::outcome::Failure;
use crate::project::Workspace;
use crate::workers::{self, Workers};

/// A fix in one file may bring a finding in another. This ends fixes that feed each other so.
const MOST_PASSES: usize = 20;

/// A run that fixes what it can, in memory.
pub struct Fixer<'a> {
    /// The greatest risk that a fix may have.
    pub most: Safety,
    /// Which findings are known, and so left as they are.
    pub baselines: Baselines<'a>,
    /// What shares the files out.
    pub workers: &'a dyn Workers,
}

/// An input that fixes have changed.
pub struct Rewritten {
    /// The input, as it was found.
    pub input: Input,
    /// The bytes that the fixes were made for.
    pub old: Arc<Vec<u8>>,
    /// What it is to hold, in the same encoding.
    pub new: Vec<u8>,
    /// How many findings that fixes.
    pub count: usize,
}

/// What a [`Fixer`] has done.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// The findings that it fixed.
    pub findings: usize,
    /// The files that it changed.
    pub files: usize,
    /// The findings whose fixes it did not keep.
    pub refused: usize,
    /// The files in which it reached a limit.
    pub cut_short: usize,
}

/// An input, on its way.
struct Job {
    index: usize,
    file: RealPath,
    bytes: Arc<Vec<u8>>,
    source: Arc<Source>,
    readers: Vec<RealPath>,
}

impl Fixer<'_> {
    /// Fixes what `analyse` reports of the inputs. Gives what it then still reports, and the new
    /// contents, which from now on stand in for their files in `workspace`.
    pub fn run(
        &self,
        workspace: &mut Workspace,
        mut found: Found,
        analyse: impl Fn(&Workspace, Found) -> Result<Run, Failure>,
    ) -> Result<(Run, Vec<Rewritten>), Failure> {
        let baseline = self.baselines.load(workspace, &found.inputs)?;
        let (mut rewritten, mut cut_short) = (BTreeMap::new(), HashSet::new());
        let mut run = analyse(workspace, found.clone())?;
        for pass in 1..=MOST_PASSES {
            let mut jobs = self.jobs(workspace, &found.inputs, &run, pass == 1);
            jobs.retain(|job| !cut_short.contains(&job.index));
            let mut has_changed = false;
            for (job, fixed) in self.fix_all(workspace, jobs, &baseline) {
                cut_short.extend((fixed.is_cut_short || pass == MOST_PASSES).then_some(job.index));
                if fixed.count == 0 {
                    continue;
                }
                let input = &mut found.inputs[job.index];
                let entry = rewritten.entry(job.index).or_insert_with(|| Rewritten {
                    input: input.clone(),
                    old: job.bytes,
                    new: Vec::new(),
                    count: 0,
                });
                entry.new = encode_like(&entry.old, &fixed.text);
                entry.count += fixed.count;
                input.give(entry.new.clone());
                has_changed = true;
            }
            if has_changed {
                run = analyse(workspace, found.clone())?;
            }
            if !has_changed || !workspace.files.has_imports() {
                break;
            }
        }
        let mut tally = Tally {
            findings: rewritten.values().map(|it| it.count).sum(),
            files: rewritten.len(),
            refused: 0,
            cut_short: cut_short.len(),
        };
        let unfinished = Vec::from_iter(cut_short.iter().map(|&index| &*found.inputs[index].name));
        for one in &mut run.diagnostics {
            let offered = one.fixes.len();
            (one.fixes).retain(|fix| fix.safety > self.most || unfinished.contains(&fix.file()));
            tally.refused += usize::from(one.fixes.len() < offered);
        }
        run.fixed = Some(tally);
        Ok((run, rewritten.into_values().collect()))
    }

    /// The inputs that `run` has a fix for.
    fn jobs(&self, workspace: &Workspace, inputs: &[Input], run: &Run, is_first: bool) -> Vec<Job> {
        let files = &workspace.files;
        let fixes = run.diagnostics.iter().flat_map(|it| &it.fixes);
        let open = fixes.filter(|fix| fix.safety <= self.most);
        let names: HashSet<_> = open.map(|fix| fix.file()).collect();
        let due: HashSet<_> = names.iter().map(|it| files.locate(it.as_ref())).collect();
        let located = Vec::from_iter(inputs.iter().map(|input| files.locate(&input.path)));
        if is_first {
            let given: HashSet<_> = located.iter().collect();
            workspace.find_readers(&due, |file| given.contains(file));
        }
        let job = |(index, file): (usize, RealPath)| {
            let input = &inputs[index];
            let bytes = input.bytes(files.system()).ok()?;
            Some(Job {
                index,
                source: read::decode(&input.name, &bytes).ok()?,
                readers: files.readers(&file),
                file,
                bytes,
            })
        };
        let located = located.into_iter().enumerate();
        let due = located.filter(|(_, file)| due.contains(file));
        due.filter_map(job).collect()
    }

    /// A file that others read is checked with those, and so has the workspace to itself.
    fn fix_all(
        &self,
        workspace: &mut Workspace,
        jobs: Vec<Job>,
        baseline: &Baseline,
    ) -> Vec<(Job, Fixed)> {
        let (lone, shared): (Vec<_>, _) = jobs.into_iter().partition(|it| it.readers.is_empty());
        let most = self.most;
        let results = workers::map(self.workers, &lone, |job| {
            let analyse = &mut |text: &_| workspace.findings_with(&job.file, text, &[], baseline);
            to_fixpoint(Arc::clone(&job.source), most, analyse)
        });
        let mut done = Vec::new();
        let mut finish = |workspace: &mut Workspace, job: Job, fixed: Option<Fixed>| {
            let changed = |it: &Fixed| Source::written(&job.source.name, &it.text);
            let text = fixed.as_ref().map_or(Arc::clone(&job.source), changed);
            workspace.set_buffer(&job.file, Some(text));
            done.extend(fixed.map(|fixed| (job, fixed)));
        };
        for (job, fixed) in lone.into_iter().zip(results) {
            finish(workspace, job, fixed);
        }
        for job in shared {
            let fixed = to_fixpoint(Arc::clone(&job.source), most, &mut |text| {
                workspace.set_buffer(&job.file, Some(Arc::clone(text)));
                workspace.findings_with(&job.file, text, &job.readers, baseline)
            });
            finish(workspace, job, fixed);
        }
        done
    }
}

/// `text` in the encoding of the `old` bytes, with their byte-order mark.
fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(old).unwrap_or((UTF_8, 0));
    let mut bytes = old[..mark].to_vec();
    match encoding {
        _ if encoding == UTF_8 => bytes.extend(text.as_bytes()),
        _ if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        _ => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
    }
    bytes
}
