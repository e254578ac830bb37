/* Scenes whose files come from a host's callbacks. The disk has none of them. */
#include "os/clock.h"
#include "support/support.h"

#include <string.h>

typedef struct Entry {
    const char *path;
    const char *text; /* NULL for a folder. */
    uint64_t version;
} Entry;

static Entry archive[8];

static const Entry *entry_at(const char *path)
{
    for (const Entry *entry = archive; entry->path; entry++) {
        if (strcmp(entry->path, path) == 0) {
            return entry;
        }
    }
    return NULL;
}

static bool find_file(void *user, const char *path, tess_file_info *info)
{
    (void)user;
    const Entry *entry = entry_at(path);
    if (entry) {
        *info =
            (tess_file_info){!entry->text, entry->text ? strlen(entry->text) : 0, entry->version};
    }
    return entry != NULL;
}

static bool read_bytewise(void *user, const char *path, tess_writer write, void *sink)
{
    (void)user;
    const Entry *entry = entry_at(path);
    for (const char *at = entry ? entry->text : ""; *at && write(sink, at, 1); at++) {
    }
    return entry != NULL;
}

static bool list_backwards(void *user, const char *path, tess_writer write, void *sink)
{
    (void)user;
    size_t length = strlen(path);
    for (size_t i = COUNT_OF(archive); i-- > 0;) {
        const char *name = archive[i].path;
        if (name && strncmp(name, path, length) == 0 && name[length] == '/' &&
            !strchr(name + length + 1, '/')) {
            write(sink, name + length + 1, strlen(name + length + 1));
        }
    }
    return entry_at(path) != NULL;
}

static Fixture *use_archive(void **state)
{
    const Entry entries[COUNT_OF(archive)] = {
        {"game", NULL, 0},
        {"game/scene.yaml",
         "include: [parts/, ./parts/../parts/a.yaml]\ncomponents: {A: {n: int}}\nsystems: "
         "[tell.lua]",
         0},
        {"game/parts", NULL, 0},
        {"game/parts/a.yaml", "entities: {a: {A: {n: 1}}}", 0},
        {"game/parts/b.yaml", "entities: {b: {A: {n: 2}}}", 0},
        {"game/tell.lua",
         "return {aspect = {'A'}, each = function(e) print(require('twice')(e.A.n)) end}", 0},
        {"game/twice.lua", "return function(n) return 2 * n end", 0},
    };
    memcpy(archive, entries, sizeof archive);
    Fixture *fixture = *state;
    fixture->options.find_file = find_file;
    fixture->options.read_file = read_bytewise;
    fixture->options.list_folder = list_backwards;
    return fixture;
}

static void a_folder_is_included_in_order_and_each_file_once(void **state)
{
    Fixture *fixture = use_archive(state);
    fixture_load(fixture, "game");
    assert_string_equal(fixture_eval(fixture, "step()"), "2\n4");
}

static void a_new_version_of_a_file_is_noticed_and_reloaded(void **state)
{
    Fixture *fixture = use_archive(state);
    fixture_load(fixture, "game");
    assert_false(tess_files_changed(fixture->world));
    archive[4] = (Entry){"game/parts/b.yaml", "entities: {b: {A: {n: 5}}}", 1};
    for (int polls = 0; !tess_files_changed(fixture->world); polls++) {
        assert_true(polls < 1000);
        os_clock_sleep(0.01);
    }
    assert_ok(fixture, tess_reload(fixture->world));
    assert_string_equal(fixture_eval(fixture, "step()"), "2\n10");
}

static void a_missing_file_gets_the_archives_nearest_name(void **state)
{
    Fixture *fixture = use_archive(state);
    write_file("game/tel.lua", "return {}");
    archive[1].text = "systems: [tel.lua]";
    assert_int_equal(fixture_try_load(fixture, "game"), TESS_ERROR);
    assert_non_null(strstr(tess_error(fixture->world), "did you mean 'tell.lua'?"));
}

static void slots_go_by_the_default_id(void **state)
{
    Fixture *fixture = use_archive(state);
    fixture->options.default_id = "packed";
    fixture_load(fixture, "game");
    fixture_eval(fixture, "world:save('one')");
    assert_ok(fixture, tess_restore(fixture->world, ".data/tessera/packed/one.yaml"));
}

static void half_of_the_callbacks_or_a_bad_id_is_refused(void **state)
{
    (void)state;
    tess_world *world;
    tess_world_options options = {.size = sizeof options, .find_file = find_file};
    assert_int_equal(tess_world_create(&options, &world), TESS_INVALID_ARGUMENT);
    options = (tess_world_options){.size = sizeof options, .default_id = "../up"};
    assert_int_equal(tess_world_create(&options, &world), TESS_INVALID_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_folder_is_included_in_order_and_each_file_once),
        FIXTURE_TEST(a_new_version_of_a_file_is_noticed_and_reloaded),
        FIXTURE_TEST(a_missing_file_gets_the_archives_nearest_name),
        FIXTURE_TEST(slots_go_by_the_default_id),
        FIXTURE_TEST(half_of_the_callbacks_or_a_bad_id_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
