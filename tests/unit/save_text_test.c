/* The quick ways in which saves are written and read, each held to the library that it stands in
 * for. */
#include "base/decimal.h"
#include "base/random.h"
#include "support/support.h"
#include "yaml/line_scanner.h"
#include "yaml/parser.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NUMBERS = 100000,
    MUTATIONS = 5000,
};

static double random_real(Random *random)
{
    uint64_t bits = random_next(random);
    double real = ldexp((double)(bits >> 11), (int)(bits % 72) - 70);
    switch (random_next(random) % 5) {
    case 0:
        return round(real * 1000) / 1000;
    case 1:
        return ldexp((double)(bits % 4096), -(int)(bits >> 59));
    case 2:
        return nextafter(pow(10, (double)(bits % 21) - 5), (double)(bits >> 63) * 1e300);
    default:
        return bits >> 10 & 1 ? real : -real;
    }
}

static void reals_are_printed_as_the_c_library_prints_them(void **state)
{
    (void)state;
    Random random = random_seeded(1);
    int printed = 0;
    for (int i = 0; i < NUMBERS; i++) {
        bool is_float = i % 2 != 0;
        double real = is_float ? (double)(float)random_real(&random) : random_real(&random);
        char quick[DECIMAL_TEXT_SIZE];
        char slow[40];
        for (int digits = is_float ? 6 : 15; digits <= 17; digits++) {
            snprintf(slow, sizeof slow, "%.*g", digits, real);
            if ((is_float ? (double)(float)strtod(slow, NULL) : strtod(slow, NULL)) == real) {
                break;
            }
        }
        if (decimal_print_shortest(real, is_float, quick)) {
            assert_string_equal(quick, slow);
            printed++;
        }
    }
#ifdef __SIZEOF_INT128__
    assert_true(printed > NUMBERS / 2);
#endif
}

static void digits_are_read_as_the_c_library_reads_them(void **state)
{
    (void)state;
    Random random = random_seeded(2);
    int read = 0;
    for (int i = 0; i < NUMBERS; i++) {
        uint64_t digits = random_next(&random) >> (i % 3 == 0 ? i % 64 : i % 12);
        size_t decimals = random_next(&random) % 25;
        char text[48];
        char quick[DECIMAL_TEXT_SIZE];
        double real;
        snprintf(text, sizeof text, "%" PRIu64 "e-%zu", digits, decimals);
        if (decimal_to_real(digits, decimals, &real)) {
            assert_true(real == strtod(text, NULL));
            read++;
        }
        snprintf(text, sizeof text, "%" PRId64, (int64_t)digits);
        assert_int_equal(decimal_print_integer((int64_t)digits, quick), strlen(text));
        assert_string_equal(quick, text);
    }
#ifdef __SIZEOF_INT128__
    assert_true(read > NUMBERS / 2);
#endif
}

static void describe(const Node *node, Buffer *out)
{
    buffer_format(out, "(%u:%u %d %d %d %u ", node->place.line, node->place.column, node->kind,
                  node->plain, node->in_flow, node->count);
    if (node->kind == NODE_SCALAR) {
        buffer_append(out, node->text, node->count);
    }
    uint32_t members = node->kind == NODE_SCALAR ? 0 : node->count << (node->kind == NODE_MAP);
    for (uint32_t i = 0; i < members; i++) {
        describe(&node->items[i], out);
    }
    buffer_add(out, ")");
}

/* Only a parser that is entered uses the line scanner. False if there is a mistake. */
static bool parse(Memory *memory, const Buffer *text, bool entered, Buffer *out)
{
    jmp_buf escape;
    Arena arena = {.memory = memory, .escape = &escape};
    Diagnostics diagnostics = {.memory = memory};
    Source source = {.path = "text", .text = text->bytes, .length = text->length};
    YamlParser *parser = yaml_open(memory, &source, source.text, &diagnostics);
    Node node;
    buffer_clear(out);
    bool is_map = entered ? yaml_enter(parser, NODE_MAP)
                          : yaml_next_document(parser, &arena, &node) && node.kind == NODE_MAP;
    for (uint32_t i = 0; is_map && !entered && i < 2 * node.count; i++) {
        describe(&node.items[i], out);
    }
    while (is_map && entered && yaml_next_member(parser, &arena, &node)) {
        describe(&node, out);
    }
    bool parsed =
        is_map && !yaml_next_document(parser, &arena, &node) && diagnostics.error_count == 0;
    yaml_close(parser);
    arena_free(&arena);
    diag_clear(&diagnostics);
    return parsed;
}

static bool is_scanned_whole(Memory *memory, const Buffer *text)
{
    LineScanner scanner = line_scanner_start(memory, text->bytes, text->length);
    const YamlToken *token = line_scanner_next(&scanner);
    while (token && token->kind != YAML_TOKEN_TEXT_END) {
        token = line_scanner_next(&scanner);
    }
    bool whole = token != NULL;
    line_scanner_free(&scanner);
    return whole;
}

static void mutate(Random *random, const Buffer *text, Buffer *out)
{
    static const char *const pieces[] = {
        "",   " ",  "\n", "\n  ", "\n    x", "\n\n  y", "- ", ":",    ": ",       ", ",   "-", "\"",
        "\\", " #", "é",  "\r",   "\t",      "}",       "[",  "\xff", "\xc2\x85", "\n- ", "'", "x"};
    size_t at = random_next(random) % (text->length - 2);
    size_t dropped = random_next(random) % 3;
    buffer_clear(out);
    buffer_append(out, text->bytes, at);
    buffer_add(out, pieces[random_next(random) % COUNT_OF(pieces)]);
    buffer_add(out, text->bytes + at + dropped);
}

static void a_save_and_any_edit_of_it_is_scanned_as_libyaml_parses_it(void **state)
{
    Fixture *fixture = *state;
    Memory *memory = &fixture->memory;
    write_file("s.lua", "return {every = 9, aspect = {'A'}, removed = print, on = {E = print}}");
    write_file("scene.yaml", "components: {A: {m: {type: map, of: string}, x: float}}\n"
                             "events: {E: }\nsystems: [s.lua]\n"
                             "entities: {a: {A: {m: {é😀: \"\\\"\\n\\t\\\\\"}, x: -1.5}}}\n");
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture, "step(1); world:emit('E'); step(2); save('save.yaml')");
    Buffer save = {.memory = memory};
    Buffer text = {.memory = memory};
    Buffer quick = {.memory = memory};
    Buffer slow = {.memory = memory};
    read_file("save.yaml", &save);
    assert_true(is_scanned_whole(memory, &save));
    Random random = random_seeded(3);
    int compared[2] = {0};
    for (int i = 0; i < MUTATIONS; i++) {
        mutate(&random, &save, &text);
        bool parsed = parse(memory, &text, false, &slow);
        if (parse(memory, &text, true, &quick) != parsed) {
            fail_msg("libyaml %s:\n%s", parsed ? "takes" : "refuses", text.bytes);
        }
        if (parsed) {
            assert_string_equal(buffer_string(&quick), buffer_string(&slow));
            compared[is_scanned_whole(memory, &text)]++;
        }
    }
    assert_true(compared[false] > MUTATIONS / 20 && compared[true] > MUTATIONS / 20);
    buffer_free(&save);
    buffer_free(&text);
    buffer_free(&quick);
    buffer_free(&slow);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reals_are_printed_as_the_c_library_prints_them),
        cmocka_unit_test(digits_are_read_as_the_c_library_reads_them),
        FIXTURE_TEST(a_save_and_any_edit_of_it_is_scanned_as_libyaml_parses_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
