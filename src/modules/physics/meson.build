sources += files('check_scene.c', 'check_values.c', 'geometry.c', 'layer_names.c', 'mounts.c', 'physics.c')

box2d = dependency(
  'box2d',
  version: ['>= 2.4.1', '< 3'],
  include_type: 'system',
  required: get_option('box2d'),
)
have_box2d = box2d.found() and add_languages('cpp', native: false, required: get_option('box2d'))
if have_box2d
  sources += files(
    'bodies.c',
    'colliders.c',
    'contacts.c',
    'forces.c',
    'joints.c',
    'lua_api.c',
    'moving_platforms.c',
    'records.c',
    'simulation.c',
    'stale.c',
    'terrain.c',
  )
  library_objects += static_library(
    'box2d_adapter',
    'box2d2/body_lists.cpp',
    'box2d2/contact_filter.cpp',
    'box2d2/engine.cpp',
    'box2d2/joints.cpp',
    'box2d2/pairs.cpp',
    'box2d2/sleep.cpp',
    # A unique symbol can't be made local when the static library is sealed.
    cpp_args: ['-Wconversion', '-Wshadow', '-ffp-contract=off']
    + meson.get_compiler('cpp').get_supported_arguments('-fno-gnu-unique'),
    include_directories: private_headers,
    dependencies: box2d,
    gnu_symbol_visibility: 'inlineshidden',
    pic: true,
  ).extract_all_objects(recursive: false)
  library_arguments += '-DHAVE_BOX2D'
  # Named outright, so that a program in C links with its own compiler.
  library_dependencies += [box2d, get_option('player') ? [] : cc.find_library('stdc++', required: false)]
endif
