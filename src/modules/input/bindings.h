/* Which controls each action is bound to. */
#ifndef MODULES_INPUT_BINDINGS_H
#define MODULES_INPUT_BINDINGS_H

#include "modules/input/input.h"

typedef struct InputBinding {
    const char *action;
    uint32_t index;
    ARRAY(uint32_t) controls;
} InputBinding;

/* What the `input` sections come to. */
typedef struct Bindings {
    ARRAY(InputBinding *) list;
    NameTable names;
} Bindings;

/* NULL for a control that has no name. */
extern const char *const CONTROL_NAMES[CONTROL_COUNT];

/* Or NOT_FOUND. */
uint32_t control_find(const char *name, size_t length);
void control_explain_unknown(const char *name, Buffer *out);

/* NOT_FOUND after reporting it. */
uint32_t control_read(Reader *reader, const Node *name);

const void *bindings_read(Reader *reader, const Node *const *sections, uint32_t count);

void bindings_write_schema(Buffer *out);
const char *bindings_action_at(const void *bindings, uint32_t index);

/* An index, or NOT_FOUND. */
uint32_t bindings_find(const Bindings *bindings, const char *action, size_t length);
void bindings_explain_unknown(const Bindings *bindings, const char *action, Buffer *out);

#endif
