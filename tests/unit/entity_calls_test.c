/* The calls of entities.h, made between steps. */
#include "support/support.h"

#include <math.h>
#include <string.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

#define assert_refused(call, status, words)                                                        \
    do {                                                                                           \
        assert_int_equal((call), (status));                                                        \
        assert_contains(tess_error(world), (words));                                               \
    } while (0)

static const tess_entity NONE = {0};

static const char SCENE[] =
    "components:\n"
    "  Health: {hp: {type: i32, default: 10}}\n"
    "  Frozen: {}\n"
    "  Kit: {flag: bool, big: int, real: float, small: f32, tint: color, text: string,\n"
    "        file: asset, kind: prefab, friend: entity,\n"
    "        mood: {type: enum, values: [calm, wild]}, items: {type: list, of: int}}\n"
    "resources:\n"
    "  Score: {points: int}\n"
    "events:\n"
    "  Hit: {amount: {type: int, default: 1}, by: string}\n"
    "  Heal: {amount: int}\n"
    "prefabs:\n"
    "  Base: {abstract: true}\n"
    "  Orc: {Health: {hp: 20}, children: {axe: {Frozen: }}}\n"
    "entities:\n"
    "  hero: {Health: , Kit: }\n"
    "  boss: {prefab: Orc}\n"
    "systems: [hit.lua]\n";

static tess_world *open_scene(void **state)
{
    write_file("scene.yaml", SCENE);
    write_file("hit.lua", "return {on = {Hit = function(e, hit)\n"
                          "  print(world.tick, e and e.name, hit.amount, hit.by)\n"
                          "end}}\n");
    fixture_load(*state, "scene.yaml");
    return ((Fixture *)*state)->world;
}

static tess_id field(tess_world *world, const char *name)
{
    return id_of(world, TESS_COMPONENT, name);
}

static tess_entity find(tess_world *world, const char *path)
{
    tess_entity entity;
    assert_int_equal(tess_find(world, path, &entity), TESS_OK);
    return entity;
}

static tess_value get(tess_world *world, tess_entity entity, tess_id which, tess_type type)
{
    tess_value value;
    assert_int_equal(tess_get(world, entity, which, type, &value), TESS_OK);
    assert_int_equal(value.type, type);
    return value;
}

static tess_value integer(int64_t value)
{
    return (tess_value){.type = TESS_INT, .integer = value};
}

static tess_value number(double value)
{
    return (tess_value){.type = TESS_FLOAT, .number = value};
}

static tess_value string(const char *value)
{
    return (tess_value){.type = TESS_STRING, .string = value};
}

static void entities_are_spawned_reshaped_and_destroyed(void **state)
{
    tess_world *world = open_scene(state);
    tess_id health = field(world, "Health");
    tess_id hp = field(world, "Health.hp");
    tess_entity orc;
    bool has;
    assert_ok(*state, tess_spawn(world, id_of(world, TESS_PREFAB, "Orc"), &orc));
    assert_string_equal(fixture_eval(*state, "world:count{'Frozen'}"), "2");
    assert_ok(*state, tess_set(world, orc, hp, integer(3)));
    assert_ok(*state, tess_add(world, orc, health));
    assert_int_equal(get(world, orc, hp, TESS_INT).integer, 3);
    assert_ok(*state, tess_remove(world, orc, health));
    assert_ok(*state, tess_remove(world, orc, health));
    assert_ok(*state, tess_has(world, orc, health, &has));
    assert_false(has);
    assert_refused(tess_set(world, orc, hp, integer(3)), TESS_NOT_FOUND, "has no Health");
    assert_ok(*state, tess_add(world, orc, health));
    assert_ok(*state, tess_has(world, orc, health, &has));
    assert_true(has);
    assert_int_equal(get(world, orc, hp, TESS_INT).integer, 20);
    assert_ok(*state, tess_entity_destroy(world, orc));
    assert_false(tess_entity_alive(world, orc));
    assert_string_equal(fixture_eval(*state, "world:count{'Frozen'}"), "1");
    assert_true(tess_entity_alive(world, find(world, "boss/axe")));
}

static void each_type_of_field_goes_to_lua_and_back(void **state)
{
    tess_world *world = open_scene(state);
    tess_entity hero = find(world, "hero");
    const struct {
        const char *name;
        tess_value value;
    } cases[] = {
        {"Kit.flag", {.type = TESS_BOOL, .boolean = true}},
        {"Kit.big", integer(INT64_MAX)},
        {"Kit.real", number(0.1)},
        {"Kit.small", number(1.5)},
        {"Kit.tint", integer(0xff000080)},
        {"Kit.text", string("hello")},
        {"Kit.file", string("hit.lua")},
        {"Kit.kind", string("Orc")},
        {"Kit.mood", string("wild")},
        {"Kit.friend", {.type = TESS_ENTITY, .entity = find(world, "boss")}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tess_value given = cases[i].value;
        assert_ok(*state, tess_set(world, hero, field(world, cases[i].name), given));
        tess_value read = get(world, hero, field(world, cases[i].name), given.type);
        if (given.type == TESS_STRING) {
            assert_string_equal(read.string, given.string);
            assert_int_equal(read.length, strlen(given.string));
        } else {
            assert_true(given.type == TESS_BOOL ? read.boolean : read.integer == given.integer);
        }
    }
    assert_string_equal(
        fixture_eval(*state, "local k = world:find('hero').Kit print(k.flag, k.big, k.real, "
                             "k.small, k.tint, k.text, k.file, k.kind, k.mood, k.friend.name)"),
        "true\t9223372036854775807\t0.1\t1.5\t#ff000080\thello\thit.lua\tOrc\twild\tboss");
    assert_ok(*state, tess_set(world, hero, field(world, "Kit.kind"), string("")));
    assert_string_equal(fixture_eval(*state, "print(world:find('hero').Kit.kind)"), "nil");
    assert_ok(*state, tess_entity_destroy(world, find(world, "boss")));
    assert_int_equal(get(world, hero, field(world, "Kit.friend"), TESS_ENTITY).entity.bits, 0);
    tess_id points = id_of(world, TESS_RESOURCE, "Score.points");
    assert_ok(*state, tess_set(world, NONE, points, integer(7)));
    fixture_eval(*state, "world.Score.points = world.Score.points * 6");
    assert_int_equal(get(world, NONE, points, TESS_INT).integer, 42);
    assert_ok(*state, tess_set(world, hero, field(world, "Kit.real"), number(-NAN)));
    assert_false(signbit(get(world, hero, field(world, "Kit.real"), TESS_FLOAT).number));
}

static void values_and_ids_of_the_wrong_type_are_refused(void **state)
{
    tess_world *world = open_scene(state);
    tess_entity hero = find(world, "hero");
    tess_id hp = field(world, "Health.hp");
    tess_id points = id_of(world, TESS_RESOURCE, "Score.points");
    tess_value value;
    uint64_t before;
    uint64_t after;
    assert_ok(*state, tess_hash(world, &before));
    assert_refused(tess_set(world, hero, hp, number(1)), TESS_WRONG_TYPE, "so use TESS_INT");
    assert_refused(tess_set(world, hero, hp, (tess_value){.type = 99}), TESS_WRONG_TYPE, "unknown");
    assert_refused(tess_set(world, hero, hp, integer(1LL << 40)), TESS_WRONG_TYPE, "can't hold");
    assert_refused(tess_set(world, hero, field(world, "Kit.small"), number(1e300)), TESS_WRONG_TYPE,
                   "can't hold");
    assert_refused(tess_set(world, hero, field(world, "Kit.tint"), integer(-1)), TESS_WRONG_TYPE,
                   "can't hold");
    assert_refused(tess_set(world, hero, field(world, "Kit.mood"), string("wold")), TESS_NOT_FOUND,
                   "wild");
    assert_refused(tess_set(world, hero, field(world, "Kit.kind"), string("Ork")), TESS_NOT_FOUND,
                   "Orc");
    assert_refused(tess_set(world, hero, field(world, "Kit.file"), string("no.png")),
                   TESS_NOT_FOUND, "no file");
    assert_refused(tess_get(world, hero, hp, TESS_STRING, &value), TESS_WRONG_TYPE, "i32");
    assert_refused(tess_get(world, hero, field(world, "Kit.items"), TESS_NIL, &value),
                   TESS_WRONG_TYPE, "is a list");
    assert_refused(tess_get(world, hero, field(world, "Health"), TESS_INT, &value), TESS_WRONG_TYPE,
                   "takes a field");
    assert_refused(tess_get(world, hero, points, TESS_INT, &value), TESS_INVALID_ARGUMENT, "zero");
    assert_refused(tess_add(world, hero, hp), TESS_WRONG_TYPE, "takes a component");
    assert_refused(tess_add(world, hero, id_of(world, TESS_RESOURCE, "Score")), TESS_WRONG_TYPE,
                   "takes a component");
    assert_refused(tess_add(world, hero, (tess_id){0}), TESS_INVALID_ARGUMENT, "resolved");
    assert_refused(tess_spawn(world, hp, NULL), TESS_WRONG_TYPE, "takes a prefab");
    assert_refused(tess_spawn(world, id_of(world, TESS_PREFAB, "Base"), NULL), TESS_ERROR,
                   "abstract");
    assert_refused(tess_emit(world, hero, hp, NULL, NULL, 0, 0), TESS_WRONG_TYPE, "takes an event");
    assert_ok(*state, tess_hash(world, &after));
    assert_int_equal(before, after);
}

static void unknown_names_get_suggestions(void **state)
{
    tess_world *world = open_scene(state);
    tess_id out;
    tess_entity entity;
    size_t count;
    assert_refused(tess_resolve(world, TESS_COMPONENT, "Helth.hp", &out), TESS_NOT_FOUND,
                   "'Health'");
    assert_refused(tess_resolve(world, TESS_EVENT, "Hit.amont", &out), TESS_NOT_FOUND, "'amount'");
    assert_refused(tess_resolve(world, TESS_PREFAB, "Orcc", &out), TESS_NOT_FOUND, "'Orc'");
    assert_refused(tess_resolve(world, 9, "Orc", &out), TESS_INVALID_ARGUMENT, "tess_id_kind");
    assert_refused(tess_find(world, "nobody", &entity), TESS_NOT_FOUND, "'nobody'");
    assert_refused(tess_query(world, NAMES("Frozn"), NULL, NULL, NULL, 0, &count), TESS_NOT_FOUND,
                   "'Frozen'");
}

static void stale_handle_cannot_reach_the_entity_that_reused_its_slot(void **state)
{
    tess_world *world = open_scene(state);
    tess_id health = field(world, "Health");
    tess_id hp = field(world, "Health.hp");
    tess_entity stale;
    tess_entity successor;
    tess_value value;
    bool has;
    assert_ok(*state, tess_spawn(world, (tess_id){0}, &stale));
    assert_ok(*state, tess_entity_destroy(world, stale));
    assert_ok(*state, tess_step(world));
    assert_ok(*state, tess_spawn(world, (tess_id){0}, &successor));
    assert_ok(*state, tess_add(world, successor, health));
    assert_int_equal(stale.bits & 0xffffff, successor.bits & 0xffffff);
    const tess_entity wrong[] = {stale, {UINT64_MAX}, NONE};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(tess_entity_alive(world, wrong[i]));
        assert_int_equal(tess_entity_destroy(world, wrong[i]), TESS_STALE_ENTITY);
        assert_int_equal(tess_add(world, wrong[i], health), TESS_STALE_ENTITY);
        assert_int_equal(tess_remove(world, wrong[i], health), TESS_STALE_ENTITY);
        assert_int_equal(tess_has(world, wrong[i], health, &has), TESS_STALE_ENTITY);
        assert_int_equal(tess_get(world, wrong[i], hp, TESS_INT, &value), TESS_STALE_ENTITY);
        assert_int_equal(tess_set(world, wrong[i], hp, integer(1)), TESS_STALE_ENTITY);
    }
    assert_int_equal(tess_emit(world, stale, id_of(world, TESS_EVENT, "Hit"), NULL, NULL, 0, 0),
                     TESS_STALE_ENTITY);
    assert_int_equal(tess_set(world, find(world, "hero"), field(world, "Kit.friend"),
                              (tess_value){.type = TESS_ENTITY, .entity = stale}),
                     TESS_STALE_ENTITY);
    assert_int_equal(get(world, successor, hp, TESS_INT).integer, 10);
}

static void assert_every_call_is_invalid(tess_world *world, tess_entity entity, tess_id any)
{
    tess_value value;
    size_t count;
    bool has;
    const tess_status statuses[] = {
        tess_entity_destroy(world, entity),
        tess_add(world, entity, any),
        tess_remove(world, entity, any),
        tess_has(world, entity, any, &has),
        tess_get(world, entity, any, TESS_INT, &value),
        tess_set(world, entity, any, integer(1)),
        tess_emit(world, entity, any, NULL, NULL, 0, 0),
        tess_query(world, NULL, NULL, NULL, NULL, 0, &count),
        tess_spawn(world, any, NULL),
        tess_find(world, "hero", &(tess_entity){0}),
        tess_resolve(world, TESS_COMPONENT, "Health", &(tess_id){0}),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        assert_int_equal(statuses[i], TESS_INVALID_ARGUMENT);
    }
    assert_false(tess_entity_alive(world, entity));
}

static void null_pointers_and_empty_worlds_give_a_status(void **state)
{
    tess_world *world = open_scene(state);
    tess_entity hero = find(world, "hero");
    tess_id text = field(world, "Kit.text");
    size_t count;
    const tess_status statuses[] = {
        tess_resolve(world, TESS_COMPONENT, NULL, &(tess_id){0}),
        tess_resolve(world, TESS_COMPONENT, "Health", NULL),
        tess_find(world, NULL, &(tess_entity){0}),
        tess_find(world, "hero", NULL),
        tess_has(world, hero, field(world, "Kit"), NULL),
        tess_get(world, hero, text, TESS_STRING, NULL),
        tess_set(world, hero, text, string(NULL)),
        tess_emit(world, hero, id_of(world, TESS_EVENT, "Hit"), NULL, NULL, 1, 0),
        tess_query(world, NULL, NULL, NULL, NULL, 1, &count),
        tess_query(world, NULL, NULL, NULL, NULL, 0, NULL),
        tess_add_system(world, NULL),
        tess_add_function(world, NULL),
        tess_add_system(NULL, &(tess_system){0}),
        tess_add_function(NULL, &(tess_function){0}),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        assert_int_equal(statuses[i], TESS_INVALID_ARGUMENT);
    }
    assert_every_call_is_invalid(NULL, hero, text);
    tess_world *empty;
    assert_int_equal(tess_world_create(NULL, &empty), TESS_OK);
    assert_every_call_is_invalid(empty, hero, text);
    tess_world_destroy(empty);
}

static void id_of_another_world_is_refused(void **state)
{
    tess_id foreign = field(open_scene(state), "Frozen");
    tess_world *world;
    assert_int_equal(tess_world_create(NULL, &world), TESS_OK);
    assert_int_equal(tess_load(world, "scene.yaml"), TESS_OK);
    assert_int_equal(tess_add(world, find(world, "hero"), field(world, "Frozen")), TESS_OK);
    assert_refused(tess_add(world, find(world, "hero"), foreign), TESS_INVALID_ARGUMENT,
                   "this world");
    tess_world_destroy(world);
}

static void ids_follow_their_names_through_reloads(void **state)
{
    tess_world *world = open_scene(state);
    tess_entity hero = find(world, "hero");
    tess_id hp = field(world, "Health.hp");
    tess_id frozen = field(world, "Frozen");
    tess_id orc = id_of(world, TESS_PREFAB, "Orc");
    assert_int_equal(field(world, "Health.hp").bits, hp.bits);
    assert_ok(*state, tess_set(world, hero, hp, integer(4)));
    write_file("scene.yaml", "components: {New: {}, Health: {armour: f32, hp: int}}\n"
                             "entities: {hero: {Health: }}\n");
    assert_ok(*state, tess_reload(world));
    assert_int_equal(get(world, hero, hp, TESS_INT).integer, 4);
    assert_refused(tess_add(world, hero, frozen), TESS_NOT_FOUND, "Frozen");
    assert_refused(tess_spawn(world, orc, NULL), TESS_NOT_FOUND, "Orc");
    write_file("scene.yaml", SCENE);
    assert_ok(*state, tess_reload(world));
    assert_ok(*state, tess_add(world, hero, frozen));
    assert_ok(*state, tess_spawn(world, orc, NULL));
    assert_string_equal(fixture_eval(*state, "world:find('hero'):has('Frozen')"), "true");
}

static void events_carry_their_fields_and_wait_their_delay(void **state)
{
    tess_world *world = open_scene(state);
    tess_id hit = id_of(world, TESS_EVENT, "Hit");
    tess_id by = id_of(world, TESS_EVENT, "Hit.by");
    tess_id other = id_of(world, TESS_EVENT, "Heal.amount");
    tess_value name = {.type = TESS_STRING, .length = 3, .string = "axehead"};
    assert_ok(*state, tess_emit(world, find(world, "hero"), hit, &by, &name, 1, 2.0 / 60));
    assert_ok(*state, tess_emit(world, NONE, hit, NULL, NULL, 0, 0));
    assert_refused(tess_emit(world, NONE, hit, &other, &name, 1, 0), TESS_WRONG_TYPE,
                   "Heal.amount");
    const tess_id twice[] = {by, by};
    const tess_value names[] = {name, name};
    assert_refused(tess_emit(world, NONE, hit, twice, names, 2, 0), TESS_INVALID_ARGUMENT,
                   "Hit.by is given twice");
    assert_refused(tess_emit(world, NONE, hit, NULL, NULL, 0, NAN), TESS_INVALID_ARGUMENT, "delay");
    assert_string_equal(fixture_eval(*state, "step(4)"), "0\tnil\t1\t\n2\thero\t1\taxe");
}

static void query_counts_all_matches_and_lists_those_that_fit(void **state)
{
    tess_world *world = open_scene(state);
    tess_entity found[2] = {0};
    size_t count;
    assert_ok(*state, tess_query(world, NAMES("Health"), NULL, NULL, found, 1, &count));
    assert_int_equal(count, 2);
    assert_int_equal(found[0].bits, find(world, "hero").bits);
    assert_int_equal(found[1].bits, 0);
    assert_ok(*state,
              tess_query(world, NULL, NAMES("Kit"), NAMES("Kit", "Frozen"), found, 2, &count));
    assert_int_equal(count, 1);
    assert_int_equal(found[0].bits, find(world, "boss/axe").bits);
    assert_ok(*state, tess_query(world, NULL, NULL, NULL, NULL, 0, &count));
    assert_int_equal(count, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(entities_are_spawned_reshaped_and_destroyed),
        FIXTURE_TEST(each_type_of_field_goes_to_lua_and_back),
        FIXTURE_TEST(values_and_ids_of_the_wrong_type_are_refused),
        FIXTURE_TEST(unknown_names_get_suggestions),
        FIXTURE_TEST(stale_handle_cannot_reach_the_entity_that_reused_its_slot),
        FIXTURE_TEST(null_pointers_and_empty_worlds_give_a_status),
        FIXTURE_TEST(id_of_another_world_is_refused),
        FIXTURE_TEST(ids_follow_their_names_through_reloads),
        FIXTURE_TEST(events_carry_their_fields_and_wait_their_delay),
        FIXTURE_TEST(query_counts_all_matches_and_lists_those_that_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
