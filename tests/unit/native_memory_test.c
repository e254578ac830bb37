/* The pages that compiled code lives in. The test is linked so that it sees each mmap and mprotect.
 */
#include "runtime/runtime.h"
#include "script/vm.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    RELOADS = 10000
};

static unsigned long executable_requests;
static unsigned long writable_and_executable_requests;

void *__real_mmap64(void *start, size_t size, int access, int flags, int file, off_t offset);
void *__wrap_mmap64(void *start, size_t size, int access, int flags, int file, off_t offset);
int __real_mprotect(void *start, size_t size, int access);
int __wrap_mprotect(void *start, size_t size, int access);

static void note_request(int access)
{
    executable_requests += (access & PROT_EXEC) != 0;
    writable_and_executable_requests += (access & PROT_EXEC) && (access & PROT_WRITE);
}

void *__wrap_mmap64(void *start, size_t size, int access, int flags, int file, off_t offset)
{
    note_request(access);
    return __real_mmap64(start, size, access, flags, file, offset);
}

int __wrap_mprotect(void *start, size_t size, int access)
{
    note_request(access);
    return __real_mprotect(start, size, access);
}

/* The size of the executable mappings that no file backs. */
static size_t mapped_code_bytes(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    size_t bytes = 0;
    for (char line[4400]; fgets(line, sizeof line, maps);) {
        char *rest;
        size_t start = strtoull(line, &rest, 16);
        size_t end = strtoull(rest + 1, &rest, 16);
        if (rest[3] == 'x' && !strpbrk(rest, "/[")) {
            bytes += end - start;
        }
    }
    assert_int_equal(fclose(maps), 0);
    return bytes;
}

static void load_compiled(Fixture *fixture)
{
    write_file("scene.yaml", "components: {Mass: {pounds: float}}\n"
                             "entities: {rock: {Mass: {}}}\n"
                             "systems: [grow.lua]\n");
    write_file("grow.lua", "return { aspect = { 'Mass' }, each = function(e)\n"
                           "  for _, n in ipairs{ 1, 2.5 } do e.Mass.pounds = n end\n"
                           "end }\n");
    fixture_load(fixture, "scene.yaml");
    if (!fixture->world->current.scripts->native) {
        skip();
    }
}

static void reload_and_step(Fixture *fixture)
{
    assert_ok(fixture, tess_reload(fixture->world));
    assert_ok(fixture, tess_step(fixture->world));
    buffer_clear(&fixture->said);
}

static void reloads_leave_no_code_behind(void **state)
{
    Fixture *fixture = *state;
    size_t mapped_before = mapped_code_bytes();
    load_compiled(fixture);
    reload_and_step(fixture);
    size_t mapped = mapped_code_bytes();
    size_t used = fixture->world->memory.used;
    assert_true(mapped > mapped_before);
    for (int i = 0; i < RELOADS; i++) {
        reload_and_step(fixture);
    }
    /* How much code there is depends a little on addresses. A leak of ten bytes a time shows. */
    assert_in_range(mapped_code_bytes(), mapped_before + 1, mapped + 8192);
    assert_in_range(fixture->world->memory.used, 0, used + (size_t)10 * RELOADS);
    tess_world_destroy(fixture->world);
    fixture->world = NULL;
    assert_int_equal(mapped_code_bytes(), mapped_before);
}

static void no_page_is_ever_writable_and_executable(void **state)
{
    Fixture *fixture = *state;
    load_compiled(fixture);
    executable_requests = 0;
    assert_ok(fixture, tess_step(fixture->world));
    assert_true(executable_requests > 1); /* Code was added to, and patched. */
    reload_and_step(fixture);
    assert_int_equal(writable_and_executable_requests, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(reloads_leave_no_code_behind),
        FIXTURE_TEST(no_page_is_ever_writable_and_executable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
