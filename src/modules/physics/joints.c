/* Keeps the engine's joints in agreement with the Joints. A changed one is made afresh. */
#include "modules/physics/joints.h"

#include "ecs/enabled.h"
#include "modules/physics/geometry.h"

#include <math.h>
#include <string.h>

FIELD_SAME(JOINT_TYPE_DISTANCE, JOINT_DISTANCE);
FIELD_SAME(JOINT_TYPE_REVOLUTE, JOINT_REVOLUTE);
FIELD_SAME(JOINT_TYPE_PRISMATIC, JOINT_PRISMATIC);
FIELD_SAME(JOINT_TYPE_WELD, JOINT_WELD);

typedef struct JointRecord {
    Entity entity;
    EngineJoint *handle; /* Valid only while both bodies live. */
    BodyKey body, base;
    Value fields[JOINT_FIELDS]; /* With the anchors measured on the bodies. */
    bool reported;
} JointRecord;

static void remove_joint(const Simulation *simulation, JointRecord *joint)
{
    if (joint->handle && bodies_alive(simulation, joint->body) &&
        bodies_alive(simulation, joint->base)) {
        engine_joint_destroy(simulation->engine, joint->handle);
    }
    joint->handle = NULL;
}

static Outline anchor_in_world(const BodyRecord *body, Value x, Value y)
{
    const Value *at = body->position.values;
    Outline point = {.x = x.real, .y = y.real};
    geometry_move(&point, at[POSITION_X].real, at[POSITION_Y].real, at[POSITION_ANGLE].real);
    return point;
}

/* It goes into the component, so that a save of a stretched spring remembers its rest. */
static void measure_length(const Physics *physics, const JointRecord *joint, Value *fields)
{
    const Simulation *simulation = physics->simulation;
    Outline own = anchor_in_world(bodies_at(simulation, joint->body), fields[JOINT_ANCHOR_X],
                                  fields[JOINT_ANCHOR_Y]);
    Outline other = anchor_in_world(bodies_at(simulation, joint->base), fields[JOINT_OTHER_X],
                                    fields[JOINT_OTHER_Y]);
    fields[JOINT_LENGTH].real =
        fmax(hypot(own.x - other.x, own.y - other.y), SMALLEST * simulation->scale);
    store_write_real(physics->pools.store, physics->pools.joint, JOINT_LENGTH,
                     entity_slot(joint->entity), fields[JOINT_LENGTH].real);
}

static JointSpec spec_of(const Simulation *simulation, const JointRecord *joint)
{
    const Value *fields = joint->fields;
    double scale = simulation->scale;
    bool turns = fields[JOINT_TYPE].integer == JOINT_TYPE_REVOLUTE;
    double travel = turns ? RADIANS_A_DEGREE : 1 / scale;
    return (JointSpec){
        .type = (JointType)fields[JOINT_TYPE].integer,
        .base = bodies_at(simulation, joint->base)->handle,
        .body = bodies_at(simulation, joint->body)->handle,
        .base_anchor =
            simulation_metres(simulation, fields[JOINT_OTHER_X].real, fields[JOINT_OTHER_Y].real),
        .anchor =
            simulation_metres(simulation, fields[JOINT_ANCHOR_X].real, fields[JOINT_ANCHOR_Y].real),
        .length = (float)(fields[JOINT_LENGTH].real / scale),
        .frequency = (float)fields[JOINT_FREQUENCY].real,
        .angle = (float)(fields[JOINT_ANGLE].real * RADIANS_A_DEGREE),
        .axis = (float)(fields[JOINT_AXIS].real * RADIANS_A_DEGREE),
        .lower = (float)(fields[JOINT_LOWER].real * travel),
        .upper = (float)(fields[JOINT_UPPER].real * travel),
        .motor_speed = (float)(fields[JOINT_MOTOR_SPEED].real * travel),
        .motor_force = (float)(fields[JOINT_MOTOR_FORCE].real / (turns ? scale * scale : scale)),
        .collide = fields[JOINT_COLLIDE].integer != 0,
    };
}

static bool check_ends(const Physics *physics, Mount own, Mount other, Fault *fault)
{
    const Records *bodies = &physics->simulation->bodies;
    if (!records_find(bodies, own.slot)) {
        return check_fail(fault, JOINT_OTHER, "has nothing to hold: this entity has no Body");
    }
    if (!records_find(bodies, other.slot)) {
        return check_fail(fault, JOINT_OTHER, NO_BODY_TO_HOLD);
    }
    if (own.slot == other.slot) {
        return check_fail(fault, JOINT_OTHER, "is on the same body; a joint needs two");
    }
    return true;
}

static void depend_on(Physics *physics, uint32_t slot)
{
    physics->out_of_memory |=
        !slot_set_add(&physics->simulation->joined, physics->context->memory, slot);
}

static void update(Physics *physics, JointRecord *joint, uint32_t slot)
{
    Simulation *simulation = physics->simulation;
    Value fields[JOINT_FIELDS];
    Fault fault;
    field_layout_read(JOINT_LAYOUT, physics->pools.joint, slot, fields);
    if (!store_alive(physics->pools.store, fields[JOINT_OTHER].entity)) {
        remove_joint(simulation, joint);
        return;
    }
    Mount own = mount_of(&physics->pools, slot);
    Mount other = mount_of(&physics->pools, entity_slot(fields[JOINT_OTHER].entity));
    depend_on(physics, own.slot);
    depend_on(physics, other.slot);
    depend_on(physics, entity_slot(fields[JOINT_OTHER].entity));
    if (enabled_is_hidden(physics->pools.store, slot) ||
        enabled_is_hidden(physics->pools.store, other.slot)) {
        remove_joint(simulation, joint);
        return;
    }
    BodyKey body = bodies_key(simulation, own.slot);
    BodyKey base = bodies_key(simulation, other.slot);
    if (body.serial != joint->body.serial || base.serial != joint->base.serial) {
        remove_joint(simulation, joint);
        joint->body = body;
        joint->base = base;
    }
    fields[JOINT_ANCHOR_X].real += own.x;
    fields[JOINT_ANCHOR_Y].real += own.y;
    fields[JOINT_OTHER_X].real += other.x;
    fields[JOINT_OTHER_Y].real += other.y;
    if (joint->handle && fields_equal(fields, joint->fields, JOINT_FIELDS)) {
        joint->reported = false;
        return;
    }
    if (!check_ends(physics, own, other, &fault) ||
        !check_joint(fields, simulation->scale, &fault)) {
        simulation_report(physics, physics->pools.joint, slot, &fault, &joint->reported);
        return;
    }
    bool unmeasured =
        fields[JOINT_TYPE].integer == JOINT_TYPE_DISTANCE && fields[JOINT_LENGTH].real == 0;
    /* A query writes no component. */
    if (body.serial == 0 || base.serial == 0 || (unmeasured && !physics->stepping)) {
        stale_look_again(&physics->stale, slot);
        return;
    }
    if (unmeasured) {
        measure_length(physics, joint, fields);
    }
    remove_joint(simulation, joint);
    memcpy(joint->fields, fields, sizeof fields);
    JointSpec spec = spec_of(simulation, joint);
    joint->handle = engine_joint_create(simulation->engine, &spec);
    physics->out_of_memory |= !joint->handle;
}

/* Masses change with shapes, densities and types, and a spring's frequency must not. */
static void tune(const JointRecord *joint)
{
    if (joint->handle && joint->fields[JOINT_FREQUENCY].real > 0) {
        engine_joint_tune(joint->handle, (float)joint->fields[JOINT_FREQUENCY].real,
                          (float)joint->fields[JOINT_DAMPING].real);
    }
}

static void drop_if_gone(Physics *physics, uint32_t slot)
{
    Records *joints = &physics->simulation->joints;
    JointRecord *joint = records_find(joints, slot);
    if (joint && (!pool_has(physics->pools.joint, slot) ||
                  !store_alive(physics->pools.store, joint->entity))) {
        remove_joint(physics->simulation, joint);
        records_remove(joints, slot);
    }
}

static void sync_one(Physics *physics, uint32_t slot)
{
    Records *joints = &physics->simulation->joints;
    JointRecord *joint = records_find(joints, slot);
    if (!joint) {
        joint = simulation_add_record(physics, joints, slot, sizeof *joint);
    }
    if (joint) {
        update(physics, joint, slot);
        tune(joint);
    }
}

/* An end doesn't know its joints, so a step looks at them all if any end may have changed. */
void joints_sync(Physics *physics)
{
    Simulation *simulation = physics->simulation;
    const Stale *stale = &physics->stale;
    SLOT_SET_EACH (slot, &stale->joints) {
        joints_note_change(simulation, slot);
    }
    if (stale->everything || (physics->stepping && simulation->joints_stale)) {
        simulation->joints_stale = false;
        slot_set_clear(&simulation->joined);
        BITSET_EACH (slot, &physics->simulation->joints.slots) {
            drop_if_gone(physics, slot);
        }
        BITSET_EACH (slot, &physics->pools.joint->present) {
            sync_one(physics, slot);
        }
        return;
    }
    SLOT_SET_EACH (slot, &stale->joints) {
        drop_if_gone(physics, slot);
    }
    SLOT_SET_EACH (slot, &stale->joints) {
        if (pool_has(physics->pools.joint, slot)) {
            sync_one(physics, slot);
        }
    }
}
