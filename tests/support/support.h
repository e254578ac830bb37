/* What every test needs: cmocka, a scratch folder, and a world whose words are gathered. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "base/buffer.h"
#include "tessera/tessera.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

typedef struct Fixture {
    Memory memory;
    Buffer said;       /* What scripts printed and the world reported, in order. */
    Buffer answer;     /* What fixture_eval last returned. */
    tess_world *world; /* NULL until a load. */
    tess_world_options options;
    char folder[64];
    void *given; /* The test's initial state. */
} Fixture;

/* cmocka's set-up and tear-down. In between, a new empty folder is the working directory. */
int fixture_set_up(void **state);
int fixture_tear_down(void **state);

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

/* These create the file's folders too. */
void write_file(const char *path, const char *text);
void write_bytes(const char *path, const char *bytes, size_t length);
void read_file(const char *path, Buffer *out);

/* Makes a new world from the fixture's options, and loads the scene into it. */
tess_status fixture_try_load(Fixture *fixture, const char *path);
void fixture_load(Fixture *fixture, const char *path);

/* Runs a console statement that must succeed, and returns what was said, less its last line end. */
const char *fixture_eval(Fixture *fixture, const char *lua);

/* A tess_writer. */
bool append_to_buffer(void *buffer, const char *text, size_t length);

/* The name must resolve. */
tess_id id_of(tess_world *world, tess_id_kind kind, const char *name);

/* Fails the test, with the world's error, unless the status is TESS_OK. */
void assert_ok(const Fixture *fixture, tess_status status);
void assert_contains(const char *text, const char *part);

#endif
