/* The os layer: pages for code, and a scene that is read through a file system alone. */
#include "os/disk.h"
#include "os/folders.h"
#include "os/fonts.h"
#include "os/pages.h"
#include "runtime/runtime.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>

/* Shows the disk's folder "mounted" as the working one, so a read that goes round it fails. */
typedef struct MountedPath {
    char text[256];
} MountedPath;

static MountedPath mounted(const char *path)
{
    MountedPath result;
    snprintf(result.text, sizeof result.text, "mounted/%s", path);
    return result;
}

static int read_mounted(const Fs *fs, const char *path, size_t limit, Buffer *bytes)
{
    (void)fs;
    return fs_read(&DISK_FS, mounted(path).text, limit, bytes);
}

static int stat_mounted(const Fs *fs, const char *path, FileStatus *status)
{
    (void)fs;
    return fs_stat(&DISK_FS, mounted(path).text, status);
}

static int list_mounted(const Fs *fs, const char *folder, Buffer *names)
{
    (void)fs;
    return fs_list(&DISK_FS, mounted(folder).text, names);
}

static const Fs MOUNTED_FS = {.read = read_mounted, .stat = stat_mounted, .list = list_mounted};

static void load_mounted(Fixture *fixture)
{
    write_file("mounted/game/scene.yaml", "include: [parts, parts/../parts/sign.yaml]\n"
                                          "systems: [say.lua]\n");
    write_file("mounted/game/parts/sign.yaml",
               "components: {Sign: {image: asset}}\n"
               "entities: {sign: {Sign: {image: ../art/sign.png}}}\n");
    write_file("mounted/game/art/sign.png", "?");
    write_file("mounted/game/word.lua", "return 'one'\n");
    write_file("mounted/game/say.lua",
               "local word = require 'word'\n"
               "return {aspect = {'Sign'}, each = function(e) print(word, e.Sign.image) end}\n");
    assert_int_equal(tess_world_create(&fixture->options, &fixture->world), TESS_OK);
    fixture->world->vm_config.test_edits.beneath = &MOUNTED_FS;
    assert_ok(fixture, tess_load(fixture->world, "game"));
}

static void a_scene_loads_from_a_file_system_that_isnt_the_disk(void **state)
{
    Fixture *fixture = *state;
    load_mounted(fixture);
    assert_string_equal(fixture_eval(fixture, "step(1)"), "one\tart/sign.png");
    assert_int_equal(tess_eval(fixture->world, "world:find('sign').Sign.image = 'art/sing.png'"),
                     TESS_ERROR);
    assert_contains(tess_error(fixture->world), "did you mean 'sign.png'?");
}

static void edits_are_noticed_in_that_file_system(void **state)
{
    Fixture *fixture = *state;
    load_mounted(fixture);
    Watcher *watcher = &fixture->world->watcher;
    assert_false(watcher_poll(watcher, 10));
    assert_false(watcher_poll(watcher, 20));
    write_file("mounted/game/word.lua", "return 'three'\n");
    assert_false(watcher_poll(watcher, 30));
    assert_true(watcher_poll(watcher, 40));
    assert_ok(fixture, tess_reload(fixture->world));
    assert_string_equal(fixture_eval(fixture, "step(1)"), "three\tart/sign.png");
}

static void code_in_pages_runs_and_can_be_rewritten(void **state)
{
    (void)state;
#ifdef __x86_64__
    size_t page = os_page_size();
    unsigned char *pages = os_pages_map(2 * page);
    assert_non_null(pages);
    unsigned char *code = pages + page;
    int (*function)(void);
    memcpy(&function, &code, sizeof function);
    for (unsigned char result = 1; result <= 2; result++) {
        const unsigned char returns_result[] = {0xb8, result, 0, 0, 0, 0xc3};
        memcpy(code, returns_result, sizeof returns_result);
        assert_true(os_pages_protect(code, page, PAGE_ACCESS_READ_EXECUTE));
        pages[page - 1] = result; /* Its neighbour is still writable. */
        assert_int_equal(function(), result);
        assert_true(os_pages_protect(code, page, PAGE_ACCESS_READ_WRITE));
    }
    os_pages_unmap(pages, 2 * page);
    assert_false(os_pages_protect(pages, page, PAGE_ACCESS_READ_EXECUTE));
#else
    skip();
#endif
}

static void *open_only(const char *path, void *wanted)
{
    return strcmp(path, wanted) == 0 ? wanted : NULL;
}

static void the_programs_one_font_serves_where_the_system_has_none(void **state)
{
    (void)state;
    Buffer own = {.memory = &(Memory){0}};
    assert_true(os_program_folder(&own));
    buffer_add(&own, "/fonts/DejaVuSans.ttf");
    assert_ptr_equal(os_fonts_open_best(false, open_only, own.bytes), own.bytes);
    assert_ptr_equal(os_fonts_open_best(true, open_only, own.bytes), own.bytes);
    buffer_free(&own);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_scene_loads_from_a_file_system_that_isnt_the_disk),
        FIXTURE_TEST(edits_are_noticed_in_that_file_system),
        cmocka_unit_test(code_in_pages_runs_and_can_be_rewritten),
        cmocka_unit_test(the_programs_one_font_serves_where_the_system_has_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
