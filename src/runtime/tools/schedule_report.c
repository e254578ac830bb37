/* The schedule in words: its order, which systems are kernels, and where the time went. */
#include "runtime/runtime.h"
#include "runtime/tools/explain_body.h"
#include "script/script_system.h"

#include <inttypes.h>
#include <string.h>

static int widest_name(const Schedule *schedule)
{
    size_t width = strlen("system");
    for (uint32_t i = 0; i < schedule->count; i++) {
        size_t length = strlen(schedule->systems[i].spec->name);
        width = length > width ? length : width;
    }
    return (int)width;
}

static void describe_query(const SystemSpec *spec, Buffer *out)
{
    buffer_add(out, spec->has_condition ? "(only when 'when' says so) " : "");
    for (uint32_t i = 0; i < spec->changed.count; i++) {
        buffer_add(out, i == 0 ? "(changed: " : ", ");
        field_ref_write(spec->changed.items[i], out);
    }
    buffer_add(out, spec->changed.count > 0 ? ") " : "");
    if (spec->order.kind != ORDER_BY_SLOT) {
        buffer_add(out, "(order_by: ");
        order_write(spec->order, out);
        buffer_add(out, ") ");
    }
}

static void describe_system(const System *system, int width, Buffer *out)
{
    const SystemSpec *spec = system->spec;
    buffer_format(out, "  %-*s  %s", width, spec->name, system->state.enabled ? "" : "(disabled) ");
    if (spec->every > 0) {
        buffer_format(out, "(every %g s) ", spec->every);
    }
    buffer_add(out, spec->while_paused ? "(also while paused) " : "");
    describe_query(spec, out);
    if (script_system_owns(spec)) {
        script_system_explain(spec, out);
    } else {
        buffer_add(out, "native\n");
    }
}

/* What a kernel can do depends on the locals that `loaded` fills, often from what `start` spawned.
 */
static void describe_schedule(tess_world *world, Buffer *out)
{
    const Schedule *schedule = &world->current.instance->ecs.schedule;
    runtime_set_script_limits(world, true);
    for (uint32_t i = 0; i < schedule->count; i++) {
        if (script_system_owns(schedule->order[i]->spec) && schedule->order[i]->state.enabled) {
            script_system_warm_up(schedule->order[i]);
        }
    }
    for (uint32_t i = 0; i < schedule->count; i++) {
        Phase phase = schedule->order[i]->spec->phase;
        if (i == 0 || schedule->order[i - 1]->spec->phase != phase) {
            buffer_format(out, "%s\n", PHASE_NAMES[phase]);
        }
        describe_system(schedule->order[i], widest_name(schedule), out);
    }
    buffer_add(out, schedule->count == 0 ? "the scene has no systems\n" : "");
    const char *why_not = script_system_why_not_compiled(world->current.scripts);
    if (why_not && world->current.definition->scripts.count > 0) {
        buffer_format(out, "scripts aren't compiled, because %s\n", why_not);
    }
    runtime_set_script_limits(world, false);
}

tess_status tess_describe(tess_world *world, const char *name, tess_writer write, void *user)
{
    tess_status status = runtime_enter(world, write != NULL, true);
    if (status != TESS_OK) {
        return status;
    }
    Buffer text = {.memory = &world->memory};
    if (name) {
        explain_body(world, name, &text);
    } else {
        describe_schedule(world, &text);
    }
    return runtime_leave_writing(world, &text, write, user);
}

static void profile_system(const ProfileTotal *system, int width, double total, Buffer *out)
{
    const SystemProfile *profile = &system->profile;
    double turns = profile->turns > 0 ? (double)profile->turns : 1;
    buffer_format(out, "%-*s %8" PRIu64 " %9.4f %5.1f%% %9.0f", width, system->name, profile->turns,
                  profile->seconds * 1e3 / turns, total > 0 ? 100 * profile->seconds / total : 0,
                  (double)profile->visits / turns);
    if (profile->visits == 0) {
        buffer_format(out, " %9s  %s\n", "-", system->runs_as);
        return;
    }
    buffer_format(out, " %9.2f  ", profile->seconds * 1e9 / (double)profile->visits);
    if (profile->kernel_lanes == 0) {
        buffer_format(out, "%s\n", system->runs_as);
        return;
    }
    uint64_t on_the_vm = profile->visits - profile->kernel_lanes + profile->bailed_lanes;
    buffer_format(out, "kernel, %.1f%% bailed\n",
                  100 * (double)on_the_vm / (double)profile->visits);
}

/* The systems in their order, and then those that have had turns and left with their scenes. */
static bool profile_row(const tess_world *world, uint32_t number, ProfileTotal *row)
{
    const Schedule *schedule = &world->current.instance->ecs.schedule;
    if (number < schedule->count) {
        const System *system = schedule->order[number];
        *row = (ProfileTotal){(char *)system->spec->name, script_system_runs_as(system->spec),
                              system->profile};
        return true;
    }
    *row = world->profile_totals.items[number - schedule->count];
    return row->profile.turns > 0 && !schedule_find(schedule, row->name);
}

static void write_profile(const tess_world *world, Buffer *out)
{
    uint32_t count = world->current.instance->ecs.schedule.count + world->profile_totals.count;
    size_t width = strlen("system");
    double total = 0;
    ProfileTotal row;
    for (uint32_t i = 0; i < count; i++) {
        if (profile_row(world, i, &row)) {
            width = strlen(row.name) > width ? strlen(row.name) : width;
            total += row.profile.seconds;
        }
    }
    buffer_format(out, "%-*s %8s %9s %6s %9s %9s  %s\n", (int)width, "system", "turns", "ms/turn",
                  "share", "entities", "ns/entity", "runs as");
    for (uint32_t i = 0; i < count; i++) {
        if (profile_row(world, i, &row)) {
            profile_system(&row, (int)width, total, out);
        }
    }
    buffer_add(out, "times are by the wall clock, so a busy machine lengthens them\n");
    script_system_write_slow_lines(world->current.scripts, total, out);
}

tess_status tess_profile(tess_world *world, tess_writer write, void *user)
{
    tess_status status = runtime_enter(world, write != NULL, true);
    if (status != TESS_OK) {
        return status;
    }
    Buffer text = {.memory = &world->memory};
    write_profile(world, &text);
    if (!world->options.profile) {
        diag_error(&world->diagnostics, (SourceLoc){0},
                   "this world was created without the option 'profile'");
    }
    return runtime_leave_writing(world, &text, write, user);
}
