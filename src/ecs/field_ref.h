/* Names one field of a component or a resource, or the whole of one. */
#ifndef ECS_FIELD_REF_H
#define ECS_FIELD_REF_H

#include "types/catalog.h"

typedef struct FieldRef {
    const Schema *schema;
    uint32_t field; /* NOT_FOUND for the whole. */
} FieldRef;

typedef ARRAY(FieldRef) FieldRefList;

static inline const Field *field_ref_declaration(FieldRef ref)
{
    ASSERT(ref.field < ref.schema->record.count);
    return &ref.schema->record.fields[ref.field];
}

/* Appends Health.hp, or Health. */
static inline void field_ref_write(FieldRef ref, Buffer *out)
{
    buffer_add(out, ref.schema->name);
    if (ref.field != NOT_FOUND) {
        buffer_format(out, ".%s", field_ref_declaration(ref)->name);
    }
}

#endif
