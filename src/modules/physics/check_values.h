/* What the engine can't be given. The same checks serve a blueprint's values and live ones. */
#ifndef MODULES_PHYSICS_CHECK_VALUES_H
#define MODULES_PHYSICS_CHECK_VALUES_H

#include "modules/physics/fields.h"

/* In metres. Within these, the engine's floats neither overflow nor lose a shape. */
#define FARTHEST 1e6
#define LARGEST 1e4
#define SMALLEST 0.01

#define STRONGEST_PUSH 1e12 /* Newtons, or newton seconds. */

#define NO_BODY_TO_HOLD "has no Body; for a fixed point, give it a static one"

typedef struct Fault {
    uint32_t field;
    char text[160]; /* It follows the field's name. */
} Fault;

/* True if the values are valid; else it fills in the fault. `scale` is pixels a metre. */
typedef bool (*Check)(const Value *values, double scale, Fault *fault);

bool check_settings(const Value *values, double scale, Fault *fault);
bool check_pose(const Value *values, double scale, Fault *fault); /* Position or Velocity. */
bool check_offset(const Value *values, double scale, Fault *fault);
bool check_body(const Value *values, double scale, Fault *fault);
bool check_collider(const Value *values, double scale, Fault *fault);
bool check_joint(const Value *values, double scale, Fault *fault);

/* Fills in the fault and returns false. */
bool check_fail(Fault *fault, uint32_t field, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
