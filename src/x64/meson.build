sources += files('code_space.c', 'encoder.c')
