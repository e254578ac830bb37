# Any build replays each target's corpus. To fuzz:
#   CC=clang meson setup build-fuzz -Dbuildtype=debugoptimized -Db_sanitize=address,undefined \
#     -Db_lundef=false -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
#   ninja -C build-fuzz tests/fuzz/save_fuzzer && mkdir build-fuzz/found
#   build-fuzz/tests/fuzz/save_fuzzer -dict=tests/fuzz/words.dict build-fuzz/found tests/fuzz/corpus/save
fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')
fuzz_harness = static_library(
  'harness',
  'harness.c',
  c_args: '-DFIXTURES="@0@"'.format(meson.project_source_root() / 'tests/fixtures'),
  dependencies: tessera_internals_dep,
)

foreach target : ['scene', 'save', 'map']
  program = executable(
    target + '_fuzzer',
    target + '_fuzzer.c',
    fuzzing ? [] : 'replay.c',
    link_with: fuzz_harness,
    link_args: ['-Wl,--wrap=malloc,--wrap=realloc,--wrap=posix_memalign,--wrap=path_beside', fuzzing ? '-fsanitize=fuzzer' : []],
    dependencies: tessera_internals_dep,
  )
  if not fuzzing
    test('corpus of ' + target + 's', program, args: meson.current_source_dir() / 'corpus' / target, timeout: 300)
  endif
endforeach
