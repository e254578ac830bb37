/* Forces wait here for the next step. The engine would sum them itself, but not tell a save. */
#include "modules/physics/forces.h"

#include <math.h>

#define STRONGEST_TORQUE (STRONGEST_PUSH * FARTHEST)

typedef struct ForceRecord {
    Entity entity;
    Vector force;
    float torque;
} ForceRecord;

enum {
    SAVED_ID,
    SAVED_X,
    SAVED_Y,
    SAVED_TORQUE,
};

static float bounded(float value, double most)
{
    return (float)fmax(-most, fmin(value, most));
}

static bool add(Physics *physics, Entity entity, Vector force, float torque)
{
    Records *forces = &physics->simulation->forces;
    ForceRecord *sum = records_find(forces, entity_slot(entity));
    if (!sum) {
        sum = simulation_add_record(physics, forces, entity_slot(entity), sizeof *sum);
    }
    if (!sum) {
        return false;
    }
    ForceRecord old = sum->entity == entity ? *sum : (ForceRecord){0};
    *sum = (ForceRecord){entity,
                         {bounded(old.force.x + force.x, STRONGEST_PUSH),
                          bounded(old.force.y + force.y, STRONGEST_PUSH)},
                         bounded(old.torque + torque, STRONGEST_TORQUE)};
    return true;
}

void forces_add(Physics *physics, const BodyRecord *body, Vector force, const Vector *at)
{
    add(physics, body->entity, force, at ? engine_body_torque(body->handle, force, *at) : 0);
}

void forces_apply(Simulation *simulation)
{
    BITSET_EACH (slot, &simulation->forces.slots) {
        const ForceRecord *sum = records_find(&simulation->forces, slot);
        const BodyRecord *body = records_find(&simulation->bodies, slot);
        if (body && body->handle && body->entity == sum->entity) {
            engine_body_force(body->handle, sum->force, sum->torque);
        }
        records_remove(&simulation->forces, slot);
    }
}

static void each_row(const void *instance, RowVisitor visit, void *context)
{
    const Physics *physics = instance;
    BITSET_EACH (slot, &physics->simulation->forces.slots) {
        const ForceRecord *sum = records_find(&physics->simulation->forces, slot);
        const Value row[] = {[SAVED_ID] = {.entity = sum->entity},
                             [SAVED_X] = {.real = fields_plain_real(sum->force.x)},
                             [SAVED_Y] = {.real = fields_plain_real(sum->force.y)},
                             [SAVED_TORQUE] = {.real = fields_plain_real(sum->torque)}};
        if (store_alive(physics->pools.store, sum->entity)) {
            visit(context, row);
        }
    }
}

static const char *validate(const Value *row, const Value *previous)
{
    if (previous && entity_slot(row[SAVED_ID].entity) <= entity_slot(previous[SAVED_ID].entity)) {
        return "forces are listed by slot, one for each";
    }
    bool is_valid = fabs(row[SAVED_X].real) <= STRONGEST_PUSH &&
                    fabs(row[SAVED_Y].real) <= STRONGEST_PUSH &&
                    fabs(row[SAVED_TORQUE].real) <= STRONGEST_TORQUE;
    return is_valid ? NULL : "a force is at most 1e12 either way, and a torque at most 1e18";
}

static bool restore_row(void *instance, const Value *row)
{
    Physics *physics = instance;
    Vector force = {(float)row[SAVED_X].real, (float)row[SAVED_Y].real};
    if (!store_alive(physics->pools.store, row[SAVED_ID].entity)) {
        return true;
    }
    return add(physics, row[SAVED_ID].entity, force, (float)row[SAVED_TORQUE].real);
}

const SavedTable FORCES_TABLE = {
    .name = "forces",
    .columns = {{"id", KIND_ENTITY}, {"x", KIND_F32}, {"y", KIND_F32}, {"torque", KIND_F32}},
    .each_row = each_row,
    .validate = validate,
    .restore_row = restore_row,
};
