sources += files(
  'changed_files.c',
  'lifetime.c',
  'module_list.c',
  'modules.c',
  'player.c',
  'recordings.c',
  'requests.c',
  'step.c',
  'timing.c',
  'transition.c',
)
subdir('editor')
subdir('history')
subdir('host')
subdir('keep')
subdir('tools')
subdir('window')
