# The baselines get all that the compiler can give them. The library is built as it is shipped.
baseline_arguments = ['-O3', '-DNDEBUG'] + cc.get_supported_arguments(
  '-march=native',
  '-fno-math-errno',
  '-fno-trapping-math',
)
fused_arguments = baseline_arguments + cc.get_supported_arguments('-ffp-contract=fast')

entt_source = 'baselines/no_entt.c'
entt_arguments = []
if get_option('entt') != '' and add_languages('cpp', native: false, required: false)
  entt_source = 'baselines/entt.cpp'
  entt_arguments = ['-std=c++20', '-idirafter', get_option('entt')]
endif

doubles = static_library(
  'doubles',
  'baselines/doubles.c',
  c_args: baseline_arguments + cc.get_supported_arguments('-ffp-contract=off'),
  build_by_default: false,
)

baselines = static_library(
  'baselines',
  'baselines/plain_c.c',
  'c_system.c',
  entt_source,
  have_box2d ? ['baselines/box2d.cpp'] : [],
  dependencies: have_box2d ? [box2d] : [],
  include_directories: public_headers,
  link_with: doubles,
  c_args: fused_arguments,
  cpp_args: fused_arguments + entt_arguments,
  build_by_default: false,
)

executable(
  'bench',
  files(
    'baselines/interpreters.c',
    'child.c',
    'figures.c',
    'first_tick.c',
    'formulas.c',
    'frames.c',
    'from_c.c',
    'history.c',
    'library.c',
    'loading.c',
    'main.c',
    'memory.c',
    'near.c',
    'physics.c',
    'programs.c',
    'project.c',
    'queries.c',
    'race.c',
    'scaling.c',
    'still.c',
    'subject.c',
    'swarm.c',
    'tilemap.c',
    'watcher.c',
    'wine.c',
  ),
  c_args: [
    '-DBENCHMARK_FOLDER="@0@"'.format(meson.current_source_dir()),
    '-DTESSERA_COMMAND="@0@"'.format(tessera.full_path()),
    '-DJOJO_MODULE="@0@"'.format(jojo.full_path()),
    have_box2d ? '-DHAVE_BOX2D' : '-UHAVE_BOX2D',
  ],
  link_args: ['-Wl,--wrap=malloc', '-Wl,--wrap=realloc', '-Wl,--wrap=posix_memalign'],
  link_with: baselines,
  dependencies: tessera_internals_dep,
  build_by_default: false,
)
