/* C systems and host functions. */
#include "support/support.h"

#include <math.h>
#include <string.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SYSTEM(...) (&(tess_system){.size = sizeof(tess_system), __VA_ARGS__})
#define FUNCTION(...) (&(tess_function){.size = sizeof(tess_function), __VA_ARGS__})

#define TYPES                                                                                      \
    "components:\n"                                                                                \
    "  A: {n: int}\n"                                                                              \
    "  B: {n: {type: i32, default: 1}}\n"                                                          \
    "  Off: {}\n"                                                                                  \
    "  Odd: {wide: float, narrow: f32, flag: bool, friend: entity, text: string,\n"                \
    "        mood: {type: enum, values: [calm, wild]}}\n"                                          \
    "prefabs: {Both: {A: , B: }}\n"

static tess_world *open_scene(void **state, const char *yaml, const char *lua)
{
    write_file("scene.yaml", yaml);
    write_file("script.lua", lua);
    fixture_load(*state, "scene.yaml");
    return ((Fixture *)*state)->world;
}

static const char *add_b_to_a(tess_world *world, const tess_block *block)
{
    (void)world;
    int64_t *a = block->writes[0];
    const int32_t *b = block->reads[0];
    for (size_t i = 0; i < block->count; i++) {
        a[i] += b[i];
    }
    return NULL;
}

static tess_status add_adder(tess_world *world)
{
    return tess_add_system(world,
                           SYSTEM(.name = "adder", .each = add_b_to_a, .writes = NAMES("A.n: int"),
                                  .reads = NAMES("B.n: i32"), .none = NAMES("Off")));
}

/* Each tick the script works out what the C system must do, and at the next it checks. The rate of
 * change swings, so that pools are by turns tidy, holed and out of order. */
static void blocks_are_right_on_churned_and_fragmented_pools(void **state)
{
    tess_world *world = open_scene(
        state, TYPES "entities: {crowd: {prefab: Both, count: 4500}}\nsystems: [script.lua]\n",
        "local expected = {}\n"
        "return {phase = 'input', update = function()\n"
        "  local rate = ({0, 0.0005, 0.002, 0, 0.02, 0.3})[world.tick // 3 % 6 + 1]\n"
        "  for e in world:each{'A'} do\n"
        "    assert(e.A.n == (expected[e] or 0), 'wrong sum')\n"
        "    if math.random() < rate then\n"
        "      local what = ({'B', 'B', 'Off', false})[math.random(4)]\n"
        "      if not what then e:destroy() world:spawn{A = {}}\n"
        "      elseif e:has(what) then e:remove(what) else e:add(what) end\n"
        "    end\n"
        "  end\n"
        "  for e in world:each{all = {'A', 'B'}, none = {'Off'}} do\n"
        "    e.B.n = math.random(1000)\n"
        "    expected[e] = e.A.n + e.B.n\n"
        "  end\n"
        "end}\n");
    assert_ok(*state, add_adder(world));
    fixture_eval(*state, "step(40)");
}

/* The second's row of B comes last, and the third's, which is no match, makes up the number. */
static void rows_that_only_seem_to_line_up_are_copied(void **state)
{
    tess_world *world = open_scene(state,
                                   TYPES "entities:\n"
                                         "  first: {prefab: Both}\n"
                                         "  second: {A: }\n"
                                         "  third: {prefab: Both, Off: }\n"
                                         "  fourth: {prefab: Both}\n",
                                   "");
    assert_ok(*state, add_adder(world));
    assert_string_equal(
        fixture_eval(*state,
                     "local e = world:find('second') e:add('B', {n = 7}) step() print(e.A.n)"),
        "7");
}

static void system_is_checked_against_each_definition(void **state)
{
    tess_world *world = open_scene(state, TYPES "entities: {e: {prefab: Both}}\n", "");
    assert_ok(*state, add_adder(world));
    assert_ok(*state, tess_step(world));
    write_file("scene.yaml", "components: {Off: {}, B: {n: f32}, A: {n: int}}\n");
    assert_int_equal(tess_reload(world), TESS_ERROR);
    assert_contains(tess_error(world), "scene.yaml:1:");
    assert_contains(tess_error(world), "C system 'adder': it needs B.n to be i32, not f32");
    assert_ok(*state, tess_step(world));
    write_file("scene.yaml", "components: {Off: {}, B: {m: bool, n: i32}, A: {m: f32, n: int}}\n"
                             "entities: {e: {A: , B: {n: 10}}}\n");
    assert_ok(*state, tess_reload(world));
    assert_ok(*state, tess_step(world));
    assert_string_equal(fixture_eval(*state, "world:find('e').A.n"), "12");
    fixture_eval(*state, "save('saved.yaml') step(5) restore('saved.yaml') step()");
    assert_string_equal(fixture_eval(*state, "world:find('e').A.n"), "22");
}

static void flawed_system_is_refused_and_not_added(void **state)
{
    tess_world *world = open_scene(state, TYPES, "");
#define EACH(...) SYSTEM(.name = "s", .each = add_b_to_a, __VA_ARGS__)
    const struct {
        const tess_system *system;
        tess_status status;
        const char *words;
    } cases[] = {
        {&(tess_system){.name = "s"}, TESS_INVALID_ARGUMENT, "'size'"},
        {SYSTEM(.each = add_b_to_a), TESS_INVALID_ARGUMENT, "'name'"},
        {SYSTEM(.name = "s"), TESS_INVALID_ARGUMENT, "'update' or 'each'"},
        {EACH(.every = 0), TESS_INVALID_ARGUMENT, "a column or an aspect"},
        {EACH(.every = -1), TESS_INVALID_ARGUMENT, "'every'"},
        {EACH(.phase = 9), TESS_INVALID_ARGUMENT, "tess_phase"},
        {EACH(.reads = NAMES("A.n")), TESS_INVALID_ARGUMENT, "Position.x: f32"},
        {EACH(.reads = NAMES("A: int")), TESS_INVALID_ARGUMENT, "Position.x: f32"},
        {EACH(.writes = NAMES("A.n: int"), .phase = TESS_PHASE_DRAW), TESS_INVALID_ARGUMENT,
         "draw"},
        {EACH(.reads = NAMES("A.m: int")), TESS_ERROR, "no field 'm'"},
        {EACH(.all = NAMES("Of")), TESS_ERROR, "'Off'"},
        {EACH(.reads = NAMES("Odd.text: string")), TESS_ERROR, "can't be a column"},
        {EACH(.reads = NAMES("Odd.mood: [wild, calm]")), TESS_ERROR, "not [calm, wild]"},
        {EACH(.reads = NAMES("A.n: int"), .writes = NAMES("A.n: int")), TESS_ERROR, "twice"},
        {EACH(.all = NAMES("A"), .after = NAMES("nothing")), TESS_ERROR, "'nothing'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(tess_add_system(world, cases[i].system), cases[i].status);
        assert_contains(tess_error(world), cases[i].words);
    }
    assert_ok(*state, add_adder(world));
    assert_int_equal(add_adder(world), TESS_INVALID_ARGUMENT);
    assert_contains(tess_error(world), "already");
}

static const char *note_turn(tess_world *world, const tess_block *block)
{
    (void)world;
    buffer_format(block->user, "C %.0f\n", block->dt * 60);
    return NULL;
}

static void systems_take_their_places_in_the_schedule(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", "systems: [script.lua]\n");
    write_file("script.lua",
               "return {{name = 'one', update = function() print 'one' end},\n"
               "        {name = 'two', after = {'c'}, update = function() print 'two' end}}\n");
    assert_int_equal(fixture_try_load(fixture, "scene.yaml"), TESS_ERROR);
    tess_world *world = fixture->world;
    assert_ok(fixture, tess_add_system(world, SYSTEM(.name = "slow", .user = &fixture->said,
                                                     .update = note_turn, .every = 2.0 / 60,
                                                     .phase = TESS_PHASE_LATE)));
    assert_ok(fixture, tess_add_system(world, SYSTEM(.name = "c", .user = &fixture->said,
                                                     .update = note_turn, .after = NAMES("one"),
                                                     .while_paused = true)));
    assert_ok(fixture, tess_load(world, "scene.yaml"));
    assert_string_equal(fixture_eval(fixture, "step(2)"), "one\nC 1\ntwo\nC 2\none\nC 1\ntwo");
    assert_string_equal(fixture_eval(fixture, "world.paused = true step()"), "C 1");
    assert_string_equal(fixture_eval(fixture, "world:system('c').enabled = false step()"), "");
}

static const char *write_oddities(tess_world *world, const tess_block *block)
{
    (void)world;
    size_t last = block->count - 1;
    for (size_t i = 0; i < 2; i++) { /* Early cells are looked at in another way than the last. */
        ((double *)block->writes[0])[40 + i * 150] = -NAN;
        ((float *)block->writes[1])[100 + i * 150] = -NAN;
    }
    ((double *)block->writes[0])[last] = -NAN;
    ((float *)block->writes[1])[last] = -NAN;
    ((uint8_t *)block->writes[2])[last] = 7;
    ((int32_t *)block->writes[3])[last] = *(int *)block->user == 1 ? -1 : 0;
    ((tess_entity *)block->writes[4])[last].bits = *(int *)block->user == 2 ? 1 << 30 | 1 : 0;
    return NULL;
}

static void what_a_system_writes_is_made_valid(void **state)
{
    tess_world *world = open_scene(state, TYPES "entities: {e: {Odd: , count: 301}}\n", "");
    int mistake = 0;
    assert_ok(*state, tess_add_system(
                          world, SYSTEM(.name = "odd", .each = write_oddities, .user = &mistake,
                                        .writes = NAMES("Odd.wide: float", "Odd.narrow: f32",
                                                        "Odd.flag: bool", "Odd.mood: [calm,wild]",
                                                        "Odd.friend: entity"))));
    assert_ok(*state, tess_step(world));
    mistake = 1;
    assert_int_equal(tess_step(world), TESS_ERROR);
    assert_contains(tess_error(world), "Odd.mood was given a number that is none of its values");
    assert_string_equal(fixture_eval(*state, "world:find('e#301').Odd.mood"), "calm");
    mistake = 2;
    assert_int_equal(tess_step(world), TESS_ERROR);
    assert_contains(tess_error(world), "Odd.friend was given an entity that never existed");
    const char *const places[][2] = {{"e#41", "Odd.wide"},    {"e#191", "Odd.wide"},
                                     {"e#301", "Odd.wide"},   {"e#101", "Odd.narrow"},
                                     {"e#251", "Odd.narrow"}, {"e#301", "Odd.narrow"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        tess_entity entity;
        tess_value value;
        assert_ok(*state, tess_find(world, places[i][0], &entity));
        assert_ok(*state, tess_get(world, entity, id_of(world, TESS_COMPONENT, places[i][1]),
                                   TESS_FLOAT, &value));
        assert_true(isnan(value.number) && !signbit(value.number));
    }
    uint64_t from_c;
    uint64_t from_lua;
    assert_ok(*state, tess_hash(world, &from_c));
    fixture_eval(*state, "local odd = world:find('e#301').Odd assert(odd.wide ~= odd.wide) "
                         "odd.wide, odd.narrow, odd.flag, odd.friend = 0/0, 0/0, true, nil");
    assert_ok(*state, tess_hash(world, &from_lua));
    assert_int_equal(from_c, from_lua);
}

/* Goes back and forth between the cells and the calls, while spawns make the pools grow. */
static const char *mix_cells_and_calls(tess_world *world, const tess_block *block)
{
    int64_t *a = block->writes[0];
    const int32_t *b = block->reads[0];
    tess_id a_n = id_of(world, TESS_COMPONENT, "A.n");
    tess_id b_n = id_of(world, TESS_COMPONENT, "B.n");
    for (size_t i = 0; i < block->count; i++) {
        tess_entity entity = block->entities[i];
        tess_value value;
        a[i] = 5;
        assert_int_equal(tess_spawn(world, id_of(world, TESS_PREFAB, "Both"), NULL), TESS_OK);
        a[i]++;
        assert_int_equal(tess_get(world, entity, a_n, TESS_INT, &value), TESS_OK);
        value.integer *= 10;
        assert_int_equal(tess_set(world, entity, b_n, value), TESS_OK);
        a[i] += b[i];
        assert_int_equal(tess_remove(world, entity, id_of(world, TESS_COMPONENT, "B")), TESS_OK);
        assert_int_equal(tess_add(world, entity, id_of(world, TESS_COMPONENT, "B")), TESS_OK);
        a[i] += b[i];
    }
    return NULL;
}

static void cells_and_entity_calls_agree_while_pools_grow(void **state)
{
    tess_world *world = open_scene(state, TYPES "entities: {e: {prefab: Both, count: 2500}}\n", "");
    assert_ok(*state,
              tess_add_system(world, SYSTEM(.name = "mix", .each = mix_cells_and_calls,
                                            .writes = NAMES("A.n: int"), .reads = NAMES("B.n: i32"),
                                            .with_entities = true)));
    assert_string_equal(
        fixture_eval(*state, "step(2) local seen = {[0] = 0, [67] = 0} "
                             "for e in world:each{'A'} do seen[e.A.n] = seen[e.A.n] + 1 end "
                             "print(seen[0], seen[67])"),
        "5000\t5000");
}

static const char *destroy_all(tess_world *world, const tess_block *block)
{
    tess_entity far;
    *(size_t *)block->user += block->count;
    if (tess_find(world, "e#3000", &far) == TESS_OK) {
        assert_int_equal(tess_entity_destroy(world, far), TESS_OK);
    }
    for (size_t i = 0; i < block->count; i++) {
        ((int64_t *)block->writes[0])[i] = 2;
        assert_int_equal(tess_entity_destroy(world, block->entities[i]), TESS_OK);
    }
    return NULL;
}

static void destroyed_entities_leave_later_blocks_and_keep_their_last_writes(void **state)
{
    tess_world *world = open_scene(
        state, TYPES "entities: {e: {prefab: Both, count: 3000}}\nsystems: [script.lua]\n",
        "local sum = 0\n"
        "return {aspect = {'A'}, removed = function(e, last) sum = sum + last.A.n end,\n"
        "        update = function() print(sum) end}\n");
    size_t visited = 0;
    fixture_eval(*state, "world:find('e#2'):add('Off') step()");
    assert_ok(*state, tess_add_system(world, SYSTEM(.name = "reaper", .each = destroy_all,
                                                    .user = &visited, .writes = NAMES("A.n: int"),
                                                    .none = NAMES("Off"), .with_entities = true)));
    assert_string_equal(fixture_eval(*state, "step()"), "5996");
    assert_int_equal(visited, 2998);
}

static void assert_reentry_is_refused(tess_world *world);

static const char *reenter_from_system(tess_world *world, const tess_block *block)
{
    (void)block;
    assert_reentry_is_refused(world);
    return tess_error(world);
}

static const char *reenter_from_function(tess_world *world, tess_call *call)
{
    (void)call;
    assert_reentry_is_refused(world);
    return "no luck";
}

static void assert_reentry_is_refused(tess_world *world)
{
    tess_world_destroy(world);
    const tess_status statuses[] = {
        tess_step(world),
        tess_reload(world),
        tess_load(world, "scene.yaml"),
        tess_save(world, "saved.yaml"),
        tess_restore(world, "saved.yaml"),
        tess_eval(world, "1"),
        tess_hash(world, &(uint64_t){0}),
        tess_add_system(world, SYSTEM(.name = "inner", .update = reenter_from_system)),
        tess_add_function(world, FUNCTION(.name = "inner", .call = reenter_from_function)),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        assert_int_equal(statuses[i], TESS_BUSY);
    }
}

static void callbacks_cannot_reenter_and_their_failures_are_errors(void **state)
{
    tess_world *world = open_scene(state, "systems: [script.lua]\n",
                                   "return {update = function() host.again() end}\n");
    assert_ok(*state, tess_add_system(world, SYSTEM(.name = "c", .update = reenter_from_system)));
    assert_ok(*state,
              tess_add_function(world, FUNCTION(.name = "again", .call = reenter_from_function)));
    assert_int_equal(tess_step(world), TESS_ERROR);
    assert_contains(tess_error(world), "error: this can't be called from one of the world's "
                                       "callbacks\n  in C system 'c', tick 0\n");
    assert_contains(tess_error(world), "script.lua:1: error: host.again: no luck");
    assert_int_equal(tess_tick(world), 1);
}

static void spawn_from_output(void *user, const char *text, size_t length)
{
    (void)text;
    (void)length;
    Fixture *fixture = user;
    *(tess_status *)fixture->given = tess_spawn(fixture->world, (tess_id){0}, NULL);
}

static void output_callback_cannot_touch_entities(void **state)
{
    Fixture *fixture = *state;
    tess_status status = TESS_OK;
    fixture->given = &status;
    fixture->options.user = fixture;
    fixture->options.output = spawn_from_output;
    assert_ok(fixture, tess_eval(open_scene(state, TYPES, ""), "print(1)"));
    assert_int_equal(status, TESS_BUSY);
}

static const char *echo(tess_world *world, tess_call *call)
{
    (void)world;
    call->result_count = 6;
    memcpy(call->results, call->arguments, call->result_count * sizeof *call->results);
    return NULL;
}

static void host_function_takes_and_returns_checked_values(void **state)
{
    tess_world *world = open_scene(state, TYPES "entities: {e: {A: }}\n", "");
    const tess_function *function =
        FUNCTION(.name = "echo", .call = echo,
                 .parameters = NAMES("flag: bool", "n: int", "x: float", "text: string",
                                     "who: entity?", "rest: any"));
    assert_string_equal(fixture_eval(*state, "1"),
                        "1"); /* The console is older than the function. */
    assert_ok(*state, tess_add_function(world, function));
    assert_ok(*state, tess_reload(world));
    assert_string_equal(fixture_eval(*state, "host.echo(true, 2.0, 3, '')"),
                        "true\t2\t3.0\t\tnil\tnil");
    assert_string_equal(fixture_eval(*state,
                                     "local _, _, _, text, who, rest = host.echo(false, 1, 1, "
                                     "'a\\0b', world:find('e'), 7) print(#text, who.name, rest)"),
                        "3\te\t7");
    assert_int_equal(tess_eval(world, "host.echo(true, 1.5)"), TESS_ERROR);
    assert_contains(tess_error(world), "'n' of host.echo");
    assert_int_equal(tess_eval(world, "host.ecco()"), TESS_ERROR);
    assert_contains(tess_error(world), "did you mean 'echo'");
    const tess_function *invalid[] = {
        function,
        FUNCTION(.name = "a.b", .call = echo),
        FUNCTION(.name = "end", .call = echo),
        FUNCTION(.name = "f", .call = echo, .parameters = NAMES("x: int", "xy: int", "x: bool")),
        FUNCTION(.name = "f"),
        FUNCTION(.name = "f", .call = echo, .parameters = NAMES("x: real")),
        FUNCTION(.name = "f", .call = echo, .parameters = NAMES("float")),
    };
    for (size_t i = 0; i < COUNT_OF(invalid); i++) {
        assert_int_equal(tess_add_function(world, invalid[i]), TESS_INVALID_ARGUMENT);
    }
    write_file("scene.yaml", "nonsense: 1\n");
    assert_int_equal(tess_add_function(world, FUNCTION(.name = "f", .call = echo)), TESS_ERROR);
    assert_int_equal(tess_eval(world, "host.f()"), TESS_ERROR);
}

static const char *poke(tess_world *world, tess_call *call)
{
    tess_entity entity;
    return tess_find(world, "e#9", &entity) == TESS_OK &&
                   tess_set(world, entity, id_of(world, TESS_COMPONENT, "A.n"),
                            call->arguments[0]) == TESS_OK
               ? NULL
               : tess_error(world);
}

static void kernel_sees_what_a_host_function_wrote_ahead_of_it(void **state)
{
    tess_world *world = open_scene(
        state, TYPES "entities: {e: {prefab: Both, count: 200}}\nsystems: [script.lua]\n",
        "return {aspect = {'A', 'B'}, each = function(e)\n"
        "  if e.B.n == 2 then host.poke(100) end\n"
        "  e.A.n = e.A.n + 1\n"
        "end}\n");
    assert_ok(*state, tess_add_function(world, FUNCTION(.name = "poke", .call = poke,
                                                        .parameters = NAMES("n: int"))));
    assert_string_equal(
        fixture_eval(*state, "world:find('e#3').B.n = 2 step() print(world:find('e#9').A.n)"),
        "101");
}

static const char *look_and_spawn(tess_world *world, const tess_block *block)
{
    assert_int_equal(*(const int32_t *)block->reads[0], 1);
    return tess_spawn(world, (tess_id){0}, NULL) == TESS_BUSY ? tess_error(world) : NULL;
}

static void drawing_cannot_change_the_world(void **state)
{
    tess_world *world = open_scene(
        state,
        TYPES "use: [view]\nentities: {e: {prefab: Both, count: 9}}\nsystems: [script.lua]\n",
        "return {phase = 'draw', update = function() host.poke(1) end}\n");
    if (tess_screenshot(world, "shot.png") == TESS_ERROR && strstr(tess_error(world), "SDL")) {
        skip();
    }
    assert_ok(*state, tess_add_function(world, FUNCTION(.name = "poke", .call = poke,
                                                        .parameters = NAMES("n: int"))));
    assert_ok(*state,
              tess_add_system(world, SYSTEM(.name = "c", .each = look_and_spawn,
                                            .reads = NAMES("B.n: i32"), .phase = TESS_PHASE_DRAW)));
    assert_ok(*state, tess_step(world));
    assert_int_equal(tess_screenshot(world, "shot.png"), TESS_ERROR);
    assert_contains(tess_error(world), "can't change the world\n  in C system 'c'");
    assert_contains(tess_error(world), "host.poke: a draw system can't change the world");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(blocks_are_right_on_churned_and_fragmented_pools),
        FIXTURE_TEST(rows_that_only_seem_to_line_up_are_copied),
        FIXTURE_TEST(system_is_checked_against_each_definition),
        FIXTURE_TEST(flawed_system_is_refused_and_not_added),
        FIXTURE_TEST(systems_take_their_places_in_the_schedule),
        FIXTURE_TEST(what_a_system_writes_is_made_valid),
        FIXTURE_TEST(cells_and_entity_calls_agree_while_pools_grow),
        FIXTURE_TEST(destroyed_entities_leave_later_blocks_and_keep_their_last_writes),
        FIXTURE_TEST(callbacks_cannot_reenter_and_their_failures_are_errors),
        FIXTURE_TEST(output_callback_cannot_touch_entities),
        FIXTURE_TEST(host_function_takes_and_returns_checked_values),
        FIXTURE_TEST(kernel_sees_what_a_host_function_wrote_ahead_of_it),
        FIXTURE_TEST(drawing_cannot_change_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
