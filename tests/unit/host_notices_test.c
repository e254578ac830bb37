/* Events, `added`, `removed`, `changed` and `order_by` in C systems. */
#include "support/host_values.h"

#define TYPES                                                                                      \
    "format: 2\n"                                                                                  \
    "components: {A: {n: int, key: int}, B: {names: {type: list, of: string}}}\n"                  \
    "events: {Hit: {by: {type: list, of: int}}, Miss: {}, Other: {}}\n"

#define THREE TYPES "entities: {a: {A: {key: 2}}, b: {A: {key: 3}}, c: {A: {key: 1}}, d: {B: }}\n"

static tess_world *open_scene(void **state, const char *yaml, const tess_system *system)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", yaml);
    fixture_load(fixture, "scene.yaml");
    assert_ok(fixture, tess_add_system(fixture->world, system));
    return fixture->world;
}

static void say(tess_world *world, void *user, const char *what, tess_entity entity)
{
    tess_entity_info info = {.size = sizeof info};
    tess_entity_describe(world, entity, &info);
    buffer_format(&((Fixture *)user)->said, "%s%s ", what, info.name ? info.name : "?");
}

static const char *say_added(tess_world *world, const tess_notice *notice)
{
    say(world, notice->user, "+", notice->entity);
    return NULL;
}

static const char *say_values(tess_world *world, const tess_notice *notice)
{
    say(world, notice->user, notice->event ? notice->event : "-", notice->entity);
    Buffer *said = &((Fixture *)notice->user)->said;
    write_value(said, notice->values);
    buffer_add(said, " ");
    return NULL;
}

static const char *say_visited(tess_world *world, const tess_block *block)
{
    for (size_t i = 0; i < block->count; i++) {
        say(world, block->user, "", block->entities[i]);
    }
    return NULL;
}

static void added_and_removed_tell_the_net_change(void **state)
{
    tess_world *world = open_scene(state, THREE,
                                   SYSTEM(.name = "watch", .user = *state, .all = NAMES("A"),
                                          .added = say_added, .removed = say_values));
    assert_string_equal(fixture_eval(*state, "step()"), "+a +b +c");
    assert_ok(*state, tess_reload(world));
    assert_string_equal(fixture_eval(*state, "world:find('a'):remove('A') world:find('d'):add('A') "
                                             "world:find('b'):destroy() local c = world:find('c') "
                                             "c:remove('A') c:add('A') step()"),
                        "-a {A: {n: 0, key: 2}} -? {A: {n: 0, key: 3}} +d");
    assert_ok(*state, tess_save(world, "save.yaml"));
    assert_ok(*state, tess_restore(world, "save.yaml"));
    assert_string_equal(fixture_eval(*state, "step()"), "");
}

static void events_come_for_the_names_and_targets_asked_for(void **state)
{
    tess_world *world = open_scene(state, THREE,
                                   SYSTEM(.name = "hear", .user = *state, .all = NAMES("A"),
                                          .on = NAMES("Hit", "Miss", "Hit"), .event = say_values));
    tess_id by = id_of(world, TESS_EVENT, "Hit.by");
    assert_ok(*state, tess_emit(world, entity_at(world, "a"), id_of(world, TESS_EVENT, "Hit"), &by,
                                &LIST(WHOLE(4), WHOLE(5)), 1, 0));
    assert_string_equal(fixture_eval(*state, "world:find('d'):emit('Hit') world:emit('Other') "
                                             "world:emit('Miss') step(2)"),
                        "Hita {by: [4, 5]} Miss? {}");
}

static const char *refuse(tess_world *world, const tess_notice *notice)
{
    say_added(world, notice);
    return "no thanks";
}

static void after_a_failure_the_rest_wait_for_the_next_turn(void **state)
{
    Fixture *fixture = *state;
    tess_world *world = open_scene(
        state, THREE, SYSTEM(.name = "picky", .user = fixture, .all = NAMES("A"), .added = refuse));
    buffer_clear(&fixture->said);
    assert_refused(world, tess_step(world), TESS_ERROR, "no thanks\n  in C system 'picky'");
    assert_int_equal(tess_step(world), TESS_ERROR);
    assert_string_equal(buffer_string(&fixture->said), "+a +b ");
}

static const char *bump_and_say(tess_world *world, const tess_block *block)
{
    int64_t *n = block->writes[0];
    for (size_t i = 0; i < block->count; i++) {
        n[i]++;
    }
    return say_visited(world, block);
}

static void changed_passes_over_the_systems_own_writes(void **state)
{
    const char *const orders[] = {NULL, "-A.key"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        tess_world *world = open_scene(state, THREE,
                                       SYSTEM(.name = "bump", .user = *state, .each = bump_and_say,
                                              .with_entities = true, .writes = NAMES("A.n: int"),
                                              .changed = NAMES("A.n", "B"), .order_by = orders[i]));
        assert_string_equal(fixture_eval(*state, "step(3)"), orders[i] ? "b a c" : "a b c");
        assert_ok(*state, tess_reload(world));
        assert_string_equal(fixture_eval(*state,
                                         "world:find('c').A.n = 9 world:find('a').A.key = 7 "
                                         "world:find('b'):add('B') step(2)"),
                            "b c");
    }
}

typedef struct Ranking {
    int64_t rank;
    int64_t last_key;
    tess_id n;
} Ranking;

/* Writes by the array and by tess_set in turn, and reads each back the other way. */
static const char *rank(tess_world *world, const tess_block *block)
{
    Ranking *ranking = block->user;
    int64_t *n = block->writes[0];
    const int64_t *key = block->reads[0];
    for (size_t i = 0; i < block->count; i++) {
        assert_true(key[i] >= ranking->last_key);
        ranking->last_key = key[i];
        if (++ranking->rank % 2 == 0) {
            n[i] = ranking->rank;
        } else {
            assert_int_equal(tess_set(world, block->entities[i], ranking->n, WHOLE(ranking->rank)),
                             TESS_OK);
        }
        tess_value seen;
        assert_int_equal(tess_get(world, block->entities[i], ranking->n, TESS_INT, &seen), TESS_OK);
        assert_true(seen.integer == ranking->rank && n[i] == ranking->rank);
    }
    return NULL;
}

static void order_holds_across_blocks_and_equals_that_of_lua(void **state)
{
    Ranking ranking = {0};
    tess_world *world = open_scene(state, TYPES "entities: {crowd: {A: , count: 5000}}\n",
                                   SYSTEM(.name = "rank", .user = &ranking, .each = rank,
                                          .with_entities = true, .writes = NAMES("A.n: int"),
                                          .reads = NAMES("A.key: int"), .order_by = "A.key"));
    ranking.n = id_of(world, TESS_COMPONENT, "A.n");
    assert_string_equal(
        fixture_eval(*state, "for e in world:each{'A'} do e.A.key = math.random(900) end step() "
                             "local n = 0 for e in world:each({'A'}, {order_by = 'A.key'}) do "
                             "n = n + 1 assert(e.A.n == n) end print(n)"),
        "5000");
}

static const char *destroy_the_first(tess_world *world, const tess_block *block)
{
    tess_entity first;
    if (tess_find(world, "crowd#1", &first) == TESS_OK) {
        tess_entity_destroy(world, first);
    }
    *(size_t *)block->user += block->count;
    return NULL;
}

static void ordered_loop_leaves_out_what_has_stopped_matching(void **state)
{
    size_t visits = 0;
    open_scene(state, TYPES "entities: {crowd: {A: , count: 3000}}\n",
               SYSTEM(.name = "cull", .user = &visits, .each = destroy_the_first, .all = NAMES("A"),
                      .order_by = "A.key"));
    fixture_eval(*state, "world:find('crowd#1').A.key = 1 step()");
    assert_int_equal(visits, 2999);
}

static void wrong_descriptions_are_refused(void **state)
{
    tess_world *world = open_scene(
        state, THREE, SYSTEM(.name = "hear", .user = *state, .on = NAMES("Miss"), .event = refuse));
    const struct {
        const tess_system *system;
        tess_status status;
        const char *words;
    } cases[] = {
        {SYSTEM("x", .added = refuse), TESS_INVALID_ARGUMENT, "need a column or an aspect"},
        {SYSTEM("x", .event = refuse), TESS_INVALID_ARGUMENT, "need each other"},
        {SYSTEM("x", .update = rank, .on = NAMES("Hit")), TESS_INVALID_ARGUMENT, "need each other"},
        {SYSTEM("x", .update = rank, .order_by = "A.n"), TESS_INVALID_ARGUMENT, "apply to 'each'"},
        {SYSTEM("x", .added = refuse, .all = NAMES("A"), .phase = TESS_PHASE_DRAW),
         TESS_INVALID_ARGUMENT, "a draw system can't"},
        {SYSTEM("x", .each = rank, .all = NAMES("A"), .order_by = "random",
                .phase = TESS_PHASE_DRAW),
         TESS_INVALID_ARGUMENT, "random order"},
        {SYSTEM("x", .event = refuse, .on = NAMES("Hitt")), TESS_ERROR, "'Hit'"},
        {SYSTEM("x", .each = rank, .all = NAMES("A"), .changed = NAMES("A.keys")), TESS_ERROR,
         "'key'"},
        {SYSTEM("x", .each = rank, .all = NAMES("A"), .order_by = "B.names"), TESS_ERROR,
         "order_by can't take 'B.names'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(world, tess_add_system(world, cases[i].system), cases[i].status,
                       cases[i].words);
    }
    write_file("scene.yaml", "events: {Hit: {}}\n");
    assert_refused(world, tess_reload(world), TESS_ERROR, "C system 'hear'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(added_and_removed_tell_the_net_change),
        FIXTURE_TEST(events_come_for_the_names_and_targets_asked_for),
        FIXTURE_TEST(after_a_failure_the_rest_wait_for_the_next_turn),
        FIXTURE_TEST(changed_passes_over_the_systems_own_writes),
        FIXTURE_TEST(order_holds_across_blocks_and_equals_that_of_lua),
        FIXTURE_TEST(ordered_loop_leaves_out_what_has_stopped_matching),
        FIXTURE_TEST(wrong_descriptions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
