/* A kinematic body changes speed at once, which would throw or trip whoever stands on it. So an
 * upright body that was resting on one is given the same change. */
#include "modules/physics/moving_platforms.h"

#include "modules/physics/colliders.h"
#include "modules/physics/contacts.h"

#include <math.h>

#define STEEPEST_FLOOR 0.7 /* The cosine of 45 degrees, and a little more. */
#define RESTING_SPEED 0.25 /* Metres a second. */

static bool is_floor(const Simulation *simulation, const BodyRecord *rider, Vector normal)
{
    double weight = rider->fields[BODY_GRAVITY_SCALE].real;
    double x = simulation->settings[PHYSICS_GRAVITY_X].real * weight;
    double y = simulation->settings[PHYSICS_GRAVITY_Y].real * weight;
    return -(normal.x * x + normal.y * y) > STEEPEST_FLOOR * hypot(x, y);
}

static void carry(Physics *physics, const BodyRecord *platform, const Contact *contact)
{
    Simulation *simulation = physics->simulation;
    const ColliderRecord *collider = colliders_find(physics, contact->other);
    BodyRecord *rider = collider ? bodies_at(simulation, collider->body) : NULL;
    if (!rider || contact->sensor || !rider->fields[BODY_FIXED_ROTATION].integer ||
        rider->carried_in == simulation->steps || !is_floor(simulation, rider, contact->normal)) {
        return;
    }
    BodyPose position;
    BodyPose velocity;
    engine_body_read(rider->handle, &position, &velocity);
    float own_x = velocity.x - platform->stepped_velocity.x;
    float own_y = velocity.y - platform->stepped_velocity.y;
    if (fabsf(own_x * contact->normal.x + own_y * contact->normal.y) < RESTING_SPEED) {
        engine_body_set_velocity(rider->handle, (BodyPose){platform->velocity.engine.x + own_x,
                                                           platform->velocity.engine.y + own_y, 0});
        rider->carried_in = simulation->steps;
    }
}

void moving_platforms_carry(Physics *physics)
{
    Simulation *simulation = physics->simulation;
    simulation->steps++;
    SLOT_SET_EACH (slot, &simulation->kinematic) {
        const BodyRecord *platform = records_find(&simulation->bodies, slot);
        Vector now = {platform->velocity.engine.x, platform->velocity.engine.y};
        if (platform->handle &&
            (now.x != platform->stepped_velocity.x || now.y != platform->stepped_velocity.y)) {
            physics->found.count = 0;
            engine_body_contacts(simulation->engine, platform->handle, contacts_collect, physics);
            for (uint32_t j = 0; j < physics->found.count; j++) {
                carry(physics, platform, &physics->found.items[j]);
            }
        }
    }
}
