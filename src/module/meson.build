sources += files('module.c')
