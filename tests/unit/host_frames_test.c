/* Input, draw commands and sounds for a host with its own window. It runs without SDL too. */
#include "modules/view/device.h"
#include "modules/view/image_size.h"
#include "support/host_values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WINDOW "patch: {Window: {title: Hi, width: 200, height: 100, background: '#102030'}}\n"

static tess_world *open_scene(void **state, const char *yaml, const char *lua)
{
    write_file("scene.yaml", yaml);
    write_file("script.lua", lua);
    fixture_load(*state, "scene.yaml");
    return ((Fixture *)*state)->world;
}

static const tess_frame *frame_at(Fixture *fixture, double progress)
{
    const tess_frame *frame;
    assert_ok(fixture, tess_draw(fixture->world, progress, 0.25, &frame));
    return frame;
}

/* A black BMP that is four pixels high. */
static void write_image(const char *path, char width)
{
    char file[54 + 4 * 4 * 16] = {'B', 'M', [10] = 54, [14] = 40, [22] = 4, [26] = 1, [28] = 32};
    file[18] = width;
    write_bytes(path, file, 54 + 4 * 4 * (size_t)width);
}

static void write_sound(const char *path)
{
    static const char wav[] = "RIFF\x2c\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x44\xac\0\0\x88\x58\1\0"
                              "\2\0\x10\0data\x08\0\0\0\0\0\0\0\0\0\0\0";
    write_bytes(path, wav, sizeof wav - 1);
}

static void assert_point(tess_point point, double x, double y)
{
    assert_float_equal(point.x, x, 1e-4);
    assert_float_equal(point.y, y, 1e-4);
}

static void commands_come_in_the_order_of_painting(void **state)
{
    write_image("sheet.bmp", 8);
    tess_world *world = open_scene(
        state,
        "use: [view]\n" WINDOW "entities:\n"
        "  top: {Position: {x: 5, y: 6}, Shape: {kind: circle, radius: 4, layer: 2}}\n"
        "  label: {Position: {x: 50, y: 50}, Text: {text: \"a\\nb\", size: 16, layer: 1}}\n"
        "  hero:\n"
        "    Position: {x: 20, y: 30, angle: 90}\n"
        "    Sprite: {image: sheet.bmp, frame_width: 4, frame: 1, flip: true}\n"
        "systems: [script.lua]\n",
        "return {phase = 'draw', update = function(dt)\n"
        "  draw.polygon({{0, 0}, {40 * dt, 0}, {0, 9}}, '#ff000080', {layer = -1})\n"
        "  draw.screen(function() draw.line(0, 0, 10, 0, nil, {layer = -5}) end)\n"
        "end}\n");
    const tess_frame *frame = frame_at(*state, 1);
    tess_entity hero = entity_at(world, "hero");
    /* It is a copy, so this takes nothing from it. */
    write_file("empty.yaml", "use: [input]\n");
    assert_ok(*state, tess_load(world, "empty.yaml"));

    assert_string_equal(frame->title, "Hi");
    assert_true(frame->width == 200 && frame->height == 100 && frame->background == 0x102030ff);
    const tess_draw_kind kinds[] = {TESS_DRAW_POLYGON, TESS_DRAW_IMAGE, TESS_DRAW_TEXT,
                                    TESS_DRAW_DISC, TESS_DRAW_BOX};
    assert_int_equal(frame->command_count, COUNT_OF(kinds));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        assert_int_equal(frame->commands[i]->kind, kinds[i]);
    }
    const tess_draw_command *polygon = frame->commands[0];
    assert_true(polygon->polygon.count == 3 && polygon->color == 0xff000080);
    assert_point(polygon->polygon.corners[1], 10, 0);
    const tess_draw_command *sprite = frame->commands[1];
    assert_contains(sprite->asset->path, "sheet.bmp");
    assert_true(sprite->image.x == 4 && sprite->image.width == 4 && sprite->image.height == 4);
    assert_true(sprite->image.flip_x && !sprite->image.flip_y && sprite->angle == 90);
    assert_int_equal(sprite->entity.bits, hero.bits);
    assert_point(sprite->at, 20, 30);
    assert_string_equal(frame->commands[2]->text.string, "a\nb");
    assert_true(frame->commands[2]->height == 16 && frame->commands[2]->text.line_height == 20);
    assert_true(frame->commands[3]->width == 8 && frame->commands[3]->layer == 2);

    frame = frame_at(*state, 1);
    assert_true(frame->width == 0 && frame->command_count == 0 && frame->sound_count == 0);
}

static void places_are_interpolated(void **state)
{
    tess_world *world = open_scene(state,
                                   "use: [view]\nsettings: {rate: 10}\n"
                                   "entities: {a: {Position: , Velocity: {x: 100}, Shape: }}\n",
                                   "");
    frame_at(*state, 1);
    assert_ok(*state, tess_step(world));
    assert_point(frame_at(*state, 0.25)->commands[0]->at, 2.5, 0);
    assert_point(frame_at(*state, 1)->commands[0]->at, 10, 0);
}

static void tiles_come_as_images_and_an_edit_changes_their_id(void **state)
{
    write_image("tiles.bmp", 8);
    write_file("map.tmx",
               "<map orientation='orthogonal' width='3' height='1' tilewidth='4' tileheight='4'>"
               "<tileset firstgid='1' name='t' tilewidth='4' tileheight='4' tilecount='2' "
               "columns='2'><image source='tiles.bmp' trans='ff00ff' width='8' height='4'/>"
               "</tileset><layer id='1' name='ground' width='3' height='1'>"
               "<data encoding='csv'>2,0,1</data></layer></map>");
    tess_world *world = open_scene(
        state, "format: 2\nuse: [view, tilemap]\nentities: {level: {tilemap: map.tmx}}\n", "");
    const tess_frame *frame = frame_at(*state, 1);
    assert_int_equal(frame->command_count, 2);
    assert_true(frame->commands[0]->image.x == 4 && frame->commands[0]->width == 4);
    assert_point(frame->commands[1]->at, 10, 2);
    assert_int_equal(frame->commands[1]->asset->color_key, 0xff00ffff);
    uint64_t id = frame->commands[0]->asset->id;
    assert_ok(*state, tess_reload(world));
    assert_int_equal(frame_at(*state, 1)->commands[1]->asset->id, id);
    write_image("tiles.bmp", 12);
    assert_ok(*state, tess_reload(world));
    assert_int_not_equal(frame_at(*state, 1)->commands[1]->asset->id, id);
}

static void without_sdl_an_image_of_unknown_size_is_reported(void **state)
{
    if (!device_unavailable()) {
        skip();
    }
    write_file("a.webp", "RIFF....WEBP");
    tess_world *world = open_scene(
        state, "use: [view]\nentities: {a: {Position: , Sprite: {image: a.webp}}}\n", "");
    const tess_frame *frame;
    assert_refused(world, tess_draw(world, 1, 0, &frame), TESS_ERROR, "a.webp': without SDL");
}

static void sounds_come_once_and_loops_and_music_each_frame(void **state)
{
    write_sound("beep.wav");
    write_sound("tune.wav");
    tess_world *world = open_scene(
        state,
        "format: 2\nuse: [audio]\n"
        "patch: {Music: {track: tune.wav, volume: 0.5, fade: 2}, Volume: {master: 0.5}}\n"
        "entities:\n"
        "  eye: {Position: , Camera: }\n"
        "  fire: {Position: {x: 50}, Sound: {file: beep.wav, range: 100}}\n"
        "systems: [script.lua]\n",
        "return {update = function() sound.play('beep.wav', {volume = 0.25}) end}\n");
    assert_int_equal(frame_at(*state, 1)->sound_count, 2);
    assert_ok(*state, tess_step(world));
    assert_ok(*state, tess_reload(world));
    assert_ok(*state, tess_step(world));
    const tess_frame *frame = frame_at(*state, 1);
    assert_int_equal(frame->sound_count, 4);
    const tess_sound *once = frame->sounds[1];
    assert_true(once->kind == TESS_SOUND_ONCE && once->left == 0.125 && !once->loops);
    const tess_sound *loop = frame->sounds[2];
    assert_true(loop->kind == TESS_SOUND_LOOP && loop->left == 0.125 && loop->right == 0.25);
    assert_int_equal(loop->entity.bits, entity_at(world, "fire").bits);
    const tess_sound *music = frame->sounds[3];
    assert_true(music->kind == TESS_SOUND_MUSIC && music->right == 0.25 && music->fade == 2);
    assert_contains(music->asset->path, "tune.wav");

    fixture_eval(*state, "world:find('fire'):destroy() world.Music.track = ''");
    frame = frame_at(*state, 1);
    assert_true(frame->sound_count == 1 && !frame->sounds[0]->asset);
    fixture_eval(*state, "step(100)");
    assert_int_equal(frame_at(*state, 1)->sound_count, 64 + 1);
}

static void after_a_draw_systems_error_the_rest_is_drawn(void **state)
{
    tess_world *world = open_scene(
        state, "use: [view]\nentities: {a: {Position: , Shape: }}\nsystems: [script.lua]\n",
        "return {phase = 'draw', update = function() error('oops') end}\n");
    const tess_frame *frame;
    assert_refused(world, tess_draw(world, 1, 0, &frame), TESS_ERROR, "oops");
    assert_int_equal(frame->command_count, 1);
    assert_int_equal(tess_draw(world, NAN, 0, &frame), TESS_INVALID_ARGUMENT);
    assert_null(frame);
    assert_int_equal(tess_draw(world, 1.5, 0, &frame), TESS_INVALID_ARGUMENT);
    assert_int_equal(tess_draw(world, 1, -1, &frame), TESS_INVALID_ARGUMENT);
    assert_int_equal(tess_draw(world, 1, 0, NULL), TESS_INVALID_ARGUMENT);
    assert_int_equal(tess_draw(NULL, 1, 0, &frame), TESS_INVALID_ARGUMENT);
}

static const char *call_what_is_for_between_steps(tess_world *world, const tess_block *block)
{
    const tess_frame *frame;
    *(double *)block->user = block->dt;
    assert_int_equal(tess_draw(world, 1, 0, &frame), TESS_BUSY);
    assert_int_equal(tess_input_key(world, "a", 1), TESS_BUSY);
    assert_int_equal(tess_input_action(world, "a", 1), TESS_BUSY);
    assert_int_equal(tess_input_mouse(world, 0, 0), TESS_BUSY);
    assert_int_equal(tess_snapshot_take(world, &(tess_snapshot){0}), TESS_BUSY);
    assert_int_equal(tess_write(world, NO_ENTITY, (tess_id){0}, NULL, 0, NIL), TESS_BUSY);
    return NULL;
}

static void draw_systems_in_c_run_without_a_view(void **state)
{
    double dt = 0;
    tess_world *world = open_scene(state, "components: {A: }\n", "");
    assert_ok(*state, tess_add_system(world, SYSTEM("own", &dt, call_what_is_for_between_steps,
                                                    .phase = TESS_PHASE_DRAW)));
    frame_at(*state, 1);
    assert_true(dt == 0.25);
}

#define ACTIONS "input: {left: [a, pad_left], right: [d, left_stick_right]}\n"
#define SHOW_INPUT "step() print(input.axis('left', 'right'), input.pressed('right'))"

static void actions_hold_their_strength_and_a_tap_is_seen(void **state)
{
    tess_world *world = open_scene(state, "use: [input]\n" ACTIONS, "");
    assert_ok(*state, tess_input_action(world, "right", 0.5));
    assert_string_equal(fixture_eval(*state, SHOW_INPUT), "0.5\ttrue");
    assert_ok(*state, tess_reload(world));
    assert_string_equal(fixture_eval(*state, SHOW_INPUT), "0.5\tfalse");
    assert_ok(*state, tess_input_action(world, "right", 0.25));
    assert_string_equal(fixture_eval(*state, SHOW_INPUT), "0.25\tfalse");
    assert_ok(*state, tess_input_action(world, "right", 0));
    assert_ok(*state, tess_input_action(world, "right", 1));
    assert_ok(*state, tess_input_action(world, "right", 0));
    assert_string_equal(fixture_eval(*state, SHOW_INPUT), "0.0\ttrue");

    assert_refused(world, tess_input_action(world, "rihgt", 1), TESS_NOT_FOUND, "'right'");
    assert_int_equal(tess_input_action(world, "right", 2), TESS_INVALID_ARGUMENT);
    assert_int_equal(tess_input_action(world, "right", NAN), TESS_INVALID_ARGUMENT);
    assert_int_equal(tess_input_action(world, NULL, 1), TESS_INVALID_ARGUMENT);
    assert_int_equal(tess_input_action(NULL, "right", 1), TESS_INVALID_ARGUMENT);

    assert_ok(*state, tess_input_action(world, "left", 1));
    write_file("other.yaml", "components: {A: }\n");
    assert_ok(*state, tess_load(world, "other.yaml"));
    assert_ok(*state, tess_input_action(world, "left", 0));
    assert_refused(world, tess_input_action(world, "left", 1), TESS_NOT_FOUND, "use: [input]");
}

static void keys_go_through_the_bindings(void **state)
{
    tess_world *world = open_scene(state, "use: [input]\n" ACTIONS, "");
    assert_ok(*state, tess_input_key(world, "left_stick_right", 0.625));
    assert_string_equal(fixture_eval(*state, SHOW_INPUT), "0.5\ttrue");
    assert_ok(*state, tess_input_key(world, "a", 1));
    assert_string_equal(fixture_eval(*state, SHOW_INPUT " print(input.any())"), "-0.5\tfalse\na");
    assert_refused(world, tess_input_key(world, "shift", 1), TESS_NOT_FOUND, "'left_shift'");
    assert_int_equal(tess_input_key(world, "a", -1), TESS_INVALID_ARGUMENT);
}

static void a_numbered_gamepad_counts_as_any_gamepad(void **state)
{
    tess_world *world = open_scene(state, "use: [input]\n" ACTIONS, "");
    assert_ok(*state, tess_input_key(world, "pad1_left_stick_right", 0.625));
    assert_ok(*state, tess_input_key(world, "pad3_left_stick_right", 1));
    assert_string_equal(fixture_eval(*state, SHOW_INPUT), "1.0\ttrue");
    assert_ok(*state, tess_input_key(world, "pad3_left_stick_right", 0));
    assert_string_equal(fixture_eval(*state, SHOW_INPUT), "0.5\tfalse");
}

static void input_is_recorded_and_replayed(void **state)
{
    Fixture *fixture = *state;
    tess_world *world = open_scene(
        state, "use: [input]\n" ACTIONS "resources: {Sum: {n: float}}\nsystems: [script.lua]\n",
        "return {update = function()\n"
        "  world.Sum.n = world.Sum.n + input.axis('left', 'right') + input.mouse()\n"
        "end}\n");
    assert_ok(fixture, tess_record(world, "run.yaml"));
    assert_ok(fixture, tess_input_action(world, "right", 1.0 / 3));
    assert_ok(fixture, tess_input_mouse(world, 10, 0));
    assert_string_equal(fixture_eval(fixture, "step() print(world.Sum.n)"), "10.333");
    assert_ok(fixture, tess_record(world, NULL));
    tess_world_destroy(world);
    assert_int_equal(tess_world_create(&fixture->options, &fixture->world), TESS_OK);
    assert_ok(fixture, tess_replay(fixture->world, "run.yaml", NULL));
    assert_ok(fixture, tess_load(fixture->world, "scene.yaml"));
    assert_string_equal(fixture_eval(fixture, "step() print(world.Sum.n)"), "10.333");
}

static void the_mouse_points_through_the_last_frames_camera(void **state)
{
    tess_world *world = open_scene(state,
                                   "use: [view, input]\n" WINDOW
                                   "entities: {eye: {Position: {x: 1000}, Camera: {zoom: 2}}}\n",
                                   "");
    const tess_frame *frame = frame_at(*state, 1);
    assert_true(frame->zoom == 2);
    assert_point(frame->shift, -1900, 50);
    assert_ok(*state, tess_input_mouse(world, 120, 40));
    assert_string_equal(fixture_eval(*state, "step() print(input.mouse())"),
                        "1010.0\t-5.0\t120.0\t40.0");
    assert_int_equal(tess_input_mouse(world, INFINITY, 0), TESS_INVALID_ARGUMENT);
}

#define BYTES(text) text, sizeof(text) - 1

static void image_sizes_are_read_from_whole_headers_only(void **state)
{
    (void)state;
    const struct {
        const char *bytes;
        size_t length;
    } headers[] = {
        {BYTES("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\2\0\0\0\3")},
        {BYTES("GIF89a\2\1\3\0")},
        {BYTES("BM\0\0\0\0\0\0\0\0\0\0\0\0\x28\0\0\0\2\1\0\0\xfd\xff\xff\xff")},
        {BYTES("BM\0\0\0\0\0\0\0\0\0\0\0\0\x0c\0\0\0\2\1\3\0\1\0\x18\0")},
        {BYTES("\xff\xd8\xff\xc4\0\4\0\0\xff\xff\xc2\0\x11\x08\0\3\1\2")},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        for (size_t length = 1; length <= headers[i].length; length++) {
            char *exact = malloc(length); /* So that a sanitizer sees a read past its end. */
            assert_non_null(exact);
            ImageSize size = image_size_of(memcpy(exact, headers[i].bytes, length), length);
            free(exact);
            assert_int_equal(size.width, length == headers[i].length ? 258 : 0);
            assert_int_equal(size.height, length == headers[i].length ? 3 : 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(commands_come_in_the_order_of_painting),
        FIXTURE_TEST(places_are_interpolated),
        FIXTURE_TEST(tiles_come_as_images_and_an_edit_changes_their_id),
        FIXTURE_TEST(without_sdl_an_image_of_unknown_size_is_reported),
        FIXTURE_TEST(sounds_come_once_and_loops_and_music_each_frame),
        FIXTURE_TEST(after_a_draw_systems_error_the_rest_is_drawn),
        FIXTURE_TEST(draw_systems_in_c_run_without_a_view),
        FIXTURE_TEST(actions_hold_their_strength_and_a_tap_is_seen),
        FIXTURE_TEST(keys_go_through_the_bindings),
        FIXTURE_TEST(a_numbered_gamepad_counts_as_any_gamepad),
        FIXTURE_TEST(input_is_recorded_and_replayed),
        FIXTURE_TEST(the_mouse_points_through_the_last_frames_camera),
        FIXTURE_TEST(image_sizes_are_read_from_whole_headers_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
