libedit = dependency('libedit', required: get_option('libedit'))

# The templates of `tessera new` are the example scenes.
templates = get_option('datadir') / 'tessera' / 'templates'
install_subdir(meson.project_source_root() / 'scenes', install_dir: templates, strip_directory: true)
run_command('ln', '-sfn', meson.project_source_root() / 'scenes', meson.current_build_dir() / 'templates', check: true)

install_man(meson.project_source_root() / 'docs' / 'tessera.1')

command_arguments = [
  '-DTEMPLATES_INSTALLED="@0@"'.format(get_option('prefix') / templates),
  '-DTEMPLATES_FROM_PROGRAM="@0@"'.format('..' / templates),
]
if libedit.found()
  command_arguments += '-DHAVE_LIBEDIT'
endif

command_resources = []
if is_windows
  command_resources = import('windows').compile_resources('windows.rc', depend_files: 'windows.manifest')
endif

command_dependencies = [libedit, jansson, dependency('libzip'), dependency('zlib')]
if not is_windows
  command_dependencies += dependency('threads')
endif

tessera = executable(
  'tessera',
  files(
    'arguments.c',
    'check.c',
    'console.c',
    'editor.c',
    'explain.c',
    'export.c',
    'export_files.c',
    'export_output.c',
    'folders.c',
    'game.c',
    'live_console.c',
    'loop.c',
    'main.c',
    'manifest.c',
    'new.c',
    'outputs.c',
    'play.c',
    'prompt.c',
    'run.c',
    'session.c',
    'statement.c',
    'terminal.c',
    'test.c',
    'trace.c',
    'watchdog.c',
  ),
  process_sources,
  command_resources,
  include_directories: private_headers,
  c_args: command_arguments,
  dependencies: [tessera_static_dep, command_dependencies],
  install: true,
)
