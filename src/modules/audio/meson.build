sources += files(
  'audio.c',
  'loops.c',
  'music.c',
  'playback.c',
  'preload.c',
  have_sdl ? 'sdl/speaker.c' : 'sdl/none.c',
)
