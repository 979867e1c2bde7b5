- id: shadelog
  name: shadelog
  description: Analyses WGSL and WESL shaders, in files and in the strings of other languages
  language: rust
  entry: shadelog analyze --force-exclude
  files: (?i)\.(wgsl|wesl|[cm]?[jt]s|[jt]sx|html?|vue|svelte|rs|py|c|cc|cpp|cxx|mm|h|hh|hpp|hxx|inl)$
  # One process reports a finding in a shared module once, and uses every core itself.
  require_serial: true
