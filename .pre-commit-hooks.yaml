- id: cursor-archive-check
  name: Check archived sessions for secrets
  entry: cursor-archive check
  language: python
  types: [markdown]
  pass_filenames: false
