/* `tessera run`: ticks, in real time or flat out, with edits applied between them. */
#include "live_console.h"
#include "loop.h"
#include "os/clock.h"
#include "os/process.h"
#include "outputs.h"
#include "terminal.h"
#include "watchdog.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double PROGRESS_SECONDS = 0.25;

typedef struct Run {
    Loop loop;
    int64_t ticks_done;
    double started;
    double next_progress;
    bool shows_progress;
} Run;

static void show_progress(Run *run, double now)
{
    if (run->shows_progress && now >= run->next_progress) {
        int64_t total = run->loop.arguments->ticks;
        terminal_show_progress(run->ticks_done, total,
                               (now - run->started) / (double)run->ticks_done *
                                   (double)(total - run->ticks_done));
        run->next_progress = now + PROGRESS_SECONDS;
    }
}

static void run_ticks(Run *run)
{
    Loop *loop = &run->loop;
    run->started = loop->next_tick = os_clock_seconds();
    run->next_progress = run->started + 1;
    while (run->ticks_done != run->loop.arguments->ticks && loop_goes_on(loop)) {
        live_console_serve();
        if (!loop_goes_on(loop)) {
            break;
        }
        double now = os_clock_seconds();
        loop_apply_edits(loop, now);
        if (loop_tick_is_due(loop, now)) {
            loop_tick(loop, now);
            run->ticks_done++;
            show_progress(run, now);
        } else {
            loop_wait(loop, now);
        }
    }
    terminal_clear_progress();
    if (watchdog_stop_requested() && run->ticks_done < run->loop.arguments->ticks) {
        fprintf(stderr, "interrupted after %" PRId64 " of %" PRId64 " ticks\n", run->ticks_done,
                run->loop.arguments->ticks);
    }
}

static bool write_dump(const Run *run, const char *path)
{
    const char *target = strcmp(path, "-") == 0 ? "/dev/stdout" : path;
    AtomicFile file;
    if (!outputs_open(&file, target)) {
        return false;
    }
    tess_status status = tess_dump(run->loop.world, terminal_write_to_file, file.stream);
    if (!outputs_close(&file, path, status == TESS_OK)) {
        return false;
    }
    return session_check(run->loop.arguments, run->loop.world, status);
}

static int finish(const Run *run)
{
    const Arguments *arguments = run->loop.arguments;
    loop_print_profile(&run->loop);
    if (run->loop.halted) {
        return EXIT_MISTAKE;
    }
    tess_world *world = run->loop.world;
    bool written = true;
    if (arguments->save) {
        written &= session_check(arguments, world, tess_save(world, arguments->save));
    }
    if (arguments->dump) {
        written &= write_dump(run, arguments->dump);
    }
    if (arguments->screenshot) {
        written &= session_check(arguments, world, tess_screenshot(world, arguments->screenshot));
    }
    int status = run->ticks_done < arguments->ticks ? EXIT_INTERRUPTED : EXIT_SUCCESS;
    tess_quit_requested(world, &status);
    return written ? status : EXIT_MISTAKE;
}

int command_run(const Arguments *arguments)
{
    tess_world *world = session_open(arguments);
    if (!world) {
        return EXIT_MISTAKE;
    }
    Arguments settled = *arguments;
    if (arguments->replay && arguments->ticks < 0) {
        settled.ticks = session_replay_steps();
    }
    Run run = {.loop = {&settled, world, .watches = arguments->watch},
               .shows_progress =
                   settled.ticks > 0 && !settled.console && os_process_is_terminal(stderr)};
    watchdog_catch_stop(true);
    int status = EXIT_MISTAKE;
    if (live_console_open(arguments, world, NULL, NULL)) {
        run_ticks(&run);
        live_console_close();
        status = finish(&run);
    }
    return session_close(world) ? status : EXIT_MISTAKE;
}
