/* The names of phases, and look-ups in a system's spec. */
#include "ecs/system.h"

const char *const PHASE_NAMES[PHASE_COUNT] = {"input", "update", "built-in", "late", "draw"};

bool system_spec_handles(const SystemSpec *spec, const Schema *event)
{
    for (uint32_t i = 0; i < spec->handled.count; i++) {
        if (spec->handled.items[i] == event) {
            return true;
        }
    }
    return false;
}
