/* The inspector's list of systems, with what each has cost of late. */
#include "runtime/window/inspector.h"
#include "script/script.h"
#include "script/script_system.h"

#include <math.h>

static const double KEPT_A_TURN = 0.97; /* A turn's weight halves in 23 more. */
static const double LEAST_KERNEL_SHARE = 0.005;

/* Lanes are counted even while nothing is timed, so a paused world still shows its kernels. */
static Timing first_timing(const SystemProfile *profile)
{
    double visits = fmax((double)profile->visits, 1);
    return (Timing){.last = *profile,
                    .visits = (double)profile->visits / visits,
                    .kernel_lanes = (double)profile->kernel_lanes / visits,
                    .bailed_lanes = (double)profile->bailed_lanes / visits};
}

static void catch_up(Timing *timing, const SystemProfile *now)
{
    const SystemProfile *last = &timing->last;
    double turns = (double)(now->turns - last->turns);
    double kept = pow(KEPT_A_TURN, turns);
    timing->turns = timing->turns * kept + turns;
    timing->seconds = timing->seconds * kept + (now->seconds - last->seconds);
    timing->visits = timing->visits * kept + (double)(now->visits - last->visits);
    timing->kernel_lanes =
        timing->kernel_lanes * kept + (double)(now->kernel_lanes - last->kernel_lanes);
    timing->bailed_lanes =
        timing->bailed_lanes * kept + (double)(now->bailed_lanes - last->bailed_lanes);
    timing->last = *now;
}

static void add_system(const System *system, const Timing *timing, TextTable *out)
{
    bool is_kernel = timing->kernel_lanes > timing->visits * LEAST_KERNEL_SHARE;
    buffer_add(text_table_add_row(out, (Row){.style = is_kernel ? STYLE_MARKED : STYLE_PLAIN}),
               system->spec->name);
    Buffer *text = text_table_next_cell(out);
    if (system->state.enabled && timing->turns > 0) {
        buffer_format(text, "%7.3f", timing->seconds * 1e3 / timing->turns);
    } else {
        buffer_format(text, "%7s", system->state.enabled ? "-" : "off");
    }
    text = text_table_next_cell(out);
    if (is_kernel) {
        double on_the_vm = fmax(timing->visits - timing->kernel_lanes, 0) + timing->bailed_lanes;
        buffer_format(text, "kernel, %.1f%% bailed", 100 * on_the_vm / timing->visits);
    } else {
        buffer_add(text, script_system_runs_as(system->spec));
    }
}

void inspector_list_systems(const Instance *instance, Timings *timings, TextTable *out)
{
    const Schedule *schedule = &instance->ecs.schedule;
    text_table_begin(out, instance->memory);
    buffer_add(text_table_add_row(out, (Row){.style = STYLE_HEADING}), "Systems");
    buffer_add(text_table_next_cell(out), "ms/turn");
    buffer_add(text_table_next_cell(out), "runs as");
    while (timings->count < schedule->count) {
        Timing timing = first_timing(&schedule->systems[timings->count].profile);
        if (!ARRAY_PUSH(instance->memory, *timings, timing)) {
            return;
        }
    }
    for (uint32_t i = 0; i < schedule->count; i++) {
        const System *system = schedule->order[i];
        Timing *timing = &timings->items[system - schedule->systems];
        catch_up(timing, &system->profile);
        add_system(system, timing, out);
    }
}
