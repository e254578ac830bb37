sources = files(
  'base/arena.c',
  'base/atomic_file.c',
  'base/buffer.c',
  'base/container.c',
  'base/diagnostics.c',
  'base/idmap.c',
  'base/memory.c',
  'base/names.c',
  'base/path.c',
  'base/random.c',
  'base/scalar.c',
  'base/source.c',
  'base/suggest.c',
  'base/text.c',
  'base/value.c',
  'ecs/aspect.c',
  'ecs/catalog.c',
  'ecs/entities.c',
  'ecs/events.c',
  'ecs/hierarchy.c',
  'ecs/order.c',
  'ecs/pool.c',
  'ecs/query.c',
  'ecs/schedule.c',
  'ecs/store.c',
  'ecs/tracker.c',
  'ecs/turn.c',
  'ecs/world.c',
  'scene/abridge.c',
  'scene/body.c',
  'scene/definition.c',
  'scene/documents.c',
  'scene/encoding.c',
  'scene/extension.c',
  'scene/files.c',
  'scene/files_parse.c',
  'scene/load.c',
  'scene/overlay.c',
  'scene/override.c',
  'scene/prefab_order.c',
  'scene/provenance.c',
  'scene/read_schema.c',
  'scene/read_value.c',
  'scene/reader.c',
  'scene/resolve.c',
  'scene/validate.c',
  'scene/yaml.c',
  'scene/yaml_hints.c',
  'scene/yaml_slips.c',
  'plugin/module.c',
  'live/convert.c',
  'live/emitter.c',
  'live/live.c',
  'live/migrate_checks.c',
  'live/migrate_luggage.c',
  'live/migrate_pools.c',
  'live/migrate_schedule.c',
  'live/migrate_structure.c',
  'live/migrate_values.c',
  'live/naming.c',
  'live/reload.c',
  'live/report.c',
  'live/save_baselines.c',
  'live/save_modules.c',
  'live/save_read.c',
  'live/save_read_baselines.c',
  'live/save_read_world.c',
  'live/save_write.c',
  'live/slots.c',
  'live/spawn.c',
  'live/watcher.c',
  'kernel/block.c',
  'kernel/graph.c',
  'kernel/loops_portable.c',
  'kernel/loops_scalar.c',
  'kernel/program_build.c',
  'kernel/program_run.c',
  'kernel/sweep.c',
  'script/aspects.c',
  'script/bindings.c',
  'script/bytecode.c',
  'script/console.c',
  'script/console_library.c',
  'script/entity_api.c',
  'script/error_reports.c',
  'script/errors.c',
  'script/explain.c',
  'script/handle_shortcuts.c',
  'script/handles.c',
  'script/intrinsics.c',
  'script/kernels.c',
  'script/marshal.c',
  'script/module_calls.c',
  'script/named_api.c',
  'script/ordering.c',
  'script/requests.c',
  'script/require.c',
  'script/require_ahead.c',
  'script/sandbox.c',
  'script/stack.c',
  'script/symbol_fields.c',
  'script/symbol_numbers.c',
  'script/symbols.c',
  'script/systems.c',
  'script/testing.c',
  'script/translate.c',
  'script/turns.c',
  'script/uniforms.c',
  'script/views.c',
  'script/vm.c',
  'script/world_api.c',
  'runtime/access.c',
  'runtime/advice.c',
  'runtime/calls.c',
  'runtime/cells.c',
  'runtime/describe.c',
  'runtime/dump.c',
  'runtime/editions.c',
  'runtime/editor_annotations.c',
  'runtime/editor_files.c',
  'runtime/editor_schema.c',
  'runtime/embedding.c',
  'runtime/entity_calls.c',
  'runtime/eval.c',
  'runtime/explain_body.c',
  'runtime/field_calls.c',
  'runtime/frames.c',
  'runtime/host_binding.c',
  'runtime/host_block.c',
  'runtime/host_functions.c',
  'runtime/host_systems.c',
  'runtime/host_turns.c',
  'runtime/ids.c',
  'runtime/inspect_entity.c',
  'runtime/inspect_systems.c',
  'runtime/inspector.c',
  'runtime/json.c',
  'runtime/module_list.c',
  'runtime/modules.c',
  'runtime/outlines.c',
  'runtime/recordings.c',
  'runtime/testing.c',
  'runtime/window.c',
  'runtime/world.c',
)

public_headers = include_directories('../include')
private_headers = include_directories('.')
library_dependencies = [lua, libyaml, jansson, libm]

library_arguments = ['-DTESSERA_VERSION="@0@"'.format(meson.project_version())]
library_objects = []
package_libraries = [] # For tessera.pc.
if host_machine.cpu_family() == 'x86_64'
  library_arguments += '-DHAVE_X86_LOOPS'
  foreach name, flags : {'avx2': ['-mavx2'], 'avx512': ['-mavx512f', '-mavx512dq']}
    library_objects += static_library(
      name + '_loops',
      'kernel/loops_@0@.c'.format(name),
      c_args: flags,
      gnu_symbol_visibility: 'hidden',
      pic: true,
    ).extract_all_objects(recursive: false)
  endforeach
endif

embed = find_program(meson.project_source_root() / 'tools' / 'embed')
foreach name, file : {'CONSOLE_LUA': 'script/console.lua', 'DEFINITIONS_LUA': 'runtime/definitions.lua', 'SKELETON_JSON': 'runtime/skeleton.json'}
  sources += custom_target(
    name.to_lower(),
    input: file,
    output: name.to_lower() + '.c',
    command: [embed, name, '@INPUT@'],
    capture: true,
  )
endforeach

subdir('modules')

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

tessera_shared = shared_library(
  'tessera',
  link_whole: tessera_static,
  dependencies: library_dependencies,
  version: meson.project_version(),
  install: true,
)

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
  ],
  install: true,
  install_dir: get_option('libdir'),
)

install_headers(
  '../include/tessera/entities.h',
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

if meson.is_subproject()
  subdir_done()
endif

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

subdir('script/jojo')
