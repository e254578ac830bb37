sources += files(
  'arguments.c',
  'block.c',
  'callback.c',
  'entities.c',
  'fields.c',
  'functions.c',
  'guards.c',
  'ids.c',
  'system_binding.c',
  'system_turn.c',
  'systems.c',
  'validate_columns.c',
)
