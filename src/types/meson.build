sources += files(
  'catalog.c',
  'container.c',
  'explain.c',
  'map_order.c',
  'scalar.c',
  'type.c',
  'value.c',
)
