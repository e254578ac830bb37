/* The fields of schemas/physics.yaml, in its order. */
#ifndef MODULES_PHYSICS_FIELDS_H
#define MODULES_PHYSICS_FIELDS_H

#include "modules/transform/transform.h"

enum {
    POSE_FIELDS = FIELD_ANGLE + 1
};

enum {
    BODY_TYPE,
    BODY_GRAVITY_SCALE,
    BODY_DAMPING,
    BODY_FIXED_ROTATION,
    BODY_BULLET,
    BODY_FIELDS,
};

enum {
    COLLIDER_SHAPE,
    COLLIDER_WIDTH,
    COLLIDER_HEIGHT,
    COLLIDER_RADIUS,
    COLLIDER_POINTS,
    COLLIDER_BEVEL,
    COLLIDER_DENSITY,
    COLLIDER_FRICTION,
    COLLIDER_RESTITUTION,
    COLLIDER_SENSOR,
    COLLIDER_ONE_WAY,
    COLLIDER_LAYER,
    COLLIDER_COLLIDES_WITH,
    COLLIDER_FIELDS,
};

enum {
    COLLIDER_BOX,
    COLLIDER_CIRCLE,
    COLLIDER_POLYGON,
};

enum {
    JOINT_TYPE,
    JOINT_OTHER,
    JOINT_ANCHOR_X,
    JOINT_ANCHOR_Y,
    JOINT_OTHER_X,
    JOINT_OTHER_Y,
    JOINT_LENGTH,
    JOINT_FREQUENCY,
    JOINT_DAMPING,
    JOINT_ANGLE,
    JOINT_AXIS,
    JOINT_LOWER,
    JOINT_UPPER,
    JOINT_MOTOR_SPEED,
    JOINT_MOTOR_FORCE,
    JOINT_COLLIDE,
    JOINT_FIELDS,
};

enum {
    SETTING_GRAVITY_X,
    SETTING_GRAVITY_Y,
    SETTING_SCALE,
    SETTING_FIELDS,
};

enum {
    CONTACT_OTHER,
    CONTACT_NORMAL_X,
    CONTACT_NORMAL_Y,
    CONTACT_SPEED,
    CONTACT_SENSOR,
    CONTACT_FIELDS,
};

static inline uint32_t fields_list_count(Value list)
{
    return list.container ? list.container->count : 0;
}

/* With no negative zero, which would show in a normal. */
static inline double fields_plain_real(double real)
{
    return canonical_real(real + 0.0);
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

/* Which of a component's cells are narrower than a Value. Every body's are read each tick, and with
 * this known to the compiler a read is one load. */
typedef struct FieldLayout {
    uint32_t count;
    uint32_t enums, bools; /* A bit for each field. */
} FieldLayout;

#define POSE_LAYOUT ((FieldLayout){POSE_FIELDS, 0, 0})
#define SETTING_LAYOUT ((FieldLayout){SETTING_FIELDS, 0, 0})
#define BODY_LAYOUT                                                                                \
    ((FieldLayout){BODY_FIELDS, 1U << BODY_TYPE, 1U << BODY_FIXED_ROTATION | 1U << BODY_BULLET})
#define COLLIDER_LAYOUT                                                                            \
    ((FieldLayout){COLLIDER_FIELDS, 1U << COLLIDER_SHAPE,                                          \
                   1U << COLLIDER_SENSOR | 1U << COLLIDER_ONE_WAY})
#define JOINT_LAYOUT ((FieldLayout){JOINT_FIELDS, 1U << JOINT_TYPE, 1U << JOINT_COLLIDE})

static ALWAYS_INLINE void read_fields(const Pool *pool, uint32_t slot, Value *values,
                                      FieldLayout layout)
{
    uint32_t row = pool_row(pool, slot);
    const Column *columns = pool->columns;
#pragma GCC unroll 16
    for (uint32_t i = 0; i < layout.count; i++) {
        if (layout.enums >> i & 1) {
            values[i].integer = ((const int32_t *)columns[i].cells)[row];
        } else if (layout.bools >> i & 1) {
            values[i].integer = ((const uint8_t *)columns[i].cells)[row];
        } else {
            values[i] = ((const Value *)columns[i].cells)[row];
        }
    }
}

#endif
