/* The operations that no instruction set does for a whole vector with Lua's exact results. */
#ifndef KERNEL_FUNCTIONS_H
#define KERNEL_FUNCTIONS_H

#include "kernel/graph.h"

double function_of_reals(RealFunction function, double a, double b);
int64_t function_of_integers(IntFunction function, int64_t a, int64_t b);

#endif
