sources += files(
  'change_filters.c',
  'derivations.c',
  'emitter.c',
  'module_tables.c',
  'read.c',
  'read_definition.c',
  'read_world.c',
  'reader.c',
  'slots.c',
  'tweens.c',
  'write.c',
  'write_definition.c',
)
