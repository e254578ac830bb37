#include "subject.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void keep_output(void *user, const char *text, size_t length)
{
    Subject *subject = user;
    size_t used = strlen(subject->printed);
    snprintf(subject->printed + used, sizeof subject->printed - used, "%.*s", (int)length, text);
}

static void show_warnings(void *user, tess_message_kind kind, const char *text)
{
    (void)user;
    if (kind == TESS_MESSAGE_WARNING) {
        fputs(text, stderr);
    }
}

void subject_check(const Subject *subject, tess_status status)
{
    if (status != TESS_OK) {
        die("%s", tess_error(subject->world));
    }
}

Subject *subject_create(const char *patch, bool no_kernels)
{
    Subject *subject = allocate(1, sizeof *subject);
    tess_world_options options = {.size = sizeof options,
                                  .user = subject,
                                  .output = keep_output,
                                  .message = show_warnings,
                                  .overrides = &patch,
                                  .override_count = patch != NULL,
                                  .no_kernels = no_kernels};
    subject_check(subject, tess_world_create(&options, &subject->world));
    return subject;
}

const char *subject_eval(Subject *subject, const char *lua)
{
    subject->printed[0] = '\0';
    subject_check(subject, tess_eval(subject->world, lua));
    return subject->printed;
}

Subject *subject_open(const Job *job, bool no_kernels)
{
    char text[4200];
    snprintf(text, sizeof text, "Bench.entities=%d", job->entities);
    Subject *subject = subject_create(text, no_kernels);
    snprintf(text, sizeof text, "%s/scenes/%s.yaml", BENCHMARK_FOLDER, job->name);
    subject_check(subject, tess_load(subject->world, text));
    return subject;
}

double subject_run(void *state, int ticks)
{
    const Subject *subject = state;
    double started = processor_seconds();
    for (int i = 0; i < ticks; i++) {
        subject_check(subject, tess_step(subject->world));
    }
    return processor_seconds() - started;
}

void subject_tally(void *state, double *sums)
{
    const char *text = subject_eval(state, "print(require('tally').of_world())");
    for (int i = 0; i < SUM_COUNT; i++) {
        char *end;
        sums[i] = strtod(text, &end);
        text = end;
    }
}

void subject_close(void *state)
{
    Subject *subject = state;
    tess_world_destroy(subject->world);
    free(subject);
}

static void *open_with_kernels(const Job *job)
{
    return subject_open(job, false);
}

static void *open_without_kernels(const Job *job)
{
    return subject_open(job, true);
}

const Contender TESSERA = {"Tessera", open_with_kernels, subject_run, subject_tally, subject_close};
const Contender TESSERA_VM = {"Tessera, --no-kernels", open_without_kernels, subject_run,
                              subject_tally, subject_close};
