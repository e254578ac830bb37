/* A host may have set a locale whose numbers have a decimal comma. */
#include "support/support.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

/* Too many digits and an exponent, so that the C library has to read them. */
static const char SCENE[] = "resources:\n"
                            "  R:\n"
                            "    short: {type: float, default: 1.5}\n"
                            "    long: {type: float, default: 2.2500000000000000000}\n"
                            "    scaled: {type: f32, default: 3.75e-1}\n";

/* The locale is compiled here, since a machine need have none installed. */
static int set_up_with_decimal_comma(void **state)
{
    int status = fixture_set_up(state);
    const Fixture *fixture = *state;
    /* NOLINTNEXTLINE(cert-env33-c): a fixed command */
    assert_int_equal(system("localedef -i de_DE -f ISO-8859-1 ./comma"), 0);
    assert_int_equal(setenv("LOCPATH", fixture->folder, true), 0);
    assert_non_null(setlocale(LC_ALL, "comma"));
    assert_string_equal(localeconv()->decimal_point, ",");
    return status;
}

static void numbers_keep_their_point_and_the_host_its_comma(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", SCENE);
    fixture_load(fixture, "scene.yaml");
    assert_string_equal(fixture_eval(fixture, "world.R.short, world.R.long, world.R.scaled"),
                        "1.5\t2.25\t0.375");

    fixture_eval(fixture, "world.R.long = 1.25e30 save('world.save') world.R.long = 0");
    fixture_eval(fixture, "restore('world.save')");
    assert_string_equal(fixture_eval(fixture, "world.R.long"), "1.25e+30");

    write_file("scene.yaml", "resources: {R: {x: {type: float, max: 0.5, default: 1.5e0}}}");
    assert_contains(fixture_eval(fixture, "reload()"), "at most 0.5, not 1.5");

    char text[8];
    snprintf(text, sizeof text, "%.1f", 1.5);
    assert_string_equal(text, "1,5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(numbers_keep_their_point_and_the_host_its_comma,
                                        set_up_with_decimal_comma, fixture_tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
