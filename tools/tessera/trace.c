#include "trace.h"

#include "outputs.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>

static AtomicFile file;
static const char *file_path;
static double first_began;
static bool has_events;

bool trace_open(const char *path)
{
    file_path = path;
    if (!outputs_open(&file, path)) {
        return false;
    }
    fputs("{\"traceEvents\": [", file.stream);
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
    if (file.stream && event) {
        fputs(has_events ? ",\n" : "\n", file.stream);
        json_dumpf(event, file.stream, JSON_REAL_PRECISION(12));
        has_events = true;
    }
    json_decref(event);
}

bool trace_close(void)
{
    if (!file.stream) {
        return true;
    }
    fputs("\n]}\n", file.stream);
    return outputs_close(&file, file_path, true);
}
