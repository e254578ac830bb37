sources += files(
  'child_index.c',
  'clone.c',
  'derivation.c',
  'derive.c',
  'entity_paths.c',
  'instance.c',
  'link_scope.c',
  'origins.c',
  'remembered.c',
  'spawn.c',
  'stencil.c',
)
