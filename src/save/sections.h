/* The groups of a save's sections that have files of their own, in the order in which they stand.
 */
#ifndef SAVE_SECTIONS_H
#define SAVE_SECTIONS_H

#include "save/emitter.h"
#include "save/reader.h"

/* From `components` to `root`. */
void sections_write_definition(Emitter *emitter, const Instance *instance);
void sections_read_definition(SaveReader *save);

/* From `clock` to `entities`. save_write and save_hash write them. */
void sections_read_world(SaveReader *save);

void sections_write_modules(Emitter *emitter, const Instance *instance);
void sections_read_modules(SaveReader *save, const Node *map);

#endif
