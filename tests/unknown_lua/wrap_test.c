/* Transcripts read the same with any Lua, so they can't tell whether the wrap took effect. */
#include "runtime/runtime.h"
#include "script/vm.h"
#include "support/support.h"

static void worlds_take_the_layout_for_unknown(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", "components: {Mass: {pounds: float}}\n");
    fixture_load(fixture, "scene.yaml");
    assert_false(fixture->world->current.scripts->knows_layout);
}

int main(void)
{
    const struct CMUnitTest tests[] = {FIXTURE_TEST(worlds_take_the_layout_for_unknown)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
