# Each module adds its sources, and what it links to, to the library's.
schema_fields = find_program(meson.project_source_root() / 'tools' / 'schema_fields')
field_headers = []
foreach name : [
  'transform',
  'physics',
  'view',
  'audio',
  'tilemap',
]
  schema = meson.project_source_root() / 'schemas' / name + '.yaml'
  sources += custom_target(
    name + '_yaml',
    input: schema,
    output: name + '_yaml.c',
    command: [embed, name.to_upper() + '_YAML', '@INPUT@'],
    capture: true,
  )
  field_headers += custom_target(
    name + '_fields',
    input: schema,
    output: name + '_fields.h',
    command: [schema_fields, 'SCHEMAS_' + name.to_upper() + '_H', '@INPUT@'],
    capture: true,
  )
  subdir(name)
endforeach
sources += field_headers
alias_target('field_headers', field_headers) # For tools/lint, which compiles nothing.
subdir('input') # It declares nothing, so it has no schema.
