/* The input module as a window feeds it, and recordings of that. */
#include "runtime/runtime.h"
#include "support/support.h"

enum {
    KEY_A = 4,
    KEY_W = 26,
    KEY_SPACE = 44,
    STICK_RIGHT = CONTROL_STICK + 1,
    STEPS = 400,
};

static Controls *controls_of(const Fixture *fixture)
{
    return &fixture->world->controls;
}

static const char *next_jump(Fixture *fixture)
{
    assert_ok(fixture, tess_step(fixture->world));
    return fixture_eval(fixture,
                        "input.down('jump'), input.pressed('jump'), input.released('jump')");
}

static void an_action_is_down_while_any_of_its_keys_is(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", "use: [input]\ninput: {jump: [space, w]}\n");
    fixture_load(fixture, "scene.yaml");
    input_set_control(controls_of(fixture), KEY_SPACE, 1);
    assert_string_equal(next_jump(fixture), "true\ttrue\tfalse");
    input_set_control(controls_of(fixture), KEY_W, 1);
    input_set_control(controls_of(fixture), KEY_SPACE, 0);
    assert_string_equal(next_jump(fixture), "true\tfalse\tfalse");
    input_set_control(controls_of(fixture), KEY_W, 0);
    assert_string_equal(next_jump(fixture), "false\tfalse\ttrue");
}

static void a_later_file_rebinds_and_held_keys_survive_a_reload(void **state)
{
    Fixture *fixture = *state;
    write_file("kit.yaml", "use: [input]\ninput: {jump: space}\n");
    write_file("scene.yaml", "include: kit.yaml\ninput: {jump: w}\n");
    fixture_load(fixture, "scene.yaml");
    input_set_control(controls_of(fixture), KEY_SPACE, 1);
    assert_string_equal(next_jump(fixture), "false\tfalse\tfalse");
    write_file("scene.yaml", "include: kit.yaml\n");
    assert_ok(fixture, tess_reload(fixture->world));
    assert_string_equal(next_jump(fixture), "true\ttrue\tfalse");
    write_file("scene.yaml", "include: kit.yaml\ninput: {jump: [a, space]}\n");
    assert_ok(fixture, tess_reload(fixture->world));
    assert_string_equal(next_jump(fixture), "true\tfalse\tfalse");
}

static void what_is_held_stays_so_through_scenes_that_have_no_use_for_it(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", "use: [input]\ninput: {jump: space, left: a, fire: w, duck: []}\n");
    write_file("film.yaml", "entities: {a: }\n");
    write_file("menu.yaml", "use: [input]\ninput: {choose: enter}\n");
    fixture_load(fixture, "scene.yaml");
    input_set_control(controls_of(fixture), KEY_SPACE, 1);
    input_set_control(controls_of(fixture), KEY_A, 1);
    fixture_eval(fixture, "press('duck') step()");
    fixture_eval(fixture, "world:switch('menu.yaml')");
    fixture_eval(fixture, "world:switch('film.yaml')");
    assert_string_equal(fixture_eval(fixture, "step() return world:find('a') ~= nil"), "true");
    input_set_control(controls_of(fixture), KEY_A, 0);
    input_set_control(controls_of(fixture), KEY_W, 1);
    input_set_mouse(controls_of(fixture), (Mouse){1, 2, 3, 4});
    fixture_eval(fixture, "world:switch('scene.yaml')");
    assert_string_equal(next_jump(fixture), "true\ttrue\tfalse");
    assert_string_equal(fixture_eval(fixture, "input.down('left'), input.down('fire'), "
                                              "input.down('duck'), input.mouse()"),
                        "false\ttrue\ttrue\t1.0\t2.0\t3.0\t4.0");
    assert_string_equal(fixture_eval(fixture, "release('duck') step() return input.down('duck')"),
                        "false");
}

static void a_stick_has_a_dead_zone_and_then_a_strength(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", "use: [input]\ninput: {left: [], jump: left_stick_right}\n");
    fixture_load(fixture, "scene.yaml");
    input_set_control(controls_of(fixture), STICK_RIGHT, 0.2);
    assert_string_equal(next_jump(fixture), "false\tfalse\tfalse");
    input_set_control(controls_of(fixture), STICK_RIGHT, 0.625);
    assert_string_equal(next_jump(fixture), "true\ttrue\tfalse");
    assert_string_equal(fixture_eval(fixture, "input.axis('left', 'jump')"), "0.5");
}

/* A tour of three scenes with different seeds and actions, one of them with no input at all. */
static void write_tour(void)
{
    write_file("sum.yaml", "resources: {Sum: {n: float}}\nsystems: [sum.lua]\n");
    write_file("scene.yaml", "use: [input]\ninclude: sum.yaml\nsettings: {seed: random}\n"
                             "input: {jump: [space, left_stick_right], no: a}\n");
    write_file("second.yaml", "use: [input]\ninclude: sum.yaml\nsettings: {seed: 5}\n"
                              "input: {jump: w, fire: a}\n");
    write_file("third.yaml", "include: sum.yaml\nsettings: {seed: 6}\n");
    write_file(
        "sum.lua",
        "local function mix(v)\n"
        "  world.Sum.n = world.Sum.n * 0.99 + (v == true and 1 or v or 0)\n"
        "end\n"
        "return {update = function()\n"
        "  mix(math.random())\n"
        "  for _, action in ipairs(world.seed == 6 and {} or\n"
        "                          {'jump', world.seed == 5 and 'fire' or 'no'}) do\n"
        "    mix(input.pressed(action)) mix(input.released(action))\n"
        "    mix(input.axis('jump', action)) mix(input.down(action))\n"
        "    for _, v in ipairs({input.mouse()}) do mix(v) end\n"
        "  end\n"
        "  local to = ({[5] = 'third.yaml', [6] = 'scene.yaml'})[world.seed]\n"
        "  if world.tick == 30 then world:switch(to or 'second.yaml', {keep = {'Sum'}}) end\n"
        "end}\n");
}

static void fidget(Controls *controls, uint32_t *noise)
{
    static const uint32_t CONTROLS[] = {KEY_A, KEY_W, KEY_SPACE, STICK_RIGHT};
    for (int i = 0; i < 5; i++) {
        *noise = *noise * 1664525 + 1013904223;
        uint32_t control = CONTROLS[*noise >> 30];
        double amount = (*noise >> 8 & 0xff) / 255.0;
        input_set_control(controls, control, control == STICK_RIGHT ? amount / 2 : round(amount));
        if (amount > 0.9) {
            input_set_mouse(controls, (Mouse){amount, -amount / 3, i, 1e-7});
        }
    }
}

static uint64_t step_and_hash(Fixture *fixture)
{
    uint64_t hash;
    assert_ok(fixture, tess_step(fixture->world));
    assert_ok(fixture, tess_hash(fixture->world, &hash));
    return hash;
}

/* Returns the recording's length. */
static int64_t start_replay(Fixture *fixture)
{
    int64_t steps = 0;
    tess_world_destroy(fixture->world);
    assert_int_equal(tess_world_create(&fixture->options, &fixture->world), TESS_OK);
    assert_ok(fixture, tess_replay(fixture->world, "run.yaml", &steps));
    assert_ok(fixture, tess_load(fixture->world, "scene.yaml"));
    return steps;
}

static void a_replay_gives_the_recorded_hash_at_every_step(void **state)
{
    Fixture *fixture = *state;
    uint64_t hashes[STEPS];
    uint32_t noise = 1;
    write_tour();
    fixture_load(fixture, "scene.yaml");
    assert_ok(fixture, tess_record(fixture->world, "run.yaml"));
    for (int i = 0; i < STEPS; i++) {
        fidget(controls_of(fixture), &noise);
        hashes[i] = step_and_hash(fixture);
    }
    assert_true(tess_tick(fixture->world) < STEPS);
    assert_ok(fixture, tess_record(fixture->world, NULL));

    assert_int_equal(start_replay(fixture), STEPS);
    for (int i = 0; i < STEPS; i++) {
        fidget(controls_of(fixture), &noise); /* Other input, which the replay must ignore. */
        assert_int_equal(step_and_hash(fixture), hashes[i]);
    }
}

static void the_controls_take_over_when_a_replay_ends(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", "use: [input]\ninput: {jump: space}\n");
    write_file("run.yaml", "{format: 1, seed: 1, changes: [{step: 1, down: jump}]}");
    start_replay(fixture);
    assert_string_equal(next_jump(fixture), "true\ttrue\tfalse");
    assert_string_equal(next_jump(fixture), "false\tfalse\ttrue");
    input_set_control(controls_of(fixture), KEY_SPACE, 1);
    assert_string_equal(next_jump(fixture), "true\ttrue\tfalse");
}

static void a_recording_that_cannot_be_written_is_an_error(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", "use: [input]\n");
    fixture_load(fixture, "scene.yaml");
    assert_int_equal(tess_record(fixture->world, "nowhere/run.yaml"), TESS_ERROR);
    assert_contains(tess_error(fixture->world), "can't write 'nowhere/run.yaml'");
}

static void a_late_replay_or_recording_is_refused(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", "use: [input]\n");
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture, "step(3) save('save.yaml')");
    assert_int_equal(tess_record(fixture->world, "run.yaml"), TESS_INVALID_ARGUMENT);
    assert_contains(tess_error(fixture->world), "before the world's first step");

    fixture_load(fixture, "scene.yaml");
    assert_ok(fixture, tess_restore(fixture->world, "save.yaml"));
    assert_ok(fixture, tess_record(fixture->world, "run.yaml"));
    assert_ok(fixture, tess_record(fixture->world, NULL));
    assert_int_equal(tess_replay(fixture->world, "run.yaml", NULL), TESS_INVALID_ARGUMENT);
    assert_contains(tess_error(fixture->world), "before the world's first tess_load");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(an_action_is_down_while_any_of_its_keys_is),
        FIXTURE_TEST(a_later_file_rebinds_and_held_keys_survive_a_reload),
        FIXTURE_TEST(what_is_held_stays_so_through_scenes_that_have_no_use_for_it),
        FIXTURE_TEST(a_stick_has_a_dead_zone_and_then_a_strength),
        FIXTURE_TEST(a_replay_gives_the_recorded_hash_at_every_step),
        FIXTURE_TEST(a_late_replay_or_recording_is_refused),
        FIXTURE_TEST(the_controls_take_over_when_a_replay_ends),
        FIXTURE_TEST(a_recording_that_cannot_be_written_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
