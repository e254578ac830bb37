/* Works out the declared order of systems. The system that states a constraint is the one that
 * moves: `before` pulls it forward to just ahead of the other, and `after` holds it back. */
#include "ecs/schedule.h"

#include <string.h>

typedef enum Progress {
    WAITING,
    PLACING,
    PLACED,
} Progress;

typedef struct Constraint {
    uint32_t first;
    uint32_t second;
    bool stated_by_second;
} Constraint;

typedef struct Sorter {
    Schedule *schedule;
    Diagnostics *diagnostics;
    ARRAY(Constraint) constraints;
    Progress *progress;
    uint32_t *path; /* The systems being placed, each waiting for the next. */
    uint32_t placed;
} Sorter;

static const SystemSpec *spec_at(const Sorter *sorter, uint32_t index)
{
    return sorter->schedule->systems[index].spec;
}

static void report_unknown(const Sorter *sorter, const SystemSpec *spec, const char *name,
                           bool after)
{
    Buffer text = {.memory = sorter->diagnostics->memory};
    schedule_explain_unknown(sorter->schedule, name, &text);
    diag_error(sorter->diagnostics, spec->place, "'%s' of system '%s': %s",
               after ? "after" : "before", spec->name, buffer_string(&text));
    buffer_free(&text);
}

static void check_former_names(const Sorter *sorter, const SystemSpec *spec)
{
    for (uint32_t i = 0; i < spec->was.count; i++) {
        const char *name = spec->was.items[i];
        const SystemSpec *other = schedule_find_successor(sorter->schedule, name)->spec;
        if (strcmp(other->name, name) == 0) {
            diag_error(sorter->diagnostics, spec->place,
                       "'was' of system '%s': there is still a system named '%s'", spec->name,
                       name);
        } else if (other != spec) {
            diag_error(sorter->diagnostics, spec->place,
                       "'was' of system '%s': '%s' is already a former name of '%s'", spec->name,
                       name, other->name);
        }
    }
}

static void add_constraint(Sorter *sorter, uint32_t index, const char *name, bool after)
{
    const SystemSpec *spec = spec_at(sorter, index);
    const System *other = schedule_find(sorter->schedule, name);
    if (!other) {
        report_unknown(sorter, spec, name, after);
        return;
    }
    uint32_t other_index = (uint32_t)(other - sorter->schedule->systems);
    Constraint constraint = {after ? other_index : index, after ? index : other_index, after};
    Phase first = spec_at(sorter, constraint.first)->phase;
    Phase second = spec_at(sorter, constraint.second)->phase;
    if (first > second) {
        diag_error(sorter->diagnostics, spec->place,
                   "system '%s' is in phase '%s', so it can't run %s '%s' in phase '%s'",
                   spec->name, PHASE_NAMES[spec->phase], after ? "after" : "before", name,
                   PHASE_NAMES[other->spec->phase]);
    } else if (first == second &&
               !ARRAY_PUSH(sorter->diagnostics->memory, sorter->constraints, constraint)) {
        diag_out_of_memory(sorter->diagnostics);
    }
}

static void gather_constraints(Sorter *sorter)
{
    for (uint32_t i = 0; i < sorter->schedule->count; i++) {
        const SystemSpec *spec = spec_at(sorter, i);
        const SystemSpec *first = schedule_find(sorter->schedule, spec->name)->spec;
        if (first != spec) {
            diag_error(sorter->diagnostics, spec->place,
                       "there is already a system named '%s'%s%s; give one of them another 'name'",
                       spec->name, first->place.source ? ", in " : "",
                       first->place.source ? first->place.source->path : "");
        }
        check_former_names(sorter, spec);
        for (uint32_t j = 0; j < spec->before.count; j++) {
            add_constraint(sorter, i, spec->before.items[j], false);
        }
        for (uint32_t j = 0; j < spec->after.count; j++) {
            add_constraint(sorter, i, spec->after.items[j], true);
        }
    }
}

/* The first-listed system, not yet placed, that must precede this one. */
static uint32_t blocker_of(const Sorter *sorter, uint32_t index, bool by_own_word_only)
{
    uint32_t blocker = NOT_FOUND;
    for (uint32_t i = 0; i < sorter->constraints.count; i++) {
        Constraint constraint = sorter->constraints.items[i];
        if (constraint.second == index && sorter->progress[constraint.first] != PLACED &&
            (constraint.stated_by_second || !by_own_word_only) && constraint.first < blocker) {
            blocker = constraint.first;
        }
    }
    return blocker;
}

static void report_cycle(const Sorter *sorter, uint32_t depth, uint32_t repeated)
{
    Buffer text = {.memory = sorter->diagnostics->memory};
    buffer_add(&text, spec_at(sorter, repeated)->name);
    do {
        buffer_format(&text, " -> %s", spec_at(sorter, sorter->path[--depth])->name);
    } while (sorter->path[depth] != repeated);
    diag_error(sorter->diagnostics, spec_at(sorter, repeated)->place,
               "'before' and 'after' form a cycle: %s", buffer_string(&text));
    buffer_free(&text);
}

static bool place_after_blockers(Sorter *sorter, uint32_t index)
{
    uint32_t depth = 0;
    sorter->path[depth++] = index;
    while (depth > 0) {
        uint32_t current = sorter->path[depth - 1];
        uint32_t blocker = blocker_of(sorter, current, false);
        sorter->progress[current] = blocker == NOT_FOUND ? PLACED : PLACING;
        if (blocker == NOT_FOUND) {
            sorter->schedule->order[sorter->placed++] = &sorter->schedule->systems[current];
            depth--;
        } else if (sorter->progress[blocker] == PLACING) {
            report_cycle(sorter, depth, blocker);
            return false;
        } else {
            sorter->path[depth++] = blocker;
        }
    }
    return true;
}

/* If all that are left are held back, there is a cycle, and placing any of them finds it. */
static uint32_t next_in_phase(const Sorter *sorter, Phase phase)
{
    uint32_t held_back = NOT_FOUND;
    for (uint32_t i = 0; i < sorter->schedule->count; i++) {
        if (sorter->progress[i] == WAITING && spec_at(sorter, i)->phase == phase) {
            if (blocker_of(sorter, i, true) == NOT_FOUND) {
                return i;
            }
            if (held_back == NOT_FOUND) {
                held_back = i;
            }
        }
    }
    return held_back;
}

static void place_all(Sorter *sorter)
{
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        for (uint32_t next; (next = next_in_phase(sorter, phase)) != NOT_FOUND;) {
            if (!place_after_blockers(sorter, next)) {
                return;
            }
        }
    }
}

bool schedule_sort(Schedule *schedule, Diagnostics *diagnostics)
{
    uint32_t errors_before = diagnostics->error_count;
    Sorter sorter = {
        .schedule = schedule,
        .diagnostics = diagnostics,
        .progress = mem_zeroed(diagnostics->memory, schedule->count, sizeof(Progress)),
        .path = mem_zeroed(diagnostics->memory, schedule->count, sizeof(uint32_t)),
    };
    if (sorter.progress && sorter.path) {
        gather_constraints(&sorter);
        place_all(&sorter);
    } else {
        diag_out_of_memory(diagnostics);
    }
    mem_free(sorter.progress);
    mem_free(sorter.path);
    mem_free(sorter.constraints.items);
    return diagnostics->error_count == errors_before && !diagnostics->out_of_memory;
}
