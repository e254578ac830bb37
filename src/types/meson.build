sources += files('catalog.c', 'container.c', 'scalar.c', 'value.c')
