//! SPIR-V assembly.

#![no_main]

use shadelog_facts::Source;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = Source::written("fuzz.spvasm", text);
    shadelog_fuzz::analyse(|wanted| shadelog_spirv::lower_text(source, wanted));
});
