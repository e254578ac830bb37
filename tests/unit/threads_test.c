/* Worlds share nothing. CI runs this under ThreadSanitizer too. */
#include "support/support.h"

#include <pthread.h>

typedef struct Run {
    const char *save;
    tess_status status;
    uint64_t hash;
} Run;

static const char *fall(tess_world *world, const tess_block *block)
{
    (void)world;
    for (size_t i = 0; i < block->count; i++) {
        ((double *)block->writes[0])[i] -= block->dt;
    }
    return NULL;
}

static const char *breed(tess_world *world, tess_call *call)
{
    (void)call;
    tess_id prefab;
    return tess_resolve(world, TESS_PREFAB, "Drop", &prefab) == TESS_OK &&
                   tess_spawn(world, prefab, NULL) == TESS_OK
               ? NULL
               : tess_error(world);
}

static tess_status live_a_little(tess_world *world, Run *run)
{
    const tess_system system = {.size = sizeof system,
                                .name = "fall",
                                .each = fall,
                                .writes = (const char *const[]){"Height.y: float", NULL}};
    const tess_function function = {.size = sizeof function, .name = "breed", .call = breed};
    tess_status status = tess_add_system(world, &system);
    status = status ? status : tess_add_function(world, &function);
    status = status ? status : tess_load(world, "scene.yaml");
    for (int i = 0; i < 5; i++) {
        status = status ? status : tess_eval(world, "step(10)");
        status = status ? status : tess_reload(world);
        status = status ? status : tess_save(world, run->save);
        status = status ? status : tess_restore(world, run->save);
    }
    return status ? status : tess_hash(world, &run->hash);
}

static void ignore(void *user, tess_message_kind kind, const char *text)
{
    (void)user;
    (void)kind;
    (void)text;
}

static void *run_world(void *argument)
{
    Run *run = argument;
    tess_world *world;
    run->status = tess_world_create(
        &(tess_world_options){.size = sizeof(tess_world_options), .message = ignore}, &world);
    run->status = run->status ? run->status : live_a_little(world, run);
    tess_world_destroy(world);
    return NULL;
}

static void two_worlds_on_two_threads_end_as_one_does_alone(void **state)
{
    (void)state;
    write_file("scene.yaml", "use: [transform]\n"
                             "components: {Height: {y: float}}\n"
                             "prefabs: {Drop: {Height: , Position: , Velocity: {x: 1}}}\n"
                             "entities: {drops: {prefab: Drop, count: 200}}\n"
                             "systems: [rain.lua]\n");
    write_file("rain.lua", "local gust = 0\n"
                           "return {aspect = {'Height'},\n"
                           "  update = function() host.breed() gust = math.random() end,\n"
                           "  each = function(e) e.Height.y = e.Height.y + gust end}\n");
    Run runs[] = {{.save = "first.yaml"}, {.save = "second.yaml"}};
    pthread_t threads[COUNT_OF(runs)];
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, run_world, &runs[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    Run alone = {.save = "alone.yaml"};
    run_world(&alone);
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_int_equal(runs[i].status, TESS_OK);
        assert_int_equal(runs[i].hash, alone.hash);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(two_worlds_on_two_threads_end_as_one_does_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
