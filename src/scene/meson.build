sources += files(
  'blueprint.c',
  'body_layers.c',
  'check_name.c',
  'definition.c',
  'extension.c',
  'includes.c',
  'inherit.c',
  'load.c',
  'override.c',
  'prefab_order.c',
  'provenance.c',
  'validate.c',
)
subdir('files')
subdir('read')
