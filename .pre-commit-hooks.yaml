- id: shadelog
  name: shadelog
  description: Analyses WGSL and WESL shaders
  language: rust
  entry: shadelog analyze --force-exclude
  files: (?i)\.(wgsl|wesl)$
  # One process reports a finding in a shared module once, and uses every core itself.
  require_serial: true
