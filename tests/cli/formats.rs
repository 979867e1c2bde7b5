//! The five output formats.

use insta::assert_snapshot;

use crate::sandbox::{POW, Sandbox};

/// A story that runs against the order of lines and into another file, with a warning after it.
fn story() -> Sandbox {
    let main = "\
import package::fog::density;

fn shade(x: f32) -> f32 { return density(x); }

fn main() -> f32 {
    let größe = shade(1.0);
    return pow(größe, 2.0);
}
";
    let fog = "fn density(x: f32) -> f32 {\n    return exp(-x);\n}\n";
    Sandbox::project("", &[("main.wesl", main), ("fog.wesl", fog)])
}

/// `main` reaches `exp` through `length` functions.
fn chain(length: usize) -> Sandbox {
    let links = (1..length).map(|n| format!("fn f{n}() {{ f{}(); }}\n", n + 1));
    let last = format!("fn f{length}() {{ _ = exp(1.0); }}\nfn main() {{ f1(); }}\n");
    Sandbox::project("", &[("a.wgsl", &(links.collect::<String>() + &last))])
}

#[test]
fn human_numbers_the_story_and_puts_errors_last() {
    assert_snapshot!(story().run("analyze .").transcript());
}

#[test]
fn short() {
    assert_snapshot!(story().run("analyze . --format short").transcript());
}

#[test]
fn json() {
    assert_snapshot!(story().run("analyze . --format json").transcript());
}

#[test]
fn github() {
    assert_snapshot!(story().run("analyze . --format github").transcript());
}

#[test]
fn sarif() {
    let mut document = story().run("analyze . --format sarif").json();
    let version = document["runs"][0]["tool"]["driver"]["semanticVersion"].take();
    assert_eq!(version, env!("CARGO_PKG_VERSION"));
    assert_snapshot!(format!("{document:#}"));
}

#[test]
fn only_human_shortens_a_long_chain() {
    let sandbox = chain(40);
    assert_snapshot!(sandbox.run("analyze a.wgsl").stdout);
    let json = sandbox.run("analyze a.wgsl --format json").json();
    assert_eq!(
        json["diagnostics"][0]["notes"].as_array().unwrap().len(),
        40
    );
}

#[test]
fn nested_labels_each_keep_an_underline() {
    let text = "fn f() -> f32 { return exp(exp(1.0)); }\nfn main() { _ = f(); }\n";
    let rules = r#"
        @[lint(severity = "info", message = "nested")]
        .decl nested(at: Node)
        @[note("the same place")] @[note("the argument", at = inner)]
        nested(outer) :- builtin_call(inner, _), argument(outer, _, inner).
    "#;
    let sandbox = Sandbox::new(&[("a.wgsl", text), ("nested.dl", rules)]);
    assert_snapshot!(sandbox.run("analyze a.wgsl --rules nested.dl").transcript());
}

#[test]
fn many_findings_on_one_line_stay_readable() {
    let text = format!("fn f(x: f32) {{ {} }}", "_ = pow(x, 2.0); ".repeat(2000));
    let run = Sandbox::project("", &[("a.wgsl", &text)]).run("analyze a.wgsl");
    assert_eq!(run.stdout.matches("warning[no_pow]").count(), 2000);
    assert_eq!(run.stdout.matches("help:").count(), 10);
    assert!(run.stdout.lines().all(|line| line.chars().count() < 120));
    assert!(run.stdout.contains("a.wgsl:1:34003: warning[no_pow]"));
}

#[test]
fn an_error_at_the_end_of_the_text_is_shown() {
    for text in ["fn f() {", "fn f() {\n", "fn f() {\r\n\r\n"] {
        let run = Sandbox::new(&[("a.wgsl", text)]).run("analyze a.wgsl");
        assert_eq!(run.status, 2);
        assert!(run.stdout.contains("╭─[a.wgsl:"), "{}", run.stdout);
    }
}

#[cfg(unix)]
#[test]
fn no_format_lets_a_hazard_through() {
    let hazards = [
        '\u{1b}', '\u{7}', '\u{7f}', '\u{9b}', '\u{202e}', '\u{2066}',
    ];
    let all = String::from_iter(hazards);
    let sandbox = Sandbox::project("", &[]);
    sandbox.write(
        &format!("a{all}.wgsl"),
        POW.replace("return", &format!("/* {all} */ return")),
    );
    sandbox.write("b.wgsl", format!("fn {all}"));
    for format in ["human", "short", "json", "sarif", "github"] {
        let run = sandbox.run(&format!("analyze . --format {format}"));
        assert!(run.stdout.contains("no_pow") && run.stdout.contains("invalid_input"));
        assert!(!run.transcript().contains(hazards), "{format}");
    }
    let name = &sandbox.run("analyze . --format json").json()["diagnostics"][0]["file"];
    assert_eq!(*name, format!("a{all}.wgsl"));
    let usage = sandbox.run(&format!("analyze --{all}"));
    assert_eq!((usage.status, usage.stderr.contains(hazards)), (2, false));
}

#[cfg(unix)]
#[test]
fn file_names_are_escaped_as_each_format_asks() {
    let name = "50% [a],b:é#.wgsl";
    let sandbox = Sandbox::project("", &[(name, POW)]);
    let github = sandbox.run("analyze . --format github").stdout;
    assert!(
        github.contains(",file=50%25 [a]%2Cb%3Aé#.wgsl,"),
        "{github}"
    );

    let uri = |path: &std::path::Path| {
        let output = sandbox.command("analyze --format sarif").arg(path).output();
        let document = crate::sandbox::Run::from(output.unwrap()).json();
        let location = &document["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        location["artifactLocation"]["uri"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let encoded = "50%25%20%5Ba%5D%2Cb%3A%C3%A9%23.wgsl";
    assert_eq!(uri(name.as_ref()), encoded);
    let absolute = uri(&sandbox.path(name));
    assert!(
        absolute.starts_with("file:///") && absolute.ends_with(encoded),
        "{absolute}"
    );
}

#[test]
fn a_closed_pipe_is_quiet() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = story();
    let mut command = sandbox.command("analyze . --format json");
    let output = command.stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn timings_give_each_phase_and_rule() {
    let run = story().run("analyze . --format json --timings");
    assert_eq!(run.findings().len(), 2);
    assert!(run.stderr.contains("evaluate rules"));
    assert!(
        run.stderr.contains(" 1  no_pow (lints/no_pow.dl:4)"),
        "{}",
        run.stderr
    );
}

#[test]
fn completions_know_the_options() {
    let run = Sandbox::new(&[]).run("completions bash");
    assert!(run.status == 0 && run.stdout.contains("--stdin-name"));
}
