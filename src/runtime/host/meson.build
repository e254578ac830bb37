sources += files(
  'block.c',
  'entities.c',
  'fields.c',
  'functions.c',
  'guards.c',
  'host.c',
  'ids.c',
  'system_binding.c',
  'system_turn.c',
  'systems.c',
  'validate_columns.c',
)
