//! Which files are read, and how.

use std::fs::File;

use insta::assert_snapshot;

use crate::sandbox::{BARRIER, NO_POW, POW, Sandbox};

/// The ways in which editors save `text`.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    vec![
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
        crlf.into_bytes(),
    ]
}

#[test]
fn encodings_change_nothing() {
    let shader = "/* 😀é */ fn f(x: f32) { _ = pow(x, x);\n\t_ = pow(x, 2.0); }\n";
    let config = "rules = [\"no_pow.dl\"]\n[lints]\nno_pow = \"error\"\n";
    let files = [
        ("a.wgsl", shader),
        ("no_pow.dl", NO_POW),
        ("shadelog.toml", config),
    ];
    let plain = Sandbox::new(&files);
    let expected = ["a.wgsl:1:29 error no_pow", "a.wgsl:2:6 error no_pow"];
    assert_eq!(plain.findings("a.wgsl"), expected);
    for (name, text) in files {
        for bytes in encodings(text) {
            let sandbox = Sandbox::new(&files);
            sandbox.write(name, bytes);
            assert_eq!(
                sandbox.run("analyze .").stdout,
                plain.run("analyze .").stdout
            );
        }
    }
}

#[test]
fn bad_files_name_their_cause_and_stop_no_other() {
    let sandbox = Sandbox::new(&[("GOOD.WGSL", BARRIER), ("empty.wgsl", ""), ("a.glsl", "")]);
    sandbox.write("latin1.wgsl", b"// ok\n// caf\xe9\n");
    sandbox.write("junk.wgsl", b"\x7fELF\0\0\xff");
    File::create(sandbox.path("huge.wgsl"))
        .unwrap()
        .set_len(65 << 20)
        .unwrap();
    let run = sandbox.run("analyze . a.glsl --allow all");
    assert_snapshot!(run.transcript());
    let found = sandbox.findings(". missing.wgsl");
    assert!(found.contains(&"GOOD.WGSL:4:9 error barrier_uniformity".to_owned()));
    assert!(found.contains(&"missing.wgsl:null:null error invalid_input".to_owned()));
}

#[cfg(unix)]
#[test]
fn devices_and_looping_links_are_harmless() {
    let sandbox = Sandbox::project("", &[("in/a.wgsl", POW)]);
    for (target, link) in [
        ("..", "in/up"),
        ("self.wgsl", "self.wgsl"),
        ("/dev/zero", "z.wgsl"),
    ] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    assert_eq!(sandbox.findings("."), ["in/a.wgsl:2:12 warning no_pow"]);
    assert_eq!(sandbox.run("analyze self.wgsl").status, 2);
    assert!(
        sandbox
            .run("analyze z.wgsl")
            .stdout
            .contains("not a regular file")
    );

    let endless = File::open("/dev/zero").unwrap();
    let output = sandbox
        .command("analyze -")
        .stdin(endless)
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("limit of 64 MiB"));
}

#[test]
fn standard_input_belongs_to_the_project_of_its_name() {
    let sandbox = Sandbox::new(&[("in/shadelog.toml", "rules = [\".\"]"), ("in/a.dl", NO_POW)]);
    let findings = |arguments: &str| {
        let arguments = format!("analyze --format json {arguments}");
        sandbox
            .run_with_stdin(&arguments, format!("{POW}{BARRIER}").as_bytes())
            .findings()
    };
    let unnamed = findings("- --allow unused_function");
    assert_eq!(unnamed, ["<stdin>:7:9 error barrier_uniformity"]);
    let named = findings("- --stdin-name in/new.wgsl --allow all --enable no_pow");
    assert_eq!(named, ["in/new.wgsl:2:12 warning no_pow"]);
}

#[test]
fn walks_follow_gitignore_outside_a_checkout() {
    let sandbox = Sandbox::project("", &[(".gitignore", "target/\n*.gen.wgsl\n")]);
    for name in [
        "b.wgsl",
        "a/c.wesl",
        "target/d.wgsl",
        "a/e.gen.wgsl",
        ".hidden/f.wgsl",
    ] {
        sandbox.write(name, POW);
    }
    sandbox.write("package.json", "{\"name\": \"x\"}");
    sandbox.write("scene.ron", "(entities: [])");
    let walked = ["a/c.wesl:2:12 warning no_pow", "b.wgsl:2:12 warning no_pow"];
    assert_eq!(sandbox.findings("."), walked);
    assert_eq!(sandbox.findings("a"), walked[..1]);
    assert_eq!(sandbox.findings("target/d.wgsl").len(), 1);
    assert_eq!(
        sandbox.run("analyze .").stderr,
        "Analysed 2 files: 2 warnings.\n"
    );
}

#[test]
fn a_gitignore_above_a_checkout_does_not_count() {
    let files = [
        (".gitignore", "*.wgsl"),
        ("repo/.git/HEAD", ""),
        ("repo/a.wgsl", POW),
    ];
    assert_eq!(Sandbox::project("", &files).findings("repo").len(), 1);
}

#[test]
fn a_file_that_is_reached_twice_is_analysed_once() {
    let sandbox = Sandbox::project("", &[("in/a.wgsl", POW)]);
    let found = sandbox.findings(". in/../in/a.wgsl ./in/a.wgsl");
    assert_eq!(found, ["in/../in/a.wgsl:2:12 warning no_pow"]);
}

#[test]
fn an_empty_folder_passes_and_says_so() {
    let run = Sandbox::new(&[]).run("analyze .");
    assert_eq!((run.status, &*run.stderr), (0, "Found no shaders.\n"));
}
