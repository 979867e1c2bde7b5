//! A scratch folder to run shadelog in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

/// What a finished process left.
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        for (name, text) in files {
            sandbox.write(name, text);
        }
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// shadelog with `arguments`, which are split at spaces, and with all three streams piped.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shadelog"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    pub fn run_with_stdin(&self, arguments: &str, input: &[u8]) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// The findings of `analyze`, each as `file:line:column severity rule`.
    pub fn findings(&self, arguments: &str) -> Vec<String> {
        self.run(&format!("analyze --format json {arguments}"))
            .findings()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code().expect("no signal ends it"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}", self.transcript()))
    }

    pub fn findings(&self) -> Vec<String> {
        let brief = |found: &Value| {
            let [file, severity, rule] =
                ["file", "severity", "rule"].map(|key| found[key].as_str().unwrap());
            format!(
                "{file}:{}:{} {severity} {rule}",
                found["line"], found["column"]
            )
        };
        self.json()["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .map(brief)
            .collect()
    }

    /// Both streams and the status, for a snapshot.
    pub fn transcript(&self) -> String {
        let Self {
            status,
            stdout,
            stderr,
        } = self;
        format!("{stdout}--- stderr\n{stderr}--- status {status}")
    }
}
