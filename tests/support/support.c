#include "support/support.h"

#include "os/atomic_file.h"
#include "os/disk.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void gather_output(void *user, const char *text, size_t length)
{
    buffer_append(&((Fixture *)user)->said, text, length);
}

static void gather_message(void *user, tess_message_kind kind, const char *text)
{
    (void)kind;
    gather_output(user, text, strlen(text));
}

int fixture_set_up(void **state)
{
    Fixture *fixture = malloc(sizeof *fixture);
    if (!fixture) {
        return -1;
    }
    *fixture = (Fixture){
        .said = {.memory = &fixture->memory},
        .answer = {.memory = &fixture->memory},
        .options = {.size = sizeof(tess_world_options),
                    .user = fixture,
                    .output = gather_output,
                    .message = gather_message},
        .folder = "/tmp/tessera-test-XXXXXX",
        .given = *state,
    };
    *state = fixture;
    if (!mkdtemp(fixture->folder) || chdir(fixture->folder) != 0) {
        return -1;
    }
    /* Save slots must never land in the home of whoever runs the tests. */
    buffer_format(&fixture->answer, "%s/.data", fixture->folder);
    return setenv("XDG_DATA_HOME", buffer_string(&fixture->answer), true);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

int fixture_tear_down(void **state)
{
    Fixture *fixture = *state;
    tess_world_destroy(fixture->world);
    buffer_free(&fixture->said);
    buffer_free(&fixture->answer);
    int failed =
        chdir("/") != 0 || nftw(fixture->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0;
    free(fixture);
    return -failed;
}

void write_bytes(const char *path, const char *bytes, size_t length)
{
    Memory memory = {0};
    assert_int_equal(disk_create_folders_for(&memory, path), 0);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
}

void write_file(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

void read_file(const char *path, Buffer *out)
{
    assert_int_equal(fs_read(&DISK_FS, path, SIZE_MAX, out), 0);
}

tess_status fixture_try_load(Fixture *fixture, const char *path)
{
    tess_world_destroy(fixture->world);
    assert_int_equal(tess_world_create(&fixture->options, &fixture->world), TESS_OK);
    return tess_load(fixture->world, path);
}

void fixture_load(Fixture *fixture, const char *path)
{
    assert_ok(fixture, fixture_try_load(fixture, path));
}

const char *fixture_eval(Fixture *fixture, const char *lua)
{
    buffer_clear(&fixture->said);
    assert_ok(fixture, tess_eval(fixture->world, lua));
    buffer_clear(&fixture->answer);
    buffer_append(&fixture->answer, fixture->said.bytes,
                  fixture->said.length - (fixture->said.length > 0));
    return buffer_string(&fixture->answer);
}

bool append_to_buffer(void *buffer, const char *text, size_t length)
{
    buffer_append(buffer, text, length);
    return true;
}

tess_id id_of(tess_world *world, tess_id_kind kind, const char *name)
{
    tess_id resolved;
    assert_int_equal(tess_resolve(world, kind, name, &resolved), TESS_OK);
    return resolved;
}

void assert_ok(const Fixture *fixture, tess_status status)
{
    if (status != TESS_OK) {
        fail_msg("status %d:\n%s", status, tess_error(fixture->world));
    }
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part)) {
        fail_msg("expected \"%s\" within:\n%s", part, text);
    }
}
