#include "script/compiler/native/profile.h"

#include "os/clock.h"

#include <stdlib.h>
#include <string.h>

enum {
    SAMPLE_PERIOD = 17 /* A prime, so that it doesn't keep step with a loop. */
};

static SourceLoc running_line(const Native *native)
{
    lua_Debug frame;
    lua_getstack(native->lua, 0, &frame);
    lua_getinfo(native->lua, "Sl", &frame);
    const Chunk *chunk = chunk_named(native->vm, frame.short_src, strlen(frame.short_src));
    return (SourceLoc){chunk ? chunk->source : NULL, (uint32_t)frame.currentline, 0};
}

Timing profile_sample(Site *site)
{
    Native *native = site->native;
    if (site->runs++ % SAMPLE_PERIOD != 0) {
        return (Timing){0};
    }
    if (site->samples == 0) {
        site->place = running_line(native);
    }
    native->timings_open++;
    return (Timing){os_clock_seconds(), native->compiled_seconds};
}

void profile_add_sample(Site *site, Timing timing)
{
    Native *native = site->native;
    double compiled = native->compiled_seconds - timing.compiled_before;
    site->sampled_seconds += os_clock_seconds() - timing.began - compiled;
    site->samples++;
    native->timings_open--;
}

int profile_enter(Native *native, uintptr_t entry, LuaValue *function, int argument_count)
{
    double compiled_before = native->compiled_seconds;
    double began = os_clock_seconds();
    int count = native->routines.enter(entry, function, argument_count);
    native->compiled_seconds = compiled_before + (os_clock_seconds() - began);
    return count;
}

static const char *describe(const Site *site)
{
    if (site->leaves_for_vm) {
        return "goes on in the Lua VM";
    }
    Opcode opcode = bytecode_decode(site->frame->function->proto->code[site->pc]).opcode;
    switch (opcode) {
    case BC_CALL:
    case BC_TAILCALL:
        return "calls a library function";
    case BC_TFORCALL:
        return "calls a loop's iterator";
    case BC_CONCAT:
        return "joins strings";
    case BC_NEWTABLE:
    case BC_CLOSURE:
        return "collects garbage";
    case BC_SETLIST:
        return "fills a table";
    case BC_VARARG:
        return "reads ...";
    case BC_LEN:
        return "takes a length";
    default:
        break;
    }
    if (opcode <= BC_SELF) {
        bool assigns = opcode == BC_SETUPVAL || (opcode >= BC_SETTABUP && opcode <= BC_SETFIELD);
        return assigns ? "assigns" : "indexes";
    }
    if (opcode <= BC_BNOT) {
        return "does arithmetic";
    }
    return opcode >= BC_EQ && opcode <= BC_GEI ? "compares" : "closes a variable";
}

static int by_time(const void *left, const void *right)
{
    const SlowLine *a = left;
    const SlowLine *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

static SlowLine *find_line(const SlowLines *lines, SlowLine wanted)
{
    for (SlowLine *line = lines->items; line < lines->items + lines->count; line++) {
        if (line->place.source == wanted.place.source && line->place.line == wanted.place.line &&
            line->what == wanted.what) {
            return line;
        }
    }
    return NULL;
}

bool native_list_slow_lines(const Vm *vm, SlowLines *lines)
{
    const Native *native = vm->native;
    for (uint32_t i = 0; native && i < native->sites.count; i++) {
        const Site *site = native->sites.items[i];
        if (site->samples == 0 || !site->place.source) {
            continue;
        }
        double seconds = site->sampled_seconds * (double)site->runs / (double)site->samples;
        SlowLine found = {site->place, describe(site), site->runs, seconds};
        SlowLine *line = lines->count > 0 ? find_line(lines, found) : NULL;
        if (line) {
            line->runs += found.runs;
            line->seconds += found.seconds;
        } else if (!ARRAY_PUSH(vm->config->memory, *lines, found)) {
            return false;
        }
    }
    if (lines->count > 0) {
        qsort(lines->items, lines->count, sizeof *lines->items, by_time);
    }
    return true;
}
