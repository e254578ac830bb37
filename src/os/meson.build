sources += files('atomic_file.c', 'pages.c', 'path.c')
