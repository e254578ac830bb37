sources += files(
  'bindings.c',
  'input.c',
  'lua_api.c',
  'packed.c',
  'rebinding.c',
  'recorder.c',
  'replay.c',
)
