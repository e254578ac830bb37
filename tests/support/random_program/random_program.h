/* Random whole programs, and the scene that they run in. Nothing that they print or store depends
 * on an address, on the order of keys that are objects, or on the sign of a NaN made from two. */
#ifndef TESTS_RANDOM_PROGRAM_H
#define TESTS_RANDOM_PROGRAM_H

#include "base/buffer.h"

#include <stdint.h>

/* Writes scene.yaml and the modules that never vary. pruning.yaml is the same scene, but a
 * destroyed entity leaves `Bag.links`. The world's seed decides the entities. */
void random_program_write_scene(void);

/* Debian 12's Lua uses freed memory if its stack moves during a __concat. On that release, a
 * program that uses one starts with this line, and must be given a stack that it won't outgrow. */
#define RANDOM_PROGRAM_NEEDS_STILL_STACK "-- The stack must not move.\n"

/* Appends the text for that scene's program.lua. */
void random_program_script(uint64_t seed, Buffer *out);

#endif
