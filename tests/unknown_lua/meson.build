# The command and the transcripts' runner again, linked so that no Lua has the known layout.
unknown_lua_dep = declare_dependency(
  sources: 'wrap.c',
  link_args: '-Wl,--wrap=layout_is_known',
  dependencies: tessera_internals_dep,
)

test('unknown Lua', executable('wrap_test', 'wrap_test.c', dependencies: [unknown_lua_dep, support_dep]))

unknown_lua_command = executable(
  'tessera',
  objects: tessera.extract_all_objects(recursive: false),
  dependencies: [unknown_lua_dep, command_dependencies],
)
run_command('ln', '-sfn', meson.project_source_root() / 'scenes', meson.current_build_dir() / 'templates', check: true)
unknown_lua_runner = executable(
  'transcript_test',
  objects: transcript_test.extract_all_objects(recursive: false),
  dependencies: [unknown_lua_dep, support_dep],
)

unknown_lua_environment = environment({'TESSERA_SOURCE': meson.project_source_root(), 'TRANSCRIPTS_UNCOMPILED': '1'})
unknown_lua_environment.prepend('PATH', meson.current_build_dir())
test(
  'explain with an unknown Lua',
  unknown_lua_runner,
  args: files('explain_says_why.txt'),
  env: unknown_lua_environment,
  depends: unknown_lua_command,
)
foreach topic : script_topics + ['kernels']
  test(
    'transcripts of @0@ with an unknown Lua'.format(topic),
    unknown_lua_runner,
    args: meson.project_source_root() / 'tests' / 'transcripts' / topic,
    env: unknown_lua_environment,
    depends: unknown_lua_command,
    suite: 'unknown_lua',
    timeout: 300,
  )
endforeach
