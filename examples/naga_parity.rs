//! Compares shadelog on naga IR with naga itself, and with shadelog on the WGSL that the IR came from.
//!
//! ```text
//! cargo build && cargo run --example naga_parity -- target/debug/shadelog FOLDER...
//! ```
//!
//! For each WGSL file that naga can parse, it prints any finding about handles or `Emit`s, any
//! difference between the two compactions, and any function that has uniformity findings in one form
//! only. It exits with 1 if it printed one. A file that naga refuses is tried again without
//! `enable subgroups;` and filters on statements, and both sides then see that text.

#![allow(clippy::print_stdout)]

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, panic};

use naga::compact::KeepUnused;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use rayon::prelude::*;
use serde::Deserialize;
use shadelog_naga::{Encoding, Ir};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const FAULTS: [&str; 6] = [
    "invalid_input",
    "dangling_handle",
    "forward_reference",
    "handle_cycle",
    "unemitted_expression",
    "invalid_emit",
];

/// Something to count, with the details if it is a difference.
type Remark = (&'static str, Option<String>);

fn main() -> Result<ExitCode> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [shadelog, folders @ ..] = &arguments[..] else {
        return Err("usage: naga_parity SHADELOG FOLDER...".into());
    };
    // naga's panics are counted instead.
    panic::set_hook(Box::new(|_| {}));
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(256 << 20)
        .build()?;
    let mut status = ExitCode::SUCCESS;
    for folder in folders {
        let entries = ignore::WalkBuilder::new(folder)
            .standard_filters(false)
            .build();
        let mut files = entries
            .map(|entry| Ok(entry?.into_path()))
            .collect::<Result<Vec<_>>>()?;
        files.retain(|file| {
            file.extension()
                .is_some_and(|extension| extension == "wgsl")
        });
        files.sort();
        let remarks: Result<Vec<_>> = pool.install(|| {
            files
                .par_iter()
                .map(|file| compare(shadelog, file))
                .collect()
        });
        let mut counts = BTreeMap::new();
        for (file, remarks) in files.iter().zip(remarks?) {
            for (kind, details) in remarks {
                *counts.entry(kind).or_insert(0) += 1;
                if let Some(details) = details {
                    println!("{}: {kind}: {details}", file.display());
                    status = ExitCode::FAILURE;
                }
            }
        }
        println!("{}: {} files", folder.display(), files.len());
        counts
            .iter()
            .for_each(|(kind, count)| println!("{count:8} {kind}"));
    }
    Ok(status)
}

fn compare(shadelog: &Path, file: &Path) -> Result<Vec<Remark>> {
    let parse = |source: &str| {
        panic::catch_unwind(|| naga::front::wgsl::parse_str(source).ok())
            .ok()
            .flatten()
    };
    let mut source = fs::read_to_string(file)?;
    let mut remarks = vec![("files compared", None)];
    let module = parse(&source).or_else(|| {
        source = within_nagas_dialect(&source);
        remarks.push(("files compared after changes for naga", None));
        parse(&source)
    });
    let Some(module) = module else {
        return Ok(vec![("files that naga cannot parse", None)]);
    };
    let validate = || {
        Validator::new(ValidationFlags::all(), Capabilities::all())
            .validate(&module)
            .is_ok()
    };
    if !panic::catch_unwind(validate).unwrap_or(false) {
        remarks.push(("files compared that naga's validator refuses", None));
    }

    let folder = tempfile::tempdir()?;
    let ron = folder.path().join("module.ron");
    fs::write(&ron, to_ron(&module)?)?;
    let wgsl = folder.path().join("module.wgsl");
    fs::write(&wgsl, &source)?;
    let in_ir = analyze(shadelog, &ron)?;
    let faults = in_ir.iter().filter(|found| FAULTS.contains(&&*found.rule));
    remarks.extend(faults.map(|found| {
        (
            "handle or emit findings",
            Some(format!("{}: {}", found.rule, found.message)),
        )
    }));
    remarks.push(compactions(shadelog, &ron, &module)?);
    remarks.extend(uniformity(
        &module,
        &in_ir,
        &source,
        &analyze(shadelog, &wgsl)?,
    ));
    Ok(remarks)
}

/// `source` without `enable subgroups;`, which naga refuses although it has the functions, and without
/// `@diagnostic` on blocks and statements.
fn within_nagas_dialect(source: &str) -> String {
    let source = source.replace("enable subgroups;", "");
    let mut pieces = source.split("@diagnostic");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after = piece.split_once(')').map_or("", |(_, after)| after);
        let is_in_function = result.matches('{').count() > result.matches('}').count();
        if is_in_function || after.trim_start().starts_with('{') {
            result += after;
        } else {
            result = result + "@diagnostic" + piece;
        }
    }
    result
}

fn compactions(shadelog: &Path, ron: &Path, module: &naga::Module) -> Result<Remark> {
    let ours = Command::new(shadelog)
        .arg("compact")
        .arg(ron)
        .args(["-o", "-"])
        .output()?;
    let theirs = panic::catch_unwind(|| {
        let mut module = module.clone();
        naga::compact::compact(&mut module, KeepUnused::No);
        module
    });
    let Ok(theirs) = theirs else {
        return Ok(("files on which naga's compact panics", None));
    };
    let (ours, theirs) = (String::from_utf8(ours.stdout)?, to_ron(&theirs)?);
    let line = ours
        .lines()
        .zip(theirs.lines())
        .take_while(|(a, b)| a == b)
        .count()
        + 1;
    Ok(match ours == theirs {
        true => ("compactions that are the same", None),
        false => ("compactions that differ", Some(format!("from line {line}"))),
    })
}

fn uniformity(
    module: &naga::Module,
    in_ir: &[Finding],
    source: &str,
    in_wgsl: &[Finding],
) -> Vec<Remark> {
    if let Some(refusal) = in_wgsl.iter().find(|found| found.rule == "invalid_input") {
        return vec![(
            "files that shadelog refuses as WGSL",
            Some(refusal.message.clone()),
        )];
    }
    let flagged =
        |findings: &[Finding], function: &dyn Fn(&Finding) -> Option<String>| -> BTreeSet<_> {
            let findings = findings
                .iter()
                .filter(|found| found.rule.ends_with("_uniformity"));
            findings
                .map(|found| {
                    format!(
                        "{} in {}",
                        found.rule,
                        function(found).as_deref().unwrap_or("?")
                    )
                })
                .collect()
        };
    let in_ir = flagged(in_ir, &|found| {
        function_named(module, found.entity.as_deref()?)
    });
    let in_wgsl = flagged(in_wgsl, &|found| {
        function_around(source, found.line?, found.column?)
    });
    let both = in_ir
        .intersection(&in_wgsl)
        .map(|_| ("uniformity: (lint, function) pairs in both", None));
    let only_ir = in_ir
        .difference(&in_wgsl)
        .map(|pair| ("uniformity: in IR only", Some(pair.clone())));
    let only_wgsl = in_wgsl
        .difference(&in_ir)
        .map(|pair| ("uniformity: in WGSL only", Some(pair.clone())));
    let same = (in_ir == in_wgsl).then_some(("uniformity: files that agree", None));
    both.chain(only_ir).chain(only_wgsl).chain(same).collect()
}

fn function_named(module: &naga::Module, entity: &str) -> Option<String> {
    let (arena, index) = entity.strip_suffix(']')?.split_once('[')?;
    let index: usize = index.parse().ok()?;
    match arena {
        "functions" => module.functions.iter().nth(index)?.1.name.clone(),
        _ => Some(module.entry_points.get(index)?.name.clone()),
    }
}

/// The name after the last `fn` before a place.
fn function_around(source: &str, line: usize, column: usize) -> Option<String> {
    let earlier = source
        .lines()
        .take(line - 1)
        .map(|line| line.split("//").next().unwrap_or(line).to_owned());
    let before: Vec<_> = earlier
        .chain([source.lines().nth(line - 1)?.chars().take(column).collect()])
        .collect();
    let words = before
        .iter()
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    Some(words.windows(2).rfind(|pair| pair[0] == "fn")?[1].to_owned())
}

fn to_ron(module: &naga::Module) -> Result<String> {
    Ok(Ir::copy(module)?.write(Encoding::Ron)?)
}

#[derive(Deserialize)]
struct Finding {
    rule: String,
    message: String,
    entity: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
}

fn analyze(shadelog: &Path, file: &Path) -> Result<Vec<Finding>> {
    #[derive(Deserialize)]
    struct Report {
        diagnostics: Vec<Finding>,
    }
    let output = Command::new(shadelog)
        .args(["analyze", "--format", "json"])
        .arg(file)
        .output()?;
    Ok(serde_json::from_slice::<Report>(&output.stdout)?.diagnostics)
}
