//! Rule files, configuration and exported facts of earlier releases work unchanged.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

const RELEASES: [&str; 1] = ["0.1"];

fn folder(release: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/releases")
        .join(release)
}

#[test]
fn a_project_gives_the_findings_that_it_gave() {
    for folder in RELEASES.map(folder) {
        let mut command = Sandbox::new(&[]).command("analyze . --format json");
        let run = Run::from(
            command
                .current_dir(folder.join("project"))
                .output()
                .unwrap(),
        );
        assert_eq!(run.status, 1, "{}", run.transcript());

        let stored = fs::read_to_string(folder.join("findings.jsonl")).unwrap();
        let expected: Vec<Value> = stored
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let json = run.json();
        let all = json["diagnostics"].as_array().unwrap();
        assert!(
            all.iter()
                .all(|it| it["rule"] != "suspicious_rule" && it["rule"] != "unused_function"),
            "{json}"
        );
        let found: Vec<_> = all
            .iter()
            .filter(|it| expected.iter().any(|old| old["rule"] == it["rule"]))
            .collect();
        assert_eq!(found.len(), expected.len(), "{json}");
        for (new, old) in found.into_iter().zip(&expected) {
            assert!(extends(new, old), "{new}\nwas\n{old}");
        }
    }
}

/// Whether `new` is `old`, but for more fields.
fn extends(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(_), Value::Object(fields)) => fields
            .iter()
            .all(|(key, old)| new.get(key).is_some_and(|new| extends(new, old))),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| extends(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn an_exported_folder_gives_the_rows_that_it_gave() {
    for folder in RELEASES.map(folder) {
        let files_in = |inner| {
            let entries = fs::read_dir(folder.join(inner)).unwrap();
            let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
            paths.sort();
            paths
        };
        let mut command = Sandbox::new(&[]).command("run -F export -D - export/schema.dl");
        command
            .args(files_in("export/built-in"))
            .args(files_in("project/lints"))
            .arg("outputs.dl");
        let run = Run::from(command.current_dir(&folder).output().unwrap());
        assert_eq!((run.status, &*run.stderr), (0, ""));
        assert_eq!(
            run.stdout,
            fs::read_to_string(folder.join("outputs.txt")).unwrap()
        );
    }
}
