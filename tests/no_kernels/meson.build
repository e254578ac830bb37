# The command and the transcripts' runner again, linked so that nothing is compiled.
no_kernels_dep = declare_dependency(
  sources: 'wrap.c',
  link_args: '-Wl,--wrap=tess_world_create',
  dependencies: tessera_internals_dep,
)

test('no kernels', executable('wrap_test', 'wrap_test.c', dependencies: [no_kernels_dep, support_dep]))

no_kernels_command = executable(
  'tessera',
  objects: tessera.extract_all_objects(recursive: false),
  dependencies: [no_kernels_dep, command_dependencies],
)
run_command('ln', '-sfn', meson.project_source_root() / 'scenes', meson.current_build_dir() / 'templates', check: true)
no_kernels_runner = executable(
  'transcript_test',
  objects: transcript_test.extract_all_objects(recursive: false),
  dependencies: [no_kernels_dep, support_dep],
)

no_kernels_environment = environment({'TESSERA_SOURCE': meson.project_source_root(), 'TRANSCRIPTS_UNCOMPILED': '1'})
no_kernels_environment.prepend('PATH', meson.current_build_dir())
foreach topic : script_topics
  test(
    'transcripts of @0@ with no kernels'.format(topic),
    no_kernels_runner,
    args: meson.project_source_root() / 'tests' / 'transcripts' / topic,
    env: no_kernels_environment,
    depends: no_kernels_command,
    suite: 'no_kernels',
    timeout: 300,
  )
endforeach
