sources += files('catalog.c', 'container.c', 'explain.c', 'scalar.c', 'type.c', 'value.c')
