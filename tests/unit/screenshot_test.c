/* What the view draws, checked in the pixels of screenshots. */
#include "modules/view/sdl/text_runs.h"
#include "support/pixels.h"

#include <SDL_image.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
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

static void link_fixed_width_font(const char *name)
{
    glob_t found = {0};
    glob("/usr/share/fonts/*/DejaVuSansMono.ttf", 0, NULL, &found);
    glob("/usr/share/fonts/*/*/DejaVuSansMono.ttf", GLOB_APPEND, NULL, &found);
    assert_true(found.gl_pathc > 0);
    assert_int_equal(symlink(found.gl_pathv[0], name), 0);
    globfree(&found);
}

static void text_takes_the_font_that_the_scene_names(void **state)
{
    link_fixed_width_font("wide.ttf");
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

static void alpha_fades_each_component_and_each_call(void **state)
{
    show(*state,
         "  a: {Position: {x: 10, y: 10}, Shape: {width: 9, height: 9, alpha: 0.5}}\n"
         "  b: {Position: {x: 30, y: 10}, Sprite: {image: sheet.png, alpha: 0.5}}\n"
         "  c: {Position: {x: 70, y: 20}, Text: {text: █, size: 30, alpha: 0.5}}\n",
         "local half = {alpha = 0.5}\n"
         "draw.rect(0, 50, 9, 9, '#ffffff80', half)\n"
         "draw.circle(20, 55, 5, nil, half)\n"
         "draw.line(30, 55, 40, 55, nil, {alpha = 0.5, width = 4})\n"
         "draw.image('sheet.png', 50, 50, half)\n"
         "draw.polygon({{0, 70}, {20, 70}, {0, 90}}, nil, half)\n"
         "draw.text('█', 75, 60, nil, {alpha = 0.5, size = 30})");
    const SDL_Point halves[] = {{10, 10}, {25, 5},  {70, 20}, {20, 55},
                                {35, 55}, {55, 55}, {4, 74},  {85, 78}};
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        assert_in_range(pixels[halves[i].y][halves[i].x] >> 16, 0x7e, 0x81);
    }
    assert_in_range(pixels[55][5] >> 16, 0x3e, 0x41);
    fixture_eval(*state, "world:find('a').Shape.alpha = 7; world:find('b').Sprite.alpha = -1");
    shoot(*state);
    assert_pixel(10, 10, 0xffffff);
    assert_pixel(25, 5, BLACK);
}

static void sprites_are_tinted_and_scaled_and_mirrored_about_their_position(void **state)
{
    show(*state,
         "  a: {Position: {x: 50, y: 50},\n"
         "      Sprite: {image: sheet.png, offset_x: 5, offset_y: -10, scale_x: 3, scale_y: 2}}\n",
         "");
    assert_ink(35, 10, 60, 40);
    assert_pixel(40, 15, RED);
    fixture_eval(*state, "s = world:find('a').Sprite; s.flip_y = true");
    shoot(*state);
    assert_ink(35, 50, 60, 40);
    assert_pixel(40, 55, BLUE);
    fixture_eval(*state, "s.scale_x, s.scale_y, s.color = -3, -2, '#00ffff'");
    shoot(*state);
    assert_pixel(10, 15, GREEN);
    assert_pixel(60, 15, BLACK); /* Red, with no red let through. */
    assert_pixel(10, 45, GREEN); /* Yellow, likewise. */
    assert_pixel(60, 45, BLUE);
}

static void lower_bottom_edge_is_in_front_within_a_layer(void **state)
{
    show(*state,
         "  tall: {Position: {x: 50, y: 40}, Shape: {height: 60, color: '#0000ff', sort_y: true}}\n"
         "  small: {Position: {x: 50, y: 55},\n"
         "          Sprite: {image: sheet.png, frame_width: 10, frame_height: 10, sort_y: true}}\n"
         "  floor: {Position: {x: 50, y: 60}, Sprite: {image: sheet.png, frame_width: 10,\n"
         "          frame_height: 10, frame: 1, scale_x: 9, scale_y: 7}}\n",
         "draw.rect(0, 30, 100, 2, '#ffff00', {layer = 0})");
    assert_pixel(50, 55, BLUE); /* Its centre is higher, and it is a shape. */
    assert_pixel(20, 55, GREEN);
    assert_pixel(50, 30, YELLOW);
    fixture_eval(*state, "s = world:find('small').Sprite; s.offset_y = 11");
    shoot(*state);
    assert_pixel(50, 66, RED);
    fixture_eval(*state, "s.offset_y, s.layer = 0, 1");
    shoot(*state);
    assert_pixel(50, 55, RED);
}

static void polygon_may_be_concave_and_its_outline_is_inside_it(void **state)
{
    static const char corners[] = "local u = {{10, 10}, {30, 10}, {30, 60}, {70, 60}, {70, 10},\n"
                                  "           {x = 90, y = 10}, {90, 90}, {10, 90}}\n";
    char text[512];
    snprintf(text, sizeof text, "%sdraw.polygon(u, '#ff0000')", corners);
    show(*state, "", text);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            bool in_box = x >= 10 && x < 90 && y >= 10 && y < 90;
            assert_pixel(x, y, in_box && !(x >= 30 && x < 70 && y < 60) ? RED : BLACK);
        }
    }
    snprintf(text, sizeof text, "%sdraw.polygon(u, nil, {outline = 3, alpha = 0.5})", corners);
    show(*state, "", text);
    assert_ink(10, 10, 80, 80);
    assert_pixel(13, 50, BLACK);
    assert_pixel(50, 59, BLACK);
    assert_int_not_equal(pixels[50][12], BLACK);
    assert_pixel(11, 11, pixels[50][12]); /* Where two edges meet it is no darker. */
    assert_pixel(28, 61, pixels[50][12]);
}

static void thick_outline_of_a_circle_is_even(void **state)
{
    show(*state, "", "draw.circle(50, 50, 45, nil, {outline = 35, alpha = 0.5})");
    uint32_t grey = pixels[50][20];
    assert_int_not_equal(grey, BLACK);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            double distance = hypot(x - 49.5, y - 49.5);
            if (fabs(distance - 10) > 0.5 && fabs(distance - 45) > 0.5) {
                assert_pixel(x, y, distance > 10 && distance < 45 ? grey : BLACK);
            }
        }
    }
}

static void polygon_follows_the_camera_and_may_be_enormous(void **state)
{
    show(*state, "  eye: {Position: , Camera: {zoom: 2}}\n",
         "draw.polygon({{-1e12, 20}, {1e12, 20}, {0, 1e12}}, '#0000ff')\n"
         "draw.polygon({world:find('eye').Position, {10, 0}, {10, 10}, {0, 10}}, '#ff0000')");
    assert_ink(0, 50, 100, 50);
    assert_pixel(69, 69, RED);
    assert_pixel(70, 69, BLACK);
    assert_pixel(0, 89, BLACK);
    assert_pixel(0, 90, BLUE);
}

static void assert_same_picture(Fixture *fixture, const char *entities, const char *statements)
{
    static uint32_t expected[SIDE][SIDE];
    assert_true(ink().w > 0);
    memcpy(expected, pixels, sizeof expected);
    show(fixture, entities, statements);
    assert_memory_equal(pixels, expected, sizeof expected);
}

static void text_wraps_between_words_and_then_within_them(void **state)
{
    link_fixed_width_font("mono.ttf"); /* At size 10, each letter is 6 pixels wide. */
    show(*state, "",
         "draw.text('one two\\nthree\\nwell-\\nknown\\n\\nabcdefg\\nhi j', 9, 0, nil,\n"
         "          {size = 10, font = 'mono.ttf'})");
    assert_same_picture(*state, "",
                        "draw.text('one two   three well-known\\n\\nabcdefghi j', 9, 0, nil,\n"
                        "          {size = 10, font = 'mono.ttf', width = 45})");
}

static void text_component_is_aligned_and_wrapped_as_a_call_is(void **state)
{
    show(*state, "", "draw.text('wide\\ni', 60, 30, nil, {align = 'right'})");
    assert_same_picture(
        *state, "  a: {Position: {x: 60, y: 50}, Text: {text: wide i, width: 40, align: right}}\n",
        "");
    show(*state, "", "draw.text('wide\\ni', 60, 30)");
    assert_same_picture(
        *state, "  a: {Position: {x: 60, y: 50}, Text: {text: wide i, width: 40, align: left}}\n",
        "");
}

static void each_text_has_its_own_font(void **state)
{
    link_fixed_width_font("mono.ttf");
    show(*state, "  a: {Position: {x: 50, y: 20}, Text: {text: iiii}}\n", "");
    int narrow = ink().w;
    show(*state,
         "  a: {Position: {x: 50, y: 20}, Text: {text: iiii}}\n"
         "  b: {Position: {x: 50, y: 70}, Text: {text: iiii, font: mono.ttf}}\n",
         "");
    assert_true(ink().w > narrow * 3 / 2);
    memset(pixels[SIDE / 2], 0, sizeof pixels / 2);
    assert_int_equal(ink().w, narrow);
}

static void measure_gives_the_size_that_is_drawn(void **state)
{
    show(*state, "", "draw.text('█ AV █\\n█', 0, 0, nil, {size = 20})");
    char expected[64];
    assert_in_range(ink().h, 48, 50);
    snprintf(expected, sizeof expected, "%d.0\t50.0", ink().w);
    assert_string_equal(fixture_eval(*state, "draw.measure('█ AV █\\n█', {size = 20})"), expected);
}

static void trimmed_frame_lies_where_it_was_drawn(void **state)
{
    write_file("hero.json",
               "{\"frames\": [{\"frame\": {\"x\": 10, \"y\": 0, \"w\": 10, \"h\": 20},\n"
               "  \"spriteSourceSize\": {\"x\": 4, \"y\": 6, \"w\": 10, \"h\": 20},\n"
               "  \"sourceSize\": {\"w\": 40, \"h\": 60}}],\n"
               " \"meta\": {\"image\": \"sheet.png\"}}\n");
    show(*state, "  a: {Position: {x: 50, y: 50}, Sprite: {sheet: hero.json}}\n", "");
    assert_ink(34, 26, 10, 20);
    assert_pixel(36, 28, GREEN);
    assert_pixel(36, 44, YELLOW);
    fixture_eval(*state, "s = world:find('a').Sprite; s.flip, s.flip_y = true, true");
    shoot(*state);
    assert_ink(56, 54, 10, 20);
    assert_pixel(58, 56, YELLOW);
    fixture_eval(*state, "s.flip, s.flip_y, s.scale_x = false, false, 2\n"
                         "world:find('a').Position.angle = 180");
    shoot(*state);
    assert_ink(62, 54, 20, 20);
}

static void write_one_frame(int x)
{
    char text[256];
    snprintf(text, sizeof text,
             "{\"meta\": {\"image\": \"C:\\\\art\\\\sheet.png\"},\n"
             " \"frames\": {\"a\": {\"frame\": {\"x\": %d, \"y\": 0, \"w\": 10, \"h\": 10}}}}\n",
             x);
    write_file("hero.json", text);
}

static void saved_sheet_reloads_and_a_wrong_one_leaves_the_old(void **state)
{
    Fixture *fixture = *state;
    write_one_frame(0);
    show(fixture, "  a: {Position: {x: 50, y: 50}, Sprite: }\n", "");
    fixture_eval(fixture, "world:find('a').Sprite.sheet = 'hero.json'");
    shoot(fixture);
    assert_pixel(50, 50, RED);
    write_one_frame(10);
    assert_ok(fixture, tess_reload(fixture->world));
    shoot(fixture);
    assert_pixel(50, 50, GREEN);
    write_one_frame(11);
    assert_int_not_equal(tess_reload(fixture->world), TESS_OK);
    assert_contains(
        tess_error(fixture->world),
        "hero.json:2:28: error: frame 0 reaches to 21, 10, and 'sheet.png' is 20 by 20");
    shoot(fixture);
    assert_pixel(50, 50, GREEN);
}

/* Three cells across and two down, on the sheet of `show`. Tile 4 is animated. */
static void show_map(Fixture *fixture, const char *attributes, const char *layers,
                     const char *entities)
{
    char text[2048];
    snprintf(text, sizeof text,
             "<map width='3' height='2' tilewidth='10' tileheight='10'>"
             "<tileset firstgid='1' name='small' tilewidth='10' tileheight='10'>"
             "<image source='sheet.png' %s/><tile id='3'><animation>"
             "<frame tileid='2' duration='100'/><frame tileid='1' duration='100'/>"
             "</animation></tile></tileset>"
             "<tileset firstgid='5' name='large' tilewidth='20' tileheight='20'>"
             "<image source='sheet.png'/></tileset>%s</map>",
             attributes, layers);
    write_file("level.tmx", text);
    snprintf(text, sizeof text,
             "use: [view, tilemap]\npatch: {Window: {width: 100, height: 100}}\n"
             "entities:\n  level: {Position: [20, 20], tilemap: level.tmx}\n%s",
             entities);
    write_file("scene.yaml", text);
    write_sheet("sheet.png", 10, 2, (const uint32_t[]){RED, GREEN, BLUE, YELLOW}, 4);
    fixture_load(fixture, "scene.yaml");
    shoot(fixture);
}

#define TILE_LAYER(attributes, cells)                                                              \
    "<layer width='3' height='2' " attributes "><data encoding='csv'>" cells "</data></layer>"

static void large_tile_stands_on_its_cell_and_is_flipped_diagonally_first(void **state)
{
    /* Horizontal and diagonal, which is a quarter turn clockwise. */
    show_map(*state, "", TILE_LAYER("", "0,0,0,0,2684354565,0"), "");
    assert_ink(30, 20, 20, 20);
    assert_pixel(35, 25, BLUE);
    assert_pixel(45, 25, RED);
    assert_pixel(45, 35, GREEN);
}

static void tiles_are_keyed_tinted_animated_and_set(void **state)
{
    show_map(*state, "trans='ff0000'",
             TILE_LAYER("name='Ground'", "1,4,0,0,0,0")
                 TILE_LAYER("tintcolor='#ff0000'", "0,0,0,0,5,0"),
             "");
    assert_pixel(25, 25, BLACK);
    assert_pixel(45, 35, RED);
    fixture_eval(*state, "world:find('level/layer0.2').TileLayer.visible = false");
    shoot(*state);
    assert_pixel(35, 25, BLUE);
    fixture_eval(*state, "step(7) tilemap.set(world:find('level/Ground'), 3, 2, 3)");
    shoot(*state);
    assert_pixel(35, 25, GREEN);
    assert_pixel(45, 35, BLUE);
}

static void entities_are_between_the_layers_about_the_first_object_layer(void **state)
{
    show_map(
        *state, "",
        TILE_LAYER("", "1,1,1,1,1,1") "<objectgroup><object gid='3' x='30' y='20' width='20' "
                                      "height='20'/></objectgroup>" TILE_LAYER("", "2,0,0,0,0,0"),
        "  hero: {Position: [30, 25], Shape: {width: 20, height: 10, color: '#ffff00'}}\n");
    assert_pixel(25, 25, GREEN);
    assert_pixel(35, 25, YELLOW);
    assert_pixel(45, 25, RED);
    assert_pixel(69, 20, BLUE);
    assert_ink(20, 20, 50, 20);
}

static void layer_with_parallax_is_in_place_when_the_camera_is_at_the_maps_origin(void **state)
{
    show_map(*state, "", TILE_LAYER("parallaxx='0.5'", "1,0,0,0,0,0"),
             "  eye: {Position: [20, 20], Camera: }\n");
    assert_ink(50, 50, 10, 10);
    fixture_eval(*state, "world:find('eye'):add('Position', {x = 40, y = 40})");
    shoot(*state);
    assert_ink(40, 30, 10, 10);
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
        FIXTURE_TEST(alpha_fades_each_component_and_each_call),
        FIXTURE_TEST(sprites_are_tinted_and_scaled_and_mirrored_about_their_position),
        FIXTURE_TEST(lower_bottom_edge_is_in_front_within_a_layer),
        FIXTURE_TEST(polygon_may_be_concave_and_its_outline_is_inside_it),
        FIXTURE_TEST(thick_outline_of_a_circle_is_even),
        FIXTURE_TEST(polygon_follows_the_camera_and_may_be_enormous),
        FIXTURE_TEST(text_wraps_between_words_and_then_within_them),
        FIXTURE_TEST(text_component_is_aligned_and_wrapped_as_a_call_is),
        FIXTURE_TEST(each_text_has_its_own_font),
        FIXTURE_TEST(measure_gives_the_size_that_is_drawn),
        FIXTURE_TEST(trimmed_frame_lies_where_it_was_drawn),
        FIXTURE_TEST(saved_sheet_reloads_and_a_wrong_one_leaves_the_old),
        FIXTURE_TEST(large_tile_stands_on_its_cell_and_is_flipped_diagonally_first),
        FIXTURE_TEST(tiles_are_keyed_tinted_animated_and_set),
        FIXTURE_TEST(entities_are_between_the_layers_about_the_first_object_layer),
        FIXTURE_TEST(layer_with_parallax_is_in_place_when_the_camera_is_at_the_maps_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
