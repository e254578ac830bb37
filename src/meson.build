public_headers = include_directories('../include')
private_headers = include_directories('.')
library_dependencies = [lua, libyaml, jansson, libm]

library_arguments = ['-DTESSERA_VERSION="@0@"'.format(meson.project_version())]
# The files of os ask for POSIX themselves. To any other, its functions are undeclared.
iso_c_arguments = ['-U_XOPEN_SOURCE', '-Werror=implicit-function-declaration']
library_arguments += iso_c_arguments
library_objects = []
package_libraries = [] # For tessera.pc.
embed = find_program(meson.project_source_root() / 'tools' / 'embed')

# The layers, lowest first. Each folder adds its own sources.
sources = []
foreach layer : ['base', 'os', 'types', 'ecs']
  subdir(layer)
endforeach
store_sources = sources # jojo shares these.
foreach layer : ['yaml', 'scene', 'module', 'instance', 'reload', 'save', 'snapshot', 'x64', 'kernel', 'script', 'modules', 'runtime']
  subdir(layer)
endforeach

# Compiled once. The command, the tests and the benchmark link to this.
tessera_static = static_library(
  'tessera_internals',
  sources,
  objects: library_objects,
  c_args: library_arguments,
  include_directories: [public_headers, private_headers],
  dependencies: library_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

# Programs take Lua's own archive where there is one, as the `lua` command does: a field access is a
# dozen calls between Lua and us, and they are cheaper within one executable.
lua_archive = dependency(lua.name(), static: true, required: false)
tessera_static_dep = declare_dependency(
  link_with: tessera_static,
  dependencies: lua_archive.partial_dependency(link_args: true),
  include_directories: public_headers,
)
tessera_internals_dep = declare_dependency(
  dependencies: [tessera_static_dep, library_dependencies],
  include_directories: private_headers,
)

if get_option('player')
  subdir_done()
endif

tessera_shared = shared_library(
  'tessera',
  link_whole: tessera_static,
  dependencies: library_dependencies,
  version: meson.project_version(),
  install: true,
)

# objcopy can't hide names in a compiler's own code, so link-time optimisation must end in the seal.
# Of the builder's flags, only those that choose it and the linker suit a partial link.
seal_arguments = cc.get_id() == 'gcc' ? ['-flinker-output=nolto-rel', '-fno-gnu-unique'] : []
seal_arguments += get_option('b_lto') ? ['-flto'] : []
if cc.get_linker_id() in ['ld.bfd', 'ld.gold', 'ld.lld']
  seal_arguments += '-fuse-ld=' + cc.get_linker_id().substring(3)
endif
foreach argument : get_option('c_args') + get_option('c_link_args')
  if argument.startswith('-flto') or argument.startswith('-fuse-ld=')
    seal_arguments += argument
  endif
endforeach

# The static library for other programs, whose names ours must not clash with.
tessera_sealed = custom_target(
  'sealed',
  input: tessera_static,
  output: 'libtessera.a',
  command: [
    find_program(meson.project_source_root() / 'tools' / 'seal'),
    '@OUTPUT@',
    '@INPUT@',
    find_program('objcopy'),
    find_program('ar'),
    cc.cmd_array(),
    seal_arguments,
  ],
  install: true,
  install_dir: get_option('libdir'),
)

install_headers(
  '../include/tessera/entities.h',
  '../include/tessera/frames.h',
  '../include/tessera/host.h',
  '../include/tessera/tessera.h',
  subdir: 'tessera',
)

# The headers show nothing of these, so a program needs only to link to them.
library_links = []
foreach library : library_dependencies
  library_links += library.partial_dependency(link_args: true)
  # SDL is named by its flags: to require it would give programs those of every codec.
  package_libraries += library.type_name() == 'internal' ? [] : [library]
endforeach

import('pkgconfig').generate(
  name: 'tessera',
  description: 'An entity component system with YAML scenes, Lua systems and hot reload',
  libraries: ['-L${libdir}', '-ltessera'],
  libraries_private: package_libraries,
)

# The first override also answers a `dependency` that doesn't say `static`.
foreach static : get_option('default_library') == 'static' ? [true, false] : [false, true]
  meson.override_dependency(
    'tessera',
    declare_dependency(
      link_with: static ? tessera_sealed : tessera_shared,
      dependencies: static ? library_links : [],
      include_directories: public_headers,
    ),
    static: static,
  )
endforeach

if not meson.is_subproject()
  subdir('jojo')
endif
