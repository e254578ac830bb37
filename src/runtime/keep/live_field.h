/* One value of the running world, as the inspector points at it: a field, or something within one.
 * It lasts only as long as its version, and is looked for afresh at each use. */
#ifndef RUNTIME_KEEP_LIVE_FIELD_H
#define RUNTIME_KEEP_LIVE_FIELD_H

#include "ecs/field_ref.h"
#include "instance/instance.h"

enum {
    LIVE_FIELD_DEPTH = 12
};

typedef struct LiveField {
    Entity entity; /* Zero for a resource. */
    FieldRef ref;
    bool is_point; /* It stands for the next field too, as x does for y. */
    uint32_t depth;
    uint32_t items[LIVE_FIELD_DEPTH]; /* Its place in each container on the way down. */
    uint64_t names;                   /* A hash of what those places were called. */
} LiveField;

/* The world still owns the value. */
typedef struct TypedValue {
    const Type *type;
    Value value;
} TypedValue;

static inline uint32_t live_field_slot(const LiveField *field)
{
    return field->entity != 0 ? entity_slot(field->entity) : RESOURCE_SLOT;
}

/* For an item of the field's container, which must be sorted. False if that lies too deep. */
bool live_field_descend(LiveField *field, TypedValue container, uint32_t item);

bool live_field_equal(const LiveField *a, const LiveField *b);

/* Fills in the whole field, and then each item on the way down, so the value is at `depth`. False
 * if it is gone, or another has taken its place. */
bool live_field_find(const Instance *instance, const LiveField *field,
                     TypedValue way[LIVE_FIELD_DEPTH + 1]);

/* Just the value. Its type is NULL if it is gone. */
TypedValue live_field_get(const Instance *instance, const LiveField *field);

/* Makes it point at the value of the same names in another version, in which ids mean the same.
 * False if either version has no such value, or they differ in kind. */
bool live_field_carry(LiveField *field, const Instance *from, const Instance *to);

/* These take one that can be found. The first takes the value over. */
void live_field_set(Instance *instance, const LiveField *field, Value value);
void live_field_write_name(const Instance *instance, const LiveField *field, Buffer *out);

/* For any but a container: appends the text that live_field_parse would read as its value. */
void live_field_format(const Instance *instance, const LiveField *field, Buffer *out);

/* Reads a value as a person typed it. A NUL follows the text. False after appending why not. */
bool live_field_parse(const Instance *instance, const LiveField *field, const char *text,
                      size_t length, Value *out, Buffer *why_not);

#endif
