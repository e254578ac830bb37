# Each module adds its sources, and what it links to, to the library's.
foreach name : [
  'transform',
  'physics',
  'view',
]
  schema = meson.project_source_root() / 'schemas' / name + '.yaml'
  sources += custom_target(
    name + '_yaml',
    input: schema,
    output: name + '_yaml.c',
    command: [embed, name.to_upper() + '_YAML', '@INPUT@'],
    capture: true,
  )
  subdir(name)
endforeach
subdir('input') # It declares nothing, so it has no schema.
