#include "modules/physics/box2d2/statics.hpp"

#include "modules/physics/box2d2/expose.hpp"

namespace tessera_box2d
{
namespace
{

EXPOSE(b2World, b2Body *, m_bodyList)
EXPOSE(b2World, b2ContactManager, m_contactManager)
EXPOSE(b2World, bool, m_newContacts)
EXPOSE(b2Body, b2Body *, m_prev)
EXPOSE(b2Body, b2Body *, m_next)
EXPOSE(b2Body, b2Sweep, m_sweep)
EXPOSE(b2BroadPhase, b2DynamicTree, m_tree)
EXPOSE(b2BroadPhase, int32 *, m_moveBuffer)
EXPOSE(b2BroadPhase, int32, m_moveCount)

constexpr int CROWD = 64;         /* Static shapes about one of them. */
constexpr int CROWDS_A_STEP = 32; /* This many may cost what they cost, as a wide floor does. */

void unlink(b2Body *&first, b2Body *body)
{
    b2Body *previous = m_prev(*body);
    b2Body *next = m_next(*body);
    (previous ? m_next(*previous) : first) = next;
    if (next) {
        m_prev(*next) = previous;
    }
    m_prev(*body) = m_next(*body) = nullptr;
}

/* With no `previous`, it goes first. */
void link(b2Body *&first, b2Body *previous, b2Body *body)
{
    b2Body *&place = previous ? m_next(*previous) : first;
    m_prev(*body) = previous;
    m_next(*body) = place;
    if (place) {
        m_prev(*place) = body;
    }
    place = body;
}

b2Fixture *fixture_of(const b2BroadPhase &phase, int32 proxy)
{
    return static_cast<b2FixtureProxy *>(phase.GetUserData(proxy))->fixture;
}

template <typename Visit> void each_proxy_while(const b2BroadPhase &phase, b2AABB box, Visit visit)
{
    struct Callback {
        Visit &visit;
        bool QueryCallback(int32 proxy)
        {
            return visit(proxy);
        }
    } callback{visit};
    phase.Query(&callback, box);
}

enum class Company {
    NONE,
    MOVERS,
    A_CROWD,
};

Company company_of(const b2BroadPhase &phase, int32 proxy)
{
    int statics = 0;
    bool has_movers = false;
    each_proxy_while(phase, phase.GetFatAABB(proxy), [&](int32 other) {
        bool is_static = type_of(fixture_of(phase, other)) == b2_staticBody;
        has_movers |= !is_static;
        statics += is_static ? 1 : 0;
        return statics <= CROWD;
    });
    if (statics > CROWD) {
        return Company::A_CROWD;
    }
    return has_movers ? Company::MOVERS : Company::NONE;
}

/* Wakes whatever moves within the box, and has it look for its own pairs. */
void rouse_within(b2BroadPhase &phase, b2AABB box)
{
    each_proxy_while(phase, box, [&](int32 proxy) {
        b2Body *body = fixture_of(phase, proxy)->GetBody();
        if (body->GetType() != b2_staticBody) {
            body->SetAwake(true);
            phase.TouchProxy(proxy);
        }
        return true;
    });
}

} // namespace

b2Body *Bodies::create(BodyPose pose)
{
    b2BodyDef def;
    def.position.Set(pose.x, pose.y);
    def.angle = pose.angle;
    def.userData.pointer = ++created;
    b2Body *body = world.CreateBody(&def);
    unlink(m_bodyList(world), body);
    link(statics, nullptr, body);
    return body;
}

void Bodies::destroy(b2Body *body)
{
    if (body->GetType() == b2_staticBody) {
        unlink(statics, body);
    } else {
        moving--;
    }
    world.DestroyBody(body);
}

void Bodies::set_type(b2Body *body, b2BodyType type)
{
    bool was_static = body->GetType() == b2_staticBody;
    body->SetType(type);
    if (was_static == (type == b2_staticBody)) {
        return;
    }
    if (!was_static) {
        unlink(m_bodyList(world), body);
        link(statics, nullptr, body);
        moving--;
        return;
    }
    /* The solver's results depend on the list's order, which is the newest first. */
    b2Body *previous = nullptr;
    for (b2Body *each = world.GetBodyList();
         each && each->GetUserData().pointer > body->GetUserData().pointer;
         each = each->GetNext()) {
        previous = each;
    }
    unlink(statics, body);
    link(m_bodyList(world), previous, body);
    moving++;
}

/* The search for times of impact advances the sweeps of both bodies in a contact, and expects to
 * find them at zero. Either list reaches every such body, so the shorter will do. */
void Bodies::finish_step()
{
    if (static_cast<size_t>(world.GetBodyCount()) - moving <=
        static_cast<size_t>(world.GetContactCount())) {
        for (b2Body *body = statics; body; body = body->GetNext()) {
            m_sweep(*body).alpha0 = 0;
        }
        return;
    }
    for (b2Contact *each = world.GetContactList(); each; each = each->GetNext()) {
        m_sweep(*each->GetFixtureA()->GetBody()).alpha0 = 0;
        m_sweep(*each->GetFixtureB()->GetBody()).alpha0 = 0;
    }
}

void wake_near(b2Fixture *fixture)
{
    bool is_static = type_of(fixture) == b2_staticBody;
    int statics = 0;
    each_within_while(*fixture->GetBody()->GetWorld(), box_of(fixture), [&](b2Fixture *other) {
        other->GetBody()->SetAwake(true);
        statics += type_of(other) == b2_staticBody ? 1 : 0;
        return !is_static || statics <= CROWD;
    });
}

/* The broad phase finds pairs from the side of each shape that has moved. A static one with no
 * mover about it needn't ask, and in a crowd the movers ask instead. */
void skip_static_pairs(b2World &world)
{
    b2BroadPhase &phase = m_contactManager(world).m_broadPhase;
    int crowds = 0;
    b2AABB skipped = {{b2_maxFloat, b2_maxFloat}, {-b2_maxFloat, -b2_maxFloat}};
    int32 count = m_newContacts(world) ? m_moveCount(phase) : 0;
    for (int32 i = 0; i < count; i++) {
        int32 proxy = m_moveBuffer(phase)[i];
        if (proxy == b2BroadPhase::e_nullProxy ||
            type_of(fixture_of(phase, proxy)) != b2_staticBody) {
            continue;
        }
        Company company = company_of(phase, proxy);
        if (company == Company::MOVERS) {
            continue;
        }
        if (company == Company::A_CROWD) {
            if (++crowds <= CROWDS_A_STEP) {
                rouse_within(phase, box_of(fixture_of(phase, proxy)));
                continue;
            }
            skipped.Combine(phase.GetFatAABB(proxy));
        }
        m_moveBuffer(phase)[i] = b2BroadPhase::e_nullProxy;
        m_tree(phase).ClearMoved(proxy);
    }
    if (skipped.IsValid()) {
        rouse_within(phase, skipped);
    }
}

} // namespace tessera_box2d
