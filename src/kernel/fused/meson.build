sources += files(
  'allocate.c',
  'build.c',
  'code.c',
  'emit.c',
  'lanes.c',
  'lower.c',
  'matches.c',
  'operations.c',
  'run.c',
)
