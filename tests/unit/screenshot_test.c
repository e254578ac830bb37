/* What the view draws, checked in the pixels of screenshots. */
#include "modules/view/sdl/text_runs.h"
#include "support/pixels.h"

#include <SDL_image.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

enum {
    SIDE = 100
};

static uint32_t pixels[SIDE][SIDE];

#define assert_pixel(x, y, color) assert_int_equal(pixels[y][x], color)

static void shoot(const Fixture *fixture)
{
    assert_ok(fixture, tess_screenshot(fixture->world, "shot.png"));
    SDL_Surface *shot = IMG_Load("shot.png");
    assert_non_null(shot);
    assert_true(shot->w == SIDE && shot->h == SIDE);
    SDL_ConvertPixels(SIDE, SIDE, shot->format->format, shot->pixels, shot->pitch,
                      SDL_PIXELFORMAT_RGB888, pixels, sizeof pixels[0]);
    SDL_FreeSurface(shot);
    for (int i = 0; i < SIDE * SIDE; i++) {
        pixels[i / SIDE][i % SIDE] &= 0xffffff;
    }
}

static void write_drawing(const char *statements)
{
    char text[1024];
    snprintf(text, sizeof text, "return {phase = 'draw', update = function()\n%s\nend}\n",
             statements);
    write_file("draw.lua", text);
}

/* The entities start on line 5, and the statements on line 2. */
static void show(Fixture *fixture, const char *entities, const char *statements)
{
    char text[2048];
    snprintf(text, sizeof text,
             "use: [view]\npatch: {Window: {width: 100, height: 100}}\nsystems: [draw.lua]\n"
             "entities:\n%s",
             entities);
    write_file("scene.yaml", text);
    write_drawing(statements);
    write_sheet("sheet.png", 10, 2, (const uint32_t[]){RED, GREEN, BLUE, YELLOW}, 4);
    fixture_load(fixture, "scene.yaml");
    shoot(fixture);
}

/* The smallest rectangle around all that isn't black. */
static SDL_Rect ink(void)
{
    SDL_Rect found = {0};
    for (int i = 0; i < SIDE * SIDE; i++) {
        if (pixels[i / SIDE][i % SIDE] != BLACK) {
            SDL_UnionRect(&found, &(SDL_Rect){i % SIDE, i / SIDE, 1, 1}, &found);
        }
    }
    return found;
}

static void assert_ink(int x, int y, int width, int height)
{
    SDL_Rect found = ink();
    assert_int_equal(found.x, x);
    assert_int_equal(found.y, y);
    assert_int_equal(found.w, width);
    assert_int_equal(found.h, height);
}

static void shapes_are_centred_and_turn_clockwise(void **state)
{
    show(*state,
         "  a: {Position: {x: 50, y: 40}, Shape: {width: 60, height: 10, color: '#ff0000'}}", "");
    assert_ink(20, 35, 60, 10);
    fixture_eval(*state, "world:find('a').Position.angle = 45");
    shoot(*state);
    assert_pixel(65, 55, RED);
    assert_pixel(65, 25, BLACK);
    fixture_eval(*state, "world:find('a').Shape.kind = 'circle'");
    shoot(*state);
    assert_ink(34, 24, 32, 32);
    assert_pixel(50, 40, RED);
    assert_pixel(36, 26, BLACK);
}

static void layers_order_components_and_draw_calls_alike(void **state)
{
    show(*state,
         "  top: {Position: {x: 50, y: 50}, Shape: {width: 10, color: '#ff0000', layer: 2}}\n"
         "  low: {Position: {x: 50, y: 50}, Shape: {width: 60, color: '#0000ff', layer: -1}}\n",
         "draw.screen(function() draw.rect(48, 40, 4, 2, '#ff00ff', {layer = -9}) end)\n"
         "draw.rect(0, 40, 100, 2, '#ffff00')\n"
         "draw.rect(30, 0, 40, 100, '#00ff00', {layer = 0})");
    assert_pixel(50, 50, RED);
    assert_pixel(35, 50, GREEN);
    assert_pixel(25, 50, BLUE);
    assert_pixel(46, 40, YELLOW);
    assert_pixel(50, 40, 0xff00ff);
}

static void translucent_colors_blend_with_the_background(void **state)
{
    show(*state, "", "draw.rect(0, 0, 50, 50, '#ff000080')");
    fixture_eval(*state, "world.Window.background = '#0000ff'");
    shoot(*state);
    assert_pixel(70, 70, BLUE);
    assert_in_range(pixels[10][10] >> 16, 0x7e, 0x81);
    assert_in_range(pixels[10][10] & 0xff, 0x7e, 0x81);
}

static void sprites_show_their_frame_flipped_offset_or_not_at_all(void **state)
{
    show(*state, "  a: {Position: {x: 50, y: 50}, Sprite: {image: sheet.png, offset_x: 20}}", "");
    assert_ink(60, 40, 20, 20);
    assert_pixel(62, 42, RED);
    fixture_eval(*state, "s = world:find('a').Sprite; s.flip = true");
    shoot(*state);
    assert_ink(20, 40, 20, 20);
    assert_pixel(22, 42, GREEN);
    fixture_eval(*state, "s.frame_width, s.frame_height, s.frame = 10, 10, 2");
    shoot(*state);
    assert_ink(25, 45, 10, 10);
    assert_pixel(25, 45, BLUE);
    fixture_eval(*state, "s.visible = false");
    shoot(*state);
    assert_ink(0, 0, 0, 0);
}

static void the_camera_moves_and_zooms_all_but_the_screen(void **state)
{
    show(*state,
         "  eye: {Position: {x: 1000, y: 1000}, Camera: {zoom: 2}}\n"
         "  a: {Position: {x: 1010, y: 1000}, Shape: {width: 4, height: 4, color: '#ff0000'}}\n",
         "draw.screen(function() draw.rect(0, 0, 5, 5, '#0000ff') end)\n"
         "draw.rect(990, 1010, 5, 5, '#00ff00')");
    assert_ink(0, 0, 74, 80);
    assert_pixel(66, 46, RED);
    assert_pixel(30, 70, GREEN);
    assert_pixel(4, 4, BLUE);
    assert_pixel(5, 5, BLACK);
}

static void parallax_shows_a_share_of_the_cameras_movement(void **state)
{
    show(*state,
         "  eye: {Position: {x: 90, y: 50}, Camera: }\n"
         "  hill: {Position: {x: 50, y: 50}, Sprite: {image: sheet.png, parallax: 0.25}}\n",
         "");
    assert_ink(30, 40, 20, 20);
}

static void draw_calls_put_things_where_the_manual_says(void **state)
{
    show(*state, "", "draw.rect(10, 20, 30, 40, '#ff0000', {outline = 2})");
    assert_ink(10, 20, 30, 40);
    assert_pixel(11, 30, RED);
    assert_pixel(12, 30, BLACK);
    show(*state, "", "draw.circle(50, 50, 30, '#ff0000', {outline = 6})");
    assert_pixel(77, 52, RED);
    assert_pixel(70, 50, BLACK);
    show(*state, "", "draw.line(10, 10, 90, 90, '#00ff00', {width = 4})");
    assert_pixel(70, 70, GREEN);
    assert_pixel(70, 60, BLACK);
    show(*state, "",
         "draw.image('sheet.png', 5, 6, {frame = 3, frame_width = 10, frame_height = 10,\n"
         "  scale = 3, color = '#00ffff'})");
    assert_ink(5, 6, 30, 30);
    assert_pixel(34, 35, GREEN);
}

static void text_is_centred_as_a_component_and_aligned_when_drawn(void **state)
{
    show(*state, "  a: {Position: {x: 50, y: 50}, Text: {text: \"HH\\nHH\", size: 24}}", "");
    SDL_Rect found = ink();
    assert_in_range(found.x + found.w / 2, 48, 52);
    assert_in_range(found.y + found.h / 2, 46, 54);
    assert_in_range(found.h, 40, 56);
    show(*state, "", "draw.text(88, 60, 10, nil, {align = 'right'})");
    found = ink();
    assert_in_range(found.x + found.w, 57, 60);
    assert_in_range(found.y, 10, 18);
}

static void text_takes_the_font_that_the_scene_names(void **state)
{
    glob_t found = {0};
    glob("/usr/share/fonts/*/DejaVuSansMono.ttf", 0, NULL, &found);
    glob("/usr/share/fonts/*/*/DejaVuSansMono.ttf", GLOB_APPEND, NULL, &found);
    assert_true(found.gl_pathc > 0);
    assert_int_equal(symlink(found.gl_pathv[0], "wide.ttf"), 0);
    globfree(&found);
    show(*state, "", "draw.text('iiiiii', 0, 0)");
    int narrow = ink().w;
    fixture_eval(*state, "world.Window.font = 'wide.ttf'");
    shoot(*state);
    assert_true(narrow > 0 && ink().w > narrow * 3 / 2);
}

static void tint_fades_an_image_that_has_no_alpha(void **state)
{
    SDL_Surface *opaque = SDL_CreateRGBSurfaceWithFormat(0, 10, 10, 24, SDL_PIXELFORMAT_RGB24);
    SDL_FillRect(opaque, NULL, SDL_MapRGB(opaque->format, 255, 0, 0));
    assert_int_equal(SDL_SaveBMP(opaque, "opaque.bmp"), 0);
    SDL_FreeSurface(opaque);
    show(*state, "", "draw.image('opaque.bmp', 0, 0, {color = '#ffffff80'})");
    assert_in_range(pixels[5][5] >> 16, 0x7e, 0x81);
}

static void tga_file_is_read(void **state)
{
    /* Two pixels of 24 bits, not compressed. */
    static const uint8_t tga[] = {0, 0, 2, [12] = 2, 0, 1, 0, 24, 0, 0, 0, 255, 255, 0, 0};
    SDL_RWops *file = SDL_RWFromFile("old.TGA", "wb");
    assert_int_equal(SDL_RWwrite(file, tga, sizeof tga, 1), 1);
    SDL_RWclose(file);
    show(*state, "", "draw.image('old.TGA', 0, 0)");
    assert_pixel(0, 0, RED);
    assert_pixel(1, 0, BLUE);
}

static void image_wider_than_any_texture_is_drawn_whole_or_by_frame(void **state)
{
    static uint32_t colors[4000];
    colors[818] = RED;
    colors[819] = GREEN; /* From 8,190 to 8,200, and so on two tiles. */
    colors[820] = BLUE;
    colors[3999] = YELLOW;
    write_sheet("strip.png", 10, COUNT_OF(colors), colors, COUNT_OF(colors));
    show(*state, "",
         "draw.image('strip.png', -8180, 0)\n"
         "draw.image('strip.png', 0, 20, {frame = 3999, frame_width = 10})\n"
         "draw.image('strip.png', 0, 40, {frame = 204, frame_width = 40, flip = true})\n"
         "draw.image('strip.png', 50, 70, {frame = 204, frame_width = 40, angle = 90})");
    for (int x = 0; x < 30; x++) {
        assert_pixel(x, 5, colors[818 + x / 10]);
    }
    assert_pixel(5, 25, YELLOW);
    for (int i = 0; i < 20; i++) {
        assert_pixel(i, 45, colors[819 - i / 10]);
    }
    assert_pixel(70, 80, RED);
    assert_pixel(70, 86, GREEN);
    assert_pixel(70, 93, GREEN);
}

static SDL_Rect ink_of(Fixture *fixture, const char *text)
{
    char statement[256];
    snprintf(statement, sizeof statement, "draw.text('%s', 5, 30, nil, {size = 32})", text);
    show(fixture, "", statement);
    return ink();
}

static void tall_accents_leave_their_letters_on_the_baseline(void **state)
{
    static const char *const texts[] = {"\\u{1EA8}", "H\\u{1EB2} H", "H\\u{302}\\u{303}\\u{301}"};
    SDL_Rect plain = ink_of(*state, "H");
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        SDL_Rect tall = ink_of(*state, texts[i]);
        assert_true(tall.y < 30);
        assert_int_equal(tall.y + tall.h, plain.y + plain.h);
    }
}

static int gaps_in_ink(void)
{
    SDL_Rect found = ink();
    int gaps = 0;
    for (int x = found.x; x < found.x + found.w; x++) {
        uint32_t column = BLACK;
        for (int y = 0; y < SIDE; y++) {
            column |= pixels[y][x];
        }
        gaps += column == BLACK;
    }
    return gaps;
}

static void arabic_is_joined_and_goes_from_right_to_left(void **state)
{
    SDL_Rect word = ink_of(*state, "\\u{644}\\u{628}\\u{628}\\u{628}");
    assert_int_equal(gaps_in_ink(), 0);
    /* Its first letter is the only tall one. */
    for (int x = word.x; x < word.x + word.w * 2 / 3; x++) {
        assert_pixel(x, word.y + 2, BLACK);
    }
}

static void assert_runs(const char *line, const char *expected)
{
    Memory memory = {0};
    TextRuns runs = {0};
    char found[256] = "";
    assert_true(text_runs_split(&runs, &memory, line, strlen(line)));
    for (uint32_t i = 0; i < runs.all.count; i++) {
        SDL_strlcat(found, text_run_is_right_to_left(&runs.all.items[i]) ? "<" : ">", sizeof found);
        SDL_strlcat(found, runs.all.items[i].text, sizeof found);
    }
    text_runs_free(&runs);
    assert_string_equal(found, expected);
}

#define ALEF "\u05d0"
#define BET "\u05d1"

static void runs_of_both_directions_are_put_in_order(void **state)
{
    (void)state;
    assert_runs("", "");
    assert_runs("hp: 3/10\t\xff", ">hp: >3/10 >\ufffd");
    assert_runs("to " ALEF " " BET ", go", ">to <" BET "<" ALEF " >, >go");
    assert_runs(ALEF ": 1,250 " BET "!", "<" BET "!< >1,250<" ALEF ": ");
    assert_runs(ALEF " New York " BET, "<" BET "< >New >York<" ALEF " ");
}

static void word_wider_than_the_atlas_is_drawn_to_its_end(void **state)
{
    show(*state, "", "draw.text('..I', 100, -100, nil, {size = 200, align = 'right'})");
    SDL_Rect end = ink();
    assert_true(end.h > 50);
    show(*state, "",
         "draw.text(('W'):rep(30) .. '..I', 100, -100, nil, {size = 200, align = 'right'})");
    assert_in_range(ink().x + ink().w, end.x + end.w - 1, end.x + end.w + 1);
    assert_int_equal(ink().h, end.h);
}

static void more_sizes_than_the_atlas_holds_are_all_drawn(void **state)
{
    show(*state, "",
         "draw.circle(90, 10, 5, '#0000ff')\n"
         "for r = 60, 127, 0.25 do draw.circle(20 - r, 50, r, '#ff0000') end\n"
         "draw.circle(90, 90, 5, '#00ff00')");
    assert_pixel(90, 10, BLUE);
    assert_pixel(90, 90, GREEN);
    assert_pixel(85, 85, BLACK);
    assert_pixel(18, 50, RED);
}

static void enormous_things_are_drawn_and_impossible_ones_left_out(void **state)
{
    show(*state, "  a: {Position: , Shape: , Sprite: {image: sheet.png}, Text: {text: x}}",
         "draw.circle(50, 50, 1e7, '#0000ff')\n"
         "draw.line(-1e9, -1e9, 1e9, 1e9, '#ff0000', {width = 6})\n"
         "draw.rect(0, 0, 0, 1e308); draw.circle(1e308, 0, 1e308); draw.text('', 0, 0)\n"
         "draw.text('x\\xff', 0, 0, nil, {size = 1e300})");
    fixture_eval(*state, "world:find('a').Position.x = 0/0");
    shoot(*state);
    assert_pixel(80, 20, BLUE);
    assert_pixel(30, 30, RED);
}

static void saved_image_reloads_and_a_corrupt_one_leaves_the_old(void **state)
{
    Fixture *fixture = *state;
    show(fixture, "  a: {Position: {x: 50, y: 50}, Sprite: {image: sheet.png}}", "");
    write_sheet("sheet.png", 30, 1, (const uint32_t[]){GREEN}, 1);
    assert_ok(fixture, tess_reload(fixture->world));
    write_file("sheet.png", "\x89PNG and no more");
    assert_int_equal(tess_reload(fixture->world), TESS_ERROR);
    assert_contains(tess_error(fixture->world),
                    "scene.yaml:5:49: error: can't read the image 'sheet.png'");
    shoot(fixture);
    assert_ink(35, 35, 30, 30);
    assert_pixel(40, 40, GREEN);
}

static void image_that_only_a_script_names_reloads_too(void **state)
{
    Fixture *fixture = *state;
    show(fixture, "", "draw.image('sheet.png', 0, 0)");
    write_sheet("sheet.png", 30, 1, (const uint32_t[]){GREEN}, 1);
    assert_ok(fixture, tess_reload(fixture->world));
    assert_int_equal(unlink("sheet.png"), 0);
    assert_int_equal(tess_reload(fixture->world), TESS_ERROR);
    assert_contains(tess_error(fixture->world), "draw.lua:2:13: error: can't read the image");
    shoot(fixture);
    assert_pixel(25, 25, GREEN);
    write_drawing("");
    assert_ok(fixture, tess_reload(fixture->world));
}

static void frame_outside_the_sheet_is_an_error_at_its_line(void **state)
{
    Fixture *fixture = *state;
    show(fixture, "  a: {Position: , Sprite: {image: sheet.png, frame_width: 10}}", "");
    fixture_eval(fixture, "world:find('a').Sprite.frame = 2");
    assert_int_equal(tess_screenshot(fixture->world, "shot.png"), TESS_ERROR);
    assert_contains(tess_error(fixture->world),
                    "scene.yaml:5:19: error: there is no frame 2 in 'sheet.png': at 20 by 20 it "
                    "holds 2 of 10 by 20, numbered from 0");
    write_file("clip.yaml", "use: [view]\nprefabs:\n  A:\n    Position:\n"
                            "    Sprite: {image: sheet.png}\n"
                            "    Animation: {clips: {run: {frames: [0, 1]}}}\n");
    assert_int_equal(tess_load(fixture->world, "clip.yaml"), TESS_ERROR);
    assert_contains(tess_error(fixture->world), "clip.yaml:6:24: error: there is no frame 1");
}

static void corrupt_sound_is_refused_at_the_line_that_plays_it(void **state)
{
    Fixture *fixture = *state;
    write_sound("beep.wav", 1000);
    show(fixture, "", "sound.play('beep.wav')");
    write_file("beep.wav", "RIFF and no more");
    assert_int_equal(tess_reload(fixture->world), TESS_ERROR);
    assert_contains(tess_error(fixture->world), "draw.lua:2:13: error: can't read the sound");
    shoot(fixture);
}

static void draw_system_cannot_change_the_world(void **state)
{
    static const char *const attempts[] = {
        "e.Position.x = 1",
        "e.Shape.layer = 1",
        "e.Animation.clips.x = {}",
        "e:destroy()",
        "e:add('Camera')",
        "e:remove('Shape')",
        "e.parent = nil",
        "world:spawn{}",
        "world.Window.width = 5",
        "world.paused = true",
        "world:restart()",
        "world:quit()",
        "world:save('slot')",
        "e:emit('AnimationChanged')",
        "world:system('draw').enabled = false",
    };
    Fixture *fixture = *state;
    show(fixture, "  a: {Position: , Shape: , Sprite: , Animation: }", "");
    for (size_t i = 0; i < COUNT_OF(attempts); i++) {
        char statements[128];
        snprintf(statements, sizeof statements, "local e = world:find('a'); %s", attempts[i]);
        write_drawing(statements);
        assert_ok(fixture, tess_reload(fixture->world));
        assert_int_equal(tess_screenshot(fixture->world, "shot.png"), TESS_ERROR);
        assert_contains(tess_error(fixture->world), "a draw system can't change the world");
    }
}

static void drawing_leaves_the_hash_and_the_worlds_generator_alone(void **state)
{
    Fixture *fixture = *state;
    show(fixture, "  a: {Position: }", "");
    write_file("draw.lua", "return {phase = 'draw', aspect = {'Position'}, start = print,\n"
                           "  each = function() print(math.random(9, 9)) end}");
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture, "before = hash()");
    shoot(fixture);
    assert_contains(buffer_string(&fixture->said), "9\n");
    assert_string_equal(fixture_eval(fixture, "hash() == before"), "true");
    assert_string_equal(fixture_eval(fixture, "math.random(9, 9); return hash() == before"),
                        "false");
}

/* The crowd is far away, and is there so that the view culls. */
static void what_is_disabled_is_not_drawn_and_is_no_camera(void **state)
{
    Fixture *fixture = *state;
    show(fixture,
         "  crowd: {count: 3000, Position: {x: 9000}, Shape: }\n"
         "  eye: {enabled: false, Position: {x: 60, y: 50}, Camera: }\n"
         "  cart:\n"
         "    enabled: false\n"
         "    children: {load: {Position: {x: 50, y: 50}, Shape: {width: 10, height: 10}}}\n",
         "");
    for (int frame = 0; frame < 3; frame++) {
        fixture_eval(fixture, "step()");
        shoot(fixture);
        assert_ink(0, 0, 0, 0);
    }
    fixture_eval(fixture, "world:find('cart').enabled = true");
    shoot(fixture);
    assert_ink(45, 45, 10, 10);
    fixture_eval(fixture, "world:find('eye').enabled = true");
    shoot(fixture);
    assert_ink(35, 45, 10, 10);
    fixture_eval(fixture, "world:find('cart').enabled = false");
    shoot(fixture);
    assert_ink(0, 0, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(what_is_disabled_is_not_drawn_and_is_no_camera),
        FIXTURE_TEST(shapes_are_centred_and_turn_clockwise),
        FIXTURE_TEST(layers_order_components_and_draw_calls_alike),
        FIXTURE_TEST(translucent_colors_blend_with_the_background),
        FIXTURE_TEST(sprites_show_their_frame_flipped_offset_or_not_at_all),
        FIXTURE_TEST(the_camera_moves_and_zooms_all_but_the_screen),
        FIXTURE_TEST(parallax_shows_a_share_of_the_cameras_movement),
        FIXTURE_TEST(draw_calls_put_things_where_the_manual_says),
        FIXTURE_TEST(text_is_centred_as_a_component_and_aligned_when_drawn),
        FIXTURE_TEST(text_takes_the_font_that_the_scene_names),
        FIXTURE_TEST(tint_fades_an_image_that_has_no_alpha),
        FIXTURE_TEST(tga_file_is_read),
        FIXTURE_TEST(image_wider_than_any_texture_is_drawn_whole_or_by_frame),
        FIXTURE_TEST(tall_accents_leave_their_letters_on_the_baseline),
        FIXTURE_TEST(arabic_is_joined_and_goes_from_right_to_left),
        FIXTURE_TEST(runs_of_both_directions_are_put_in_order),
        FIXTURE_TEST(word_wider_than_the_atlas_is_drawn_to_its_end),
        FIXTURE_TEST(more_sizes_than_the_atlas_holds_are_all_drawn),
        FIXTURE_TEST(enormous_things_are_drawn_and_impossible_ones_left_out),
        FIXTURE_TEST(saved_image_reloads_and_a_corrupt_one_leaves_the_old),
        FIXTURE_TEST(image_that_only_a_script_names_reloads_too),
        FIXTURE_TEST(frame_outside_the_sheet_is_an_error_at_its_line),
        FIXTURE_TEST(corrupt_sound_is_refused_at_the_line_that_plays_it),
        FIXTURE_TEST(draw_system_cannot_change_the_world),
        FIXTURE_TEST(drawing_leaves_the_hash_and_the_worlds_generator_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
