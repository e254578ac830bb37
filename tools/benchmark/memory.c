/* What a world holds, and what a tick allocates. */
#include "runtime/runtime.h"
#include "subject.h"

#include <stdio.h>

/* The linker sends the library's allocations, and so Lua's, through these. */
void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
int real_memalign(void **block, size_t alignment, size_t size) __asm__("__real_posix_memalign");
void *counted_malloc(size_t size) __asm__("__wrap_malloc");
void *counted_realloc(void *block, size_t size) __asm__("__wrap_realloc");
int counted_memalign(void **block, size_t alignment, size_t size) __asm__("__wrap_posix_memalign");

static size_t bytes_requested;

void *counted_malloc(size_t size)
{
    bytes_requested += size;
    return real_malloc(size);
}

void *counted_realloc(void *block, size_t size)
{
    bytes_requested += size;
    return real_realloc(block, size);
}

int counted_memalign(void **block, size_t alignment, size_t size)
{
    bytes_requested += size;
    return real_memalign(block, alignment, size);
}

static double bytes_held_an_entity(int entities)
{
    Subject *subject = subject_open(&(Job){.name = "move", .entities = entities}, false);
    subject_run(subject, 2);
    double bytes = (double)subject->world->memory.used / entities;
    subject_close(subject);
    return bytes;
}

static double bytes_allocated_a_tick(int entities, int ticks)
{
    Subject *subject = subject_open(&(Job){.name = "move", .entities = entities}, true);
    size_t at_first = bytes_requested;
    subject_run(subject, 2);
    size_t before = bytes_requested;
    if (before - at_first < (size_t)entities) {
        die("allocations aren't being counted");
    }
    subject_run(subject, ticks);
    double bytes = (double)(bytes_requested - before) / ticks;
    subject_close(subject);
    return bytes;
}

void measure_memory(int rounds)
{
    double held = bytes_held_an_entity(1000000);
    double allocated = bytes_allocated_a_tick(100000, rounds);
    printf("\nmemory: bytes\n  %-52s %10.1f\n  %-52s %10.1f\n", "held, an entity of a million",
           held, "allocated in a tick of move on the VM", allocated);
    figure("a million entities of five f32: bytes each", held, AT_MOST, 80);
    figure("move on the VM: bytes allocated an entity", allocated / 100000, AT_MOST, 0);
}
