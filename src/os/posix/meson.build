sources += files(
  'atomic_file.c',
  'clock.c',
  'disk.c',
  'folders.c',
  'fonts.c',
  'locale.c',
  'notifier.c',
  'pages.c',
  'utf16.c',
)
process_sources += files('process.c', 'signals.c', 'standard_input.c')
