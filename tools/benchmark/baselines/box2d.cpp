/* scenes/physics.yaml on bare Box2D, with the solver settings of the module. */
#include "../bench.h"

#include <box2d/box2d.h>

namespace
{

constexpr int HEIGHT = 10;
constexpr double PIXELS = 30;

void add_box(b2World &world, b2BodyType type, b2Vec2 at, float half_width)
{
    b2BodyDef body;
    body.type = type;
    body.position = at;
    body.linearVelocity.Set(0.5F, 0);
    b2PolygonShape box;
    box.SetAsBox(half_width, 0.5F);
    b2FixtureDef fixture;
    fixture.shape = &box;
    fixture.density = 1;
    fixture.friction = 0.6F;
    world.CreateBody(&body)->CreateFixture(&fixture);
}

void *open_world(const Job *job)
{
    auto *world = new b2World({0, 9.8F});
    add_box(*world, b2_kinematicBody, {0, 0.5F}, 500);
    for (int i = 0; i < job->entities; i++) {
        int column = i / HEIGHT;
        b2Vec2 at(2 * static_cast<float>(column),
                  -0.515F - static_cast<float>(i % HEIGHT) * 1.015F);
        add_box(*world, b2_dynamicBody, at, 0.5F);
    }
    return world;
}

double run(void *state, int ticks)
{
    double started = processor_seconds();
    for (int i = 0; i < ticks; i++) {
        static_cast<b2World *>(state)->Step(static_cast<float>(DT), 8, 3);
    }
    return processor_seconds() - started;
}

void tally(void *state, double *sums)
{
    for (b2Body *body = static_cast<b2World *>(state)->GetBodyList(); body;
         body = body->GetNext()) {
        if (!body->IsAwake()) {
            die("in physics, a body fell asleep");
        }
        sums[SUM_ENTITIES] += 1;
        for (b2ContactEdge *edge = body->GetContactList(); edge; edge = edge->next) {
            sums[SUM_TOUCHED] += edge->contact->IsTouching();
        }
        sums[SUM_X] += body->GetPosition().x * PIXELS;
        sums[SUM_Y] += body->GetPosition().y * PIXELS;
        sums[SUM_SPEED] += body->GetLinearVelocity().x * PIXELS;
    }
}

void close_world(void *state)
{
    delete static_cast<b2World *>(state);
}

} // namespace

extern "C" const Contender BOX2D = {"bare Box2D", open_world, run, tally, close_world};
