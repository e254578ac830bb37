/* Holds the direct path of formulas to Lua. Each seeded formula is run as it is, and with "or nil"
 * behind it, which changes no number and leaves the whole formula to Lua. */
#include "base/random.h"
#include "script/formulas/arithmetic.h"
#include "script/formulas/evaluator.h"
#include "support/support.h"

#include <math.h>

enum {
    CASES = 20000,
    MOST_NAMES = 16
};

static const char *const NUMBERS[] = {"0",
                                      "1",
                                      "2",
                                      "3",
                                      "7",
                                      "100",
                                      "0.0",
                                      "0.1",
                                      "2.5",
                                      "1.",
                                      ".5",
                                      "007",
                                      "0.30",
                                      "63",
                                      "1e3",
                                      "64",
                                      "0x10.8",
                                      "1e308",
                                      "0.7",
                                      "123456789012345",
                                      "1234567.8901234",
                                      "9223372036854775807",
                                      "9223372036854775808"};
static const char *const OPERATORS[] = {" + ", " - ", "-", " * ", " / ", " // ", " % ", "^"};
static const char *const CALLS[] = {"floor(", "round(",      "min(",
                                    "max(",   "random_int(", "random_float("};
static const int64_t INTEGERS[] = {0, 1, -1, 3, -7, 12, INT64_MAX, INT64_MIN, (1LL << 53) + 1};
static const double REALS[] = {0.0,    -0.0,   0.5,     -2.5,   3.0,      0.49999999999999994,
                               0x1p53, 0x1p63, -0x1p63, 1e-320, INFINITY, NAN};

#define ONE_OF(random, items) (items)[random_up_to((random), COUNT_OF(items) - 1)]

static void write_expression(Random *random, int depth, Buffer *out)
{
    uint64_t choice = random_up_to(random, depth == 0 ? 1 : 8);
    if (choice == 0) {
        buffer_format(out, "%s", ONE_OF(random, NUMBERS));
    } else if (choice == 1) {
        buffer_format(out, "%c", (int)('a' + random_up_to(random, 2)));
    } else if (choice == 2) {
        buffer_format(out, " -");
        write_expression(random, depth - 1, out);
    } else if (choice == 3) {
        buffer_format(out, "(");
        write_expression(random, depth - 1, out);
        buffer_format(out, ")");
    } else if (choice <= 5) {
        uint64_t call = random_up_to(random, COUNT_OF(CALLS) - 1);
        buffer_format(out, "%s", CALLS[call]);
        write_expression(random, depth - 1, out);
        if (call >= 2) {
            buffer_format(out, ", ");
            write_expression(random, depth - 1, out);
        }
        buffer_format(out, ")");
    } else {
        write_expression(random, depth - 1, out);
        buffer_format(out, "%s", ONE_OF(random, OPERATORS));
        write_expression(random, depth - 1, out);
    }
}

static Datum any_number(Random *random)
{
    if (random_up_to(random, 1) == 0) {
        return (Datum){DATUM_INTEGER, .integer = ONE_OF(random, INTEGERS)};
    }
    return (Datum){DATUM_REAL, .real = ONE_OF(random, REALS)};
}

static void give_inputs(const Expression *expression, const Datum *values, ExpressionInput *inputs)
{
    assert_true(expression->name_count <= MOST_NAMES);
    for (uint32_t i = 0; i < expression->name_count; i++) {
        const ExpressionName *name = &expression->names[i];
        inputs[i] = (ExpressionInput){.is_given = name->length == 1};
        if (inputs[i].is_given) {
            inputs[i].value = values[name->text[0] - 'a'];
        }
    }
}

/* Whether the direct path gave a result. */
static bool compare(Evaluator *evaluator, Arena *arena, const char *text, Random *random)
{
    const Datum values[] = {any_number(random), any_number(random), any_number(random)};
    Draws draws = {.key = random_next(random), .middling = random_up_to(random, 7) == 0};
    Expression plain;
    Expression for_lua;
    ExpressionFault fault;
    ExpressionInput inputs[MOST_NAMES];
    Datum found;
    Datum expected;
    if (!evaluator->compile(evaluator, text, arena, &plain, &fault)) {
        return false;
    }
    const ArithmeticCode *code = arithmetic_compile(&plain, arena);
    give_inputs(&plain, values, inputs);
    if (!code || !arithmetic_run(code, inputs, draws, &found)) {
        return false;
    }
    const char *longer = arena_format(arena, "%s\nor nil", text);
    assert_true(evaluator->compile(evaluator, longer, arena, &for_lua, &fault));
    assert_null(arithmetic_compile(&for_lua, arena));
    give_inputs(&for_lua, values, inputs);
    if (!evaluator->run(evaluator, &for_lua, inputs, draws, arena, &expected, &fault)) {
        fail_msg("Lua refuses %s: %s", text, fault.message);
    }
    if (found.kind != expected.kind || found.integer != expected.integer) {
        fail_msg("%s gives other bits than in Lua", text);
    }
    return true;
}

static void plain_arithmetic_gives_what_lua_gives(void **state)
{
    Fixture *fixture = *state;
    Evaluator *evaluator = evaluator_create(&fixture->memory);
    jmp_buf escape;
    Arena arena = {.memory = &fixture->memory, .escape = &escape};
    if (setjmp(escape)) {
        fail_msg("out of memory");
    }
    Buffer text = {.memory = &fixture->memory};
    Random random = random_seeded(1);
    int direct = 0;
    for (int i = 0; i < CASES; i++) {
        buffer_clear(&text);
        write_expression(&random, 1 + i % 4, &text);
        direct += compare(evaluator, &arena, buffer_string(&text), &random);
        arena_reset(&arena);
    }
    assert_true(direct > CASES / 3);
    evaluator->destroy(evaluator);
    buffer_free(&text);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(plain_arithmetic_gives_what_lua_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
