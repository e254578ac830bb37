#include "support/support.h"

static const char *completions(Fixture *fixture, const char *typed)
{
    buffer_clear(&fixture->answer);
    assert_ok(fixture, tess_complete(fixture->world, typed, append_to_buffer, &fixture->answer));
    return buffer_string(&fixture->answer);
}

static Fixture *load_village(void **state)
{
    write_file("scene.yaml", "use: transform\n"
                             "components: {Mass: {pounds: float, power: int}, Magic: {}}\n"
                             "resources: {Score: {points: int}}\n"
                             "events: {Hit: {}}\n"
                             "prefabs: {Person: {Mass: }}\n"
                             "entities: {joe: {prefab: Person}}\n");
    fixture_load(*state, "scene.yaml");
    fixture_eval(*state, "joe = world:find('joe')");
    return *state;
}

static void members_are_completed_from_what_a_name_holds(void **state)
{
    Fixture *fixture = load_village(state);
    assert_string_equal(completions(fixture, "jo"), "joe\n");
    assert_string_equal(completions(fixture, "x = joe.Ma"), "Magic\nMass\n");
    assert_string_equal(completions(fixture, "joe.Mass.po"), "pounds\npower\n");
    assert_string_equal(completions(fixture, "joe:de"), "destroy\n");
    assert_string_equal(completions(fixture, "world.Sc"), "Score\n");
    assert_string_equal(completions(fixture, "world.Score."), "points\n");
    assert_string_equal(completions(fixture, "world:nea"), "near\nnearest\n");
    assert_string_equal(completions(fixture, "math.sq"), "sqrt\n");
    assert_string_equal(completions(fixture, "joe.Zz"), "");
}

static void a_call_is_not_run_to_complete_what_follows_it(void **state)
{
    Fixture *fixture = load_village(state);
    assert_string_equal(completions(fixture, "world:spawn('Person').Mas"), "Mass\n");
    assert_string_equal(completions(fixture, "world:spawn('Person').Mass.pou"), "pounds\n");
    assert_string_equal(fixture_eval(fixture, "world:count{}"), "1");
}

static void a_string_is_completed_by_the_function_that_it_is_for(void **state)
{
    Fixture *fixture = load_village(state);
    assert_string_equal(completions(fixture, "world:spawn(\"P"), "Person\n");
    assert_string_equal(completions(fixture, "world:find('"), "joe\n");
    assert_string_equal(completions(fixture, "joe:emit 'H"), "Hit\n");
    assert_string_equal(completions(fixture, "world:count{'Mag"), "Magic\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(members_are_completed_from_what_a_name_holds),
        FIXTURE_TEST(a_call_is_not_run_to_complete_what_follows_it),
        FIXTURE_TEST(a_string_is_completed_by_the_function_that_it_is_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
