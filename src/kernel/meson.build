sources += files('block.c', 'graph.c', 'program_build.c', 'program_run.c', 'run_blocks.c')
subdir('simd')
