/* engine.h on Box2D 2.4. Only allocation throws, and each place that allocates catches it. */
#include "base/compiler.h"
#include "modules/physics/box2d2/contact_filter.hpp"
#include "modules/physics/box2d2/pairs.hpp"

#include <algorithm>
#include <map>
#include <new>
#include <unordered_set>
#include <vector>

using namespace tessera_box2d;

namespace
{

constexpr int VELOCITY_ITERATIONS = 8;
constexpr int POSITION_ITERATIONS = 3;
constexpr uint32_t STEPS_BETWEEN_PARKINGS = 16;

/* Filled in directly, since b2PolygonShape::Set welds close corners and then asserts. */
void fill_shape(b2Shape *shape, const ShapeGeometry &geometry)
{
    if (geometry.corner_count == 0) {
        shape->m_radius = geometry.radius;
        static_cast<b2CircleShape *>(shape)->m_p = native(geometry.centre);
        return;
    }
    ASSERT(geometry.corner_count >= 3 && geometry.corner_count <= MAX_CORNERS);
    auto *polygon = static_cast<b2PolygonShape *>(shape);
    polygon->m_count = static_cast<int32>(geometry.corner_count);
    polygon->m_centroid = native(geometry.centre);
    for (uint32_t i = 0; i < geometry.corner_count; i++) {
        b2Vec2 corner = native(geometry.corners[i]);
        b2Vec2 next = native(geometry.corners[(i + 1) % geometry.corner_count]);
        polygon->m_vertices[i] = native(geometry.centre) + corner;
        polygon->m_normals[i] = b2Cross(next - corner, 1.0F);
        polygon->m_normals[i].Normalize();
        polygon->m_centroid += 1.0F / static_cast<float>(geometry.corner_count) * corner;
    }
}

struct AnyShape {
    b2CircleShape circle;
    b2PolygonShape polygon;

    b2Shape *of(const ShapeGeometry &geometry)
    {
        b2Shape *shape = geometry.corner_count > 0 ? static_cast<b2Shape *>(&polygon) : &circle;
        fill_shape(shape, geometry);
        return shape;
    }
};

bool same_geometry(const ShapeGeometry &a, const ShapeGeometry &b)
{
    auto same = [](Vector p, Vector q) { return native(p) == native(q); };
    return same(a.centre, b.centre) && a.radius == b.radius && a.corner_count == b.corner_count &&
           std::equal(a.corners, a.corners + a.corner_count, b.corners, same);
}

/* Fixtures have no density of Box2D's, whose own sum asserts on a small shape far from the origin,
 * and leaves a body with no shape unable to fall. Moving the centre of mass alters the velocity,
 * so the caller passes the one that is to stay. */
void weigh(b2Body *body, b2Vec2 velocity)
{
    if (body->GetType() != b2_dynamicBody) {
        return;
    }
    b2MassData sum = {0, {0, 0}, 0};
    for (b2Fixture *fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
        b2MassData part;
        fixture->GetShape()->ComputeMass(&part,
                                         spec_of(fixture).sensor ? 0 : spec_of(fixture).density);
        sum = {sum.mass + part.mass, sum.center + part.mass * part.center, sum.I + part.I};
    }
    if (sum.mass > 0) {
        sum.center *= 1 / sum.mass;
        sum.I = std::max(sum.I, sum.mass * b2Dot(sum.center, sum.center) * 1.00001F);
    } else {
        sum = {1, {0, 0}, 1};
    }
    body->SetMassData(&sum);
    body->SetLinearVelocity(velocity);
}

bool needs_judging(b2Contact *contact)
{
    b2Fixture *a = contact->GetFixtureA();
    b2Fixture *b = contact->GetFixtureB();
    return type_of(a) != b2_dynamicBody || type_of(b) != b2_dynamicBody ||
           a->GetFilterData().groupIndex != 0 || b->GetFilterData().groupIndex != 0;
}

/* Box2D's own filter is unused. Its group marks one-way shapes, which saves every contact of every
 * step a look at two specs. Setting it also has the fixture's pairs filtered again. */
void refilter(b2Fixture *fixture)
{
    b2Filter filter;
    filter.groupIndex = spec_of(fixture).one_way ? 1 : 0;
    fixture->SetFilterData(filter);
}

bool may_touch(b2Fixture *a, b2Fixture *b)
{
    bool sensed = spec_of(a).sensor || spec_of(b).sensor;
    bool types_meet = sensed ? type_of(a) != b2_staticBody || type_of(b) != b2_staticBody
                             : type_of(a) == b2_dynamicBody || type_of(b) == b2_dynamicBody;
    if (a->GetBody() == b->GetBody() || !types_meet || !layers_meet(a, b)) {
        return false;
    }
    for (b2JointEdge *edge = a->GetBody()->GetJointList(); edge; edge = edge->next) {
        if (edge->other == b->GetBody() && !edge->joint->GetCollideConnected()) {
            return false;
        }
    }
    return true;
}

} // namespace

struct Engine final : b2ContactListener, b2ContactFilter {
    std::vector<Contact> changes;
    std::unordered_set<b2Contact *> withheld; /* Box2D has them touching, but they don't hold. */
    bool out_of_memory = false;
    float dt = 0;
    float bounce_threshold = 0;
    std::map<uint64_t, b2Fixture *> sensors;                      /* By tag. */
    std::map<std::pair<uint64_t, uint64_t>, int> terrain_touches; /* Shapes, for a pair of tags. */
    b2World world{b2Vec2(0, 0)};
    BodyLists bodies;
    Pairs pairs{world, bodies};
    uint32_t steps = 0;

    explicit Engine(ParkingListener listener) : bodies(world, listener)
    {
    }

    /* An exception that crossed Box2D would leave its world locked. */
    template <typename Action> void allocating(Action action) noexcept
    {
        try {
            action();
        } catch (const std::bad_alloc &) {
            out_of_memory = true;
        }
    }

    void file_sensor(b2Fixture *fixture)
    {
        if (spec_of(fixture).sensor) {
            allocating([&] { sensors[spec_of(fixture).tag] = fixture; });
        } else if (!spec_of(fixture).is_terrain) {
            sensors.erase(spec_of(fixture).tag);
        }
    }

    void destroy_fixture(b2Fixture *fixture)
    {
        ShapeSpec *spec = &spec_of(fixture);
        if (!spec->is_terrain) {
            sensors.erase(spec->tag);
        }
        pairs.destroy_fixture(fixture);
        delete spec;
    }

    /* Counts a touch that begins or ends. False if other shapes of the same terrain still hold. */
    bool is_only_touch(b2Contact *contact, int change)
    {
        const ShapeSpec &a = spec_of(contact->GetFixtureA());
        const ShapeSpec &b = spec_of(contact->GetFixtureB());
        if (!a.is_terrain && !b.is_terrain) {
            return true;
        }
        auto entry = terrain_touches.emplace(std::minmax(a.tag, b.tag), 0).first;
        entry->second += change;
        if (entry->second > 0) {
            return change > 0 && entry->second == 1;
        }
        terrain_touches.erase(entry);
        return true;
    }

    void note_end(b2Contact *contact)
    {
        if (!is_only_touch(contact, -1)) {
            return;
        }
        uint64_t a = spec_of(contact->GetFixtureA()).tag;
        uint64_t b = spec_of(contact->GetFixtureB()).tag;
        changes.push_back({a, b, {0, 0}, 0, false, true});
    }

    /* Sensors are found by queries: Box2D's own don't see kinematic bodies. */
    bool ShouldCollide(b2Fixture *a, b2Fixture *b) override
    {
        if (spec_of(a).sensor || spec_of(b).sensor || !layers_meet(a, b)) {
            return false;
        }
        bodies.rouse(a->GetBody());
        bodies.rouse(b->GetBody());
        return true;
    }

    void set_bounce(b2Contact *contact) const
    {
        contact->SetRestitutionThreshold(contact->GetRestitution() < 1 ? bounce_threshold : 0);
    }

    void BeginContact(b2Contact *contact) override
    {
        bodies.admit(); /* A bullet can wake a body within the step that roused it. */
        set_bounce(contact);
        allocating([&] { withheld.insert(contact); });
    }

    void EndContact(b2Contact *contact) override
    {
        if (withheld.erase(contact) == 0) {
            allocating([&] { note_end(contact); });
        }
    }

    void PreSolve(b2Contact *contact, const b2Manifold * /*old*/) override
    {
        bool held = withheld.empty() || withheld.count(contact) == 0;
        if (held && !needs_judging(contact)) {
            return;
        }
        Manifold manifold(contact);
        Verdict verdict = judge(manifold, held, dt);
        contact->SetEnabled(verdict != Verdict::PASSES);
        if (held && verdict != Verdict::HOLDS) {
            allocating([&] {
                withheld.insert(contact);
                note_end(contact);
            });
        } else if (!held && verdict == Verdict::HOLDS) {
            withheld.erase(contact);
            allocating([&] {
                if (is_only_touch(contact, 1)) {
                    changes.push_back(manifold.contact());
                }
            });
        }
    }

    bool holds(b2Fixture *a, b2Fixture *b) const
    {
        b2Body *mover = (type_of(a) == b2_dynamicBody ? a : b)->GetBody();
        for (b2ContactEdge *edge = mover->GetContactList(); edge; edge = edge->next) {
            if (is_between(edge->contact, a, b)) {
                return edge->contact->IsTouching() && withheld.count(edge->contact) == 0;
            }
        }
        return false;
    }
};

static Engine &engine_of(b2Body *body)
{
    return *static_cast<Engine *>(body->GetWorld()->GetContactManager().m_contactListener);
}

static void rouse(EngineBody *body)
{
    engine_of(native(body)).bodies.rouse(native(body));
}

Engine *engine_create(ParkingListener listener)
{
    auto *engine = new (std::nothrow) Engine(listener);
    if (engine) {
        engine->world.SetContactListener(engine);
        engine->world.SetContactFilter(engine);
    }
    return engine;
}

static void activate_all(Engine *engine)
{
    engine->bodies.rouse_all();
    engine->bodies.admit();
}

void engine_destroy(Engine *engine)
{
    activate_all(engine);
    for (b2Body *first : {engine->world.GetBodyList(), engine->bodies.first_static()}) {
        for (b2Body *body = first; body; body = body->GetNext()) {
            for (b2Fixture *each = body->GetFixtureList(); each; each = each->GetNext()) {
                delete &spec_of(each);
            }
        }
    }
    delete engine;
}

void engine_set_gravity(Engine *engine, Vector gravity)
{
    activate_all(engine);
    engine->world.SetGravity(native(gravity));
    for (b2Body *body = engine->world.GetBodyList(); body; body = body->GetNext()) {
        body->SetAwake(true);
    }
}

void engine_set_bounce_threshold(Engine *engine, float speed)
{
    activate_all(engine);
    engine->bounce_threshold = speed;
    for (b2Contact *each = engine->world.GetContactList(); each; each = each->GetNext()) {
        engine->set_bounce(each);
    }
}

/* A sensor's contacts are found afresh after each step, from the bodies that aren't parked. */
static bool is_in_sensor_contact(b2Body *body)
{
    if (engine_of(body).sensors.empty()) {
        return false;
    }
    bool found = false;
    for (b2Fixture *own = body->GetFixtureList(); own && !found; own = own->GetNext()) {
        each_within_while(*body->GetWorld(), box_of(own), [&](b2Fixture *other) {
            found = (spec_of(own).sensor || spec_of(other).sensor) && may_touch(own, other) &&
                    (collide(own, other).count > 0 || collide(other, own).count > 0);
            return !found;
        });
    }
    return found;
}

bool engine_step(Engine *engine, float dt, ContactVisitor visit, void *context)
{
    engine->dt = dt;
    engine->pairs.find();
    engine->bodies.admit();
    keep_driven_awake(engine->world, dt);
    engine->world.Step(dt, VELOCITY_ITERATIONS, POSITION_ITERATIONS);
    engine->bodies.finish_step();
    if (++engine->steps % STEPS_BETWEEN_PARKINGS == 0) {
        engine->bodies.park_sleepers(is_in_sensor_contact);
    }
    for (const Contact &change : engine->changes) {
        visit(context, &change);
    }
    engine->changes.clear();
    bool complete = !engine->out_of_memory;
    engine->out_of_memory = false;
    return complete;
}

EngineBody *engine_body_create(Engine *engine, const BodySpec *spec, BodyPose pose, uint32_t tag)
{
    auto *body = reinterpret_cast<EngineBody *>(engine->bodies.create(pose, tag));
    if (body) {
        engine_body_change(body, spec);
    }
    return body;
}

void engine_body_destroy(Engine *engine, EngineBody *body)
{
    engine->bodies.rouse_with_neighbours(native(body));
    while (b2Fixture *fixture = native(body)->GetFixtureList()) {
        engine->destroy_fixture(fixture);
    }
    engine->bodies.destroy(native(body));
}

void engine_body_change(EngineBody *body, const BodySpec *spec)
{
    static constexpr b2BodyType TYPES[] = {b2_dynamicBody, b2_staticBody, b2_kinematicBody};
    b2Body *it = native(body);
    b2Vec2 velocity = it->GetLinearVelocity();
    engine_of(it).bodies.set_type(it, TYPES[spec->type]);
    it->SetGravityScale(spec->gravity_scale);
    it->SetLinearDamping(spec->damping);
    it->SetAngularDamping(spec->damping);
    it->SetFixedRotation(spec->fixed_rotation);
    it->SetBullet(spec->bullet);
    it->SetAwake(true);
    weigh(it, velocity);
    if (it->GetFixtureList()) {
        engine_body_place(body, {it->GetPosition().x, it->GetPosition().y, it->GetAngle()});
    }
}

void engine_body_place(EngineBody *body, BodyPose pose)
{
    b2Body *it = native(body);
    engine_of(it).bodies.rouse_with_neighbours(it);
    for (b2ContactEdge *edge = it->GetContactList(); edge; edge = edge->next) {
        edge->other->SetAwake(true);
    }
    for (b2JointEdge *edge = it->GetJointList(); edge; edge = edge->next) {
        edge->other->SetAwake(true);
    }
    it->SetTransform({pose.x, pose.y}, pose.angle);
    it->SetAwake(true);
    for (b2Fixture *fixture = it->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
        if (!engine_of(it).pairs.wake_near(fixture)) {
            fixture->Refilter();
        }
    }
}

void engine_body_set_velocity(EngineBody *body, BodyPose velocity)
{
    rouse(body);
    native(body)->SetLinearVelocity({velocity.x, velocity.y});
    native(body)->SetAngularVelocity(native(body)->IsFixedRotation() ? 0 : velocity.angle);
}

void engine_body_read(const EngineBody *body, BodyPose *pose, BodyPose *velocity)
{
    const auto *it = reinterpret_cast<const b2Body *>(body);
    *pose = {it->GetPosition().x, it->GetPosition().y, it->GetAngle()};
    *velocity = {it->GetLinearVelocity().x, it->GetLinearVelocity().y, it->GetAngularVelocity()};
}

bool engine_body_box(EngineBody *body, Vector *least, Vector *most)
{
    b2Fixture *fixture = native(body)->GetFixtureList();
    if (!fixture) {
        return false;
    }
    b2AABB box = box_of(fixture);
    while ((fixture = fixture->GetNext())) {
        box.Combine(box_of(fixture));
    }
    *least = {box.lowerBound.x, box.lowerBound.y};
    *most = {box.upperBound.x, box.upperBound.y};
    return true;
}

void engine_body_impulse(EngineBody *body, Vector impulse, const Vector *at)
{
    b2Body *it = native(body);
    rouse(body);
    it->ApplyLinearImpulse(native(impulse), at ? native(*at) : it->GetWorldCenter(), true);
    if (impulse.x != 0 || impulse.y != 0) {
        it->SetAwake(true); /* Box2D's own waking lets an awake body's time to sleep run on. */
    }
}

float engine_body_torque(EngineBody *body, Vector force, Vector at)
{
    return b2Cross(native(at) - native(body)->GetWorldCenter(), native(force));
}

void engine_body_force(EngineBody *body, Vector force, float torque)
{
    rouse(body);
    native(body)->ApplyForceToCenter(native(force), true);
    native(body)->ApplyTorque(torque, true);
    if (force.x != 0 || force.y != 0 || torque != 0) {
        native(body)->SetAwake(true); /* As for an impulse. */
    }
}

EngineShape *engine_shape_create(EngineBody *body, const ShapeSpec *spec)
{
    auto *kept = new (std::nothrow) ShapeSpec(*spec);
    if (!kept) {
        return nullptr;
    }
    AnyShape shape;
    b2FixtureDef def;
    def.shape = shape.of(spec->geometry);
    def.friction = spec->friction;
    def.restitution = spec->restitution;
    def.userData.pointer = reinterpret_cast<uintptr_t>(kept);
    rouse(body);
    b2Fixture *fixture = native(body)->CreateFixture(&def);
    engine_of(native(body)).file_sensor(fixture);
    refilter(fixture);
    weigh(native(body), native(body)->GetLinearVelocity());
    engine_of(native(body)).pairs.wake_near(fixture);
    return reinterpret_cast<EngineShape *>(fixture);
}

void engine_shape_destroy(EngineShape *shape)
{
    b2Body *body = native(shape)->GetBody();
    b2Vec2 velocity = body->GetLinearVelocity();
    engine_of(body).bodies.rouse_with_neighbours(body);
    engine_of(body).destroy_fixture(native(shape));
    weigh(body, velocity);
}

void engine_shape_change(EngineShape *shape, const ShapeSpec *spec)
{
    b2Fixture *fixture = native(shape);
    b2Body *body = fixture->GetBody();
    ShapeSpec old = spec_of(fixture);
    ASSERT((old.geometry.corner_count == 0) == (spec->geometry.corner_count == 0));
    spec_of(fixture) = *spec;
    engine_of(body).bodies.rouse_with_neighbours(body);
    engine_of(body).file_sensor(fixture);
    fixture->SetFriction(spec->friction);
    fixture->SetRestitution(spec->restitution);
    for (b2ContactEdge *edge = body->GetContactList(); edge; edge = edge->next) {
        edge->contact->ResetFriction();
        edge->contact->ResetRestitution();
        engine_of(body).set_bounce(edge->contact);
        edge->other->SetAwake(true);
    }
    body->SetAwake(true);
    if (same_geometry(old.geometry, spec->geometry) && old.density == spec->density &&
        old.sensor == spec->sensor && old.one_way == spec->one_way && old.layer == spec->layer &&
        old.mask == spec->mask) {
        return;
    }
    fill_shape(fixture->GetShape(), spec->geometry);
    refilter(fixture);
    weigh(body, body->GetLinearVelocity());
    body->SetTransform(body->GetPosition(), body->GetAngle()); /* For the broad phase. */
    engine_of(body).pairs.wake_near(fixture);
}

EngineJoint *engine_joint_create(Engine *engine, const JointSpec *spec)
{
    engine->bodies.wake(native(spec->base));
    engine->bodies.wake(native(spec->body));
    return reinterpret_cast<EngineJoint *>(create_joint(engine->world, *spec));
}

void engine_joint_destroy(Engine *engine, EngineJoint *joint)
{
    auto *it = reinterpret_cast<b2Joint *>(joint);
    engine->bodies.rouse(it->GetBodyA());
    engine->bodies.rouse(it->GetBodyB());
    /* The two may overlap already, and the broad phase offers only pairs that have moved. */
    for (b2Fixture *fixture = it->GetBodyB()->GetFixtureList(); fixture;
         fixture = fixture->GetNext()) {
        fixture->Refilter();
    }
    engine->world.DestroyJoint(it);
}

static void show_if_touching(const Engine *engine, b2Fixture *own, b2Fixture *other,
                             ContactVisitor visit, void *context)
{
    if (!may_touch(own, other)) {
        return;
    }
    /* Always in one order, so that both sides get one answer. */
    Manifold manifold = spec_of(own).tag < spec_of(other).tag ? collide(own, other)
                                                              : collide(other, own).reversed();
    if (manifold.count == 0) {
        return;
    }
    Contact contact = manifold.contact();
    bool one_way = spec_of(own).one_way || spec_of(other).one_way;
    if (contact.sensor ||
        judge(manifold, one_way && engine->holds(own, other), engine->dt) == Verdict::HOLDS) {
        visit(context, &contact);
    }
}

void engine_shape_contacts(const Engine *engine, EngineShape *shape, ContactVisitor visit,
                           void *context)
{
    b2Fixture *own = native(shape);
    each_near(own, [&](b2Fixture *other) { show_if_touching(engine, own, other, visit, context); });
}

/* False if it gave up, because asking from the movers' side would have been cheaper. */
static bool ask_sensors(const Engine *engine, ContactVisitor visit, void *context)
{
    constexpr size_t VISITS_A_QUERY = 8; /* A query costs as much as visiting this many shapes. */
    size_t budget = engine->bodies.active_count() * VISITS_A_QUERY;
    size_t spent = engine->sensors.size() * VISITS_A_QUERY;
    for (const auto &entry : engine->sensors) {
        if (spent > budget) {
            break;
        }
        each_within_while(engine->world, box_of(entry.second), [&](b2Fixture *other) {
            show_if_touching(engine, entry.second, other, visit, context);
            return ++spent <= budget;
        });
    }
    return spent <= budget;
}

/* One of the two in each contact is active, so either side can find them all. */
void engine_sensor_contacts(Engine *engine, ContactVisitor visit, void *context)
{
    if (ask_sensors(engine, visit, context)) {
        return;
    }
    for (b2Body *body = engine->world.GetBodyList(); body; body = body->GetNext()) {
        for (b2Fixture *own = body->GetFixtureList(); own; own = own->GetNext()) {
            each_near(own, [&](b2Fixture *other) {
                if (spec_of(own).sensor || spec_of(other).sensor) {
                    show_if_touching(engine, own, other, visit, context);
                }
            });
        }
    }
}

void engine_body_contacts(const Engine *engine, EngineBody *body, ContactVisitor visit,
                          void *context)
{
    for (b2Fixture *fixture = native(body)->GetFixtureList(); fixture;
         fixture = fixture->GetNext()) {
        engine_shape_contacts(engine, reinterpret_cast<EngineShape *>(fixture), visit, context);
    }
}

void engine_raycast(const Engine *engine, Vector from, Vector to, HitVisitor visit, void *context)
{
    struct Callback : b2RayCastCallback {
        HitVisitor visit = nullptr;
        void *context = nullptr;
        float ReportFixture(b2Fixture *fixture, const b2Vec2 & /*point*/, const b2Vec2 &normal,
                            float fraction) override
        {
            if (spec_of(fixture).is_terrain) {
                return -1;
            }
            if (!spec_of(fixture).one_way || b2Dot(normal, top_of(fixture)) > 0.5F) {
                RayHit hit = {spec_of(fixture).tag, {normal.x, normal.y}, fraction};
                visit(context, &hit);
            }
            return 1;
        }
    } callback;
    callback.visit = visit;
    callback.context = context;
    if (b2Distance(native(from), native(to)) > b2_epsilon) {
        engine->world.RayCast(&callback, native(from), native(to));
    }
}

void engine_overlap(const Engine *engine, const ShapeGeometry *geometry, TagVisitor visit,
                    void *context)
{
    AnyShape any;
    b2Shape *shape = any.of(*geometry);
    b2Transform origin;
    origin.SetIdentity();
    b2AABB box;
    shape->ComputeAABB(&box, origin, 0);
    bool is_point = geometry->corner_count == 0 && geometry->radius == 0;
    each_within(engine->world, box, [&](b2Fixture *other) {
        if (spec_of(other).is_terrain) {
            return;
        }
        if (is_point ? other->TestPoint(native(geometry->centre))
                     : b2TestOverlap(shape, 0, other->GetShape(), 0, origin,
                                     other->GetBody()->GetTransform())) {
            visit(context, spec_of(other).tag);
        }
    });
}

bool engine_geometries_overlap(const ShapeGeometry *a, const ShapeGeometry *b)
{
    AnyShape first;
    AnyShape second;
    b2Transform origin;
    origin.SetIdentity();
    if (a->corner_count == 0 && a->radius == 0) {
        return second.of(*b)->TestPoint(origin, native(a->centre));
    }
    return b2TestOverlap(first.of(*a), 0, second.of(*b), 0, origin, origin);
}
