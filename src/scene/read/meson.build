sources += files(
  'body.c',
  'body_keys.c',
  'containers.c',
  'field_write.c',
  'link_rule.c',
  'literals.c',
  'names.c',
  'reader.c',
  'schema.c',
  'type_spec.c',
  'types.c',
  'value.c',
)
