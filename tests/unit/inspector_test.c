/* What the inspector says, with no window. */
#include "instance/entity_paths.h"
#include "runtime/runtime.h"
#include "runtime/window/inspector.h"
#include "support/support.h"

static const char *said_of(Fixture *fixture, const char *path)
{
    const Instance *instance = fixture->world->current.instance;
    TextTable table = {0};
    LiveFields fields = {0};
    inspector_list_entity(instance,
                          store_entity(&instance->ecs.store, entity_path_find(instance, path)),
                          &fields, &table);
    mem_free(fields.items);
    buffer_clear(&fixture->answer);
    buffer_add(&fixture->answer, buffer_string(&table.text));
    text_table_free(&table);
    return buffer_string(&fixture->answer);
}

static void load_orc(Fixture *fixture)
{
    write_file("scene.yaml", "components:\n"
                             "  Stats: {a: int, b: int, c: int, d: int}\n"
                             "  Bag: {words: {type: list, of: string}, friend: entity}\n"
                             "prefabs:\n"
                             "  Beast: {Stats: {a: 1, b: 1}}\n"
                             "  Orc: {extends: Beast, children: {axe: {Stats: {a: 5}}}}\n"
                             "entities:\n"
                             "  orc: {prefab: Orc, Stats: {b: 2}}\n");
    fixture_load(fixture, "scene.yaml");
}

static void each_field_says_why_it_has_its_value(void **state)
{
    load_orc(*state);
    fixture_eval(*state, "world:find('orc').Stats.c = 3");
    assert_string_equal(said_of(*state, "orc"), "orc\t\tOrc, id 1\n"
                                                "Stats\n"
                                                "a\t1\tscene.yaml:5 (Beast)\n"
                                                "b\t2\town: scene.yaml:8\n"
                                                "c\t3\town: changed in play\n"
                                                "d\t0\tscene.yaml:2 (default)\n"
                                                "child\torc/axe");
    assert_contains(said_of(*state, "orc/axe"), "parent\torc\nStats\na\t5\tscene.yaml:6 (in Orc)");
}

static void what_a_script_gave_is_listed_item_by_item(void **state)
{
    load_orc(*state);
    fixture_eval(*state, "orc = world:find('orc'); orc:add('Bag', {words = {'a\\tb', 'c'}})");
    fixture_eval(*state, "orc.Bag.friend = world:find('orc/axe')");
    assert_contains(said_of(*state, "orc"), "Bag\t\tadded by a script\n"
                                            "words\t2 items\town: given by a script\n"
                                            "[1]\t\"a b\"\n"
                                            "[2]\t\"c\"\n"
                                            "friend\torc/axe\town: changed in play\n");
}

static void looking_at_a_changed_field_leaves_the_save_as_it_was(void **state)
{
    load_orc(*state);
    fixture_eval(*state, "world:find('orc').Stats.c = 3; before = hash(); save('before.yaml')");
    said_of(*state, "orc");
    assert_string_equal(fixture_eval(*state, "save('after.yaml'); print(hash() == before)"),
                        "true");
    Memory memory = {0};
    Buffer before = {.memory = &memory};
    Buffer after = {.memory = &memory};
    read_file("before.yaml", &before);
    read_file("after.yaml", &after);
    assert_string_equal(buffer_string(&after), buffer_string(&before));
    buffer_free(&before);
    buffer_free(&after);
}

static void disabling_and_tweens_are_shown(void **state)
{
    load_orc(*state);
    fixture_eval(*state,
                 "orc = world:find('orc'); orc.enabled = false; orc:tween('Stats.d', 9, 1)");
    assert_contains(said_of(*state, "orc"), "id 1\nenabled\tfalse");
    assert_contains(said_of(*state, "orc"), "d\t0\ttweening to 9\n");
    assert_contains(said_of(*state, "orc/axe"), "enabled\ttrue\tbut an ancestor isn't\n");
}

static void system_times_forget_old_turns(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", "systems: [work.lua]\n");
    write_file("work.lua", "return {update = function() end}\n");
    fixture_load(fixture, "scene.yaml");
    const Instance *instance = fixture->world->current.instance;
    SystemProfile *profile = &instance->ecs.schedule.systems[0].profile;
    Timings timings = {0};
    TextTable table = {0};
    inspector_list_systems(instance, &timings, &table);
    assert_contains(buffer_string(&table.text), "work\t      -\tcompiled");
    *profile = (SystemProfile){.seconds = 10, .turns = 1000, .visits = 1000};
    inspector_list_systems(instance, &timings, &table);
    assert_contains(buffer_string(&table.text), "work\t 10.000\tcompiled");
    *profile = (SystemProfile){12, 2000, 2000, .kernel_lanes = 1000, .bailed_lanes = 250};
    inspector_list_systems(instance, &timings, &table);
    assert_contains(buffer_string(&table.text), "work\t  2.000\tkernel, 25.0% bailed");
    text_table_free(&table);
    mem_free(timings.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_field_says_why_it_has_its_value),
        FIXTURE_TEST(what_a_script_gave_is_listed_item_by_item),
        FIXTURE_TEST(looking_at_a_changed_field_leaves_the_save_as_it_was),
        FIXTURE_TEST(disabling_and_tweens_are_shown),
        FIXTURE_TEST(system_times_forget_old_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
