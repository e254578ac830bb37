#include "trace.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static FILE *file;
static const char *file_path;
static double first_began;
static bool has_events;

static bool complain(void)
{
    fprintf(stderr, "error: can't write '%s': %s\n", file_path, strerror(errno));
    return false;
}

bool trace_open(const char *path)
{
    file_path = path;
    file = fopen(path, "w");
    if (!file || fputs("{\"traceEvents\": [", file) < 0) {
        return complain();
    }
    return true;
}

/* To the nanosecond, since further digits are only rounding errors. */
static double microseconds(double seconds)
{
    return round(seconds * 1e9) / 1e3;
}

void trace_turn(void *user, const char *system, double began, double seconds)
{
    (void)user;
    if (!has_events) {
        first_began = began;
    }
    json_t *name = json_string(system);
    json_t *event = json_pack(
        "{s:o, s:s, s:f, s:f, s:i, s:i}", "name", name ? name : json_string("?"), "ph", "X", "ts",
        microseconds(began - first_began), "dur", microseconds(seconds), "pid", 1, "tid", 1);
    if (file && event) {
        fputs(has_events ? ",\n" : "\n", file);
        json_dumpf(event, file, JSON_REAL_PRECISION(12));
        has_events = true;
    }
    json_decref(event);
}

bool trace_close(void)
{
    if (!file) {
        return true;
    }
    bool written = fputs("\n]}\n", file) >= 0 && !ferror(file);
    written &= fclose(file) == 0;
    file = NULL;
    if (!written) {
        return complain();
    }
    return true;
}
