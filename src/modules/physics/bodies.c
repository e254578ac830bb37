/* Keeps the engine's bodies and the components Body, Position and Velocity in agreement. */
#include "modules/physics/bodies.h"

#include "ecs/enabled.h"
#include "modules/physics/joints.h"

#include <string.h>

FIELD_SAME(BODY_TYPE_DYNAMIC, BODY_DYNAMIC);
FIELD_SAME(BODY_TYPE_STATIC, BODY_STATIC);
FIELD_SAME(BODY_TYPE_KINEMATIC, BODY_KINEMATIC);

static BodyPose pose_of(const Simulation *simulation, const Value *values)
{
    Vector at = simulation_metres(simulation, values[POSITION_X].real, values[POSITION_Y].real);
    return (BodyPose){at.x, at.y, (float)(values[POSITION_ANGLE].real * RADIANS_A_DEGREE)};
}

static bool needs_body(const Pools *pools, uint32_t slot)
{
    return enabled_has(pools->store, pools->position, slot) &&
           (pool_has(pools->body, slot) ||
            (pool_has(pools->collider, slot) && mount_on_ancestor(pools, slot).slot == slot));
}

static void leave_out_of_steps(Simulation *simulation, uint32_t slot)
{
    slot_set_remove(&simulation->moving, slot);
    slot_set_remove(&simulation->kinematic, slot);
}

/* It can't fail, since sync_fields has made room. */
static void include_in_steps(Simulation *simulation, const BodyRecord *body)
{
    uint32_t slot = entity_slot(body->entity);
    int64_t type = body->fields[BODY_TYPE].integer;
    if (type != BODY_TYPE_STATIC) {
        slot_set_add(&simulation->moving, mem_owner(simulation), slot);
    }
    if (type == BODY_TYPE_KINEMATIC) {
        slot_set_add(&simulation->kinematic, mem_owner(simulation), slot);
    }
}

void bodies_note_parking(void *context, uint32_t slot, bool parked)
{
    Simulation *simulation = context;
    BodyRecord *body = records_find(&simulation->bodies, slot);
    body->parked = parked;
    include_in_steps(simulation, body);
}

static void drop(Simulation *simulation, uint32_t slot)
{
    const BodyRecord *body = records_find(&simulation->bodies, slot);
    if (body->handle) {
        engine_body_destroy(simulation->engine, body->handle);
    }
    records_remove(&simulation->bodies, slot);
    leave_out_of_steps(simulation, slot);
    joints_note_change(simulation, slot);
}

void bodies_drop_all(Simulation *simulation)
{
    BITSET_EACH (slot, &simulation->bodies.slots) {
        drop(simulation, slot);
    }
}

static bool adopt(Physics *physics, const Pool *pool, const BodyRecord *body, SyncedPose *synced,
                  const Value *values)
{
    Fault fault;
    if (!check_pose(values, physics->simulation->scale, &fault)) {
        simulation_report(physics, pool, entity_slot(body->entity), &fault, &synced->reported);
        return false;
    }
    memcpy(synced->values, values, sizeof synced->values);
    synced->engine = pose_of(physics->simulation, values);
    synced->reported = false;
    return true;
}

/* True if the values are new and valid, and so are now the synced ones. */
static inline bool sync_pose(Physics *physics, const Pool *pool, const BodyRecord *body,
                             SyncedPose *synced, const Value *values)
{
    if (body->handle && fields_equal(values, synced->values, POSITION_FIELDS)) {
        return false;
    }
    return adopt(physics, pool, body, synced, values);
}

/* Makes the engine's body if there is none. True if it made or changed it. */
static bool sync_fields(Physics *physics, BodyRecord *body, uint32_t slot)
{
    Simulation *simulation = physics->simulation;
    Value fields[BODY_FIELDS] = {[BODY_TYPE] = {.integer = BODY_TYPE_STATIC}};
    Fault fault;
    if (pool_has(physics->pools.body, slot)) {
        field_layout_read(BODY_LAYOUT, physics->pools.body, slot, fields);
    }
    if (body->handle && fields_equal(fields, body->fields, BODY_FIELDS)) {
        body->reported = false;
        return false;
    }
    if (!check_body(fields, simulation->scale, &fault)) {
        simulation_report(physics, physics->pools.body, slot, &fault, &body->reported);
        return false;
    }
    if (!bitset_reserve(&simulation->moving.bits, physics->context->memory, slot) ||
        !bitset_reserve(&simulation->kinematic.bits, physics->context->memory, slot)) {
        physics->out_of_memory = true;
        return false;
    }
    memcpy(body->fields, fields, sizeof fields);
    leave_out_of_steps(simulation, slot);
    include_in_steps(simulation, body);
    joints_note_change(simulation, slot);
    BodySpec spec = {(BodyType)fields[BODY_TYPE].integer, (float)fields[BODY_GRAVITY_SCALE].real,
                     (float)fields[BODY_DAMPING].real, fields[BODY_FIXED_ROTATION].integer != 0,
                     fields[BODY_BULLET].integer != 0};
    if (body->handle) {
        engine_body_change(body->handle, &spec);
    } else {
        body->handle = engine_body_create(simulation->engine, &spec, body->position.engine, slot);
        body->serial = ++simulation->serials;
        physics->out_of_memory |= !body->handle;
    }
    return body->handle != NULL;
}

static void sync_velocity(Physics *physics, BodyRecord *body, uint32_t slot, bool body_changed)
{
    const Pool *pool = physics->pools.velocity;
    Value values[POSITION_FIELDS] = {0};
    if (pool_has(pool, slot)) {
        field_layout_read(VELOCITY_LAYOUT, pool, slot, values);
    }
    bool changed = sync_pose(physics, pool, body, &body->velocity, values);
    if (changed || body_changed) {
        engine_body_set_velocity(body->handle, body->velocity.engine);
    }
    if (body_changed) {
        body->stepped_velocity = (Vector){body->velocity.engine.x, body->velocity.engine.y};
    }
}

static void update(Physics *physics, BodyRecord *body, uint32_t slot)
{
    if (body->parked) {
        include_in_steps(physics->simulation, body);
    }
    Value position[POSITION_FIELDS];
    if (pool_has(physics->pools.offset, slot)) {
        mount_read_position(&physics->pools, slot, position);
    } else {
        field_layout_read(POSITION_LAYOUT, physics->pools.position, slot, position);
    }
    bool moved = sync_pose(physics, physics->pools.position, body, &body->position, position);
    if (moved && body->handle) {
        engine_body_place(body->handle, body->position.engine);
    }
    if (!moved && !body->handle) {
        return;
    }
    bool changed = sync_fields(physics, body, slot);
    if (body->handle && body->fields[BODY_TYPE].integer != BODY_TYPE_STATIC) {
        sync_velocity(physics, body, slot, changed);
    }
}

void bodies_sync_one(Physics *physics, uint32_t slot)
{
    Records *bodies = &physics->simulation->bodies;
    BodyRecord *body = records_find(bodies, slot);
    bool needed = needs_body(&physics->pools, slot);
    if (body && (!needed || body->entity != store_entity(physics->pools.store, slot))) {
        drop(physics->simulation, slot);
        body = NULL;
    }
    if (needed && !body) {
        body = simulation_add_record(physics, bodies, slot, sizeof *body);
    }
    if (body) {
        update(physics, body, slot);
    }
}

static void sync_all(Physics *physics)
{
    const Bitset *known = &physics->simulation->bodies.slots;
    const Bitset *bodies = &physics->pools.body->present;
    const Bitset *colliders = &physics->pools.collider->present;
    for (uint32_t i = 0;
         i < known->word_count || i < bodies->word_count || i < colliders->word_count; i++) {
        uint64_t word = bitset_word(known, i) | bitset_word(bodies, i) | bitset_word(colliders, i);
        for (; word != 0; word &= word - 1) {
            uint32_t slot = i * 64 + ctz64(word);
            records_prefetch_after(&physics->simulation->bodies, slot, sizeof(BodyRecord));
            bodies_sync_one(physics, slot);
        }
    }
}

void bodies_sync(Physics *physics)
{
    Simulation *simulation = physics->simulation;
    Stale *stale = &physics->stale;
    if (stale->everything) {
        sync_all(physics);
        return;
    }
    SLOT_SET_EACH (slot, &stale->bodies) {
        records_prefetch_after(&simulation->bodies, slot, sizeof(BodyRecord));
        uint64_t serial = bodies_key(simulation, slot).serial;
        bodies_sync_one(physics, slot);
        if (bodies_key(simulation, slot).serial != serial) {
            stale->everything |= !slot_set_add(&stale->colliders, physics->context->memory, slot);
        }
    }
}

/* A number that the engine left alone keeps all of its digits. */
static inline void write_pose(Store *store, const Pool *pool, uint32_t slot, SyncedPose *synced,
                              BodyPose now, double scale)
{
    if (now.x != synced->engine.x) {
        synced->values[POSITION_X].real = scalar_canonical_real(now.x * scale);
    }
    if (now.y != synced->engine.y) {
        synced->values[POSITION_Y].real = scalar_canonical_real(now.y * scale);
    }
    if (now.angle != synced->engine.angle) {
        synced->values[POSITION_ANGLE].real = scalar_canonical_real(now.angle / RADIANS_A_DEGREE);
    }
    synced->engine = now;
    if (pool_has(pool, slot)) {
        uint32_t row = pool_row(pool, slot);
        for (uint32_t i = 0; i < POSITION_FIELDS; i++) {
            Value *cell = (Value *)pool->columns[i].cells + row;
            if (cell->integer != synced->values[i].integer) {
                *cell = synced->values[i];
                store_note_write(store, pool, i, slot, row);
            }
        }
    }
}

/* Components are the truth, so a dynamic body's speed needs one to be saved in. */
static void give_velocity(Physics *physics, uint32_t slot)
{
    Pool *pool = physics->pools.velocity;
    if (bitset_reserve(&pool->added, physics->context->memory, slot) &&
        store_add_from(physics->pools.store, pool, slot, pool->schema->defaults, NULL) !=
            NOT_FOUND) {
        bitset_add(&pool->added, slot);
    } else {
        physics->out_of_memory = true;
    }
}

static BodyPose write_velocity(Physics *physics, BodyRecord *body)
{
    uint32_t slot = entity_slot(body->entity);
    ASSERT(body->handle);
    BodyPose position;
    BodyPose velocity;
    engine_body_read(body->handle, &position, &velocity);
    if (!pool_has(physics->pools.velocity, slot) &&
        body->fields[BODY_TYPE].integer == BODY_TYPE_DYNAMIC) {
        give_velocity(physics, slot);
    }
    write_pose(physics->pools.store, physics->pools.velocity, slot, &body->velocity, velocity,
               physics->simulation->scale);
    return position;
}

void bodies_write_velocity(Physics *physics, BodyRecord *body)
{
    write_velocity(physics, body);
}

void bodies_write_back(Physics *physics)
{
    Simulation *simulation = physics->simulation;
    SLOT_SET_EACH (slot, &simulation->moving) {
        records_prefetch_after(&simulation->bodies, slot, sizeof(BodyRecord));
        BodyRecord *body = records_find(&simulation->bodies, slot);
        if (body->handle) {
            write_pose(physics->pools.store, physics->pools.position, slot, &body->position,
                       write_velocity(physics, body), simulation->scale);
            body->stepped_velocity = (Vector){body->velocity.engine.x, body->velocity.engine.y};
        }
        if (body->parked) {
            leave_out_of_steps(simulation, slot);
        }
    }
}
