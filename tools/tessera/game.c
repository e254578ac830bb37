/* An exported game, as its players meet it. Nothing stops it: an error is shown and logged. */
#include "folders.h"
#include "loop.h"
#include "os/clock.h"
#include "os/folders.h"
#include "os/process.h"
#include "terminal.h"
#include "watchdog.h"

#include <stdlib.h>

static const double SHOWN_SECONDS = 6;

/* So that an error in every tick leaves the player a way to the menu. */
static const double SECONDS_BETWEEN_BOXES = 60;

enum {
    MESSAGE_BYTES = 1024,
    LARGEST_LOG = 1 << 20,
};

typedef struct Game {
    Loop loop;
    Buffer log_path;
    bool closed;
    double next_box;
    double error_ends;
    double warning_ends;
    char error[MESSAGE_BYTES];
    char warning[MESSAGE_BYTES];
} Game;

/* It holds earlier runs too, since a player may start again before looking for it. */
static void open_log(Game *game)
{
    Buffer *path = &game->log_path;
    if (!os_user_data_folder(path)) {
        return;
    }
    buffer_format(path, "/tessera/%s.log", game->loop.arguments->game_id);
    FileStatus status = {0};
    fs_stat(&DISK_FS, buffer_string(path), &status);
    disk_create_private_folders_for(path->memory, buffer_string(path));
    FILE *log = fopen(buffer_string(path), status.size < LARGEST_LOG ? "ab" : "wb");
    if (!log) {
        buffer_clear(path);
    }
    terminal_log_to(log, LARGEST_LOG);
}

static void show_box(const Game *game, const char *error)
{
    Buffer text = folders_buffer();
    buffer_format(&text, "%.*s", MESSAGE_BYTES, error);
    if (game->log_path.length > 0) {
        buffer_format(&text, "\nThis is also in %s", game->log_path.bytes);
    }
    tess_message_box(game->loop.arguments->game_name, buffer_string(&text));
    buffer_free(&text);
}

static void check(Game *game, tess_status status)
{
    Loop *loop = &game->loop;
    if (session_check(loop->arguments, loop->world, status) || watchdog_stop_requested()) {
        return;
    }
    snprintf(game->error, sizeof game->error, "%s", tess_error(loop->world));
    if (os_clock_seconds() >= game->next_box) {
        /* The box waits for the player alone, so a signal must end it. */
        watchdog_catch_stop(false);
        show_box(game, tess_error(loop->world));
        watchdog_catch_stop(true);
        loop->next_tick = os_clock_seconds();
        game->next_box = loop->next_tick + SECONDS_BETWEEN_BOXES;
    }
    game->error_ends = os_clock_seconds() + SHOWN_SECONDS;
}

/* What scripts print often goes to a launcher's log, which may be full or gone. */
static void forgive_lost_output(void)
{
    fflush(stdout);
    clearerr(stdout);
}

static void run_frame(Game *game)
{
    Loop *loop = &game->loop;
    for (tess_window_request request;
         (request = tess_window_poll(loop->world)) != TESS_WINDOW_NOTHING;) {
        game->closed |= request == TESS_WINDOW_CLOSE;
    }
    for (double began = os_clock_seconds(); loop_frame_has_tick(loop, began);) {
        check(game, tess_step(loop->world));
        loop_await_next_tick(loop, began);
    }
    double now = os_clock_seconds();
    if (terminal_reports()[0] != '\0') {
        snprintf(game->warning, sizeof game->warning, "%s", terminal_reports());
        game->warning_ends = now + SHOWN_SECONDS;
        terminal_forget_reports();
    }
    check(game, tess_window_draw(loop->world, loop_progress(loop, now),
                                 now < game->warning_ends ? game->warning : NULL,
                                 now < game->error_ends ? game->error : NULL));
}

int command_game(const Arguments *arguments)
{
    Game game = {.loop = {.arguments = arguments}, .log_path = folders_buffer()};
    os_process_outlive_readers();
    open_log(&game);
    terminal_keep_only_warnings();
    tess_world *world = game.loop.world = session_open_with_window(arguments);
    int status = EXIT_MISTAKE;
    if (world) {
        watchdog_catch_stop(true);
        game.loop.next_tick = os_clock_seconds();
        while (!game.closed && loop_goes_on(&game.loop)) {
            run_frame(&game);
            forgive_lost_output();
        }
        loop_print_profile(&game.loop);
        status = EXIT_SUCCESS;
        tess_quit_requested(world, &status);
    } else {
        show_box(&game, terminal_last_said());
    }
    status = session_close(world) ? status : EXIT_MISTAKE;
    terminal_log_to(NULL, 0);
    buffer_free(&game.log_path);
    return status;
}
