/* Indexes the former names that `was` gives, and reports those that are still in use. */
#ifndef SCENE_RENAMES_H
#define SCENE_RENAMES_H

#include "scene/read/reader.h"

/* Once every prefab is declared. `declaration` is its body. */
void renames_index_prefab(Reader *reader, Prefab *prefab, const Node *declaration);

/* Once the blueprint is finished. */
void renames_index_children(Reader *reader, Blueprint *blueprint);

#endif
