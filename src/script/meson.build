sources += files(
  'arguments.c',
  'chunks.c',
  'error_reports.c',
  'errors.c',
  'heap.c',
  'precompile.c',
  'require.c',
  'sandbox.c',
  'systems.c',
  'turns.c',
  'vm.c',
)
subdir('api')
subdir('compiler')
subdir('console')
subdir('internals')
subdir('library')
