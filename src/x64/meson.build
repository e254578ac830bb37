sources += files('code_space.c', 'convention.c', 'encoder.c', 'vex.c')
