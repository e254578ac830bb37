# Always declared, so that the linters know its flags.
own_host = executable('jojo_host', 'host.c', dependencies: lua)
jojo_host = find_program('lua5.4', required: false)
if get_option('b_sanitize') != 'none' or not jojo_host.found()
  jojo_host = own_host
endif

jojo_environment = {
  'LUA_CPATH_5_4': meson.project_build_root() / 'src' / 'jojo' / '?.so',
  'LUA_PATH_5_4': meson.current_source_dir() / '?.lua',
  'TESSERA_SOURCE': meson.project_source_root(),
}
foreach name : ['aspects', 'callbacks', 'collection', 'interface', 'model', 'worlds']
  test('jojo ' + name, jojo_host, args: files(name + '_test.lua'), env: jojo_environment, depends: jojo)
endforeach
test('jojo linkage', find_program('linkage.sh'), args: jojo)
