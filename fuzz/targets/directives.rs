//! The preprocessors. A NUL separates the files `0`, `1` and so on, of which the first is the shader.

#![no_main]

use std::sync::Arc;

use shadelog_facts::{Location, Source};
use shadelog_source::{
    Environment, Mapped, Maps, Refusal, Setting, Value, branches, contents, preprocess,
};

struct Files(Vec<Arc<Source>>);

impl shadelog_wgsl::Host for Files {}

impl Environment for Files {
    fn define(&self, name: &str) -> Option<Value> {
        (name.len() == 1).then_some(Value::Int(2))
    }

    fn texts(&self) -> Vec<(String, Value)> {
        vec![("T".to_owned(), Value::of("vec2<f32>"))]
    }

    fn include(&self, from: &Source, name: &str) -> Result<Option<Mapped>, Refusal> {
        Ok(self.original(from, name).as_ref().map(Mapped::of))
    }

    fn original(&self, _: &Source, path: &str) -> Option<Arc<Source>> {
        self.0.iter().find(|file| file.name == path).cloned()
    }

    fn module(&self, _: &Source, name: &str) -> Option<Arc<Source>> {
        let is_named = |file: &&Arc<Source>| contents::import_path(&file.text) == Some(name);
        self.0.iter().find(is_named).cloned()
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let each = text.split('\0').enumerate();
    let files = Files(Vec::from_iter(
        each.map(|(nth, text)| Source::written(nth.to_string(), text)),
    ));
    let check = |place: &Location| {
        assert!(files.0.iter().any(|file| Arc::ptr_eq(file, &place.source)));
        assert!(
            place.source.text.get(place.span.clone()).is_some(),
            "{:?}",
            place.span
        );
    };
    branches(text)
        .into_iter()
        .for_each(|branch| assert!(text.get(branch.range).is_some()));
    _ = (
        contents::imported_packages(text),
        contents::included_names(text),
    );

    let preludes = Vec::from_iter(files.0.get(3).map(Mapped::of));
    let setting = Setting {
        preludes: &preludes,
        is_string: false,
    };
    match preprocess(&Mapped::of(&files.0[0]), setting, &files) {
        Err(Refusal::Fault(error)) => check(&error.location.expect("a fault has a place")),
        Err(Refusal::Skipped(skipped)) => check(&skipped.place),
        Ok(shader) => {
            let made = &shader.text;
            for (at, c) in made.text().char_indices() {
                check(&made.locate(at..at + c.len_utf8()));
                check(&made.locate(made.text().floor_char_boundary(at / 2)..at));
            }
            let (source, maps) = (Arc::clone(made.source()), Maps::new(vec![shader.into()]));
            shadelog_fuzz::analyse(
                |wanted| match shadelog_wgsl::lower(&source, &files, wanted) {
                    Ok(module) => Ok(maps.module(module)),
                    Err(errors) => Err(maps.errors(errors)),
                },
            );
        }
    }
});
