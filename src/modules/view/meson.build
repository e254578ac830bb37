sources += files(
  'animation.c',
  'aseprite.c',
  'aseprite_tags.c',
  'assets.c',
  'collect_draws.c',
  'culling.c',
  'draw_list.c',
  'image_size.c',
  'interpolation.c',
  'loose_grid.c',
  'lua_api.c',
  'picking.c',
  'point.c',
  'preload.c',
  'sound_queue.c',
  'sprite_command.c',
  'sprite_sheets.c',
  'text_layout.c',
  'view.c',
  'written_rows.c',
  'ui/pane.c',
  'ui/status_overlay.c',
  'ui/tab_bar.c',
  'ui/text_field.c',
  'ui/text_table.c',
)

sdl = []
sdl_flags = []
have_sdl = true
# SDL2_ttf shapes text with HarfBuzz, but leaves it to us to ask that which script a letter is in.
foreach library : [
  ['sdl2', '2.0.22', 'SDL2'],
  ['SDL2_image', '2', 'SDL2'],
  ['SDL2_ttf', '2.20', 'SDL2'],
  ['SDL2_mixer', '2.6', 'SDL2'],
  ['harfbuzz', '2', 'harfbuzz'],
]
  found = dependency(library[0], version: '>= ' + library[1], required: get_option('sdl'))
  have_sdl = have_sdl and found.found()
  if have_sdl
    # Their own flags come with those of every codec, which redefine _XOPEN_SOURCE.
    headers = found.get_variable(pkgconfig: 'includedir') / library[2]
    sdl_flags += ['-L' + found.get_variable(pkgconfig: 'libdir'), '-l' + library[0].replace('sdl', 'SDL')]
    sdl += declare_dependency(
      # The AVX intrinsics take longer to read than most of our files take to compile.
      compile_args: ['-isystem' + headers, '-DSDL_DISABLE_IMMINTRIN_H'],
      dependencies: found.partial_dependency(link_args: true),
    )
  endif
endforeach

if have_sdl
  sources += files(
    'sdl/atlas.c',
    'sdl/events.c',
    'sdl/fonts.c',
    'sdl/gamepads.c',
    'sdl/media.c',
    'sdl/mixer.c',
    'sdl/polygon.c',
    'sdl/renderer.c',
    'sdl/ruler.c',
    'sdl/scanlines.c',
    'sdl/screenshot.c',
    'sdl/text_runs.c',
    'sdl/window.c',
  )
  library_dependencies += sdl
  package_libraries += sdl_flags
else
  sources += files('sdl/none.c')
endif
