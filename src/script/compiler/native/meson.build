sources += files(
  'built_ins.c',
  'calls.c',
  'concat.c',
  'context.c',
  'frames.c',
  'function.c',
  'liveness.c',
  'native.c',
  'numbers.c',
  'profile.c',
  'slow_paths.c',
)
subdir('x64')
