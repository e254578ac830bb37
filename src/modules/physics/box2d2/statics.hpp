/* Box2D 2.4 goes through every body five times a step, and pairs each new static shape with every
 * other that it overlaps. These spare it both, by way of its private members. */
#ifndef MODULES_PHYSICS_BOX2D2_STATICS_HPP
#define MODULES_PHYSICS_BOX2D2_STATICS_HPP

#include "modules/physics/box2d2/handles.hpp"

namespace tessera_box2d
{

/* Keeps static bodies on a list of their own, so the world's has only those that move. A step
 * reaches a static body through its contacts and joints, and gives the same result. */
class Bodies
{
  public:
    explicit Bodies(b2World &given) : world(given)
    {
    }

    /* It is static. */
    b2Body *create(BodyPose pose);
    void destroy(b2Body *body);
    void set_type(b2Body *body, b2BodyType type);

    /* Does for the static bodies what the step that has just ended would have. */
    void finish_step();

    b2Body *first_static() const
    {
        return statics;
    }

    size_t moving_count() const
    {
        return moving;
    }

  private:
    b2World &world;
    b2Body *statics = nullptr;
    size_t moving = 0;
    uintptr_t created = 0;
};

/* Box2D leaves sleepers hanging when what they lie on is changed. Amid a crowd of static shapes,
 * this leaves the waking to skip_static_pairs. */
void wake_near(b2Fixture *fixture);

/* For just before a step. */
void skip_static_pairs(b2World &world);

} // namespace tessera_box2d

#endif
