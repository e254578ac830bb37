/* Random `each` functions, and a scene whose entities and uniforms put them to the test. */
#ifndef TESTS_RANDOM_EACH_H
#define TESTS_RANDOM_EACH_H

#include "base/buffer.h"

#include <stdint.h>

/* Writes scene.yaml and the scripts that never vary. The world's seed decides the entities. */
void random_each_write_scene(void);

/* Appends the text for that scene's subject.lua, whose system is named "subject". */
void random_each_script(uint64_t seed, Buffer *out);

#endif
