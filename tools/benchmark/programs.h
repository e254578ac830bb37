/* The ordinary programs in programs/, each timed against its twin over plain Lua tables. */
#ifndef BENCHMARK_PROGRAMS_H
#define BENCHMARK_PROGRAMS_H

#include <stdbool.h>

enum {
    PROGRAM_COUNT = 12
};

extern const char *const PROGRAM_NAMES[PROGRAM_COUNT];

/* The targets are for all the programs together, so fewer give no figures. */
void measure_programs(const bool chosen[PROGRAM_COUNT], int rounds);

#endif
