sources += files('bindings.c', 'input.c')
