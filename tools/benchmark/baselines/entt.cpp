/* The reference sparse-set ECS, through views. */
#include "bench.h"

#include <cmath>
#include <entt/entity/registry.hpp>
#include <vector>

namespace
{

constexpr float dt = static_cast<float>(DT);

struct Position {
    float x, y;
};

struct Velocity {
    float x, y;
};

struct Life {
    float t;
};

struct Burning {
    float heat;
};

struct World {
    const Job *job = nullptr;
    entt::registry registry;
    std::vector<entt::entity> entities;
    int touched = 0;
};

entt::entity spawn(World &world, Particle particle)
{
    const entt::entity entity = world.registry.create();
    world.registry.emplace<Position>(entity, particle.x, particle.y);
    if (world.job->work != WORK_FRAGMENTED) {
        world.registry.emplace<Velocity>(entity, particle.vx, particle.vy);
    }
    world.registry.emplace<Life>(entity, particle.life);
    return entity;
}

void *open_world(const Job *job)
{
    auto *world = new World;
    world->job = job;
    for (int i = 0; i < job->entities && job->work != WORK_SPAWN; i++) {
        world->entities.push_back(spawn(*world, particle_at_start(job, i)));
    }
    if (job->work == WORK_FRAGMENTED) {
        std::vector<int> order(world->entities.size());
        shuffle(order.data(), job->entities);
        order.resize(order.size() / 2);
        for (const int index : order) {
            const Particle particle = particle_at_start(job, index);
            world->registry.emplace<Velocity>(world->entities[static_cast<size_t>(index)],
                                              particle.vx, particle.vy);
        }
    }
    return world;
}

void move(World &world)
{
    world.registry.view<Position, const Velocity>().each([](Position &p, const Velocity &v) {
        p.x += v.x * dt;
        p.y += v.y * dt;
    });
}

inline void fly(Position &p, Velocity &v, Life &life)
{
    v.y += 9.8F * dt;
    const float speed = std::sqrt(v.x * v.x + v.y * v.y);
    if (speed > 8) {
        v.x *= 8 / speed;
        v.y *= 8 / speed;
    }
    p.x += v.x * dt;
    p.y += v.y * dt;
    if (p.y > 10) {
        p.y = 10;
        v.y *= -0.8F;
    }
    life.t -= dt;
}

void particles(World &world)
{
    world.registry.view<Position, Velocity, Life>().each(
        [](Position &p, Velocity &v, Life &life) { fly(p, v, life); });
}

void expiry(World &world)
{
    for (int i = 0; i < world.job->entities / LIFETIME_TICKS; i++) {
        spawn(world, particle_at_start(world.job, world.job->entities + world.touched++));
    }
    world.registry.view<Position, Velocity, Life>().each(
        [&world](entt::entity entity, Position &p, Velocity &v, Life &life) {
            fly(p, v, life);
            if (life.t <= 0) {
                world.registry.destroy(entity);
            }
        });
}

void spawn_and_destroy(World &world)
{
    world.entities.clear();
    for (int i = 0; i < world.job->entities; i++) {
        world.entities.push_back(spawn(world, Particle{0, 0, 0, 0, 100.5F}));
    }
    world.touched += static_cast<int>(world.registry.storage<Life>().size());
    for (const entt::entity entity : world.entities) {
        world.registry.destroy(entity);
    }
}

void toggle(World &world)
{
    for (const entt::entity entity : world.entities) {
        world.registry.emplace<Burning>(entity, 1.0F);
    }
    world.touched += static_cast<int>(world.registry.storage<Burning>().size());
    for (const entt::entity entity : world.entities) {
        world.registry.remove<Burning>(entity);
    }
}

double run_world(void *state, int ticks)
{
    /* In the order of Work. */
    static void (*const systems[])(World &) = {move, particles,         expiry,
                                               move, spawn_and_destroy, toggle};
    World &world = *static_cast<World *>(state);
    const double started = processor_seconds();
    for (int turn = 0; turn < ticks * world.job->systems; turn++) {
        systems[world.job->work](world);
    }
    return processor_seconds() - started;
}

void tally_world(void *state, double *sums)
{
    World &world = *static_cast<World *>(state);
    world.registry.view<Position, Life>(entt::exclude<Burning>)
        .each([&](entt::entity entity, const Position &p, const Life &life) {
            const Velocity *found = world.registry.try_get<Velocity>(entity);
            const Velocity v = found ? *found : Velocity{0, 0};
            tally_particle(sums, Particle{p.x, p.y, v.x, v.y, life.t});
        });
    sums[SUM_TOUCHED] = world.touched;
}

void close_world(void *state)
{
    delete static_cast<World *>(state);
}

} // namespace

const Contender ENTT = {"EnTT view", open_world, run_world, tally_world, close_world};
