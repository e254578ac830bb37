sources += files('portable.c', 'scalar.c')

if host_machine.cpu_family() == 'x86_64'
  library_arguments += '-DHAVE_X86_LOOPS'
  foreach name, flags : {'avx2': ['-mavx2'], 'avx512': ['-mavx512f', '-mavx512dq']}
    library_objects += static_library(
      name + '_loops',
      name + '.c',
      c_args: flags,
      include_directories: private_headers,
      gnu_symbol_visibility: 'hidden',
      pic: true,
    ).extract_all_objects(recursive: false)
  endforeach
endif
