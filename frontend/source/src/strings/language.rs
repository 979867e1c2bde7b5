//! The host languages, and the quick test that spares most of their files.

use memchr::memmem;

/// A language whose strings may hold shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// JavaScript, and TypeScript with JSX.
    JavaScript,
    /// TypeScript without JSX, where `<T>x` is a cast.
    TypeScript,
    /// HTML, Vue and Svelte: their `<script>` elements.
    Html,
    /// Rust.
    Rust,
    /// Python.
    Python,
    /// C and C++.
    Cpp,
    /// A header of C or C++, whose constants other files use.
    Header,
}

/// Folders of others' code, whose host files are not searched.
pub const SKIPPED_FOLDERS: [&str; 3] = ["node_modules", "bower_components", "site-packages"];

impl Language {
    /// The language of files with this extension, in any case.
    pub fn of(extension: &str) -> Option<Self> {
        Some(match &*extension.to_ascii_lowercase() {
            "js" | "mjs" | "cjs" | "jsx" | "tsx" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "html" | "htm" | "vue" | "svelte" => Self::Html,
            "rs" => Self::Rust,
            "py" => Self::Python,
            "c" | "cc" | "cpp" | "cxx" | "mm" => Self::Cpp,
            "h" | "hh" | "hpp" | "hxx" | "inl" => Self::Header,
            _ => return None,
        })
    }

    pub(super) fn is_script(self) -> bool {
        matches!(self, Self::JavaScript | Self::TypeScript | Self::Html)
    }

    pub(super) fn is_c(self) -> bool {
        matches!(self, Self::Cpp | Self::Header)
    }
}

/// Whether `bytes` hold anything that could tag a string as WGSL, or make it recognisable.
pub fn may_hold_shader(bytes: &[u8]) -> bool {
    const ATTRIBUTES: [&str; 7] = [
        "compute", "vertex", "fragment", "group", "binding", "location", "builtin",
    ];
    let is_attribute = |at: usize| {
        let name = &bytes[at + 1..];
        ATTRIBUTES.iter().any(|it| name.starts_with(it.as_bytes()))
    };
    let is_vector = |at: usize| {
        matches!(
            bytes[at + 3..],
            [b'2'..=b'4', b'<' | b'f' | b'h' | b'i' | b'u', ..]
        )
    };
    // UTF-16 hides all of these until it is decoded.
    matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
        || memchr::memchr_iter(b'@', bytes).any(is_attribute)
        || memmem::find_iter(bytes, "vec").any(is_vector)
        || ["gsl", "WGSL", "var<"]
            .iter()
            .any(|mark| memmem::find(bytes, mark.as_bytes()).is_some())
}

/// Whether the script `name` is a bundler's or a minifier's work, by the marks that those leave.
pub(super) fn is_bundle(name: &str, text: &str) -> bool {
    const MARKS: [&str; 4] = [
        "\n//# sourceMappingURL=",
        "function __webpack_require__(",
        "\nvar __commonJS = ",
        "\nvar __defProp = Object.defineProperty;",
    ];
    let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let file = file.to_ascii_lowercase();
    let mut parts = file.rsplit(['.', '-']).skip(1);
    file.ends_with("js")
        && (matches!(parts.next(), Some("min" | "bundle" | "umd" | "iife"))
            && (parts.next().is_some() || file.starts_with("bundle."))
            || (MARKS.iter()).any(|mark| memmem::find(text.as_bytes(), mark.as_bytes()).is_some()))
}
