//! Binary SPIR-V.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    shadelog_fuzz::analyse(|wanted| shadelog_spirv::lower_binary("fuzz.spv", bytes, wanted));
});
