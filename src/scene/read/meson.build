sources += files('body.c', 'reader.c', 'schema.c', 'value.c')
