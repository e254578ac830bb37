project(
  'tessera',
  'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0.1',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=release'],
)

cc = meson.get_compiler('c')
if cc.sizeof('void *') != 8
  error('Tessera needs a 64-bit target: a Lua handle packs 64 bits into a pointer.')
endif

add_project_arguments(
  '-D_XOPEN_SOURCE=700',
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wvla',
    # A fused multiply-add rounds once where Lua rounds twice, and runs must repeat.
    '-ffp-contract=off',
    '-fno-math-errno',
    # Reading a field from Lua is a few calls into liblua, so a jump saved on each one shows.
    '-fno-plt',
  ),
  language: 'c',
)

is_windows = host_machine.system() == 'windows'
if is_windows
  add_project_arguments(
    # Numbers print as C99 says, and longjmp doesn't unwind. Lua must be built with both too.
    '-D__USE_MINGW_ANSI_STDIO=1',
    '-D__USE_MINGW_SETJMP_NON_SEH',
    # GCC can't align the stack for AVX here, and yet stores to it as if it had.
    '-Wa,-muse-unaligned-vector-move',
    language: 'c',
  )
  add_project_link_arguments('-Wl,--stack,8388608', language: ['c', 'cpp']) # As on Linux.
endif

uses_lto = get_option('b_lto')
foreach argument : get_option('c_args')
  uses_lto = uses_lto or argument.startswith('-flto')
endforeach
if uses_lto and cc.get_id() == 'gcc'
  # With link-time optimisation, GCC 12 crashes on `may_alias` structs that point to one another.
  add_project_arguments('-fno-strict-aliasing', '-DNO_STRICT_ALIASING', language: 'c')
endif

if get_option('asserts')
  add_project_arguments('-DTESSERA_ASSERTS', language: 'c')
endif

lua = dependency('lua5.4', 'lua-5.4', 'lua54', 'lua', version: ['>= 5.4', '< 5.5'], include_type: 'system')
libyaml = dependency('yaml-0.1')
jansson = dependency('jansson', version: '>= 2.14')
libm = cc.find_library('m', required: false)

subdir('src')
if meson.is_subproject()
  subdir_done()
endif

subdir('tools/tessera')
if get_option('player')
  subdir_done()
endif
subdir('tools/benchmark')

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
endif
