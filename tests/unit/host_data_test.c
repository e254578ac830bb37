/* Lists, maps, records and variants from C, with types, names, parameters and snapshots. */
#include "support/host_values.h"

#include <string.h>

static const char SCENE[] =
    "format: 2\n"
    "components:\n"
    "  Bag:\n"
    "    coins: {type: int, min: 0, max: 9, doc: Gold.}\n"
    "    notes: {type: list, of: string}\n"
    "    items: {type: map, of: {type: record, fields: {n: {type: int, default: 1}, by: entity}}}\n"
    "    spell: {type: variant, of: {Heal: {amount: float}, Stun: {}}}\n"
    "    tally: {type: map, keys: {type: enum, values: [won, lost]}, of: int}\n"
    "  Level: {n: int, title: string}\n"
    "resources: {Log: {lines: {type: list, of: int}}}\n"
    "events: {Loot: {names: {type: list, of: string}}}\n"
    "prefabs:\n"
    "  Orc:\n"
    "    params: {level: {type: int, default: 1, max: 5}, title: {type: string, default: grunt}}\n"
    "    Level: {n: = level * 10, title: = title}\n"
    "  Rock:\n"
    "entities:\n"
    "  hero:\n"
    "    Bag: {notes: [a, b], items: {rope: {n: 2, by: hero}}, spell: {Heal: {amount: 3}}}\n"
    "    children: {hat: {enabled: false}, pet: {prefab: Orc, count: 2}}\n";

static tess_world *open_scene(void **state)
{
    write_file("scene.yaml", SCENE);
    fixture_load(*state, "scene.yaml");
    return ((Fixture *)*state)->world;
}

static const char *spelled(Fixture *fixture, const tess_value *value)
{
    assert_non_null(value);
    buffer_clear(&fixture->answer);
    write_value(&fixture->answer, *value);
    return buffer_string(&fixture->answer);
}

static const char *read_hero(Fixture *fixture, const char *name, const tess_value *path,
                             size_t depth)
{
    tess_world *world = fixture->world;
    const tess_value *value;
    assert_ok(fixture, tess_read(world, entity_at(world, "hero"),
                                 id_of(world, TESS_COMPONENT, name), path, depth, &value));
    const char *text = spelled(fixture, value);
    tess_value_free(value);
    return text;
}

static tess_status write_bag(tess_world *world, const tess_value *path, size_t depth,
                             tess_value value)
{
    return tess_write(world, entity_at(world, "hero"), id_of(world, TESS_COMPONENT, "Bag"), path,
                      depth, value);
}

static uint64_t hash_of(Fixture *fixture)
{
    uint64_t hash = 0;
    assert_ok(fixture, tess_hash(fixture->world, &hash));
    return hash;
}

static void read_gives_a_component_a_field_or_a_part(void **state)
{
    open_scene(state);
    assert_string_equal(read_hero(*state, "Bag", NULL, 0),
                        "{coins: 0, notes: [a, b], items: {rope: {n: 2, by: @}}, "
                        "spell: {kind: Heal, amount: 3.0}, tally: {}}");
    assert_string_equal(read_hero(*state, "Bag.notes", NULL, 0), "[a, b]");
    assert_string_equal(read_hero(*state, "Bag.notes", STEPS(WHOLE(1))), "b");
    assert_string_equal(read_hero(*state, "Bag.items", STEPS(TEXT("rope"), TEXT("n"))), "2");
    assert_string_equal(read_hero(*state, "Bag", STEPS(TEXT("spell"), TEXT("kind"))), "Heal");
}

static void what_was_read_outlives_its_world(void **state)
{
    Fixture *fixture = *state;
    tess_world *world = open_scene(state);
    const tess_value *bag;
    assert_ok(fixture, tess_read(world, entity_at(world, "hero"),
                                 id_of(world, TESS_COMPONENT, "Bag"), NULL, 0, &bag));
    tess_world_destroy(world);
    fixture->world = NULL;
    const tess_value *items = tess_value_find(bag, "items");
    assert_string_equal(spelled(fixture, tess_value_find(items, "rope")), "{n: 2, by: @}");
    assert_null(tess_value_find(tess_value_find(items, "rop"), "n"));
    assert_null(tess_value_find(tess_value_find(bag, "notes"), "a"));
    tess_value_free(bag);
    tess_value_free(NULL);
}

static void write_assigns_appends_inserts_and_removes(void **state)
{
    tess_world *world = open_scene(state);
    fixture_eval(*state, "notes = world:find('hero').Bag.notes");
    assert_ok(*state, write_bag(world, STEPS(TEXT("notes"), WHOLE(1)), TEXT("B")));
    assert_ok(*state, write_bag(world, STEPS(TEXT("notes"), WHOLE(2)), TEXT("c")));
    assert_ok(*state, write_bag(world, STEPS(TEXT("notes"), WHOLE(0)), NIL));
    assert_ok(*state, write_bag(world, STEPS(TEXT("items"), TEXT("axe")),
                                ((tess_value){.type = TESS_MAP})));
    assert_ok(*state, write_bag(world, STEPS(TEXT("items"), TEXT("rope")), NIL));
    assert_ok(*state, write_bag(world, STEPS(TEXT("items"), TEXT("never")), NIL));
    assert_ok(*state, write_bag(world, STEPS(TEXT("spell"), TEXT("amount")), WHOLE(7)));
    assert_ok(*state, write_bag(world, STEPS(TEXT("tally")),
                                MAP(ENTRY("won", WHOLE(2)), ENTRY("lost", WHOLE(1)))));
    assert_string_equal(read_hero(*state, "Bag", NULL, 0),
                        "{coins: 0, notes: [B, c], items: {axe: {n: 1, by: @0}}, "
                        "spell: {kind: Heal, amount: 7.0}, tally: {lost: 1, won: 2}}");
    assert_string_equal(fixture_eval(*state, "notes[1] .. notes[2]"), "Bc");

    assert_ok(*state, write_bag(world, STEPS(TEXT("spell")), MAP(ENTRY("kind", TEXT("Stun")))));
    assert_string_equal(read_hero(*state, "Bag.spell", NULL, 0), "{kind: Stun}");
    assert_ok(*state, write_bag(world, STEPS(TEXT("spell")), NIL));
    assert_string_equal(read_hero(*state, "Bag.spell", NULL, 0), "nil");
    assert_refused(world, write_bag(world, STEPS(TEXT("spell"), TEXT("amount")), WHOLE(1)),
                   TESS_NOT_FOUND, "Bag.spell is nil");
}

static void write_inside_a_field_counts_as_a_change(void **state)
{
    tess_world *world = open_scene(state);
    assert_string_equal(fixture_eval(*state, "#world:where('Bag.notes', 'z')"), "0");
    assert_ok(*state, write_bag(world, STEPS(TEXT("notes"), WHOLE(0)), TEXT("z")));
    assert_string_equal(fixture_eval(*state, "#world:where('Bag.notes', 'z')"), "1");
}

static void set_takes_a_list_for_a_resource(void **state)
{
    tess_world *world = open_scene(state);
    tess_id lines = id_of(world, TESS_RESOURCE, "Log.lines");
    assert_ok(*state, tess_set(world, NO_ENTITY, lines, LIST(WHOLE(4), WHOLE(5))));
    assert_string_equal(fixture_eval(*state, "world.Log.lines[2]"), "5");
    assert_refused(world, tess_get(world, NO_ENTITY, lines, TESS_LIST, &(tess_value){0}),
                   TESS_WRONG_TYPE, "Log.lines is a list, so use tess_read");
}

static void wrong_writes_name_their_place_and_change_nothing(void **state)
{
    tess_world *world = open_scene(state);
    uint64_t before = hash_of(*state);
    const struct {
        const tess_value *path;
        size_t depth;
        tess_value value;
        tess_status status;
        const char *words;
    } cases[] = {
        {NULL, 0, NIL, TESS_WRONG_TYPE, "a field at a time"},
        {NULL, 1, NIL, TESS_INVALID_ARGUMENT, "NULL"},
        {STEPS(TEXT("note")), NIL, TESS_NOT_FOUND, "'notes'"},
        {STEPS(TEXT(NULL)), NIL, TESS_INVALID_ARGUMENT, "NULL"},
        {STEPS(WHOLE(0)), NIL, TESS_WRONG_TYPE, "TESS_STRING, not TESS_INT"},
        {STEPS(TEXT("coins"), WHOLE(0)), NIL, TESS_WRONG_TYPE, "Bag.coins has the type int"},
        {STEPS(TEXT("notes"), WHOLE(3)), TEXT("x"), TESS_NOT_FOUND, "no item 3: it has 2"},
        {STEPS(TEXT("notes"), WHOLE(-1)), TEXT("x"), TESS_NOT_FOUND, "no item -1"},
        {STEPS(TEXT("notes"), TEXT("a")), TEXT("x"), TESS_WRONG_TYPE, "is a TESS_INT"},
        {STEPS(TEXT("notes")), LIST(TEXT("x"), WHOLE(1)), TESS_WRONG_TYPE, "Bag.notes[1] has"},
        {STEPS(TEXT("notes")), {.type = TESS_LIST, .length = 1}, TESS_INVALID_ARGUMENT, "NULL"},
        {STEPS(TEXT("items"), TEXT("axe"), TEXT("n")), WHOLE(1), TESS_NOT_FOUND, "no key 'axe'"},
        {STEPS(TEXT("items"), TEXT("rope"), TEXT("n")), NIL, TESS_WRONG_TYPE, "Bag.items.rope.n"},
        {STEPS(TEXT("items"), TEXT("axe")), MAP(ENTRY("m", WHOLE(1))), TESS_NOT_FOUND, "'m'"},
        {STEPS(TEXT("items"), TEXT("axe")), MAP(ENTRY("n", WHOLE(1)), ENTRY("n", WHOLE(2))),
         TESS_INVALID_ARGUMENT, "Bag.items.axe.n is given twice"},
        {STEPS(TEXT("tally")), MAP(ENTRY("won", WHOLE(1)), ENTRY("won", WHOLE(2))),
         TESS_INVALID_ARGUMENT, "Bag.tally.won is given twice"},
        {STEPS(TEXT("tally"), TEXT("drawn")), WHOLE(1), TESS_NOT_FOUND, "drawn"},
        {STEPS(TEXT("spell")), MAP(ENTRY("amount", WHOLE(1))), TESS_WRONG_TYPE, "needs a \"kind\""},
        {STEPS(TEXT("spell")), MAP(ENTRY("kind", TEXT("Heel"))), TESS_NOT_FOUND, "Heal"},
        {STEPS(TEXT("spell"), TEXT("kind")), TEXT("Stun"), TESS_NOT_FOUND, "Stun"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(world, write_bag(world, cases[i].path, cases[i].depth, cases[i].value),
                       cases[i].status, cases[i].words);
        assert_int_equal(hash_of(*state), before);
    }
}

static void wrong_reads_give_nothing(void **state)
{
    tess_world *world = open_scene(state);
    tess_entity hero = entity_at(world, "hero");
    tess_id bag = id_of(world, TESS_COMPONENT, "Bag");
    const tess_value *value = &NIL;
    assert_int_equal(tess_read(world, NO_ENTITY, bag, NULL, 0, &value), TESS_STALE_ENTITY);
    assert_null(value);
    assert_int_equal(tess_read(NULL, hero, bag, NULL, 0, &value), TESS_INVALID_ARGUMENT);
    assert_int_equal(tess_read(world, hero, bag, NULL, 0, NULL), TESS_INVALID_ARGUMENT);
    assert_int_equal(tess_read(world, hero, (tess_id){0}, NULL, 0, &value), TESS_INVALID_ARGUMENT);
    assert_int_equal(tess_read(world, hero, id_of(world, TESS_EVENT, "Loot"), NULL, 0, &value),
                     TESS_WRONG_TYPE);
    assert_int_equal(tess_read(world, hero, id_of(world, TESS_COMPONENT, "Level"), NULL, 0, &value),
                     TESS_NOT_FOUND);
    assert_int_equal(tess_read(world, hero, bag, STEPS(TEXT("notes"), WHOLE(2)), &value),
                     TESS_NOT_FOUND);
    assert_int_equal(tess_types(world, NULL), TESS_INVALID_ARGUMENT);
}

static void types_are_listed_in_the_words_of_yaml(void **state)
{
    const tess_value *types;
    assert_ok(*state, tess_types(open_scene(state), &types));
    assert_string_equal(
        spelled(*state, types),
        "{components: {Bag: {coins: {type: int, doc: Gold., min: 0, max: 9}, "
        "notes: {type: list, of: {type: string}}, "
        "items: {type: map, of: {type: record, fields: {n: {type: int}, by: {type: entity}}}}, "
        "spell: {type: variant, of: {Heal: {amount: {type: float}}, Stun: {}}}, "
        "tally: {type: map, keys: {type: enum, values: [won, lost]}, of: {type: int}}}, "
        "Level: {n: {type: int}, title: {type: string}}}, "
        "resources: {Log: {lines: {type: list, of: {type: int}}}}, "
        "events: {Loot: {names: {type: list, of: {type: string}}}}, "
        "prefabs: {Orc: {level: {type: int, max: 5}, title: {type: string}}, Rock: {}}}");
    tess_value_free(types);
}

static tess_entity_info info_of(Fixture *fixture, tess_entity entity)
{
    tess_entity_info info = {.size = sizeof info};
    assert_ok(fixture, tess_entity_describe(fixture->world, entity, &info));
    return info;
}

static void entities_tell_their_names_and_family(void **state)
{
    tess_world *world = open_scene(state);
    tess_entity_info hero = info_of(*state, entity_at(world, "hero"));
    assert_string_equal(hero.name, "hero");
    assert_true(!hero.prefab && hero.parent.bits == 0 && hero.number == 0 && hero.enabled);
    tess_entity_info hat = info_of(*state, hero.first_child);
    assert_string_equal(hat.name, "hat");
    assert_false(hat.enabled);
    tess_entity_info pet = info_of(*state, info_of(*state, hat.next_sibling).next_sibling);
    assert_string_equal(pet.name, "pet");
    assert_string_equal(pet.prefab, "Orc");
    assert_true(pet.number == 2 && pet.next_sibling.bits == 0);
    assert_int_equal(pet.parent.bits, entity_at(world, "hero").bits);

    tess_entity_info older = {.size = offsetof(tess_entity_info, prefab), .prefab = "untouched"};
    assert_ok(*state, tess_entity_describe(world, hat.next_sibling, &older));
    assert_string_equal(older.name, "pet");
    assert_string_equal(older.prefab, "untouched");
    assert_int_equal(tess_entity_describe(world, NO_ENTITY, &pet), TESS_STALE_ENTITY);
    assert_true(!pet.name && pet.size == sizeof pet);
    assert_int_equal(tess_entity_describe(world, hero.first_child, &(tess_entity_info){0}),
                     TESS_INVALID_ARGUMENT);
}

static void spawn_with_parameters_equals_that_of_a_script(void **state)
{
    open_scene(state);
    fixture_eval(*state, "world:spawn('Orc', {parent = world:find('hero'), "
                         "with = {level = 3, title = 'chief'}})");
    uint64_t by_script = hash_of(*state);
    tess_world *world = open_scene(state);
    tess_id orc = id_of(world, TESS_PREFAB, "Orc");
    tess_entity made;
    assert_ok(*state,
              tess_spawn_with(world, orc, entity_at(world, "hero"),
                              MAP(ENTRY("title", TEXT("chief")), ENTRY("level", WHOLE(3))), &made));
    assert_int_equal(hash_of(*state), by_script);
    assert_null(info_of(*state, made).name);

    tess_value with = MAP(ENTRY("title", TEXT("x")), ENTRY("levl", WHOLE(3)));
    assert_refused(world, tess_spawn_with(world, orc, NO_ENTITY, with, &made), TESS_NOT_FOUND,
                   "'level'");
    assert_int_equal(made.bits, 0);
    assert_refused(world,
                   tess_spawn_with(world, orc, NO_ENTITY, MAP(ENTRY("level", WHOLE(6))), NULL),
                   TESS_WRONG_TYPE, "with.level");
    assert_refused(world,
                   tess_spawn_with(world, id_of(world, TESS_PREFAB, "Rock"), NO_ENTITY, with, NULL),
                   TESS_NOT_FOUND, "Rock has no parameters");
    assert_int_equal(tess_spawn_with(world, orc, NO_ENTITY, WHOLE(1), NULL), TESS_WRONG_TYPE);
    assert_int_equal(tess_spawn_with(world, orc, (tess_entity){999}, NIL, NULL), TESS_STALE_ENTITY);
    assert_int_equal(hash_of(*state), by_script);
}

static void snapshots_restore_in_any_order_and_often(void **state)
{
    tess_world *world = open_scene(state);
    tess_entity hero = entity_at(world, "hero");
    tess_snapshot snapshots[3];
    uint64_t hashes[3];
    for (size_t i = 0; i < 3; i++) {
        fixture_eval(*state, "world:spawn('Orc'):destroy() world:spawn('Orc') step() "
                             "table.insert(world.Log.lines, math.random(99))");
        assert_ok(*state, tess_snapshot_take(world, &snapshots[i]));
        hashes[i] = hash_of(*state);
    }
    assert_ok(*state, tess_entity_destroy(world, hero));
    assert_ok(*state, tess_snapshot_free(world, snapshots[1]));
    for (size_t i = 0; i < 4; i++) {
        assert_ok(*state, tess_snapshot_restore(world, snapshots[i % 2 * 2]));
        assert_int_equal(hash_of(*state), hashes[i % 2 * 2]);
        assert_true(tess_entity_alive(world, hero));
    }
    assert_refused(world, tess_snapshot_restore(world, snapshots[1]), TESS_INVALID_ARGUMENT,
                   "has been freed");
    assert_int_equal(tess_snapshot_free(world, snapshots[1]), TESS_INVALID_ARGUMENT);
    assert_int_equal(tess_snapshot_restore(world, (tess_snapshot){0}), TESS_INVALID_ARGUMENT);
    assert_int_equal(tess_snapshot_free(world, (tess_snapshot){0}), TESS_OK);
    assert_int_equal(tess_snapshot_take(world, NULL), TESS_INVALID_ARGUMENT);
}

static void snapshot_takes_todays_files_or_leaves_the_world_alone(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", "resources: {A: {n: int}}\n");
    fixture_load(fixture, "scene.yaml");
    tess_snapshot snapshot;
    fixture_eval(fixture, "world.A.n = 1");
    assert_ok(fixture, tess_snapshot_take(fixture->world, &snapshot));
    fixture_eval(fixture, "world.A.n = 2");
    write_file("scene.yaml", "resources: {A: {n: nit}}\n");
    assert_int_equal(tess_snapshot_restore(fixture->world, snapshot), TESS_ERROR);
    assert_string_equal(fixture_eval(fixture, "world.A.n"), "2");
    write_file("scene.yaml", "resources: {A: {n: int, m: {type: int, default: 40}}}\n");
    assert_ok(fixture, tess_load(fixture->world, "scene.yaml"));
    assert_ok(fixture, tess_snapshot_restore(fixture->world, snapshot));
    assert_string_equal(fixture_eval(fixture, "world.A.n + world.A.m"), "41");
}

static void snapshot_leaves_what_persists_alone(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml",
               "format: 2\nresources: {Now: {n: int}, Best: {_persist: true, n: int}}\n");
    fixture_load(fixture, "scene.yaml");
    tess_snapshot snapshot;
    assert_ok(fixture, tess_snapshot_take(fixture->world, &snapshot));
    fixture_eval(fixture, "world.Now.n = 5 world.Best.n = 5");
    assert_ok(fixture, tess_snapshot_restore(fixture->world, snapshot));
    assert_string_equal(fixture_eval(fixture, "print(world.Now.n, world.Best.n)"), "0\t5");
}

static void snapshots_and_the_history_live_together(void **state)
{
    Fixture *fixture = *state;
    fixture->options.history_seconds = 10;
    tess_world *world = open_scene(state);
    tess_snapshot snapshot;
    fixture_eval(fixture, "step(2)");
    assert_ok(fixture, tess_snapshot_take(world, &snapshot));
    uint64_t then = hash_of(fixture);
    fixture_eval(fixture, "world:spawn('Orc') step(5)");
    assert_ok(fixture, tess_snapshot_restore(world, snapshot));
    fixture_eval(fixture, "step(3) rewind(3)");
    assert_int_equal(hash_of(fixture), then);
}

static void snapshots_are_not_held_to_the_limit_of_the_history(void **state)
{
    Fixture *fixture = *state;
    fixture->options.history_bytes = 1;
    tess_snapshot snapshot;
    assert_ok(fixture, tess_snapshot_take(open_scene(state), &snapshot));
}

static const char *do_nothing(tess_world *world, tess_call *call)
{
    (void)world;
    (void)call;
    return NULL;
}

static void editor_files_describe_host_functions(void **state)
{
    Fixture *fixture = *state;
    const tess_function function = {.size = sizeof function,
                                    .name = "rumble",
                                    .call = do_nothing,
                                    .parameters = NAMES("force: float", "who: entity?")};
    assert_ok(fixture, tess_add_function(open_scene(state), &function));
    assert_ok(fixture, tess_write_editor_files(fixture->world, true));
    /* As the command would, which knows of no such function. */
    assert_ok(fixture, tess_write_editor_files(open_scene(state), true));
    read_file(".tessera/host.lua", &fixture->answer);
    assert_contains(buffer_string(&fixture->answer), "host = {}\n");
    assert_contains(buffer_string(&fixture->answer),
                    "---@param force number\n---@param who? Entity\n---@return any ...\n"
                    "function host.rumble(force, who) end\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(read_gives_a_component_a_field_or_a_part),
        FIXTURE_TEST(what_was_read_outlives_its_world),
        FIXTURE_TEST(write_assigns_appends_inserts_and_removes),
        FIXTURE_TEST(write_inside_a_field_counts_as_a_change),
        FIXTURE_TEST(set_takes_a_list_for_a_resource),
        FIXTURE_TEST(wrong_writes_name_their_place_and_change_nothing),
        FIXTURE_TEST(wrong_reads_give_nothing),
        FIXTURE_TEST(types_are_listed_in_the_words_of_yaml),
        FIXTURE_TEST(entities_tell_their_names_and_family),
        FIXTURE_TEST(spawn_with_parameters_equals_that_of_a_script),
        FIXTURE_TEST(snapshots_restore_in_any_order_and_often),
        FIXTURE_TEST(snapshot_takes_todays_files_or_leaves_the_world_alone),
        FIXTURE_TEST(snapshot_leaves_what_persists_alone),
        FIXTURE_TEST(snapshots_and_the_history_live_together),
        FIXTURE_TEST(snapshots_are_not_held_to_the_limit_of_the_history),
        FIXTURE_TEST(editor_files_describe_host_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
