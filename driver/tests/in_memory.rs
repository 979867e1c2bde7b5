//! The driver on a file system in memory and one thread: all that a client without a disk has.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::iter::from_fn;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadelog_driver::analysis::{Batch, Timings};
use shadelog_driver::baseline::Baselines;
use shadelog_driver::files::{Entry, FileSystem, Kind, Metadata};
use shadelog_driver::input::{self, Exclude, Input};
use shadelog_driver::project::{Levels, Options, Workspace};
use shadelog_driver::session::{Role, Session};
use shadelog_driver::workers::Serial;

const NO_POW: &str = r#"
    @[lint(severity = "warning", message = "slow")]
    .decl no_pow(at: Node)
    no_pow(at) :- builtin_call(at, "pow").
"#;
const POW: &str = "fn square(x: f32) -> f32 { return pow(x, 2.0); }";
const IMPORTER: &str = "import package::lib::square; fn f() { _ = square(1.0); }";

/// Texts by absolute path. The working folder is the root.
struct Memory(BTreeMap<PathBuf, String>);

impl FileSystem for Memory {
    fn real_path(&self, path: &Path) -> PathBuf {
        let mut real = PathBuf::from("/");
        for part in path.iter().filter(|&part| part != ".") {
            if part == ".." {
                real.pop();
            } else {
                real.push(part);
            }
        }
        real
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let path = self.real_path(path);
        let first = self.0.range(path.clone()..).next();
        let (file, text) = first
            .filter(|(file, _)| file.starts_with(&path))
            .ok_or(io::ErrorKind::NotFound)?;
        Ok(Metadata {
            kind: if *file == path {
                Kind::File
            } else {
                Kind::Folder
            },
            length: text.len() as u64,
            modified: None,
        })
    }

    fn read(&self, path: &Path, most: u64, into: &mut Vec<u8>) -> io::Result<()> {
        into.extend(self.0[&self.real_path(path)].bytes().take(most as usize));
        Ok(())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let folder = self.real_path(folder);
        let names =
            (self.0.keys()).filter_map(|file| file.strip_prefix(&folder).ok()?.iter().next());
        let entry = |name| {
            let kind = self.metadata(&folder.join(name))?.kind;
            Ok(Entry {
                name: std::ffi::OsStr::to_owned(name),
                kind,
            })
        };
        BTreeSet::from_iter(names).into_iter().map(entry).collect()
    }

    fn user_ignore_file(&self) -> Option<PathBuf> {
        Some("/home/ignore".into())
    }
}

fn workspace(files: &[(&str, &str)]) -> Workspace {
    let shared = [
        ("shadelog.toml", "rules = [\"no_pow.dl\"]"),
        ("no_pow.dl", NO_POW),
    ];
    let files = shared.iter().chain(files);
    let files = files.map(|(name, text)| (Path::new("/").join(name), text.to_string()));
    Workspace::new(
        Arc::new(Memory(files.collect())),
        Options::default(),
        Levels::default(),
    )
}

/// The files of the findings in `folder`.
fn blamed(workspace: &Workspace, folder: &str) -> Vec<String> {
    let batch = Batch {
        workspace,
        detail: None,
        baselines: Baselines::Configured,
        workers: &Serial,
        timings: &Timings::default(),
        progress: &|_| (),
    };
    let found = input::find(
        workspace,
        vec![Input::named(folder)],
        Exclude::Walked,
        &Serial,
    );
    let found = batch.run(found).unwrap().diagnostics;
    found
        .iter()
        .map(|it| it.place.file().unwrap().replace('\\', "/"))
        .collect()
}

#[test]
fn a_walk_follows_every_kind_of_ignore_file_in_its_order() {
    let files = [
        ("home/ignore", "user*.wgsl"),
        (".gitignore", "*.wgsl"),
        ("main/.git/info/exclude", "private.wgsl\n!user_kept.wgsl"),
        ("main/.git/worktrees/tree/commondir", "../..\n"),
        ("tree/.git", "gitdir: /main/.git/worktrees/tree\n"),
        ("tree/.gitignore", "gen*.wgsl\r\n/top.wgsl\r\n!.shown\r\n"),
        ("tree/in/.gitignore", "!gen_kept.wgsl"),
        ("tree/.ignore", "!gen_searched.wgsl"),
    ];
    let kept = [
        ".shown/a",
        "gen_searched",
        "in/gen_kept",
        "in/top",
        "user_kept",
    ];
    let skipped = [".hidden/a", "gen", "in/gen", "private", "top", "user"];
    let path = |name| format!("tree/{name}.wgsl");
    let shaders: Vec<_> = kept.into_iter().chain(skipped).map(path).collect();
    let shaders = shaders.iter().map(|name| (name.as_str(), POW));
    let workspace = workspace(&Vec::from_iter(shaders.chain(files)));
    assert_eq!(blamed(&workspace, "tree"), kept.map(path));
    assert_eq!(
        blamed(&workspace, "tree/in"),
        ["in/gen_kept", "in/top"].map(path)
    );
}

#[test]
fn projects_that_name_the_same_rule_files_share_them() {
    let same = "rules = [\"../no_pow.dl\"]";
    let off = "rules = [\"..\"]\nlints.no_pow = \"off\"";
    let workspace = workspace(&[
        ("a/shadelog.toml", same),
        ("b/shadelog.toml", off),
        ("c/shadelog.toml", ""),
        ("a/x.wgsl", POW),
        ("b/x.wgsl", POW),
        ("c/x.wgsl", POW),
    ]);
    assert_eq!(blamed(&workspace, "."), ["a/x.wgsl"]);
    let [a, b, c] = ["a/x.wgsl", "b/x.wgsl", "c/x.wgsl"].map(|name| {
        let project = workspace.project_of(&Input::named(name)).unwrap();
        Arc::clone(&workspace.ruleset(&project).unwrap().rules)
    });
    assert!(Arc::ptr_eq(&a, &b) && !Arc::ptr_eq(&a, &c));
}

/// A session with `/main.wesl` open, which imports `/lib.wesl`, and twenty other shaders.
fn busy_session() -> Session {
    let mut session = Session::new(|| workspace(&[("lib.wesl", POW)]));
    session.open("/main.wesl", IMPORTER.into(), Role::Shader);
    for n in 0..20 {
        session.open(&format!("/{n}.wgsl"), POW.into(), Role::Shader);
    }
    assert_eq!(settle(&mut session).len(), 21);
    assert_eq!(news(&mut session).len(), 22);
    session
}

/// The shaders that were due, in the order of their analysis.
fn settle(session: &mut Session) -> Vec<String> {
    from_fn(|| session.step()).collect()
}

/// The files that have changed, each with its number of findings.
fn news(session: &mut Session) -> Vec<String> {
    let changes = session.take_changes().into_iter();
    changes
        .map(|(file, found)| format!("{file} {}", found.len()))
        .collect()
}

#[test]
fn an_edit_redoes_only_the_text_and_those_that_read_it() {
    let mut session = busy_session();
    session.edit("/7.wgsl", String::new());
    assert_eq!(settle(&mut session), ["/7.wgsl"]);
    assert_eq!(news(&mut session), ["/7.wgsl 0"]);

    session.open("/lib.wesl", POW.replace("pow", "min"), Role::Shader);
    assert_eq!(settle(&mut session), ["/lib.wesl", "/main.wesl"]);
    assert_eq!(news(&mut session), ["/lib.wesl 0"]);

    session.close("/lib.wesl");
    assert_eq!(settle(&mut session), ["/main.wesl"]);
    assert_eq!(news(&mut session), ["lib.wesl 1"]);

    session.edit("/main.wesl", String::new());
    settle(&mut session);
    session.open("/lib.wesl", POW.into(), Role::Shader);
    assert_eq!(settle(&mut session), ["/lib.wesl"]);
}

#[test]
fn a_new_text_mends_an_import_that_had_no_file() {
    let mut session = Session::new(|| workspace(&[]));
    session.open("/main.wesl", IMPORTER.into(), Role::Shader);
    settle(&mut session);
    assert_ne!(news(&mut session), ["/main.wesl 0"]);
    session.open("/lib.wesl", POW.into(), Role::Shader);
    settle(&mut session);
    assert_eq!(news(&mut session), ["/lib.wesl 1", "/main.wesl 0"]);
}

#[test]
fn results_for_an_older_text_are_never_given() {
    let mut session = busy_session();
    session.edit("/7.wgsl", "fn (".into());
    session.step();
    session.edit("/7.wgsl", "fn".into());
    session.edit("/7.wgsl", POW.into());
    assert_eq!(news(&mut session), [""; 0]);
    assert_eq!(settle(&mut session), ["/7.wgsl"]);
    assert_eq!(news(&mut session), ["/7.wgsl 1"]);
}

#[test]
fn edited_rules_redo_everything_but_the_next_keystroke_goes_first() {
    let mut session = busy_session();
    session.open("/no_pow.dl", String::new(), Role::Support);
    session.edit("/7.wgsl", POW.into());
    let redone = settle(&mut session);
    assert_eq!((redone.len(), &*redone[0]), (21, "/7.wgsl"));
    assert!(news(&mut session).iter().all(|file| file.ends_with(" 0")));
}
