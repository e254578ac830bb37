#include "script/compiler/native/profile.h"

#include "os/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* The first runs are often the dearest, and would be a poor sample of a path that is rare. */
    FIRST_RUNS = 100,
    SAMPLE_PERIOD = 17, /* A prime, so that it doesn't keep step with a loop. */
    CLOCK_TRIALS = 20,
};

void profile_start(Native *native)
{
    native->is_profiling = true;
    native->clock_seconds = INFINITY;
    for (int i = 0; i < CLOCK_TRIALS; i++) {
        double began = os_clock_seconds();
        native->clock_seconds = fmin(native->clock_seconds, os_clock_seconds() - began);
    }
}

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
    uint64_t run = site->runs++;
    if (run > FIRST_RUNS && (run - FIRST_RUNS) % SAMPLE_PERIOD != 0) {
        return (Timing){0};
    }
    if (run == 0) {
        site->place = running_line(native);
    }
    native->timings_open++;
    return (Timing){os_clock_seconds(), native->compiled_seconds, run < FIRST_RUNS};
}

void profile_add_sample(Site *site, Timing timing)
{
    Native *native = site->native;
    double compiled = native->compiled_seconds - timing.compiled_before;
    double seconds = fmax(os_clock_seconds() - timing.began - compiled - native->clock_seconds, 0);
    if (timing.is_among_first) {
        site->first_seconds += seconds;
    } else {
        site->sampled_seconds += seconds;
        site->samples++;
    }
    native->timings_open--;
}

int profile_enter(Native *native, uintptr_t entry, LuaValue *function, int argument_count)
{
    double compiled_before = native->compiled_seconds;
    double began = os_clock_seconds();
    int count = native->routines.enter(entry, function, argument_count);
    native->compiled_seconds =
        compiled_before + (os_clock_seconds() - began) + native->clock_seconds;
    return count;
}

/* The name by which the site's call reaches its function, or NULL. */
static const char *callee_name(const Site *site)
{
    const LuaProto *proto = site->frame->function->proto;
    Instruction call = bytecode_decode(proto->code[site->pc]);
    if (site->leaves_for_vm || (call.opcode != BC_CALL && call.opcode != BC_TAILCALL)) {
        return NULL;
    }
    Instruction in = call;
    RegisterSet written = {0};
    for (uint32_t pc = site->pc; pc > 0 && !liveness_has(&written, call.a);) {
        in = bytecode_decode(proto->code[--pc]);
        liveness_add_writes(&written, &in);
    }
    if (in.opcode == BC_GETUPVAL && proto->captures[in.b].name) {
        return proto->captures[in.b].name->bytes;
    }
    bool is_named =
        in.opcode == BC_GETTABUP || in.opcode == BC_GETFIELD || (in.opcode == BC_SELF && in.k);
    return is_named ? proto->constants[in.c].string->bytes : NULL;
}

static const char *why_it_leaves(const Site *site, Opcode opcode)
{
    if (site->lacks_code) {
        return "has no code, for lack of memory";
    }
    switch (opcode) {
    case BC_TAILCALL:
        return "makes a tail call with very many arguments, or of what isn't a function";
    case BC_FORPREP:
        return "counts with a string for a number";
    case BC_SETLIST:
        return "makes a table with both items and integer keys";
    default:
        return "meets a limit or an interrupt";
    }
}

static const char *describe(const Site *site)
{
    Opcode opcode = bytecode_decode(site->frame->function->proto->code[site->pc]).opcode;
    if (site->leaves_for_vm) {
        return why_it_leaves(site, opcode);
    }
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
            line->what == wanted.what && line->callee == wanted.callee) {
            return line;
        }
    }
    return NULL;
}

static double estimate_seconds(const Site *site)
{
    if (site->samples == 0) {
        return site->first_seconds;
    }
    double each = site->sampled_seconds / (double)site->samples;
    return site->first_seconds + each * (double)(site->runs - FIRST_RUNS);
}

bool native_list_slow_lines(const Vm *vm, SlowLines *lines)
{
    const Native *native = vm->native;
    for (uint32_t i = 0; native && i < native->sites.count; i++) {
        const Site *site = native->sites.items[i];
        if (!site->place.source) {
            continue;
        }
        SlowLine found = {site->place,         describe(site), callee_name(site),
                          site->leaves_for_vm, site->runs,     estimate_seconds(site)};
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
