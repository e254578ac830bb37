sources += files('atomic_file.c', 'disk.c', 'fonts.c', 'fs.c', 'path.c')
sources += files(host_machine.system() == 'linux' ? 'posix/notifier.c' : 'no_notifier.c')

os_side = is_windows ? 'windows' : 'posix'
foreach name : ['atomic_file', 'clock', 'disk', 'folders', 'fonts', 'locale', 'pages', 'utf16']
  sources += files(os_side / name + '.c')
endforeach

# What only the command needs, since it is the whole process's.
process_sources = is_windows ? files('windows/maths.c') : []
foreach name : ['process', 'signals', 'standard_input']
  process_sources += files(os_side / name + '.c')
endforeach
