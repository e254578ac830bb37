/* The section `constants`, and the patches to it. */
#ifndef SCENE_FORMULAS_CONSTANTS_H
#define SCENE_FORMULAS_CONSTANTS_H

#include "scene/read/reader.h"

typedef enum ConstantState {
    CONSTANT_UNREAD,
    CONSTANT_OPEN, /* It is waiting for those that it names. */
    CONSTANT_READY,
    CONSTANT_BROKEN,
} ConstantState;

struct Constant {
    const char *name;
    SourceLoc place;
    ARRAY(const Node *) nodes; /* What its declaration says, and then each patch. */
    Datum value;
    uint64_t hash; /* Of the value. */
    ConstantState state;
    bool last_node_differs; /* It gives another value than the nodes before it. */
};

/* These take the key of a map's pair. The second is false if there is no such constant. */
void constants_declare(Reader *reader, const Node *name);
bool constants_patch(Reader *reader, const Node *name);

/* Gives each its value, after all those that it names. */
void constants_evaluate(Reader *reader, Arena *scratch);

/* Reads a value that no field types, so it goes by its looks. */
Datum constants_read_value(Reader *reader, const Node *node);

#endif
