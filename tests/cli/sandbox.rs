//! The rules and shaders that these tests share, and a sandbox that has the rules.

pub use crate::common::{Run, Sandbox};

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

impl Sandbox {
    /// A project with the two shared lints. `config` is the rest of its configuration.
    pub fn project(config: &str, files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new(files);
        sandbox.write("lints/no_pow.dl", NO_POW);
        sandbox.write("lints/leads_to_exp.dl", LEADS_TO_EXP);
        sandbox.write("shadelog.toml", format!("rules = [\"lints\"]\n{config}"));
        sandbox
    }
}

/// `length` functions that call each other in turn, each with a barrier that diverges.
pub fn divergent_chain(length: usize) -> String {
    let link = |n| {
        format!(
            "fn f{n}(x: u32) {{ if x == 0u {{ workgroupBarrier(); }} f{}(x); }}\n",
            n + 1
        )
    };
    let entry = "@compute @workgroup_size(64)\nfn main(@builtin(local_invocation_index) lane: u32) { f0(lane); }";
    let links: String = (0..length).map(link).collect();
    format!("{links}fn f{length}(x: u32) {{}}\n{entry}")
}
