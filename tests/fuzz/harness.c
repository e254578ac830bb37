#include "harness.h"

#include "os/disk.h"
#include "runtime/runtime.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_BYTES = 4 << 20
};

static char folder[4096];
static char first_folder[4096];
static tess_world *world;
static bool ran_out;

void *__real_malloc(size_t size);
void *__real_realloc(void *block, size_t size);
int __real_posix_memalign(void **block, size_t alignment, size_t size);
void __real_path_beside(const Fs *fs, Buffer *out, const char *file, const char *name);
void *__wrap_malloc(size_t size);
void *__wrap_realloc(void *block, size_t size);
int __wrap_posix_memalign(void **block, size_t alignment, size_t size);
void __wrap_path_beside(const Fs *fs, Buffer *out, const char *file, const char *name);

static bool is_too_much(size_t size)
{
    bool too_much = world && (size > MOST_BYTES || world->memory.used > MOST_BYTES);
    ran_out |= too_much;
    return too_much;
}

void *__wrap_malloc(size_t size)
{
    return is_too_much(size) ? NULL : __real_malloc(size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return is_too_much(size) ? NULL : __real_realloc(block, size);
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size)
{
    return is_too_much(size) ? ENOMEM : __real_posix_memalign(block, alignment, size);
}

void __wrap_path_beside(const Fs *fs, Buffer *out, const char *file, const char *name)
{
    __real_path_beside(fs, out, file, name[0] == '/' || strstr(name, "..") ? "outside" : name);
}

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n%s", what, world ? tess_error(world) : "");
        abort();
    }
}

size_t harness_find(const uint8_t *data, size_t size, const char *text)
{
    for (size_t at = 0; at + strlen(text) <= size; at++) {
        if (memcmp(data + at, text, strlen(text)) == 0) {
            return at;
        }
    }
    return size;
}

void harness_write(const char *path, const uint8_t *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, path);
}

static void copy_fixture(const char *path, const char *name)
{
    Memory memory = {0};
    Buffer bytes = {.memory = &memory};
    require(fs_read(&DISK_FS, path, SIZE_MAX, &bytes) == 0, path);
    harness_write(name, (const uint8_t *)bytes.bytes, bytes.length);
    buffer_free(&bytes);
}

static void remove_folder(void)
{
    static const char *const names[] = {"scene.yaml",          "systems.lua", "formulas_scene.yaml",
                                        "formulas_system.lua", "input",       "again",
                                        "maps.yaml",           "part",        "image"};
    for (size_t i = 0; chdir(folder) == 0 && i < COUNT_OF(names); i++) {
        remove(names[i]);
    }
    rmdir(folder);
}

static void create_folder(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/tessera-fuzz-XXXXXX", parent ? parent : "/tmp");
    require(getcwd(first_folder, sizeof first_folder) && mkdtemp(folder) && chdir(folder) == 0 &&
                atexit(remove_folder) == 0,
            "making a scratch folder");
    copy_fixture(FIXTURES "/format-1/scene.yaml", "scene.yaml");
    copy_fixture(FIXTURES "/format-1/systems.lua", "systems.lua");
    copy_fixture(FIXTURES "/format-2/formulas_scene.yaml", "formulas_scene.yaml");
    copy_fixture(FIXTURES "/format-2/formulas_system.lua", "formulas_system.lua");
}

static void ignore_message(void *user, tess_message_kind kind, const char *text)
{
    (void)user;
    (void)kind;
    (void)text;
}

tess_world *harness_open(void)
{
    if (folder[0] == '\0') {
        create_folder();
    }
    tess_world_options options = {
        .size = sizeof options, .message = ignore_message, .has_seed = true, .seed = 1};
    ran_out = false;
    require(chdir(folder) == 0 && tess_world_create(&options, &world) == TESS_OK, "making a world");
    return world;
}

void harness_close(void)
{
    tess_world *ending = world;
    world = NULL;
    tess_world_destroy(ending);
    require(chdir(first_folder) == 0, "leaving the scratch folder");
}

static uint64_t hash(void)
{
    uint64_t value = 0;
    return world->current.instance && tess_hash(world, &value) == TESS_OK ? value : 0;
}

bool harness_try(tess_status (*call)(tess_world *, const char *), const char *path)
{
    uint64_t before = hash();
    tess_status status = call(world, path);
    if (status != TESS_OK) {
        require(strstr(tess_error(world), "error: ") != NULL, "a refusal says why");
        require(status == TESS_ERROR || ran_out, "memory runs out only when it has");
        require(hash() == before || ran_out, "a refusal leaves the world as it was");
    }
    return status == TESS_OK;
}

void harness_exercise(void)
{
    tess_step(world);
    uint64_t before = hash();
    bool restored = tess_save(world, "again") == TESS_OK && tess_restore(world, "again") == TESS_OK;
    require(restored || ran_out, "a world's own save opens");
    require(hash() == before || ran_out, "a restore gives the world that was saved");
    remove("again");
}
