sources += files('code_space.c', 'encoder.c', 'vex.c')
