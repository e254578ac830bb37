# What only the command needs, since it is the whole process's.
process_sources = []
if is_windows
  subdir('windows')
else
  subdir('posix')
endif
sources += files('disk.c', 'fonts.c', 'fs.c', 'path.c', 'plain_files.c')
