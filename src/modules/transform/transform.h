/* Position, Velocity and Offset; `near` and `nearest`; the keywords `at` and `grid`. */
#ifndef MODULES_TRANSFORM_TRANSFORM_H
#define MODULES_TRANSFORM_TRANSFORM_H

#include "module/module.h"

/* Where other modules' built-in steps may go. */
enum {
    ORDER_MOVE = 100,
    ORDER_FOLLOW = 300,
};

#define RADIANS_A_DEGREE (3.14159265358979323846 / 180)

extern const Module TRANSFORM_MODULE;

#endif
