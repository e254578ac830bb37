sources += files(
  'child_index.c',
  'clone.c',
  'entity_paths.c',
  'instance.c',
  'link_scope.c',
  'origins.c',
  'spawn.c',
)
