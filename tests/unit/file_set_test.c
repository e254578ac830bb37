/* What one version of a scene shares with the next. */
#include "runtime/runtime.h"
#include "support/support.h"

/* A name is the text of its node, so its address tells whether the file was parsed again. */
static uintptr_t name_address(const Fixture *fixture, const char *prefab)
{
    const Definition *definition = fixture->world->current.definition;
    return (uintptr_t)definition_find_prefab(definition, prefab, strlen(prefab))->name;
}

static void reload_parses_only_the_file_that_changed(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", "include: [orc.yaml, elf.yaml]\ncomponents: {Health: {hp: int}}\n");
    write_file("orc.yaml", "prefabs: {Orc: {Health: {hp: 1}}}\n");
    write_file("elf.yaml", "prefabs: {Elf: {Health: {hp: 1}}}\n");
    fixture_load(fixture, "scene.yaml");
    uintptr_t orc = name_address(fixture, "Orc");
    uintptr_t elf = name_address(fixture, "Elf");

    write_file("orc.yaml", "prefabs: {Orc: {Health: {hp: 2}}}\n");
    assert_ok(fixture, tess_reload(fixture->world));
    assert_int_not_equal(name_address(fixture, "Orc"), orc);
    assert_int_equal(name_address(fixture, "Elf"), elf);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(reload_parses_only_the_file_that_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
