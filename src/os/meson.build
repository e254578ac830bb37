sources += files(
  'atomic_file.c',
  'clock.c',
  'disk.c',
  'fonts.c',
  'fs.c',
  'locale.c',
  'notifier.c',
  'pages.c',
  'path.c',
  'plain_files.c',
  'user_folders.c',
  'utf16.c',
)
