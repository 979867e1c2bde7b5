//! Host files and templates. The input is read as each language, and what it holds is analysed.

#![no_main]

use shadelog_facts::{Location, Source};
use shadelog_source::strings::{Language, extract};
use shadelog_source::{Mapped, templates};

struct Alone;

impl shadelog_wgsl::Host for Alone {}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let file = Source::written("host", text);
    let check = |place: &Location| {
        assert_eq!(place.source.name, file.name);
        assert!(text.get(place.span.clone()).is_some(), "{:?}", place.span);
    };
    let analyse = |shader: &Mapped| {
        for (at, c) in shader.text().char_indices() {
            check(&shader.locate(at..at + c.len_utf8()));
            check(&shader.locate(shader.text().floor_char_boundary(at / 2)..at));
        }
        shadelog_fuzz::analyse(|wanted| shadelog_wgsl::lower(shader.source(), &Alone, wanted));
    };
    for extension in ["jsx", "ts", "html", "rs", "py", "cpp"] {
        let found = extract(Language::of(extension).unwrap(), &file);
        found.shaders.iter().for_each(analyse);
        found.skipped.iter().for_each(|it| check(&it.place));
    }
    match templates::expand(&Mapped::of(&file)) {
        Ok(shader) => analyse(&shader),
        Err(skipped) => check(&skipped.place),
    }
});
