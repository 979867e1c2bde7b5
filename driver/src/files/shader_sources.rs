//! Finds the GLSL, HLSL or Slang that a SPIR-V module names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadelog_facts::Source;
use shadelog_spirv::SourceFiles;

use super::{FileSystem, read};

/// A module may name any file, and its lines would be printed. So only shaders are read.
const EXTENSIONS: &str = "glsl glslinc glslh vert frag comp geom tesc tese mesh task rgen rint rahit rchit rmiss \
    rcall vs fs gs cs ps vsh fsh hlsl hlsli fx fxh usf ush slang slangh wgsl wesl h inc";

pub(super) struct ShaderSources(pub Arc<dyn FileSystem>);

impl SourceFiles for ShaderSources {
    /// The path is as the compiler was given it, perhaps in another folder or on another machine.
    fn find(&self, module: &str, path: &str) -> Option<Arc<Source>> {
        let (system, path) = (&*self.0, PathBuf::from(path.replace('\\', "/")));
        let extension = path.extension()?;
        let mut known = EXTENSIONS.split_whitespace();
        known.find(|known| extension.eq_ignore_ascii_case(known))?;

        let working_folder = system.real_path(Path::new(""));
        let home = system.real_path(Path::new(module).parent()?);
        let folders = [&*home, &working_folder].into_iter();
        let whole = (folders.chain(home.ancestors().skip(1))).map(|folder| folder.join(&path));
        let parts = Vec::from_iter(path.iter());
        let ends = (1..parts.len()).flat_map(|skipped| {
            let end = PathBuf::from_iter(&parts[skipped..]);
            // A bare name says too little to be sought anywhere but beside the module.
            let further = (skipped + 1 < parts.len()).then(|| working_folder.join(&end));
            [Some(home.join(&end)), further].into_iter().flatten()
        });
        whole.chain(ends).find_map(|candidate| {
            system.metadata(&candidate).ok()?;
            let file = system.real_path(&candidate);
            let name = file.strip_prefix(&working_folder).unwrap_or(&file);
            read::text(system, &file, &name.to_string_lossy()).ok()
        })
    }
}
