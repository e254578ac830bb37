/* The values of a blueprint that inheritance is putting together: its components, its parameters
 * and whether it is enabled. Each shares its parent's arrays until a body writes to it. */
#ifndef SCENE_DRAFT_VALUES_H
#define SCENE_DRAFT_VALUES_H

#include "scene/formulas/scope.h"
#include "scene/read/body.h"

typedef struct DraftComponent {
    ComponentInit init;
    Value *values; /* These are set once the draft has copies of its own. */
    bool *pinned;
    const Recipe **recipes;
} DraftComponent;

/* It serves one blueprint after another. */
typedef struct DraftValues {
    Reader *reader;
    Arena *scratch;
    ARRAY(DraftComponent) components;
    DraftComponent params; /* Its schema is NULL if there are none. */
    FieldState enabled;
    bool pins_enabled;
    uint64_t enabled_text;
} DraftValues;

/* `parent` may be NULL. */
void draft_values_begin(DraftValues *draft, const Blueprint *parent);

/* False if it has no such component. `schema` may be NULL. */
bool draft_values_drop(DraftValues *draft, const Schema *schema);

void draft_values_write_component(DraftValues *draft, const ComponentWrite *write, bool pins);

/* How strictly a body's `with` is held to the parameters that there are. */
typedef enum WithCheck {
    WITH_UNCHECKED, /* It was in its own draft, or was written for another prefab. */
    WITH_OF_MIXIN,  /* It may name another prefab's. */
    WITH_CHECKED,
} WithCheck;

/* All but `without` and the children. `name` is the prefab's, for messages, or NULL. */
void draft_values_apply(DraftValues *draft, const Layer *layer, WithCheck check, const char *name);

/* What is written for each copy wins over what is written for all. `counting` may be NULL. */
void draft_values_write_copies(DraftValues *draft, const Body *counting);

/* Hands them to the blueprint, whose `layers` are set, and opens `scope` on it. Values that vary
 * get theirs for that scope. Returns how many formulas that took past the first of each. */
uint64_t draft_values_finish(DraftValues *draft, Blueprint *blueprint, FormulaScope *scope);

/* Sets the flags about varying and the hash, once the children are resolved. */
void draft_values_note_variation(Reader *reader, Blueprint *blueprint);

/* A blueprint like that of another cell of the same legend, in this cell's place. */
const Blueprint *draft_values_move_cell(Arena *arena, const Blueprint *original,
                                        const Layer *layer);

#endif
