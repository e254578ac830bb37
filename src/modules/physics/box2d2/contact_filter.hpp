/* Whether two shapes that touch should stop each other: not at a seam, nor from the wrong side of a
 * one-way shape. */
#ifndef MODULES_PHYSICS_BOX2D2_CONTACT_FILTER_HPP
#define MODULES_PHYSICS_BOX2D2_CONTACT_FILTER_HPP

#include "modules/physics/box2d2/handles.hpp"

#include <algorithm>

namespace tessera_box2d
{

/* Two shapes that touch. The normal points from `a` to `b`. */
struct Manifold {
    b2Fixture *a;
    b2Fixture *b;
    b2WorldManifold at;
    int count;

    Manifold(b2Fixture *first, b2Fixture *second, const b2Manifold &manifold)
        : a(first), b(second), at(), count(manifold.pointCount)
    {
        at.Initialize(&manifold, a->GetBody()->GetTransform(), a->GetShape()->m_radius,
                      b->GetBody()->GetTransform(), b->GetShape()->m_radius);
    }

    explicit Manifold(b2Contact *contact)
        : Manifold(contact->GetFixtureA(), contact->GetFixtureB(), *contact->GetManifold())
    {
    }

    Manifold reversed() const
    {
        Manifold other = *this;
        std::swap(other.a, other.b);
        other.at.normal = -at.normal;
        return other;
    }

    float closing_speed() const
    {
        b2Vec2 point = 0.5F * (at.points[0] + at.points[count - 1]);
        return b2Dot(at.normal, a->GetBody()->GetLinearVelocityFromWorldPoint(point) -
                                    b->GetBody()->GetLinearVelocityFromWorldPoint(point));
    }

    Contact contact() const
    {
        return {spec_of(a).tag,
                spec_of(b).tag,
                {at.normal.x, at.normal.y},
                std::max(0.0F, closing_speed()),
                spec_of(a).sensor || spec_of(b).sensor,
                false};
    }
};

/* Its count is zero if they are apart. */
Manifold collide(b2Fixture *a, b2Fixture *b);

enum class Verdict {
    PASSES,
    LEAVES, /* It has just cleared a one-way top, which would stop it but isn't under it yet. */
    HOLDS,
};

Verdict judge(const Manifold &manifold, bool held, float dt);

} // namespace tessera_box2d

#endif
