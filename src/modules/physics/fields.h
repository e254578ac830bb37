/* The numbers of the fields that physics uses, and helpers for their values. A Velocity is read
 * with Position's numbers, which the transform module asserts to be the same. */
#ifndef MODULES_PHYSICS_FIELDS_H
#define MODULES_PHYSICS_FIELDS_H

#include "modules/physics_fields.h"
#include "modules/transform/transform.h"
#include "modules/transform_fields.h"

static inline uint32_t fields_list_count(Value list)
{
    return list.container ? list.container->count : 0;
}

/* With no negative zero, which would show in a normal. */
static inline double fields_plain_real(double real)
{
    return scalar_canonical_real(real + 0.0);
}

/* Bit for bit. */
static inline bool fields_equal(const Value *a, const Value *b, uint32_t count)
{
#pragma GCC unroll 16
    for (uint32_t i = 0; i < count; i++) {
        if (a[i].integer != b[i].integer) {
            return false;
        }
    }
    return true;
}

#endif
