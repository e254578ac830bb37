sources += files('transform.c')
