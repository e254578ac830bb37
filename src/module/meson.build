sources += files(
  'blueprints.c',
  'call.c',
  'module.c',
)
