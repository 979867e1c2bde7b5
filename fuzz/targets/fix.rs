//! `--fix --unsafe-fixes --enable all` on one shader. It must leave a valid one valid, and find nothing
//! to do the second time.

#![no_main]

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadelog_driver::analysis::{Subject, Timings};
use shadelog_driver::files::{Entry, FileSystem, Metadata};
use shadelog_driver::fix::Safety;
use shadelog_driver::input::Document;
use shadelog_driver::outcome::Status;
use shadelog_driver::project::{Levels, Options, Workspace};
use shadelog_facts::Source;

const NAME: &str = "/shader.wgsl";

struct NoFiles;

impl FileSystem for NoFiles {
    fn real_path(&self, path: &Path) -> PathBuf {
        Path::new("/").join(path)
    }

    fn metadata(&self, _: &Path) -> io::Result<Metadata> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn read(&self, _: &Path, _: u64, _: &mut Vec<u8>) -> io::Result<()> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn list(&self, _: &Path) -> io::Result<Vec<Entry>> {
        Ok(Vec::new())
    }
}

fn subject<'w>(workspace: &'w Workspace, text: &str) -> Subject<'w> {
    let document = Document::Wgsl(Source::written(NAME, text));
    let file = workspace.files.locate(NAME.as_ref());
    Subject::new(workspace, file, document).expect("there is no configuration to be faulty")
}

fn is_valid(subject: &Subject) -> bool {
    Status::of(&subject.diagnostics(None, &Timings::default())) == Status::Passed
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let options = Options {
        row_limit: shadelog_fuzz::ROW_LIMIT,
        ..Options::default()
    };
    let workspace = Workspace::new(Arc::new(NoFiles), options, Levels::as_declared());
    let before = subject(&workspace, text);
    let Some(fixed) = before.fixed(Safety::Unsafe) else {
        return;
    };
    let (after, text) = (subject(&workspace, &fixed.text), &fixed.text);
    assert!(is_valid(&after) || !is_valid(&before), "fixes broke it:\n{text}");
    let is_done = fixed.is_cut_short || after.fixed(Safety::Unsafe).is_none();
    assert!(is_done, "a second run changes this:\n{text}");
});
