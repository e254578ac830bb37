sources += files(
  'animation.c',
  'assets.c',
  'calls.c',
  'gather.c',
  'listing.c',
  'motion.c',
  'overlay.c',
  'pane.c',
  'picking.c',
  'picture.c',
  'preload.c',
  'view.c',
)

sdl = []
sdl_flags = []
have_sdl = true
foreach library : [['sdl2', '2.0.18'], ['SDL2_image', '2'], ['SDL2_ttf', '2.0.18'], ['SDL2_mixer', '2']]
  found = dependency(library[0], version: '>= ' + library[1], required: get_option('sdl'))
  have_sdl = have_sdl and found.found()
  if have_sdl
    # Their own flags come with those of every codec, which redefine _XOPEN_SOURCE.
    headers = found.get_variable(pkgconfig: 'includedir') / 'SDL2'
    sdl_flags += ['-L' + found.get_variable(pkgconfig: 'libdir'), '-l' + library[0].replace('sdl', 'SDL')]
    sdl += declare_dependency(
      compile_args: '-isystem' + headers,
      dependencies: found.partial_dependency(link_args: true),
    )
  endif
endforeach

if have_sdl
  sources += files(
    'sdl_atlas.c',
    'sdl_canvas.c',
    'sdl_events.c',
    'sdl_fonts.c',
    'sdl_media.c',
    'sdl_polygon.c',
    'sdl_screenshot.c',
    'sdl_window.c',
  )
  library_dependencies += sdl
  package_libraries += sdl_flags
else
  sources += files('no_sdl.c')
endif
