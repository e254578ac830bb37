#include "modules/physics/box2d2/body_lists.hpp"

#include "modules/physics/box2d2/expose.hpp"

#include <new>
#include <utility>

namespace tessera_box2d
{
namespace
{

EXPOSE(b2World, b2Body *, m_bodyList)
EXPOSE(b2World, b2Joint *, m_jointList)
EXPOSE(b2World, b2ContactManager, m_contactManager)
EXPOSE(b2Body, b2Body *, m_prev)
EXPOSE(b2Body, b2Body *, m_next)
EXPOSE(b2Body, b2Sweep, m_sweep)
EXPOSE(b2Contact, b2Contact *, m_prev)
EXPOSE(b2Contact, b2Contact *, m_next)
EXPOSE(b2Contact, uint32, m_flags)
EXPOSE(b2Joint, b2Joint *, m_prev)
EXPOSE(b2Joint, b2Joint *, m_next)

/* A flag that Box2D doesn't use. It tells a numbered contact from a new one at the same address. */
constexpr uint32 CONTACT_IS_NUMBERED = 1U << 31;

struct BodyData {
    uint64_t serial;
    uint32_t tag;
    BodyPlace place;
};

BodyData &data_of(b2Body *body)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): Box2D keeps user data as an integer. */
    return *reinterpret_cast<BodyData *>(body->GetUserData().pointer);
}

bool is_parked(b2Body *body)
{
    return data_of(body).place == BodyPlace::PARKED;
}

template <typename Node> void unlink(Node *&first, Node *node)
{
    Node *previous = m_prev(*node);
    Node *next = m_next(*node);
    (previous ? m_next(*previous) : first) = next;
    if (next) {
        m_prev(*next) = previous;
    }
    m_prev(*node) = m_next(*node) = nullptr;
}

/* With no `previous`, it goes first. */
template <typename Node> void link(Node *&first, Node *node, Node *previous = nullptr)
{
    Node *&place = previous ? m_next(*previous) : first;
    m_prev(*node) = previous;
    m_next(*node) = place;
    if (place) {
        m_prev(*place) = node;
    }
    place = node;
}

/* Both lists have the greatest serial first. */
template <typename Node, typename Serial> void merge(Node *&into, Node *&from, Serial serial)
{
    Node *previous = nullptr;
    while (Node *node = from) {
        uint64_t own = serial(node);
        for (Node *next = previous ? m_next(*previous) : into; next && serial(next) > own;
             next = m_next(*next)) {
            previous = next;
        }
        unlink(from, node);
        link(into, node, previous);
        previous = node;
    }
}

/* As `merge`, from a list in any order. It allocates nothing, since it may run within a step. */
template <typename Node, typename Serial>
void sort_and_merge(Node *&into, Node *&from, Serial serial)
{
    Node *runs[32] = {}; /* Each is empty or has 2^i nodes. */
    while (Node *run = from) {
        unlink(from, run);
        size_t i = 0;
        for (; runs[i]; i++) {
            merge(run, runs[i], serial);
        }
        runs[i] = run;
    }
    for (Node *&run : runs) {
        merge(run, from, serial);
        std::swap(run, from);
    }
    merge(into, from, serial);
}

} // namespace

BodyLists::~BodyLists()
{
    for (b2Body *first : {world.GetBodyList(), statics, parked, roused}) {
        for (b2Body *body = first; body; body = body->GetNext()) {
            delete &data_of(body);
        }
    }
}

b2Body *&BodyLists::first_in(BodyPlace place)
{
    switch (place) {
    case BodyPlace::STATIC:
        return statics;
    case BodyPlace::PARKED:
        return parked;
    case BodyPlace::ROUSED:
        return roused;
    default:
        return m_bodyList(world);
    }
}

size_t &BodyLists::count_in(BodyPlace place)
{
    return counts[static_cast<size_t>(place)];
}

void BodyLists::take(b2Body *body)
{
    unlink(first_in(data_of(body).place), body);
    count_in(data_of(body).place)--;
}

void BodyLists::put(b2Body *body, BodyPlace place)
{
    data_of(body).place = place;
    link(first_in(place), body);
    count_in(place)++;
}

b2Body *BodyLists::create(BodyPose pose, uint32_t tag)
{
    auto *data = new (std::nothrow) BodyData{++serials, tag, BodyPlace::STATIC};
    if (!data) {
        return nullptr;
    }
    b2BodyDef def;
    def.position.Set(pose.x, pose.y);
    def.angle = pose.angle;
    def.userData.pointer = reinterpret_cast<uintptr_t>(data);
    b2Body *body = world.CreateBody(&def);
    unlink(m_bodyList(world), body);
    put(body, BodyPlace::STATIC);
    return body;
}

void BodyLists::destroy(b2Body *body)
{
    rouse_with_neighbours(body);
    take(body);
    delete &data_of(body);
    world.DestroyBody(body);
}

void BodyLists::set_type(b2Body *body, b2BodyType type)
{
    bool was_static = body->GetType() == b2_staticBody;
    rouse_with_neighbours(body);
    body->SetType(type);
    if (was_static != (type == b2_staticBody)) {
        take(body);
        put(body, was_static ? BodyPlace::ROUSED : BodyPlace::STATIC);
    }
}

void BodyLists::rouse(b2Body *body)
{
    if (parked && is_parked(body)) {
        take(body);
        put(body, BodyPlace::ROUSED);
        listener.tell(listener.context, data_of(body).tag, false);
    }
}

void BodyLists::rouse_with_neighbours(b2Body *body)
{
    rouse(body);
    for (b2ContactEdge *edge = body->GetContactList(); parked && edge; edge = edge->next) {
        rouse(edge->other);
    }
    for (b2JointEdge *edge = body->GetJointList(); parked && edge; edge = edge->next) {
        rouse(edge->other);
    }
}

void BodyLists::rouse_all()
{
    while (parked) {
        rouse(parked);
    }
}

uint64_t BodyLists::serial_of(b2Contact *contact) const
{
    return m_flags(*contact) & CONTACT_IS_NUMBERED ? contact_serials.at(contact) : UINT64_MAX;
}

void BodyLists::admit()
{
    if (!roused) {
        return;
    }
    b2Contact *&world_contacts = m_contactManager(world).m_contactList;
    b2Body *bodies = nullptr;
    b2Contact *contacts = nullptr;
    while (b2Body *body = roused) {
        take(body);
        data_of(body).place = BodyPlace::ACTIVE;
        count_in(BodyPlace::ACTIVE)++;
        link(bodies, body);
        rouse_with_neighbours(body);
        for (b2ContactEdge *edge = body->GetContactList(); edge; edge = edge->next) {
            b2Contact *contact = edge->contact;
            if (!m_prev(*contact) && contact != world_contacts && contact != contacts) {
                link(contacts, contact);
            }
        }
        /* The order of the world's joints has no bearing on a step. */
        for (b2JointEdge *edge = body->GetJointList(); edge; edge = edge->next) {
            if (!m_prev(*edge->joint) && edge->joint != m_jointList(world)) {
                link(m_jointList(world), edge->joint);
            }
        }
    }
    sort_and_merge(m_bodyList(world), bodies, [](b2Body *body) { return data_of(body).serial; });
    sort_and_merge(world_contacts, contacts, [&](b2Contact *each) { return serial_of(each); });
}

/* The search for times of impact advances the sweeps of both bodies in a contact, and expects to
 * find them at zero. Either list reaches every such body, so the shorter will do. */
void BodyLists::finish_step()
{
    if (count_in(BodyPlace::STATIC) <= active_count()) {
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

/* Box2D puts a new contact first, so those with no number are a prefix of its list. */
bool BodyLists::number_contacts()
{
    b2Contact *oldest = nullptr;
    for (b2Contact *each = world.GetContactList(); each && !(m_flags(*each) & CONTACT_IS_NUMBERED);
         each = each->GetNext()) {
        oldest = each;
    }
    try {
        for (b2Contact *each = oldest; each; each = m_prev(*each)) {
            contact_serials[each] = ++serials;
            m_flags(*each) |= CONTACT_IS_NUMBERED;
        }
    } catch (const std::bad_alloc &) {
        return false;
    }
    return true;
}

void BodyLists::park_links()
{
    for (b2Contact *next = world.GetContactList(); next;) {
        b2Contact *contact = std::exchange(next, next->GetNext());
        if (is_parked(contact->GetFixtureA()->GetBody()) ||
            is_parked(contact->GetFixtureB()->GetBody())) {
            unlink(m_contactManager(world).m_contactList, contact);
        }
    }
    for (b2Joint *next = world.GetJointList(); next;) {
        b2Joint *joint = std::exchange(next, next->GetNext());
        if (is_parked(joint->GetBodyA()) || is_parked(joint->GetBodyB())) {
            unlink(m_jointList(world), joint);
        }
    }
}

/* It parks every sleeper, and then takes back those that are linked to a body that stayed. */
void BodyLists::park_sleepers(bool (*must_stay)(b2Body *body))
{
    admit();
    size_t before = count_in(BodyPlace::PARKED);
    for (b2Body *next = world.GetBodyList(); next;) {
        b2Body *body = std::exchange(next, next->GetNext());
        if (!body->IsAwake() && !must_stay(body) && number_contacts()) {
            take(body);
            put(body, BodyPlace::PARKED);
            m_sweep(*body).alpha0 = 0;
            listener.tell(listener.context, data_of(body).tag, true);
        }
    }
    if (count_in(BodyPlace::PARKED) == before) {
        return;
    }
    for (b2Body *body = world.GetBodyList(); body; body = body->GetNext()) {
        rouse_with_neighbours(body);
    }
    admit();
    park_links();
}

} // namespace tessera_box2d
