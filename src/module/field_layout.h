/* How a module's C code names and reads the fields that its YAML declares.
 *
 * The build turns schemas/NAME.yaml into the header modules/NAME_fields.h, which has these:
 *
 *   BODY_GRAVITY_SCALE    the number of the field Body.gravity_scale
 *   BODY_FIELDS           how many fields Body has
 *   BODY_LAYOUT           Body's FieldLayout
 *   BODY_TYPE_STATIC      the value `static` of the enum Body.type
 *   ANIMATION_CLIPS_FPS   the field `fps` of the records in Animation.clips
 *
 * Only the library's own sources wait for that header, so keep it out of those that tests include.
 */
#ifndef MODULE_FIELD_LAYOUT_H
#define MODULE_FIELD_LAYOUT_H

#include "ecs/pool.h"

/* Which of a component's cells are narrower than a Value, with a bit for each field. With this
 * known to the compiler, reading a field is one load. */
typedef struct FieldLayout {
    uint32_t count;
    uint64_t int32s, bools, others;
} FieldLayout;

#define FIELD_BIT(field) ((uint64_t)1 << (field))

/* For code that serves two schemas, or hands a number on as it is. */
#define FIELD_SAME(a, b) _Static_assert((int)(a) == (int)(b), #a " must equal " #b)

/* Reads all of a present slot's fields. The pool still owns the values. */
static ALWAYS_INLINE void field_layout_read(FieldLayout layout, const Pool *pool, uint32_t slot,
                                            Value *values)
{
    ASSERT(layout.count == pool->column_count && pool_has(pool, slot));
    uint32_t row = pool_row(pool, slot);
    const Column *columns = pool->columns;
#pragma GCC unroll 16
    for (uint32_t i = 0; i < layout.count; i++) {
        if (layout.int32s >> i & 1) {
            values[i].integer = ((const int32_t *)columns[i].cells)[row];
        } else if (layout.bools >> i & 1) {
            values[i].integer = ((const uint8_t *)columns[i].cells)[row];
        } else if (layout.others >> i & 1) {
            values[i] = column_get(&columns[i], row);
        } else {
            ASSERT(columns[i].cell_size == sizeof(Value));
            values[i] = ((const Value *)columns[i].cells)[row];
        }
    }
}

#endif
