/* Transcripts read the same compiled or not, so they can't tell whether the wrap took effect. */
#include "runtime/runtime.h"
#include "support/support.h"

static void worlds_compile_nothing(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", "components: {Mass: {pounds: float}}\n");
    fixture_load(fixture, "scene.yaml");
    assert_true(fixture->world->vm_config.no_kernels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {FIXTURE_TEST(worlds_compile_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
