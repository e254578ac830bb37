sources += files('files.c', 'json_schema.c', 'lua_annotations.c')
sources += custom_target(
  'definitions_lua',
  input: 'definitions.lua',
  output: 'definitions_lua.c',
  command: [embed, 'DEFINITIONS_LUA', '@INPUT@'],
  capture: true,
)
sources += custom_target(
  'skeleton_json',
  input: 'skeleton.json',
  output: 'skeleton_json.c',
  command: [embed, 'SKELETON_JSON', '@INPUT@'],
  capture: true,
)
