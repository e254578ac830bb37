/* The places in a scene's files where a live value could be kept. */
#ifndef RUNTIME_KEEP_TARGETS_H
#define RUNTIME_KEEP_TARGETS_H

#include "runtime/keep/live_field.h"

typedef enum KeepKind {
    KEEP_IN_ENTITY,
    KEEP_IN_CHILD, /* A child's body within a prefab. */
    KEEP_IN_PREFAB,
    KEEP_IN_POINT,   /* One of the points of a keyword such as `at`. */
    KEEP_IN_DEFAULT, /* From here on, for a resource. */
    KEEP_IN_PATCH,
} KeepKind;

typedef struct KeepTarget {
    KeepKind kind;
    uint32_t generations; /* The body is that of an ancestor so far up, which lacks this child. */
    const char *name;     /* Of the prefab, or of a point's keyword. */
    /* The key of the body or the declaration. With no line, the file has no patch for it yet. */
    SourceLoc place;
} KeepTarget;

enum {
    MOST_KEEP_TARGETS = 4
};

/* Those from which the value could come, the nearest first. Returns how many. */
uint32_t keep_targets_find(const Instance *instance, const LiveField *field,
                           KeepTarget targets[MOST_KEEP_TARGETS]);

/* Appends such as "in prefab Orc". */
void keep_target_describe(const Instance *instance, const LiveField *field,
                          const KeepTarget *target, Buffer *out);

/* Appends the file's name without its folder, and the line if there is one. */
void keep_write_place(SourceLoc place, Buffer *out);

#endif
