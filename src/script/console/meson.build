sources += files('console.c', 'console_library.c', 'log_changes.c', 'stops.c', 'test_files.c')
sources += custom_target(
  'console_lua',
  input: 'console.lua',
  output: 'console_lua.c',
  command: [embed, 'CONSOLE_LUA', '@INPUT@'],
  capture: true,
)
