/* One field as a body or a record writes it: `hp: 3`, `tags+: [elite]` or `tags-: [weak]`. */
#ifndef SCENE_READ_FIELD_WRITE_H
#define SCENE_READ_FIELD_WRITE_H

#include "scene/read/reader.h"

typedef enum FieldOp {
    FIELD_SET,
    FIELD_ADD,
    FIELD_REMOVE,
} FieldOp;

typedef struct FieldEntry {
    uint32_t field;
    FieldOp op;
    const Node *value;
} FieldEntry;

typedef struct FieldWrite {
    uint32_t field;
    uint8_t op;
    uint8_t needs;
    Reach reach;
    bool invalid;
    Value
        value; /* Over the default. It is the whole story only if it needs no more than formulas. */
    const Node *node;
    uint64_t constants_read;
} FieldWrite;

/* Finds the next field that a map names, or that a list gives by its position, and reports what
 * names none. Start with *at at zero. */
bool field_write_next_entry(Reader *reader, const Type *record, const Node *node, uint32_t *at,
                            const FieldPath *field_path, FieldEntry *out);

/* The pair after this one, whose value is of that type, passing over the rest of a cut formula. */
uint32_t field_write_next_pair(const Reader *reader, const Type *type, const Node *map,
                               uint32_t pair);

/* Which draws are the field's, given those of what it is in. */
static inline uint64_t field_write_key(uint64_t outer_key, const Field *field)
{
    return hash_string(outer_key, former_names_oldest(field->was, field->name));
}

/* The field's literal once the node is applied to `base`. */
Value field_write_apply(Reader *reader, const Field *field, FieldOp op, const Node *node,
                        Value base, const FieldPath *field_path);

/* The first reading, which finds the mistakes that it can and what else the value needs. */
FieldWrite field_write_read(Reader *reader, const Field *field, FieldEntry entry, Reach reach,
                            const FieldPath *field_path);

#endif
