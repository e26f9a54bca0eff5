- id: codeweft-blast
  name: codeweft blast
  description: Refuse a commit that breaks a use of what it changes.
  entry: codeweft blast --no-owners
  args: [--fail-on, broken]
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
