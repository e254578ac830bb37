/* A window within this process, on SDL's drivers that need no hardware. */
#include "base/hash.h"
#include "runtime/window/display.h"
#include "runtime/window/frames.h"
#include "runtime/window/inspector.h"
#include "support/pixels.h"

#include <SDL.h>
#include <SDL_mixer.h>
#include <signal.h>
#include <stdlib.h>

#define assert_near(value, expected) assert_float_equal((float)(value), (expected), 1e-3F)

static void open_window(Fixture *fixture, const char *yaml)
{
    write_file("scene.yaml", yaml);
    fixture_load(fixture, "scene.yaml");
    assert_ok(fixture, tess_window_open(fixture->world));
}

static void step(const Fixture *fixture)
{
    while (tess_window_poll(fixture->world) != TESS_WINDOW_NOTHING) {
    }
    assert_ok(fixture, tess_step(fixture->world));
}

static const DrawList *draw(const Fixture *fixture, double progress)
{
    assert_ok(fixture, tess_window_draw(fixture->world, progress, NULL, NULL));
    return &frames_view(fixture->world)->draw_list;
}

static void frames_show_motion_between_ticks(void **state)
{
    open_window(*state, "use: [view]\nentities:\n"
                        "  a: {Position: {angle: 350}, Velocity: {x: 6000}, Shape: }\n");
    step(*state);
    fixture_eval(*state, "world:find('a').Position.angle = 10");
    const DrawCommand *command = draw(*state, 0.25)->commands.items;
    assert_near(command->at.x, 25);
    assert_near(command->angle, -5); /* The short way round. */
    assert_near(draw(*state, 1)->commands.items[0].at.x, 100);
}

static void teleports_and_spawns_do_not_smear(void **state)
{
    open_window(*state, "use: [view]\nentities: {a: {Position: , Velocity: {x: 60}, Shape: }}\n");
    step(*state);
    fixture_eval(*state, "a = world:find('a'); a.Position.x = 300");
    assert_near(draw(*state, 0.5)->commands.items[0].at.x, 300);
    step(*state);
    fixture_eval(*state, "a:destroy()");
    step(*state);
    fixture_eval(*state, "world:spawn{Position = {x = 305}, Shape = {}}");
    assert_near(draw(*state, 0.5)->commands.items[0].at.x, 305);
}

static void what_is_out_of_sight_never_reaches_the_device(void **state)
{
    open_window(*state, "use: [view]\nentities:\n"
                        "  far: {count: 20000, Position: {x: 900}, Shape: }\n"
                        "  edge: {Position: {x: 810}, Shape: }\n");
    assert_int_equal(draw(*state, 1)->commands.count, 1);
}

static uint32_t count_looked_at(const Fixture *fixture)
{
    uint32_t count = 0;
    draw(fixture, 1);
    BITSET_EACH (slot, &frames_view(fixture->world)->culling.candidates) {
        count++;
    }
    return count;
}

static void what_keeps_still_out_of_sight_is_not_looked_at(void **state)
{
    Fixture *fixture = *state;
    open_window(fixture,
                "use: [view]\nentities: {ball: {Position: , Velocity: {x: 60}, Shape: }}\n");
    draw(fixture, 1);
    fixture_eval(fixture, "for i = 1, 20000 do world:spawn{Shape = {}, Position = "
                          "{x = math.random(1000, 9000), y = math.random(-9000, 9000)}} end");
    assert_true(count_looked_at(fixture) > 20000);
    for (int i = 0; i < 2 * CULLING_PERIOD; i++) {
        step(fixture);
        draw(fixture, 1);
    }
    assert_in_range(count_looked_at(fixture), 1, 64);
    const Interpolation *interpolation = &frames_view(fixture->world)->interpolation;
    assert_true(interpolation->previous.items[10000].tick < interpolation->tick);
}

static void what_has_kept_still_glides_when_it_moves(void **state)
{
    open_window(*state, "use: [view]\nentities: {a: {Position: , Shape: }}\n");
    step(*state);
    fixture_eval(*state, "p = world:find('a').Position; p.x = 200");
    for (int i = 0; i < 3; i++) {
        step(*state);
    }
    fixture_eval(*state, "p.x = 210");
    assert_near(draw(*state, 0.5)->commands.items[0].at.x, 205);
    fixture_eval(*state, "p.x = 300"); /* The pace of its last jump is long forgotten. */
    assert_near(draw(*state, 0.5)->commands.items[0].at.x, 300);
}

/* The scene's entities start out of sight, and have all come into it ten ticks after they rested.
 */
static void assert_all_come_into_sight(Fixture *fixture, const char *yaml, uint32_t count)
{
    open_window(fixture, yaml);
    step(fixture);
    assert_int_equal(draw(fixture, 1)->commands.count, 0);
    for (int i = 0; i < 10; i++) {
        step(fixture);
    }
    assert_int_equal(draw(fixture, 1)->commands.count, count);
}

static void what_rests_is_woken_by_a_kernel_a_parent_or_physics(void **state)
{
    write_file("push.lua", "return {aspect = {'Position'},\n"
                           "  each = function(e) e.Position.x = e.Position.x + 100 end}\n");
    assert_all_come_into_sight(*state,
                               "use: [view]\nsystems: [push.lua]\n"
                               "entities: {a: {count: 500, Position: {x: -900}, Shape: }}\n",
                               500);
    assert_all_come_into_sight(
        *state,
        "use: [view]\nentities:\n"
        "  a: {Position: {x: -900}, Velocity: {x: 6000},\n"
        "      children: {b: {count: 500, Position: , Offset: , Shape: }}}\n",
        500);
#ifdef HAVE_BOX2D
    assert_all_come_into_sight(
        *state,
        "use: [view, physics]\nentities:\n"
        "  a: {Position: {x: -300, y: 99}, Velocity: {x: 3000}, Body: , Collider: , Shape: }\n",
        1);
#endif
}

static const char MEDDLER[] =
    "local all, r = {}, math.random\n"
    "local function place() return {x = r(-900, 900), y = r(-900, 900), angle = r(360)} end\n"
    "local function spawn()\n"
    "  local kinds = {Shape = {width = r(90)}, Text = {text = 'hi'},\n"
    "                 Sprite = {image = 'sheet.png', offset_x = r(-200, 200)}}\n"
    "  local kind = ({'Shape', 'Text', 'Sprite'})[r(3)]\n"
    "  all[#all + 1] = world:spawn{Position = place(), [kind] = kinds[kind]}\n"
    "end\n"
    "local edits = {\n"
    "  function(e) e.Position.x = r(-900, 900) end,\n"
    "  function(e) e.Position.y = e.Position.y + 20 end,\n"
    "  function(e) if e.Shape then e.Shape.height = r(4000) else e:add('Shape') end end,\n"
    "  function(e) if e.Text then e.Text.text = ('wide'):rep(r(30)) end end,\n"
    "  function(e) if e.Sprite then e.Sprite.offset_y = r(-900, 900) end end,\n"
    "  function(e) if e.Sprite then e.Sprite.parallax = r(0, 2) / 2 end end,\n"
    "  function(e) if e.Sprite then e.Sprite.visible = not e.Sprite.visible end end,\n"
    "  function() for _ = 1, 20 do table.remove(all, r(#all)):destroy() end end,\n"
    "  function() for _ = 1, 40 do spawn() end end,\n"
    "}\n"
    "return {start = function() for _ = 1, 1900 do spawn() end end, update = function()\n"
    "  local eye = world:find('eye')\n"
    "  eye.Position.x, eye.Position.y = r(-900, 900), r(-900, 900)\n"
    "  eye.Camera.zoom = ({0.01, 0.5, 1, 1, 3})[r(5)]\n"
    "  if world.tick % 40 < 20 then edits[r(#edits)](all[r(#all)]) end\n"
    "end}\n";

/* The same frame with every entity looked at, by a culling that has them all awake. */
static const DrawList *draw_without_culling(View *view, double progress)
{
    Culling kept = view->culling;
    view->culling = (Culling){.frames = 1};
    for (size_t i = 0; i < CULLING_POOLS; i++) {
        view->culling.written[i].pool = kept.written[i].pool;
    }
    view_begin_frame(view, progress);
    assert_int_equal(bitset_next(&view->culling.resting.members, 0), BITSET_END);
    culling_free(&view->culling);
    view->culling = kept;
    return &view->draw_list;
}

static uint64_t hash_of_frame(const DrawList *draw_list)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < draw_list->commands.count; i++) {
        hash = hash_word(hash_word(hash, draw_list->commands.items[i].owner),
                         draw_list->commands.items[i].kind);
    }
    return hash;
}

static void culling_changes_no_frame_whatever_is_done_to_the_world(void **state)
{
    Fixture *fixture = *state;
    write_sheet("sheet.png", 30, 1, (const uint32_t[]){GREEN}, 1);
    write_file("meddle.lua", MEDDLER);
    open_window(fixture,
                "use: [view]\nsystems: [meddle.lua]\npatch: {Window: {width: 300, height: 200}}\n"
                "entities: {eye: {Position: , Camera: }}\n");
    View *view = frames_view(fixture->world);
    int frames_with_resting = 0;
    for (int i = 0; i < 600; i++) {
        step(fixture);
        view_begin_frame(view, 0.25);
        uint64_t culled = hash_of_frame(&view->draw_list);
        frames_with_resting += bitset_next(&view->culling.resting.members, 0) != BITSET_END;
        assert_int_equal(culled, hash_of_frame(draw_without_culling(view, 0.25)));
    }
    assert_true(frames_with_resting > 300);
}

static tess_window_request press(const Fixture *fixture, SDL_Scancode key)
{
    SDL_PushEvent(&(SDL_Event){
        .key = {.type = SDL_KEYDOWN, .state = SDL_PRESSED, .keysym = {.scancode = key}}});
    return tess_window_poll(fixture->world);
}

static void key_that_the_scene_binds_is_the_scenes(void **state)
{
    open_window(*state, "use: [view, input]\ninput: {save: [f5]}\n");
    assert_int_equal(press(*state, SDL_SCANCODE_F6), TESS_WINDOW_PAUSE);
    assert_int_equal(press(*state, SDL_SCANCODE_F5), TESS_WINDOW_NOTHING);
    step(*state);
    assert_string_equal(fixture_eval(*state, "input.pressed('save')"), "true");
}

static const Inspector *inspector_of(const Fixture *fixture)
{
    draw(fixture, 1);
    return display_inspector(fixture->world->display);
}

static const char *inspected(const Fixture *fixture)
{
    return buffer_string(&inspector_of(fixture)->page.table.text);
}

static const char *click(const Fixture *fixture, int x, int y)
{
    draw(fixture, 1);
    SDL_PushEvent(&(SDL_Event){.button = {.type = SDL_MOUSEBUTTONDOWN,
                                          .button = SDL_BUTTON_LEFT,
                                          .state = SDL_PRESSED,
                                          .x = x,
                                          .y = y}});
    step(fixture);
    return inspected(fixture);
}

static void inspector_picks_the_topmost_or_else_the_nearest(void **state)
{
    open_window(*state, "use: [view]\nentities:\n"
                        "  over: {Position: {x: 100, y: 100}, Shape: {kind: circle, layer: 1}}\n"
                        "  under: {Position: {x: 110, y: 100}, Shape: {width: 90}}\n"
                        "  unseen: {Position: {x: 100, y: 300}, children: {kid: }}\n");
    press(*state, SDL_SCANCODE_F1);
    assert_contains(click(*state, 110, 100), "over\t");
    assert_contains(click(*state, 86, 86), "under\t"); /* Just off the circle. */
    assert_contains(click(*state, 90, 250), "child\tunseen/kid");
    const Pane *pane = &inspector_of(*state)->page;
    assert_contains(click(*state, 700, (int)(pane->corner.y + pane->size.y) - 10),
                    "parent\tunseen");
    assert_true(inspector_of(*state)->timings.items[0].turns > 0);
}

static void selection_outlives_an_edit_and_a_death_but_not_a_restart(void **state)
{
    Fixture *fixture = *state;
    open_window(fixture, "use: [view]\nentities: {a: {Position: , Shape: }}\n");
    press(fixture, SDL_SCANCODE_F1);
    click(fixture, 5, 5);
    write_file("scene.yaml", "use: [view]\nentities: {a: {Position: , Shape: {width: 77}}}\n");
    assert_ok(fixture, tess_reload(fixture->world));
    assert_contains(inspected(fixture), "width\t77\town: scene.yaml:2\nheight\t32\tdefault");
    fixture_eval(fixture, "world:find('a'):destroy()");
    assert_string_equal(inspected(fixture), "entity 1 (destroyed)");
    fixture_eval(fixture, "world:restart()");
    assert_contains(inspected(fixture), "Click an entity");
}

static void inspector_stays_clear_of_the_error_and_the_notice(void **state)
{
    enum {
        PANEL_HEIGHT = 3 * 16 + 2 * 8 /* Three lines and the margins. */
    };
    Fixture *fixture = *state;
    open_window(fixture, "use: [view]\nentities: {a: {Position: , children: {b: {count: 99}}}}\n");
    press(fixture, SDL_SCANCODE_F1);
    click(fixture, 5, 5);
    const Inspector *inspector = inspector_of(fixture);
    assert_true(inspector->tabs.corner.y < 10);
    assert_ok(fixture, tess_window_draw(fixture->world, 1, "a\nlong\nnotice", "a\nlong\nerror"));
    assert_true(inspector->tabs.corner.y >= PANEL_HEIGHT);
    assert_true(inspector->page.corner.y + inspector->page.size.y <= inspector->footer.corner.y);
    assert_true(inspector->footer.corner.y + inspector->footer.size.y <= 600 - PANEL_HEIGHT);
}

static void wheel_scrolls_the_inspector_no_further_than_its_list(void **state)
{
    open_window(*state, "use: [view]\nentities: {a: {Position: , children: {b: {count: 99}}}}\n");
    press(*state, SDL_SCANCODE_F1);
    click(*state, 5, 5);
    SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = -1000}});
    step(*state);
    assert_in_range(inspector_of(*state)->page.scrolled, 50, 99);
}

static void send_button(const Fixture *fixture, Point at, bool is_down)
{
    SDL_PushEvent(&(SDL_Event){.button = {.type = is_down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                          .button = SDL_BUTTON_LEFT,
                                          .state = is_down ? SDL_PRESSED : SDL_RELEASED,
                                          .x = (int)at.x,
                                          .y = (int)at.y}});
    while (tess_window_poll(fixture->world) != TESS_WINDOW_NOTHING) {
    }
}

/* With no frame between the press and the release. */
static void tap(const Fixture *fixture, Point at)
{
    send_button(fixture, at, true);
    send_button(fixture, at, false);
    draw(fixture, 1);
}

static void drag(const Fixture *fixture, Point from, Point shift)
{
    Point to = {from.x + shift.x, from.y + shift.y};
    send_button(fixture, from, true);
    SDL_PushEvent(
        &(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = (int)to.x, .y = (int)to.y}});
    send_button(fixture, to, false);
    draw(fixture, 1);
}

static void enter(const Fixture *fixture, const char *text)
{
    SDL_Event event = {.text = {.type = SDL_TEXTINPUT}};
    SDL_strlcpy(event.text.text, text, sizeof event.text.text);
    SDL_PushEvent(&event);
    press(fixture, SDL_SCANCODE_RETURN);
    draw(fixture, 1);
}

/* A point on the value of the row that has that action. */
static Point find_action(const Pane *pane, uint32_t action)
{
    for (int down = 0; down < pane->size.y; down++) {
        for (int across = 0; across < pane->size.x; across += 4) {
            Point at = {pane->corner.x + across, pane->corner.y + down};
            const Row *row = pane_row_at(pane, at);
            if (row && row->action == action && pane_is_on_value(pane, row, at)) {
                return at;
            }
        }
    }
    fail_msg("no row has the action %u", action);
    return (Point){0};
}

static Point find_field(const Fixture *fixture, const char *name)
{
    const Inspector *inspector = inspector_of(fixture);
    uint32_t i = 0;
    while (i < inspector->fields.count &&
           strcmp(field_ref_declaration(inspector->fields.items[i].ref)->name, name) != 0) {
        i++;
    }
    /* The last row of a field is its last item's. */
    while (i + 1 < inspector->fields.count && inspector->fields.items[i + 1].depth > 0) {
        i++;
    }
    return find_action(&inspector->page, i + 1);
}

static void open_inspector_on_a_walker(Fixture *fixture)
{
    write_file("walk.lua", "return {aspect = {'Walk'}, each = function(e)\n"
                           "  e.Walk.far = e.Walk.far + e.Walk.speed * e.Walk.gears[1]\n"
                           "end}\n");
    write_file("hero.yaml", "prefabs: {Hero: {Walk: {speed: 2, gears: [1]}}} # Brisk.\n");
    open_window(fixture, "use: [view]\ninclude: [hero.yaml]\nsystems: [walk.lua]\n"
                         "components:\n"
                         "  Walk: {speed: int, far: int, gears: {type: list, of: int}}\n"
                         "entities: {hero: {prefab: Hero, Position: {x: 100, y: 100}}}\n");
    press(fixture, SDL_SCANCODE_F1);
    draw(fixture, 1);
    tap(fixture, (Point){100, 100});
    fixture_eval(fixture, "hero = world:find('hero')");
}

static void assert_file(Fixture *fixture, const char *path, const char *text)
{
    buffer_clear(&fixture->answer);
    read_file(path, &fixture->answer);
    assert_string_equal(buffer_string(&fixture->answer), text);
}

static void inspector_drags_types_and_keeps(void **state)
{
    Fixture *fixture = *state;
    open_inspector_on_a_walker(fixture);
    drag(fixture, find_field(fixture, "speed"), (Point){20, 0});
    assert_string_equal(fixture_eval(fixture, "hero.Walk.speed"), "7");

    tap(fixture, find_field(fixture, "speed"));
    enter(fixture, "fast");
    assert_contains(buffer_string(&inspector_of(fixture)->editor.message), "not 'fast'");
    step(fixture);
    assert_string_equal(fixture_eval(fixture, "hero.Walk.far"), "7");
    enter(fixture, "30");
    tap(fixture, find_action(&inspector_of(fixture)->footer, 2));
    assert_file(fixture, "hero.yaml",
                "prefabs: {Hero: {Walk: {speed: 30, gears: [1]}}} # Brisk.\n");

    drag(fixture, (Point){100, 100}, (Point){-30, 40});
    assert_string_equal(fixture_eval(fixture, "hero.Position.x .. ' ' .. hero.Position.y"),
                        "70.0 140.0");
}

static void loop_until(const Fixture *fixture, int64_t tick)
{
    for (int i = 0; i < 10000 && tess_tick(fixture->world) < tick; i++) {
        SDL_Delay(1);
        draw(fixture, 1);
    }
    assert_true(tess_tick(fixture->world) >= tick);
}

static void loop_waits_at_its_start_for_the_inspector(void **state)
{
    Fixture *fixture = *state;
    fixture->options.history_seconds = 30;
    open_inspector_on_a_walker(fixture);
    fixture_eval(fixture, "step(10)");
    press(fixture, SDL_SCANCODE_F8);
    press(fixture, SDL_SCANCODE_HOME);
    press(fixture, SDL_SCANCODE_L);
    draw(fixture, 1);
    loop_until(fixture, 5);
    tap(fixture, find_field(fixture, "gears"));
    SDL_Delay(40);
    draw(fixture, 1);
    assert_int_equal(tess_tick(fixture->world), 0);
    enter(fixture, "3");
    loop_until(fixture, 10);
    assert_string_equal(fixture_eval(fixture, "hero.Walk.far"), "60");

    /* Once it is kept, the value follows the file again. */
    tap(fixture, find_action(&inspector_of(fixture)->footer, 2));
    assert_file(fixture, "hero.yaml", "prefabs: {Hero: {Walk: {speed: 2, gears: [3]}}} # Brisk.\n");
    loop_until(fixture, 10);
    write_file("hero.yaml", "prefabs: {Hero: {Walk: {speed: 2, gears: [50]}}}\n");
    assert_ok(fixture, tess_reload(fixture->world));
    draw(fixture, 1);
    loop_until(fixture, 10);
    assert_string_equal(fixture_eval(fixture, "hero.Walk.far"), "1000");
}

#ifdef HAVE_BOX2D
static void key_shows_and_hides_collider_outlines(void **state)
{
    open_window(*state, "use: [view, physics]\n"
                        "entities: {wall: {Position: {x: 100, y: 100}, Collider: }}\n");
    press(*state, SDL_SCANCODE_F3);
    const DrawList *draw_list = draw(*state, 1);
    assert_int_equal(draw_list->commands.count, 4);
    for (uint32_t i = 0; i < draw_list->commands.count; i++) {
        Point middle = draw_list->commands.items[i].at;
        assert_near(SDL_fabs(middle.x - 100) + SDL_fabs(middle.y - 100), 16);
    }
    press(*state, SDL_SCANCODE_F3);
    assert_int_equal(draw(*state, 1)->commands.count, 0);
}
#endif

static SDL_Joystick *plug_in_gamepad(const Fixture *fixture)
{
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
    step(fixture);
    SDL_Joystick *pad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
    assert_non_null(pad);
    return pad;
}

static void gamepad_feeds_actions_until_it_is_unplugged(void **state)
{
    static const char reading[] = "input.down('jump'), input.axis('left', 'right')";
    open_window(*state, "use: [view, input]\n"
                        "input: {jump: [pad_a], left: [left_stick_left], right: [d]}\n");
    SDL_Joystick *pad = plug_in_gamepad(*state);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MIN);
    step(*state);
    assert_string_equal(fixture_eval(*state, reading), "true\t-1.0");
    SDL_JoystickDetachVirtual(0);
    step(*state);
    assert_string_equal(fixture_eval(*state, reading), "false\t0.0");
}

static void second_gamepad_cancels_nothing_that_the_first_holds(void **state)
{
    static const char reading[] = "input.down('jump'), input.released('jump'), input.axis('left', "
                                  "'right'), input.down('fire')";
    open_window(*state, "use: [view, input]\n"
                        "input: {jump: pad_a, left: left_stick_left, right: d, fire: pad_b}\n");
    SDL_Joystick *first = plug_in_gamepad(*state);
    SDL_Joystick *second = plug_in_gamepad(*state);
    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    SDL_JoystickSetVirtualAxis(first, SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_B, SDL_PRESSED);
    step(*state);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_A, SDL_RELEASED);
    SDL_JoystickSetVirtualAxis(second, SDL_CONTROLLER_AXIS_LEFTX, 3000);
    step(*state);
    assert_string_equal(fixture_eval(*state, reading), "true\tfalse\t-1.0\ttrue");
    SDL_JoystickDetachVirtual(1);
    step(*state);
    assert_string_equal(fixture_eval(*state, reading), "true\tfalse\t-1.0\tfalse");
}

static void gamepads_keep_their_numbers(void **state)
{
    static const char reading[] = "input.down('one'), input.axis('one', 'two'), input.any()";
    open_window(*state, "use: [view, input]\n"
                        "input: {one: pad1_a, two: [pad2_a, pad2_left_stick_up]}\n");
    SDL_Joystick *first = plug_in_gamepad(*state);
    SDL_Joystick *second = plug_in_gamepad(*state);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    step(*state);
    assert_string_equal(fixture_eval(*state, reading), "false\t1.0\tpad_a");
    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_A, SDL_RELEASED);
    SDL_JoystickSetVirtualAxis(second, SDL_CONTROLLER_AXIS_LEFTY, -3000);
    step(*state);
    assert_string_equal(fixture_eval(*state, reading), "true\t-1.0\tpad_a");
    SDL_JoystickDetachVirtual(0);
    SDL_JoystickSetVirtualAxis(second, SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
    step(*state);
    assert_string_equal(fixture_eval(*state, reading), "false\t1.0\tleft_stick_up");
    SDL_JoystickSetVirtualButton(plug_in_gamepad(*state), SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    step(*state);
    assert_string_equal(fixture_eval(*state, reading), "true\t0.0\tpad_a");
    fixture_eval(*state, "input.bind('one', 'pad2_b')");
    step(*state);
    assert_string_equal(fixture_eval(*state, reading), "false\t1.0\tnil");
}

static int first_sample_playing(int channel)
{
    const Mix_Chunk *chunk = Mix_GetChunk(channel);
    assert_non_null(chunk);
    int16_t sample;
    SDL_memcpy(&sample, chunk->abuf, sizeof sample);
    return sample;
}

static void sound_reaches_the_mixer_and_reloads(void **state)
{
    Fixture *fixture = *state;
    write_sound("beep.wav", 1000);
    open_window(fixture, "use: [view]\n");
    fixture_eval(fixture, "sound.play('beep.wav', {volume = 0.5})");
    assert_in_range(first_sample_playing(0), 999, 1001);
    assert_int_equal(Mix_Volume(0, -1), MIX_MAX_VOLUME / 2);
    write_sound("beep.wav", 2000);
    assert_ok(fixture, tess_reload(fixture->world));
    fixture_eval(fixture, "sound.play('beep.wav')");
    assert_in_range(first_sample_playing(0), 1999, 2001);
}

/* The one that the test has open. */
static SDL_Window *sdl_window(void)
{
    SDL_Window *window = NULL;
    for (Uint32 id = 1; !window && id < 1000; id++) {
        window = SDL_GetWindowFromID(id);
    }
    assert_non_null(window);
    return window;
}

static void window_follows_fullscreen_both_ways(void **state)
{
    open_window(*state, "use: [view]\npatch: {Window: {fullscreen: true}}\n");
    draw(*state, 1);
    assert_true(SDL_GetWindowFlags(sdl_window()) & SDL_WINDOW_FULLSCREEN);
    fixture_eval(*state, "world.Window.fullscreen = false");
    draw(*state, 1);
    assert_false(SDL_GetWindowFlags(sdl_window()) & SDL_WINDOW_FULLSCREEN);
}

static void integer_scale_enlarges_by_a_whole_number(void **state)
{
    static const char mouse[] = "('%g %g'):format(input.mouse())"; /* At the window's top left. */
    open_window(*state, "use: [view, input]\npatch: {Window: {width: 100, height: 100}}\n");
    SDL_SetWindowSize(sdl_window(), 280, 280);
    step(*state);
    draw(*state, 1);
    step(*state);
    assert_contains(fixture_eval(*state, mouse), "0 0");
    fixture_eval(*state, "world.Window.integer_scale = true");
    draw(*state, 1);
    step(*state);
    assert_contains(fixture_eval(*state, mouse), "-20 -20");
}

static void inspector_picks_text_where_its_alignment_puts_it(void **state)
{
    open_window(*state,
                "use: [view]\nentities:\n"
                "  wall: {Position: {x: 100, y: 100}, Shape: {width: 300}}\n"
                "  sign: {Position: {x: 100, y: 100}, Text: {text: welcome, align: left}}\n");
    press(*state, SDL_SCANCODE_F1);
    assert_contains(click(*state, 155, 100), "sign\t");
    assert_contains(click(*state, 90, 100), "wall\t");
}

static void window_outlives_a_scene_that_drops_the_view(void **state)
{
    Fixture *fixture = *state;
    open_window(fixture, "use: [view]\n");
    write_file("scene.yaml", "use: [transform]\n");
    assert_ok(fixture, tess_reload(fixture->world));
    step(fixture);
    assert_ok(fixture, tess_window_draw(fixture->world, 1, "a notice", "an error"));
}

static void window_leaves_signals_to_the_host(void **state)
{
    signal(SIGINT, SIG_DFL);
    open_window(*state, "use: [view]\n");
    assert_true(signal(SIGINT, SIG_DFL) == SIG_DFL);
}

int main(void)
{
    setenv("SDL_VIDEODRIVER", "dummy", true);
    setenv("SDL_AUDIODRIVER", "dummy", true);
    setenv("SDL_RENDER_DRIVER", "software", true);
    setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1", true);
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(frames_show_motion_between_ticks),
        FIXTURE_TEST(teleports_and_spawns_do_not_smear),
        FIXTURE_TEST(what_is_out_of_sight_never_reaches_the_device),
        FIXTURE_TEST(what_keeps_still_out_of_sight_is_not_looked_at),
        FIXTURE_TEST(what_has_kept_still_glides_when_it_moves),
        FIXTURE_TEST(what_rests_is_woken_by_a_kernel_a_parent_or_physics),
        FIXTURE_TEST(culling_changes_no_frame_whatever_is_done_to_the_world),
        FIXTURE_TEST(key_that_the_scene_binds_is_the_scenes),
        FIXTURE_TEST(inspector_picks_the_topmost_or_else_the_nearest),
        FIXTURE_TEST(selection_outlives_an_edit_and_a_death_but_not_a_restart),
        FIXTURE_TEST(inspector_stays_clear_of_the_error_and_the_notice),
        FIXTURE_TEST(wheel_scrolls_the_inspector_no_further_than_its_list),
        FIXTURE_TEST(inspector_drags_types_and_keeps),
        FIXTURE_TEST(loop_waits_at_its_start_for_the_inspector),
#ifdef HAVE_BOX2D
        FIXTURE_TEST(key_shows_and_hides_collider_outlines),
#endif
        FIXTURE_TEST(gamepad_feeds_actions_until_it_is_unplugged),
        FIXTURE_TEST(second_gamepad_cancels_nothing_that_the_first_holds),
        FIXTURE_TEST(gamepads_keep_their_numbers),
        FIXTURE_TEST(sound_reaches_the_mixer_and_reloads),
        FIXTURE_TEST(window_follows_fullscreen_both_ways),
        FIXTURE_TEST(integer_scale_enlarges_by_a_whole_number),
        FIXTURE_TEST(inspector_picks_text_where_its_alignment_puts_it),
        FIXTURE_TEST(window_outlives_a_scene_that_drops_the_view),
        FIXTURE_TEST(window_leaves_signals_to_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
