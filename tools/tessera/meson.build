libedit = dependency('libedit', required: get_option('libedit'))

tessera = executable(
  'tessera',
  files('arguments.c', 'check.c', 'console.c', 'explain.c', 'loop.c', 'main.c', 'nearest.c', 'play.c', 'prompt.c', 'run.c', 'stage.c', 'watchdog.c'),
  c_args: libedit.found() ? ['-DHAVE_LIBEDIT'] : [],
  dependencies: [tessera_static_dep, libedit, dependency('threads')],
  install: true,
)
