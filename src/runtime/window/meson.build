sources += files(
  'collider_outlines.c',
  'display.c',
  'entity_drag.c',
  'field_editor.c',
  'frames.c',
  'inspect_entity.c',
  'inspect_systems.c',
  'inspect_world.c',
  'inspector.c',
  'inspector_input.c',
)
