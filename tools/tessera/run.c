/* `tessera run`: ticks, in real time or flat out, with edits applied between them. */
#include "stage.h"
#include "watchdog.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const double POLL_SECONDS = 0.01;
static const double PROGRESS_SECONDS = 0.25;

/* Further behind than this, as after a suspension, it gives up catching up. */
static const double LONGEST_LAG = 0.25;

typedef struct Run {
    const Arguments *arguments;
    tess_world *world;
    int64_t ticks_done;
    double started;
    double next_tick;
    double next_poll;
    double next_progress;
    bool shows_progress;
    bool halted; /* By a script's error, until the next good save. */
} Run;

static void apply_edits(Run *run, double now)
{
    if (!run->arguments->watch || now < run->next_poll) {
        return;
    }
    run->next_poll = now + POLL_SECONDS;
    if (!tess_files_changed(run->world)) {
        return;
    }
    if (!stage_check(run->arguments, run->world, tess_reload(run->world))) {
        stage_say("nothing was applied; the world is as it was\n");
    } else if (run->halted) {
        stage_say("the world goes on\n");
        run->halted = false;
        run->next_tick = now;
    }
}

static void wait_until(double moment, double now)
{
    double seconds = moment - now;
    if (seconds > 0) {
        seconds = seconds < POLL_SECONDS ? seconds : POLL_SECONDS;
        nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
    }
}

static void show_progress(Run *run, double now)
{
    if (run->shows_progress && now >= run->next_progress) {
        int64_t total = run->arguments->ticks;
        stage_show_progress(run->ticks_done, total,
                            (now - run->started) / (double)run->ticks_done *
                                (double)(total - run->ticks_done));
        run->next_progress = now + PROGRESS_SECONDS;
    }
}

static void tick(Run *run, double now)
{
    run->halted = !stage_check(run->arguments, run->world, tess_step(run->world));
    run->ticks_done++;
    if (run->arguments->ticks < 0) {
        fflush(stdout);
        run->next_tick =
            (now - run->next_tick > LONGEST_LAG ? now : run->next_tick) + 1 / tess_rate(run->world);
    }
    if (run->halted && run->arguments->watch && !watchdog_stop_requested()) {
        stage_say("the world is stopped until the next good save\n");
    }
    show_progress(run, now);
}

static bool goes_on(const Run *run)
{
    return run->ticks_done != run->arguments->ticks && (!run->halted || run->arguments->watch) &&
           !tess_quit_requested(run->world, NULL) && !watchdog_stop_requested() && !ferror(stdout);
}

static void run_ticks(Run *run)
{
    run->started = run->next_tick = stage_seconds();
    run->next_progress = run->started + 1;
    while (goes_on(run)) {
        double now = stage_seconds();
        apply_edits(run, now);
        /* After a reload to a faster rate, the wait that the slower one began is cut short. */
        double latest = now + 1 / tess_rate(run->world);
        run->next_tick = run->next_tick < latest ? run->next_tick : latest;
        if (run->halted || now < run->next_tick) {
            wait_until(run->halted ? now + POLL_SECONDS : run->next_tick, now);
        } else {
            tick(run, now);
        }
    }
    stage_clear_progress();
    if (watchdog_stop_requested() && run->ticks_done < run->arguments->ticks) {
        fprintf(stderr, "interrupted after %" PRId64 " of %" PRId64 " ticks\n", run->ticks_done,
                run->arguments->ticks);
    }
}

static bool write_dump(const Run *run, const char *path)
{
    FILE *file = strcmp(path, "-") == 0 ? stdout : fopen(path, "w");
    tess_status status = file ? tess_dump(run->world, stage_write_to_file, file) : TESS_OK;
    bool written = file && !ferror(file);
    if (file && file != stdout) {
        written &= fclose(file) == 0;
    }
    if (!written) {
        fprintf(stderr, "error: can't write '%s': %s\n", path, strerror(errno));
    }
    return written && stage_check(run->arguments, run->world, status);
}

static int finish(const Run *run)
{
    const Arguments *arguments = run->arguments;
    if (arguments->profile) {
        fflush(stdout);
        stage_check(arguments, run->world, tess_profile(run->world, stage_write_to_file, stderr));
    }
    if (run->halted) {
        return EXIT_MISTAKE;
    }
    bool saved = !arguments->save ||
                 stage_check(arguments, run->world, tess_save(run->world, arguments->save));
    bool dumped = !arguments->dump || write_dump(run, arguments->dump);
    bool drawn =
        !arguments->screenshot ||
        stage_check(arguments, run->world, tess_screenshot(run->world, arguments->screenshot));
    int status = run->ticks_done < arguments->ticks ? EXIT_INTERRUPTED : EXIT_SUCCESS;
    tess_quit_requested(run->world, &status);
    return saved && dumped && drawn ? status : EXIT_MISTAKE;
}

int command_run(const Arguments *arguments)
{
    tess_world *world = stage_open(arguments);
    if (!world) {
        return EXIT_MISTAKE;
    }
    Arguments settled = *arguments;
    if (arguments->replay && arguments->ticks < 0) {
        settled.ticks = stage_replay_steps();
    }
    Run run = {.arguments = &settled,
               .world = world,
               .shows_progress = settled.ticks > 0 && isatty(STDERR_FILENO)};
    watchdog_catch_stop(true);
    run_ticks(&run);
    int status = finish(&run);
    stage_close(run.world);
    return status;
}
