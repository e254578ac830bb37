#include "modules/physics/box2d2/pairs.hpp"

#include "modules/physics/box2d2/expose.hpp"

#include <new>
#include <utility>

namespace tessera_box2d
{
namespace
{

EXPOSE(b2World, b2ContactManager, m_contactManager)
EXPOSE(b2World, bool, m_newContacts)
EXPOSE(b2Body, b2ContactEdge *, m_contactList)
EXPOSE(b2Fixture, b2FixtureProxy *, m_proxies)
EXPOSE(b2BroadPhase, b2DynamicTree, m_tree)
EXPOSE(b2BroadPhase, int32 *, m_moveBuffer)
EXPOSE(b2BroadPhase, int32, m_moveCount)

constexpr int CROWD = 64;         /* Static shapes about one of them. */
constexpr int CROWDS_A_STEP = 32; /* This many may cost what they cost, as a wide floor does. */
constexpr int FEW_WAITING = 256;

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

/* It takes the time of the shorter list of contacts. */
bool have_contact(b2Fixture *a, b2Fixture *b)
{
    b2ContactEdge *of_a = a->GetBody()->GetContactList();
    b2ContactEdge *of_b = b->GetBody()->GetContactList();
    for (; of_a && of_b; of_a = of_a->next, of_b = of_b->next) {
        if (is_between(of_a->contact, a, b) || is_between(of_b->contact, a, b)) {
            return true;
        }
    }
    return false;
}

struct ContactMaker {
    b2ContactManager &manager;

    /* Box2D looks for the contact among all of the second body's, so those are hidden from it. */
    void AddPair(void *first, void *second)
    {
        b2Fixture *b = static_cast<b2FixtureProxy *>(second)->fixture;
        if (have_contact(static_cast<b2FixtureProxy *>(first)->fixture, b)) {
            return;
        }
        b2ContactEdge *&edges = m_contactList(*b->GetBody());
        b2ContactEdge *hidden = std::exchange(edges, nullptr);
        manager.AddPair(first, second);
        if (!edges) {
            edges = hidden;
        } else if (hidden) {
            edges->next = hidden;
            hidden->prev = edges;
        }
    }
};

} // namespace

bool Pairs::wake_near(b2Fixture *fixture)
{
    bool is_static = type_of(fixture) == b2_staticBody;
    int statics = 0;
    each_within_while(world, box_of(fixture), [&](b2Fixture *other) {
        if (type_of(other) != b2_staticBody) {
            bodies.wake(other->GetBody());
        } else if (is_static) {
            statics++;
        }
        return statics <= CROWD;
    });
    return statics <= CROWD;
}

/* Box2D looks for its proxy among all that wait for the search, so many are hidden from it. */
void Pairs::destroy_fixture(b2Fixture *fixture)
{
    int32 &waiting = m_moveCount(m_contactManager(world).m_broadPhase);
    int32 count = waiting;
    try {
        if (count > FEW_WAITING) {
            destroyed[m_proxies(*fixture)->proxyId] = count;
            waiting = 0;
        }
    } catch (const std::bad_alloc &) {
        /* Then Box2D does look. */
    }
    fixture->GetBody()->DestroyFixture(fixture);
    waiting = count;
}

void Pairs::forget_destroyed()
{
    if (destroyed.empty()) {
        return;
    }
    b2BroadPhase &phase = m_contactManager(world).m_broadPhase;
    for (int32 i = 0; i < m_moveCount(phase); i++) {
        auto found = destroyed.find(m_moveBuffer(phase)[i]);
        if (found != destroyed.end() && i < found->second) {
            m_moveBuffer(phase)[i] = b2BroadPhase::e_nullProxy;
        }
    }
    destroyed = decltype(destroyed)(); /* To clear it would keep its buckets. */
}

/* Whatever it wakes also looks for its own pairs. */
void Pairs::wake_within(b2AABB box)
{
    b2BroadPhase &phase = m_contactManager(world).m_broadPhase;
    each_proxy_while(phase, box, [&](int32 proxy) {
        b2Body *body = fixture_of(phase, proxy)->GetBody();
        if (body->GetType() != b2_staticBody) {
            bodies.wake(body);
            phase.TouchProxy(proxy);
        }
        return true;
    });
}

/* The broad phase finds pairs from the side of each shape that has moved. A static one with no
 * mover about it needn't ask, and in a crowd the movers ask instead. */
void Pairs::skip_static_pairs()
{
    b2BroadPhase &phase = m_contactManager(world).m_broadPhase;
    int crowds = 0;
    b2AABB skipped = {{b2_maxFloat, b2_maxFloat}, {-b2_maxFloat, -b2_maxFloat}};
    int32 count = m_moveCount(phase);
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
                wake_within(box_of(fixture_of(phase, proxy)));
                continue;
            }
            skipped.Combine(phase.GetFatAABB(proxy));
        }
        m_moveBuffer(phase)[i] = b2BroadPhase::e_nullProxy;
        m_tree(phase).ClearMoved(proxy);
    }
    if (skipped.IsValid()) {
        wake_within(skipped);
    }
}

void Pairs::find()
{
    forget_destroyed();
    if (std::exchange(m_newContacts(world), false)) {
        skip_static_pairs();
        ContactMaker maker{m_contactManager(world)};
        maker.manager.m_broadPhase.UpdatePairs(&maker);
    }
}

} // namespace tessera_box2d
