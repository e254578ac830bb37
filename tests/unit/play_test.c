/* Plays `tessera play` as a person would, on an X server of its own: xdotool presses the keys, and
 * the server keeps its screen in a file. Each wait is for a condition. */
#include "support/pixels.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    WIDTH = 400,
    TRIES = 6000, /* A hundredth of a second apart. */
    ERROR_PANEL = 0x8c1414,
    NOTICE_PANEL = 0x14283c,
    INSPECTOR_TITLE = 0x2d3b55,
    KEEP_BUTTON = 0x24508f,
    SELECTION = 0xff40ff,
    TIMELINE_BAR = 0x101820,
    CURSOR = 0xffffff,
    EDIT_MARK = 0xffe14a,
    TRAIL = 0xff7a00,
    EARLIER_TRAIL = 0x6e6e6e,
};

static pid_t server;
static pid_t game;

static pid_t start(const char *command)
{
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        execlp("sh", "sh", "-c", command, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    return child;
}

static int finish(pid_t *child)
{
    int status = 0;
    waitpid(*child, &status, 0);
    *child = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void run(const char *command)
{
    pid_t child = start(command);
    assert_int_equal(finish(&child), 0);
}

static void rest(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
}

static const char *contents(const char *path)
{
    static char text[8192];
    FILE *file = fopen(path, "r");
    text[file ? fread(text, 1, sizeof text - 1, file) : 0] = '\0';
    if (file) {
        fclose(file);
    }
    return text;
}

static void await_text(const char *path, const char *part)
{
    for (int i = 0; i < TRIES && !strstr(contents(path), part); i++) {
        rest();
    }
    assert_contains(contents(path), part);
}

/* The file is in XWD format: a header, a table of colors, and then the pixels. */
static uint32_t pixel_at(int x, int y)
{
    enum {
        HEADER_SIZE = 0,
        COLOR_COUNT = 19,
        BYTES_A_COLOR = 12
    };
    uint32_t header[COLOR_COUNT + 1] = {0};
    uint32_t pixel = 0;
    int file = open("Xvfb_screen0", O_RDONLY | O_CLOEXEC);
    assert_int_equal(pread(file, header, sizeof header, 0), sizeof header);
    off_t first = ntohl(header[HEADER_SIZE]) + (off_t)ntohl(header[COLOR_COUNT]) * BYTES_A_COLOR;
    assert_int_equal(pread(file, &pixel, sizeof pixel, first + 4L * (y * WIDTH + x)), sizeof pixel);
    close(file);
    return pixel & 0xffffff;
}

static void await_pixel(int x, int y, uint32_t color)
{
    for (int i = 0; i < TRIES; i++) {
        if (pixel_at(x, y) == color) {
            return;
        }
        rest();
    }
    fail_msg("%d, %d is %06x, not %06x; the game said:\n%s", x, y, pixel_at(x, y), color,
             contents("said"));
}

static void write_prefab(const char *shape)
{
    char text[128];
    snprintf(text, sizeof text, "prefabs:\n  Hero:\n    Position: {x: 900}\n    Shape: %s\n",
             shape);
    write_file("hero.yaml", text);
}

static void write_script(const char *on_hop)
{
    char text[512];
    snprintf(text, sizeof text,
             "return {aspect = {'Shape'}, each = function(e)\n"
             "  if input.pressed('hop') then %s end\n"
             "  if input.pressed('point') then print(input.mouse()) end\n"
             "  if input.pressed('quit') then print('at', e.Position.x); world:quit(7) end\n"
             "end}\n",
             on_hop);
    write_file("hop.lua", text);
}

/* The hero starts at 100, 150 on the screen, and each hop takes him 100 to the right. */
static int set_up(void **state)
{
    int failed = fixture_set_up(state);
    write_file("scene.yaml",
               "use: [view, input]\ninclude: [hero.yaml]\nsystems: [hop.lua]\n"
               "input: {hop: [space], point: [mouse_left], quit: [q]}\n"
               "patch: {Window: {width: 400, height: 300, background: '#0000ff'}}\n"
               "entities: {hero: {prefab: Hero}, eye: {Position: {x: 1000}, Camera: }}\n");
    write_prefab("{color: '#ff0000'}");
    write_script("e.Position.x = e.Position.x + 100");
    return failed;
}

static int tear_down(void **state)
{
    if (game > 0) {
        kill(game, SIGKILL);
        finish(&game);
    }
    if (server > 0) {
        kill(server, SIGTERM);
        finish(&server);
    }
    return fixture_tear_down(state);
}

static void start_server(void)
{
    server = start("exec Xvfb -displayfd 1 -screen 0 400x300x24 -fbdir . -nolisten tcp -noreset "
                   ">display 2>server.log");
    await_text("display", "\n");
    char text[128];
    snprintf(text, sizeof text, ":%ld", strtol(contents("display"), NULL, 10));
    setenv("DISPLAY", text, true);
}

static void play(const char *options)
{
    start_server();
    char text[128];
    snprintf(text, sizeof text, "exec tessera play . %s >said 2>&1", options);
    game = start(text);
    await_pixel(100, 150, RED);
    run("xdotool search --name Tessera windowfocus --sync mousemove 390 200");
}

static void edits_reach_the_window_and_mistakes_stay_until_mended(void **state)
{
    (void)state;
    play("");
    run("xdotool key space");
    await_pixel(200, 150, RED);
    write_prefab("{color: '#00ff00'}");
    await_pixel(200, 150, GREEN);
    await_pixel(398, 298, NOTICE_PANEL);

    write_prefab("{colour: '#ffff00'}");
    await_pixel(398, 2, ERROR_PANEL);
    await_text("said", "hero.yaml:4:13: error");
    run("xdotool key space");
    await_pixel(300, 150, GREEN);
    await_pixel(398, 298, BLUE);
    assert_int_equal(pixel_at(398, 2), ERROR_PANEL); /* It has outlasted the notice. */
    write_prefab("{color: '#ffff00'}");
    await_pixel(300, 150, YELLOW);
    await_pixel(398, 2, BLUE);

    run("xdotool key F5");
    await_pixel(100, 150, YELLOW);
    kill(game, SIGINT);
    assert_int_equal(finish(&game), 0);
}

static void script_error_stops_the_world_until_the_next_good_save(void **state)
{
    (void)state;
    write_script("e.Positon.x = 0");
    play("");
    run("xdotool key space");
    await_pixel(398, 2, ERROR_PANEL);
    await_text("said", "the world is stopped until the next good save");
    run("xdotool key space");
    write_script("e.Position.x = 1100");
    await_pixel(300, 150, RED);
    await_pixel(398, 2, BLUE);
}

static void pause_holds_a_press_for_the_one_tick_and_the_recording_replays(void **state)
{
    (void)state;
    play("--record keys.txt");
    run("xdotool key F6");
    await_pixel(398, 298, NOTICE_PANEL);
    /* Were the world not paused, each press would be a hop. */
    run("xdotool key --delay 100 space space F7");
    await_pixel(200, 150, RED);
    run("xdotool key F6 q");
    assert_int_equal(finish(&game), 7);
    assert_contains(contents("said"), "at\t1000.0\n");
    game = start("exec tessera run . --replay keys.txt >replayed");
    assert_int_equal(finish(&game), 7);
    assert_string_equal(contents("replayed"), "at\t1000.0\n");
}

static void scripts_own_restore_shows_no_notice(void **state)
{
    (void)state;
    write_script("e.Position.x = e.Position.x + 100; world:save(1); world:restore(1)");
    play("");
    run("xdotool key space");
    await_text("said", "restored");
    run("xdotool key space");
    await_pixel(300, 150, RED);
    assert_int_equal(pixel_at(398, 298), BLUE);
}

static void write_jumper(const char *speed)
{
    char text[256];
    snprintf(
        text, sizeof text,
        "components: {Jump: {speed: float, left: int}}\n"
        "prefabs: {Hero: {Position: {x: 900}, Shape: {color: '#ff0000'}, Jump: {speed: %s}}}\n",
        speed);
    write_file("hero.yaml", text);
}

/* Above the timeline's bar, the scene's x, y is at 42 + 0.787 * x, 0.787 * y. */
static void missed_jump_is_rewound_and_looped_under_an_edit(void **state)
{
    (void)state;
    write_jumper("0");
    write_script("e.Jump.left = 20; print('jumped') end\n"
                 "if e.Jump.left > 0 then e.Jump.left = e.Jump.left - 1\n"
                 "e.Position.x, e.Position.y = e.Position.x + 5, e.Position.y - e.Jump.speed");
    play("");
    run("xdotool key space");
    await_pixel(214, 150, RED);
    run("xdotool key F8");
    await_pixel(398, 298, TIMELINE_BAR);
    run("xdotool mousemove 300 268 mousedown 1 mousemove 2 268 mouseup 1");
    await_pixel(121, 118, RED);
    run("xdotool mousemove 121 118 click 1");
    await_pixel(170, 118, TRAIL);

    write_jumper("fast");
    await_text("said", "nothing was applied");
    write_jumper("3");
    await_pixel(170, 118, EARLIER_TRAIL);
    await_pixel(12, 263, EDIT_MARK);
    run("xdotool key l");
    await_pixel(160, 94, TRAIL);
    assert_int_equal(pixel_at(170, 118), EARLIER_TRAIL);
    /* Only a whole pass turns grey, so the cursor must reach the end and leave it. */
    await_pixel(388, 260, CURSOR);
    await_pixel(388, 260, TIMELINE_BAR);
    write_jumper("-3");
    await_pixel(160, 142, TRAIL);
    await_pixel(160, 94, EARLIER_TRAIL);

    run("xdotool key End Return");
    await_pixel(200, 210, RED);
    run("xdotool key space");
    await_pixel(314, 255, RED);
    run("xdotool key q");
    assert_int_equal(finish(&game), 7);
    const char *second = strstr(strstr(contents("said"), "jumped") + 1, "jumped");
    assert_non_null(second);
    assert_null(strstr(second + 1, "jumped"));
}

static void timeline_leads_back_from_an_error_and_returns_to_the_present(void **state)
{
    (void)state;
    write_script("e.Position.x = e.Position.x + 100; assert(e.Position.x < 1100)");
    play("");
    run("xdotool key space");
    await_pixel(200, 150, RED);
    run("xdotool key F8 Home");
    await_pixel(121, 118, RED);
    run("xdotool key F8");
    await_pixel(398, 298, BLUE);
    await_pixel(200, 150, RED);
    run("xdotool key space");
    await_pixel(398, 2, ERROR_PANEL);
    run("xdotool key F8 Left Return");
    await_pixel(200, 150, RED);
    await_pixel(398, 2, BLUE);
    run("xdotool key q");
    assert_int_equal(finish(&game), 7);
}

static void resized_window_scales_the_picture_and_the_mouse(void **state)
{
    (void)state;
    play("--no-watch");
    run("xdotool search --name Tessera windowsize 200 300");
    await_pixel(50, 150, RED);
    await_pixel(50, 70, BLACK);
    run("xdotool mousemove 50 100 click 1");
    await_text("said", "900.0\t-100.0\t100.0\t50.0\n");
}

static void inspector_keeps_its_click_from_the_game_and_the_recording(void **state)
{
    (void)state;
    play("--record keys.txt --trace trace.json");
    run("xdotool key F1");
    await_pixel(390, 8, INSPECTOR_TITLE);
    run("xdotool mousemove 100 150 click 1");
    await_pixel(100, 131, SELECTION);
    run("xdotool key F1");
    await_pixel(100, 131, BLUE);
    run("xdotool key q");
    assert_int_equal(finish(&game), 7);
    assert_contains(contents("keys.txt"), "quit");
    assert_null(strstr(contents("keys.txt"), "point"));
    assert_contains(contents("said"), "ms/turn");
    assert_contains(contents("trace.json"), "\"hop\"");
}

static void inspector_takes_typing_and_keeps_it_in_the_file(void **state)
{
    (void)state;
    play("");
    run("xdotool key F1");
    await_pixel(390, 8, INSPECTOR_TITLE);
    run("xdotool mousemove 100 150 click 1");
    await_pixel(100, 131, SELECTION);
    run("xdotool mousemove 292 79 click 1");
    await_pixel(160, 251, KEEP_BUTTON);
    /* The q would quit, if it reached the game. */
    run("xdotool type q && xdotool key Return && xdotool type 850 && xdotool key Return");
    await_pixel(50, 150, RED);
    run("xdotool mousemove 300 251 click 1");
    await_text("said", "reloaded hero.yaml");
    assert_string_equal(
        contents("hero.yaml"),
        "prefabs:\n  Hero:\n    Position: {x: 850}\n    Shape: {color: '#ff0000'}\n");
    run("xdotool key q");
    assert_int_equal(finish(&game), 7);
}

static void make_export(void)
{
    write_file("export.json", "{\"tessera\": \"export\", \"name\": \"Boxed\", \"id\": \"boxed\", "
                              "\"scene\": \"scene.yaml\"}");
    run("cp \"$(command -v tessera)\" boxed");
}

static void exported_game_ends_under_its_message_box_and_keeps_its_options(void **state)
{
    (void)state;
    write_file("scene.yaml", "use: [view]\nsettings: {id: boxed}\nsystems: [fail.lua]\n"
                             "resources: {Records: {_persist: true, best: int}}\n");
    write_file("fail.lua", "return {update = function()\n"
                           "  world.Records.best = world.Records.best + 1\n"
                           "  assert(world.Records.best < 2, ('long '):rep(100))\n"
                           "end}\n");
    make_export();
    start_server();
    game = start("XDG_DATA_HOME=$PWD exec ./boxed >said 2>&1");
    /* A search by name doesn't find the box. */
    run("timeout 60 sh -c 'until xdotool search --class \"\" getwindowname %@ 2>&1 | grep -q "
        "Boxed; do sleep 0.05; done'");
    run("for window in $(xdotool search --class ''); do "
        "if [ \"$(xdotool getwindowname $window 2>&1)\" = Boxed ]; then "
        "eval $(xdotool getwindowgeometry --shell $window); fi; done; test $WIDTH -le 1024");
    kill(game, SIGTERM);
    int status = 0;
    for (int i = 0; i < TRIES && waitpid(game, &status, WNOHANG) == 0; i++) {
        rest();
    }
    assert_true(WIFSIGNALED(status));
    game = 0;
    assert_contains(contents("tessera/boxed/@Records.yaml"), "best: 2");
}

static void exported_game_goes_on_when_what_it_prints_is_lost(void **state)
{
    (void)state;
    write_file("scene.yaml", "use: [view]\nsystems: [talk.lua]\n");
    write_file("talk.lua", "return {update = function()\n"
                           "  print(world.tick)\n"
                           "  if world.tick == 20 then world:quit(7) end\n"
                           "end}\n");
    make_export();
    start_server();
    run("export XDG_DATA_HOME=$PWD; ./boxed >/dev/full; test $? = 7");
    run("export XDG_DATA_HOME=$PWD; { ./boxed; echo $? >status; } | true");
    assert_string_equal(contents("status"), "7\n");
}

#define PLAY_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    setenv("SDL_VIDEODRIVER", "x11", true);
    setenv("SDL_AUDIODRIVER", "dummy", true);
    /* D-Bus and the graphics driver leak, and the driver is unloaded before it can be named in a
     * suppression. window_test looks for a window's own leaks. */
    setenv("LSAN_OPTIONS", "detect_leaks=0", true);
    const struct CMUnitTest tests[] = {
        PLAY_TEST(edits_reach_the_window_and_mistakes_stay_until_mended),
        PLAY_TEST(script_error_stops_the_world_until_the_next_good_save),
        PLAY_TEST(pause_holds_a_press_for_the_one_tick_and_the_recording_replays),
        PLAY_TEST(scripts_own_restore_shows_no_notice),
        PLAY_TEST(inspector_keeps_its_click_from_the_game_and_the_recording),
        PLAY_TEST(inspector_takes_typing_and_keeps_it_in_the_file),
        PLAY_TEST(missed_jump_is_rewound_and_looped_under_an_edit),
        PLAY_TEST(timeline_leads_back_from_an_error_and_returns_to_the_present),
        PLAY_TEST(resized_window_scales_the_picture_and_the_mouse),
        PLAY_TEST(exported_game_ends_under_its_message_box_and_keeps_its_options),
        PLAY_TEST(exported_game_goes_on_when_what_it_prints_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
