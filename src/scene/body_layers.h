/* The stack of bodies that make up one prefab, entity or child: its declaration, then its patches.
 */
#ifndef SCENE_BODY_LAYERS_H
#define SCENE_BODY_LAYERS_H

#include "scene/extension.h"
#include "scene/formulas/recipe.h"
#include "scene/read/body.h"

const Layer *body_layers_push(Arena *arena, const Layer *earlier, const Body *body,
                              const GridCell *cell);

/* The latest of the layers that names its prefabs, or NULL. */
const Body *body_layers_find_bases(const Layer *layers);

/* The latest of the layers that gives a count, or NULL. */
const Body *body_layers_find_count(const Layer *layers);

/* Likewise, or NULL. */
const GridCell *body_layers_find_cell(const Layer *layers);
const FormerNames *body_layers_find_was(const Layer *layers);
const Import *body_layers_find_imported_child(const Layer *layers);

/* Sets the child's `numbered`, and either its `count` or its `placement`, from its layers. */
void body_layers_count(Reader *reader, Arena *scratch, ChildInit *child);

/* A hash of what the layers write for the field, as far down as it has a say. Zero if that is a
 * literal which replaces all before it. */
uint64_t body_layers_hash_text(const Layer *layers, const Schema *schema, uint32_t field);

/* Reports what the layers write that a keyword's copies would silently undo, or be undone by. */
void body_layers_check_copies(Reader *reader, const Layer *layers);

#endif
