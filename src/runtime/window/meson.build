sources += files(
  'collider_outlines.c',
  'display.c',
  'frames.c',
  'inspect_entity.c',
  'inspect_systems.c',
  'inspector.c',
)
