//! One WGSL text as a module of each format.

use std::sync::Arc;

use naga::back::pipeline_constants::process_overrides;
use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shadelog_facts::{Format, Module, Source, Wanted};
use shadelog_naga::Ir;

struct Alone;

impl shadelog_wgsl::Host for Alone {}

/// The facts of the WGSL `text` in `format`, which naga translates it to.
pub fn lower(text: &str, format: Format, wanted: Wanted) -> Result<Module, String> {
    let parse = || {
        let text = text.replace("enable subgroups;", "");
        naga::front::wgsl::parse_str(&text).map_err(|error| error.emit_to_string(&text))
    };
    let lowered = match format {
        Format::Wgsl => shadelog_wgsl::lower(&Source::written("main", text), &Alone, wanted),
        Format::Naga => {
            let ir = Arc::new(Ir::copy(&parse()?).unwrap());
            shadelog_naga::lower("main.ron", &ir, wanted).map_err(|error| vec![error])
        }
        Format::Spirv => shadelog_spirv::lower_binary("main.spv", &spirv(&parse()?)?, wanted),
    };
    lowered.map_err(|errors| format!("{errors:?}"))
}

/// `module` with its names, and with none of the checks that would mend its faults.
fn spirv(module: &naga::Module) -> Result<Vec<u8>, String> {
    let mut validator = Validator::new(ValidationFlags::empty(), Capabilities::all());
    let info = validator.validate(module).map_err(|it| format!("{it:?}"))?;
    let resolved = process_overrides(module, &info, None, &Default::default());
    let (module, info) = resolved.map_err(|it| it.to_string())?;
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS,
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: false,
        emit_int_div_checks: false,
        ..spv::Options::default()
    };
    let words = spv::write_vec(&module, &info, &options, None).map_err(|it| it.to_string())?;
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}
