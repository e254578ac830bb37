sources += files(
  'call.c',
  'module.c',
)
