/* Judges contacts at seams and on one-way shapes. */
#include "modules/physics/box2d2/contact_filter.hpp"

namespace tessera_box2d
{
namespace
{

constexpr float SKIN = 2 * b2_polygonRadius; /* Polygons this far apart already touch. */
constexpr float SAME_DIRECTION = 0.9998F;    /* The cosine of about a degree. */

/* Whether the face of `a` with that normal goes on past its corner, as a neighbour's face. */
bool face_continues(const Manifold &manifold, b2Vec2 corner, b2Vec2 normal, b2Vec2 onward)
{
    constexpr float PAST = 0.03F;
    constexpr float BELOW = 0.0005F;
    b2Vec2 probe = corner + PAST * onward - BELOW * normal;
    b2Body *body = manifold.a->GetBody();
    bool continues = false;
    each_within(*body->GetWorld(), {probe, probe}, [&](b2Fixture *other) {
        bool moves_alike = other->GetBody() == body ||
                           (type_of(other) == b2_staticBody && body->GetType() == b2_staticBody);
        continues |= moves_alike && !spec_of(other).sensor && layers_meet(other, manifold.b) &&
                     (!spec_of(other).one_way || b2Dot(top_of(other), normal) > SAME_DIRECTION) &&
                     other->TestPoint(probe);
    });
    return continues;
}

/* Whether `b` has caught on a corner of `a` that is only a seam in a flat surface. */
bool is_on_seam(const Manifold &manifold)
{
    constexpr float REACH = 0.1F;
    if (type_of(manifold.a) == b2_dynamicBody || manifold.a->GetType() != b2Shape::e_polygon) {
        return false;
    }
    const auto *polygon = static_cast<b2PolygonShape *>(manifold.a->GetShape());
    const b2Transform &at = manifold.a->GetBody()->GetTransform();
    /* A map's shapes meet exactly, so a ball needn't feel even a degree of a corner. */
    bool is_exact = spec_of(manifold.a).is_terrain && manifold.b->GetType() == b2Shape::e_circle;
    float same_direction = is_exact ? 0.999999F : SAME_DIRECTION;
    for (int i = 0; i < polygon->m_count; i++) {
        b2Vec2 corner = b2Mul(at, polygon->m_vertices[i]);
        if (b2DistanceSquared(corner, manifold.at.points[0]) > REACH * REACH ||
            b2DistanceSquared(corner, manifold.at.points[manifold.count - 1]) > REACH * REACH) {
            continue;
        }
        auto hides = [&](int face, float turn) {
            b2Vec2 normal = b2Mul(at.q, polygon->m_normals[face]);
            return b2Dot(normal, manifold.at.normal) < same_direction &&
                   face_continues(manifold, corner, normal, b2Cross(turn, normal));
        };
        return hides((i + polygon->m_count - 1) % polygon->m_count, 1) || hides(i, -1);
    }
    return false;
}

Verdict judge_side(const Manifold &manifold, bool held, float dt)
{
    constexpr float LEAST_UPWARD = 0.5F; /* The cosine of 60 degrees. */
    constexpr float LEAVING_SPEED = 0.5F;
    if (is_on_seam(manifold)) {
        return Verdict::PASSES;
    }
    if (!spec_of(manifold.a).one_way) {
        return Verdict::HOLDS;
    }
    if (b2Dot(manifold.at.normal, top_of(manifold.a)) < LEAST_UPWARD) {
        return Verdict::PASSES;
    }
    float depth =
        -std::min(manifold.at.separations[0], manifold.at.separations[manifold.count - 1]);
    float closing = manifold.closing_speed();
    bool was_above = depth <= 2 * SKIN + std::max(0.0F, closing) * dt;
    if (held) {
        return Verdict::HOLDS;
    }
    if (!was_above) {
        return Verdict::PASSES;
    }
    return closing < -LEAVING_SPEED ? Verdict::LEAVES : Verdict::HOLDS;
}

} // namespace

Manifold collide(b2Fixture *a, b2Fixture *b)
{
    if (a->GetType() == b2Shape::e_circle && b->GetType() == b2Shape::e_polygon) {
        return collide(b, a).reversed();
    }
    auto circle = [](b2Fixture *of) { return static_cast<b2CircleShape *>(of->GetShape()); };
    auto polygon = [](b2Fixture *of) { return static_cast<b2PolygonShape *>(of->GetShape()); };
    const b2Transform &at_a = a->GetBody()->GetTransform();
    const b2Transform &at_b = b->GetBody()->GetTransform();
    b2Manifold manifold;
    if (a->GetType() == b2Shape::e_circle) {
        b2CollideCircles(&manifold, circle(a), at_a, circle(b), at_b);
    } else if (b->GetType() == b2Shape::e_circle) {
        b2CollidePolygonAndCircle(&manifold, polygon(a), at_a, circle(b), at_b);
    } else {
        b2CollidePolygons(&manifold, polygon(a), at_a, polygon(b), at_b);
    }
    return {a, b, manifold};
}

Verdict judge(const Manifold &manifold, bool held, float dt)
{
    return std::min(judge_side(manifold, held, dt), judge_side(manifold.reversed(), held, dt));
}

} // namespace tessera_box2d
