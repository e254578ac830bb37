# The interpreter that loads the module supplies Lua: a second copy would corrupt its state.
jojo = shared_module(
  'jojo',
  'matcher.c',
  'open.c',
  custom_target(
    'jojo_lua',
    input: 'jojo.lua',
    output: 'jojo_lua.c',
    command: [embed, 'JOJO_LUA', '@INPUT@'],
    capture: true,
  ),
  objects: tessera_static.extract_objects(store_sources),
  c_args: iso_c_arguments,
  include_directories: private_headers,
  dependencies: [lua.partial_dependency(compile_args: true, includes: true), libm],
  gnu_symbol_visibility: 'hidden',
  name_prefix: '',
  name_suffix: 'so',
  install: true,
  # Under /usr/local, Lua doesn't look in Debian's lib/TRIPLET.
  install_dir: (get_option('libdir') == 'lib64' ? 'lib64' : 'lib') / 'lua' / '5.4',
)
