//! A scratch folder to run shadelog in, and the rules that these tests share.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A warning at each call of `pow`.
pub const NO_POW: &str = r#"
@[lint(severity = "warning", message = "`{name}` is slow", help = "multiply instead")]
.decl no_pow(at: Node, name: symbol)
no_pow(at, name) :- builtin_call(at, name), name = "pow".
"#;

/// An error at each call in `main` that leads to `exp`, with the calls between as its story.
pub const LEADS_TO_EXP: &str = r#"
.decl costly(f: Function)
@[note("`{f}` calls `exp`", at = c)]
costly(f) :- builtin_call(c, "exp"), in_function(c, f).
@[note("`{f}` calls `{g}`", at = c)]
costly(f) :- call(c, g), costly(g), in_function(c, f).

@[lint(severity = "error", message = "`{g}` leads to `exp`", label = "called here", help = "use a table")]
.decl leads_to_exp(at: Node, g: Function)
leads_to_exp(c, g) :- function(f, "main"), in_function(c, f), call(c, g), costly(g).
"#;

/// A shader whose only finding is `no_pow`, at 2:12.
pub const POW: &str = "fn square(x: f32) -> f32 {\n    return pow(x, 2.0);\n}\n";

/// A shader whose only finding is `barrier_uniformity`, at 4:9.
pub const BARRIER: &str = "\
@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        workgroupBarrier();
    }
}
";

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

    /// A project with the two shared lints. `config` is the rest of its configuration.
    pub fn project(config: &str, files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new(files);
        sandbox.write("lints/no_pow.dl", NO_POW);
        sandbox.write("lints/leads_to_exp.dl", LEADS_TO_EXP);
        sandbox.write("shadelog.toml", format!("rules = [\"lints\"]\n{config}"));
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
