/* Stands in for entt.cpp where EnTT's headers or a C++ compiler are missing. */
#include "bench.h"

static void *open_nothing(const Job *job)
{
    (void)job;
    return NULL;
}

const Contender ENTT = {.name = "EnTT view", .open = open_nothing};
