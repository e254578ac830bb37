support_dep = declare_dependency(
  link_with: static_library('support', 'support/support.c', dependencies: [cmocka, tessera_internals_dep]),
  include_directories: include_directories('.'),
  dependencies: [cmocka, tessera_internals_dep],
)

test_environment = environment({'TESSERA_SOURCE': meson.project_source_root()})
test_environment.prepend('PATH', meson.project_build_root() / 'tools' / 'tessera')

test('layers', find_program('project/layers.sh'), args: meson.project_source_root())
test('exported symbols', find_program('project/exported_symbols.sh'), args: tessera_shared)
test('exported symbols of the static library', find_program('project/exported_symbols.sh'), args: tessera_sealed)
test('C example', find_program('project/c_example_test.sh'), args: [tessera_shared, get_option('b_sanitize'), cc.cmd_array()])
test('headers as C', find_program('project/headers.sh'), args: ['c', 'c11', cc.cmd_array()])
if add_languages('cpp', native: false, required: false)
  test('headers as C++', find_program('project/headers.sh'), args: ['c++', 'c++11', meson.get_compiler('cpp').cmd_array()])
endif

transcript_test = executable('transcript_test', 'support/transcript_test.c', dependencies: support_dep)
# These run scripts, so they run uncompiled too.
script_topics = [
  'yaml',
  'lua',
  'native',
  'command',
  'debugging',
  'rewind',
  'authoring',
  'scenes',
  'queries',
  'formulas',
  'reload',
  'saves',
  'view',
  'audio',
  have_sdl ? 'view_with_sdl' : 'view_without_sdl',
  'input',
  'transform',
  'tilemap',
] + (have_box2d ? ['physics', 'platformer'] : [])
other_topics = ['export', 'kernels', 'layers', 'public_names', 'schema_fields', 'release'] + (have_box2d ? [] : ['no_physics'])
foreach topic : script_topics + other_topics
  test(
    'transcripts of ' + topic,
    transcript_test,
    args: meson.current_source_dir() / 'transcripts' / topic,
    env: test_environment,
    depends: tessera,
    timeout: 300,
  )
endforeach
test('updating a transcript', find_program('project/transcript_update.sh'), args: transcript_test)

if have_box2d
  foreach name : ['combat', 'modularity', 'movement', 'prefabs']
    test(
      'platformer kit ' + name,
      tessera,
      args: ['test', files('games/platformer_kit' / name + '_test.lua')],
      timeout: 300,
    )
  endforeach
  test('platformer', tessera, args: ['test', files('../scenes/platformer/game_test.lua')], timeout: 300)
endif

test('quest', tessera, args: ['test', files('../scenes/quest/game_test.lua')], timeout: 300)

foreach name : ['rules', 'waves']
  test('swarm ' + name, tessera, args: ['test', files('games/swarm' / name + '_test.lua')], timeout: 300)
endforeach

test('manual', find_program('project/manual.sh'), args: meson.project_source_root(), env: test_environment, depends: tessera)

if libedit.found()
  test('console on a terminal', find_program('project/terminal.py'), env: test_environment, depends: tessera, timeout: 300)
endif

test('links in the docs', find_program('project/doc_links.py'), args: meson.project_source_root())

doc_examples = find_program('project/doc_examples.py')
lacking = have_sdl ? [] : ['--lacking=sdl']
lacking += have_box2d ? [] : ['--lacking=box2d']
lacking += find_program('parallel', required: false).found() ? [] : ['--lacking=parallel']
foreach name, needs : {
  'docs': [],
  'docs that need SDL': ['--needing=sdl'],
  'docs that need Box2D': ['--needing=box2d'],
  'docs that need SDL and Box2D': ['--needing=sdl', '--needing=box2d'],
  'docs that need GNU parallel': ['--needing=parallel'],
}
  test(
    name,
    doc_examples,
    args: [meson.project_source_root(), needs, lacking],
    env: test_environment,
    depends: tessera,
    timeout: 300,
  )
endforeach

# Each is a cmocka program, unit/NAME_test.c.
foreach name : [
  'bytecode',
  'changes',
  'completion',
  'entity_calls',
  'file_set',
  'host_code',
  'host_data',
  'host_frames',
  'host_notices',
  'host_files',
  'input',
  'inspector',
  'locale',
  'lua_layout',
  'os',
  'proxies',
  'save_file',
  'save_text',
  'slab',
  'storage',
  'validate',
  'watcher',
]
  program = executable(name + '_test', 'unit' / name + '_test.c', dependencies: support_dep)
  test(name, program, env: test_environment, depends: tessera, timeout: 300)
endforeach

keep_test = executable('keep_test', 'unit/keep_test.c', 'support/keep.c', dependencies: support_dep)
test('keep', keep_test, timeout: 300)

# Elsewhere, objdump doesn't know these instructions.
if host_machine.cpu_family() == 'x86_64'
  test('encoder', executable('encoder_test', 'unit/encoder_test.c', dependencies: support_dep), timeout: 300)
endif

fused_test = executable(
  'fused_test',
  'unit/fused_test.c',
  link_args: '-Wl,--wrap=os_pages_protect',
  dependencies: support_dep,
)
test('fused', fused_test, timeout: 300)

threads_test = executable('threads_test', 'unit/threads_test.c', dependencies: [support_dep, dependency('threads')])
test('threads', threads_test, timeout: 300)

reload_property_test = executable(
  'reload_property_test',
  'property/reload_test.c',
  'support/random_scene.c',
  dependencies: support_dep,
)
test('reload_property', reload_property_test, timeout: 300)

queries_property_test = executable(
  'queries_property_test',
  'property/queries_test.c',
  c_args: have_box2d ? ['-DHAVE_BOX2D'] : [],
  link_args: '-Wl,--wrap=layout_is_known',
  dependencies: support_dep,
)
test('queries_property', queries_property_test, env: test_environment, suite: 'long', timeout: 300)

formulas_property_test = executable(
  'formulas_property_test',
  'property/formulas_test.c',
  'support/random_formulas.c',
  link_args: '-Wl,--wrap=fsync',
  dependencies: support_dep,
)
test('formulas_property', formulas_property_test, env: test_environment, suite: 'long', timeout: 300)

test(
  'history_property',
  find_program('support/in_empty_folder.sh'),
  args: [tessera, 'test', files('property/history/history_test.lua'), '--history', '6'],
  timeout: 300,
)

foreach name : ['queries'] + (have_box2d ? ['sliding'] : [])
  test('tilemap_property ' + name, find_program('support/in_empty_folder.sh'), args: [tessera, 'test', files('property/tilemap' / name + '_test.lua')], timeout: 300)
endforeach

torn_load_test = executable('torn_load_test', 'property/torn_load_test.c', dependencies: support_dep)
test('torn_load', torn_load_test, timeout: 300)

kernel_property_test = executable(
  'kernel_property_test',
  'property/kernel_test.c',
  'support/random_each.c',
  link_args: '-Wl,--wrap=layout_is_known',
  dependencies: support_dep,
)
test('kernel_property', kernel_property_test, suite: 'long', timeout: 300)

arithmetic_test = executable('arithmetic_test', 'property/arithmetic_test.c', dependencies: support_dep)
test('arithmetic_property', arithmetic_test)

library_property_test = executable('library_property_test', 'property/library_test.c', dependencies: support_dep)
test('library_property', library_property_test, env: test_environment, suite: 'long', timeout: 300)

native_property_test = executable(
  'native_property_test',
  'property/native_test.c',
  'support/random_program/callbacks.c',
  'support/random_program/expand.c',
  'support/random_program/expressions.c',
  'support/random_program/heap_check.c',
  'support/random_program/library.c',
  'support/random_program/memory.c',
  'support/random_program/scene.c',
  'support/random_program/statements.c',
  'support/random_program/stresses.c',
  'support/random_program/traps.c',
  link_args: '-Wl,--wrap=layout_is_known',
  dependencies: support_dep,
)
test('native_property', native_property_test, suite: 'long', timeout: 300)

native_memory_test = executable(
  'native_memory_test',
  'unit/native_memory_test.c',
  link_args: '-Wl,--wrap=mmap64,--wrap=mprotect',
  dependencies: support_dep,
)
test('native_memory', native_memory_test, suite: 'long', timeout: 300)

# Wrapping reaches only what is linked statically.
yaml_archive = dependency(libyaml.name(), static: true, required: false)
reload_memory_test = executable(
  'reload_memory_test',
  'unit/reload_memory_test.c',
  c_args: have_box2d ? ['-DHAVE_BOX2D'] : [],
  link_args: '-Wl,--wrap=malloc,--wrap=realloc,--wrap=posix_memalign,--wrap=strdup,--wrap=slab_size_limit',
  dependencies: [yaml_archive, support_dep],
)
# The longest by far, so it starts first.
test('reload_memory', reload_memory_test, suite: 'long', timeout: 900, priority: 1)

host_memory_test = executable(
  'host_memory_test',
  'unit/host_memory_test.c',
  link_args: '-Wl,--wrap=malloc,--wrap=realloc,--wrap=slab_size_limit',
  dependencies: support_dep,
)
test('host_memory', host_memory_test, timeout: 300)

if have_sdl
  view_tests = ['audio', 'screenshot', 'window']
  if find_program('Xvfb', required: get_option('tests')).found() and find_program('xdotool', required: get_option('tests')).found()
    view_tests += 'play'
    sdl_host = executable(
      'sdl_host',
      '../examples/sdl_host.c',
      include_directories: public_headers,
      link_with: tessera_shared,
      dependencies: [sdl, cc.find_library('m', required: false)],
    )
    test('SDL host', find_program('project/sdl_host_test.py'), args: [meson.project_source_root(), sdl_host], timeout: 300)
  endif
  foreach name : view_tests
    program = executable(
      name + '_test',
      'unit' / name + '_test.c',
      'support/pixels.c',
      c_args: have_box2d ? ['-DHAVE_BOX2D'] : [],
      dependencies: support_dep,
    )
    test(name, program, env: test_environment, depends: tessera, timeout: 300)
  endforeach
endif

# The release's own headers stand for a program that was built then and is only linked anew.
foreach name, headers : {
  'current': public_headers,
  'released': include_directories('fixtures/release-0.1/include'),
}
  program = executable(
    'host_with_' + name + '_headers',
    'fixtures/release-0.1/host.c',
    include_directories: headers,
    link_with: tessera_shared,
    # It can't be edited to please a later compiler.
    override_options: ['werror=false'],
  )
  test(
    'released host with ' + name + ' headers',
    find_program('support/in_empty_folder.sh'),
    args: [program, have_sdl ? ['--sdl'] : []],
    env: {'SDL_VIDEODRIVER': 'dummy', 'SDL_AUDIODRIVER': 'dummy'},
    timeout: 300,
  )
endforeach

subdir('fuzz')
subdir('jojo')
subdir('no_kernels')
subdir('unknown_lua')
