/* Breaks each invariant of a sound world in turn, and expects the validators to name it. */
#include "ecs/validate.h"
#include "runtime/runtime.h"
#include "support/support.h"

#include <string.h>

/* Slots: 1 is the parent of 2, 3 and 4; 5 and 6 are roots, and 7 is destroyed. */
static World *sound_world(Fixture *fixture)
{
    write_file("scene.yaml", "components:\n  Label: {text: string}\n"
                             "resources:\n  Score: {points: int}\n"
                             "events:\n  Ping: {}\n"
                             "systems: [early.lua, late.lua]\n");
    write_file("early.lua", "return {aspect = {all = {'Label'}}, added = function() end,\n"
                            "  on = {Ping = function() end}}\n");
    write_file("late.lua", "return {phase = 'late', update = function() end}\n");
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture,
                 "local all = {}\n"
                 "for i = 1, 7 do all[i] = world:spawn(); all[i]:add('Label', {text = 'x'}) end\n"
                 "for i = 2, 4 do all[i].parent = all[1] end\n"
                 "all[7]:destroy()");
    assert_ok(fixture, tess_step(fixture->world));
    return &fixture->world->current.instance->ecs;
}

static const char *problem_of(const World *world)
{
    const char *problem = validate_store(&world->store);
    if (!problem) {
        problem = validate_schedule(&world->schedule, &world->store.entities);
    }
    return problem ? problem : "none";
}

/* Writes the wrong bytes, expects the problem, and puts the right ones back. */
static void expect_problem(const World *world, void *place, const void *wrong, size_t size,
                           const char *expected)
{
    uint64_t right;
    assert_true(size <= sizeof right);
    assert_string_equal(problem_of(world), "none");
    memcpy(&right, place, size);
    memcpy(place, wrong, size);
    const char *problem = problem_of(world);
    memcpy(place, &right, size);
    assert_contains(problem, expected);
}

static void break_number(const World *world, uint32_t *number, uint32_t wrong, const char *expected)
{
    expect_problem(world, number, &wrong, sizeof wrong, expected);
}

static void break_bit(const World *world, const Bitset *set, uint32_t bit, const char *expected)
{
    uint64_t wrong = set->words[0] ^ (uint64_t)1 << bit;
    expect_problem(world, set->words, &wrong, sizeof wrong, expected);
}

static void broken_entity_table_is_found(void **state)
{
    World *world = sound_world(*state);
    Entities *entities = &world->store.entities;
    break_bit(world, &entities->alive, RESOURCE_SLOT, "the resources' slot");
    break_bit(world, &entities->alive, 5, "disagrees with `alive`");
    break_bit(world, &entities->free, 7, "or is lost");
    break_bit(world, &entities->pending_free, 5, "wrongly listed as free");
    break_number(world, &entities->count, 5, "a count of slots");
    break_number(world, &entities->no_free_below, 8, "no_free_below");
    break_number(world, &entities->slots.items[5].pool_hints, 0, "hints leave out");
}

static void broken_pool_is_found(void **state)
{
    World *world = sound_world(*state);
    Pool *pool = &world->store.components[0];
    uint32_t hole = pool_row(pool, 7);
    break_number(world, &pool->sorted_rows, pool->rows + 1, "out of order");
    break_number(world, &pool->pages[0][3], 1, "index doesn't lead");
    break_number(world, &pool->count, 5, "disagree");
    break_bit(world, &pool->present, 7, "a vacant slot has a component");
    break_bit(world, &pool->added, 7, "absent slot in `added`");
    break_bit(world, &world->store.resources[0].present, 5, "an entity has a resource");
    expect_problem(world, pool_field_flags(pool, hole), &(uint8_t){FIELD_FLAG_GIVEN}, 1, "a hole");
    expect_problem(world, column_cell(pool->columns, hole), pool->columns->cells, sizeof(Value),
                   "a hole");

    pool->slots[0] = 2;
    pool->slots[1] = 1;
    pool->pages[0][1] = 2;
    pool->pages[0][2] = 1;
    assert_contains(problem_of(world), "aren't in slot order");
}

static void broken_hierarchy_is_found(void **state)
{
    World *world = sound_world(*state);
    Hierarchy *hierarchy = &world->store.hierarchy;
    assert_true(hierarchy_attach(hierarchy, world->store.memory, 7, 6));
    assert_contains(problem_of(world), "a vacant slot has a parent");
    hierarchy_detach(hierarchy, 7);

    HierarchyNode *nodes = hierarchy->nodes;
    break_number(world, &nodes[5].next, 6, "a root has a sibling");
    break_number(world, &nodes[3].parent, 5, "badly linked");
    break_number(world, &nodes[2].previous, 3, "badly linked");
    break_number(world, &nodes[4].next, 2, "badly linked");
    break_number(world, &nodes[4].next, 3, "badly linked");
    break_number(world, &nodes[5].parent, 1, "can't be reached");

    nodes[5] = (HierarchyNode){.parent = 6, .first_child = 6, .previous = 5};
    nodes[6] = (HierarchyNode){.parent = 5, .first_child = 5, .previous = 6};
    assert_contains(problem_of(world), "can't be reached");
}

static void broken_schedule_is_found(void **state)
{
    World *world = sound_world(*state);
    Schedule *schedule = &world->schedule;
    System *early = schedule->order[0];
    expect_problem(world, &schedule->order[1], &early, sizeof(System *), "missing from the order");
    break_number(world, &schedule->handlers[0].count, 0, "an event's handlers");
    break_number(world, &early->inbox.delivered, 1, "more than it had waiting");
    break_number(world, &early->tracker.delivered, 1, "more than it had waiting");
    break_bit(world, &early->tracker.known, 7, "knows of a vacant slot");

    schedule->order[0] = schedule->order[1];
    schedule->order[1] = early;
    assert_contains(problem_of(world), "order of their phases");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(broken_entity_table_is_found),
        FIXTURE_TEST(broken_pool_is_found),
        FIXTURE_TEST(broken_hierarchy_is_found),
        FIXTURE_TEST(broken_schedule_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
