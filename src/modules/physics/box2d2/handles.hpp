/* Handles are Box2D's own pointers, and a fixture's user data is its ShapeSpec. */
#ifndef MODULES_PHYSICS_BOX2D2_HANDLES_HPP
#define MODULES_PHYSICS_BOX2D2_HANDLES_HPP

#include "modules/physics/engine.h"

#include <box2d/box2d.h>

namespace tessera_box2d
{

inline b2Body *native(EngineBody *body)
{
    return reinterpret_cast<b2Body *>(body);
}

inline b2Fixture *native(EngineShape *shape)
{
    return reinterpret_cast<b2Fixture *>(shape);
}

inline b2Vec2 native(Vector vector)
{
    return {vector.x, vector.y};
}

inline ShapeSpec &spec_of(b2Fixture *fixture)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): Box2D keeps user data as an integer. */
    return *reinterpret_cast<ShapeSpec *>(fixture->GetUserData().pointer);
}

inline b2BodyType type_of(b2Fixture *fixture)
{
    return fixture->GetBody()->GetType();
}

inline b2Vec2 top_of(b2Fixture *fixture)
{
    return -fixture->GetBody()->GetTransform().q.GetYAxis();
}

inline bool layers_meet(b2Fixture *a, b2Fixture *b)
{
    return (spec_of(a).layer & spec_of(b).mask) != 0 && (spec_of(b).layer & spec_of(a).mask) != 0;
}

inline bool is_between(const b2Contact *contact, const b2Fixture *a, const b2Fixture *b)
{
    const b2Fixture *first = contact->GetFixtureA();
    const b2Fixture *second = contact->GetFixtureB();
    return (first == a && second == b) || (first == b && second == a);
}

/* The visitor returns false to stop. */
template <typename Visit> void each_within_while(const b2World &world, b2AABB box, Visit visit)
{
    struct Callback : b2QueryCallback {
        Visit &visit;
        explicit Callback(Visit &given) : visit(given)
        {
        }
        bool ReportFixture(b2Fixture *fixture) override
        {
            return visit(fixture);
        }
    } callback(visit);
    world.QueryAABB(&callback, box);
}

template <typename Visit> void each_within(const b2World &world, b2AABB box, Visit visit)
{
    each_within_while(world, box, [&](b2Fixture *fixture) {
        visit(fixture);
        return true;
    });
}

inline b2AABB box_of(b2Fixture *fixture)
{
    b2AABB box;
    fixture->GetShape()->ComputeAABB(&box, fixture->GetBody()->GetTransform(), 0);
    return box;
}

template <typename Visit> void each_near(b2Fixture *fixture, Visit visit)
{
    each_within(*fixture->GetBody()->GetWorld(), box_of(fixture), visit);
}

b2Joint *create_joint(b2World &world, const JointSpec &spec);

/* For just before a step. */
void keep_driven_awake(b2World &world, float dt);

} // namespace tessera_box2d

#endif
