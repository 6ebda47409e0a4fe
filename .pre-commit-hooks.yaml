# Name the style file or the model in your own `args`. One process loads it once, so the hooks are serial.
- id: restyle-check
  name: restyle check
  description: List the texts that are not in your style.
  entry: restyle check --force-exclude
  language: python
  types: [text]
  require_serial: true
- id: restyle-fix
  name: restyle fix
  description: Rewrite those texts in place.
  entry: restyle fix --force-exclude
  language: python
  types: [text]
  require_serial: true
