/* Parsing only what changed in a file gives what parsing all of it does: the same tree, places and
 * messages. Files and edits are random, and made of what YAML is touchy about.
 * Usage: reparse_property_test [CASES] */
#include "base/random.h"
#include "scene/files/file_set.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EDITS_EACH = 6
};

static unsigned long case_count = 1500;

/* What follows an entry's key. Each ^ stands for its indentation, and @ for a fresh number. */
static const char *const BODIES[] = {
    ":\n",
    ": 1\n",
    ": #ff0000\n",
    ": caf\xc3\xa9 # note\n\n",
    ": {a: 1, b: [2, 3]}\n",
    ": {a: 1,\nb: 2}\n",
    ":\n^  Health: {hp: 3}\n^  Tag:\n",
    ":\n^- one\n^- two: 2\n",
    ": folded\n^  over lines\n",
    ": \"quoted\n^key: over lines\"\n",
    ": |+\n^  kept\n\n\n",
    ": >-\n^  stripped\n# comment\n",
    ": ''\n^? explicit@\n",
    ":\n^?\n^  far@\n^: 1\n^?\n^  far@\n",
    ":\n^  ? alone\n",
    ":\n^?\n^|\n^ block@\n",
};

static const char *const SCRAPS[] = {
    "1",
    "x",
    " ",
    "  ",
    "\n",
    "\t",
    ":",
    ": ",
    "#",
    " #a",
    "\"",
    "'",
    "{",
    "}",
    "[",
    "]",
    "- ",
    "? ",
    "|",
    "\r",
    "---\n",
    "...\n",
    "&a ",
    "*a",
    "!!str ",
    "<<: {}\n",
    "other:\n",
    "  k1: 1\n",
    "  new:\n",
    "    deeper: 1\n",
    "  <<: {m:}",
    "\xc2\x85",
    "\xff",
    "\xe2\x80\xa8",
    "\xef\xb7\x90",
    "  \357\267\2200:\n",
};

static size_t below(Random *random, size_t count)
{
    return (size_t)random_up_to(random, count - 1);
}

static void add_lines(Buffer *text, const char *pattern, int indent, bool crlf)
{
    for (; *pattern; pattern++) {
        if (*pattern == '^') {
            buffer_format(text, "%*s", indent, "");
        } else if (*pattern == '@') {
            buffer_format(text, "%zu", text->length);
        } else {
            buffer_add(text, *pattern == '\n' && crlf ? "\r" : "");
            buffer_append(text, pattern, 1);
        }
    }
}

static void write_random_file(Random *random, Buffer *text)
{
    bool crlf = below(random, 4) == 0;
    buffer_clear(text);
    for (size_t section = 0, sections = 1 + below(random, 3); section < sections; section++) {
        int indent = below(random, 4) == 0 ? 1 + (int)below(random, 4) : 2;
        buffer_format(text, "%ssection%zu", below(random, 5) == 0 ? "---\n" : "", section);
        add_lines(text, ":\n", 0, crlf);
        for (size_t key = below(random, 2) * 10, end = key + below(random, 9); key < end; key++) {
            const char *body = BODIES[below(random, COUNT_OF(BODIES))];
            buffer_format(text, below(random, 6) == 0 ? "%*s\"k%zu\"" : "%*sk%zu", indent, "", key);
            add_lines(text, body, indent, crlf);
        }
    }
}

static size_t next_line(const Buffer *text, size_t at)
{
    const char *end = memchr(text->bytes + at, '\n', text->length - at);
    return end ? (size_t)(end - text->bytes) + 1 : text->length;
}

static void edit(Random *random, const Buffer *text, Buffer *edited)
{
    size_t start = below(random, text->length + 1);
    size_t end = start + below(random, 2) * below(random, 4);
    if (below(random, 2) == 0) {
        start = next_line(text, start);
        end = below(random, 2) == 0 ? start : next_line(text, start);
    }
    end = end < text->length ? end : text->length;
    buffer_clear(edited);
    buffer_append(edited, text->bytes, start);
    for (size_t scraps = below(random, 3); scraps > 0; scraps--) {
        buffer_add(edited, SCRAPS[below(random, COUNT_OF(SCRAPS))]);
    }
    buffer_append(edited, text->bytes + end, text->length - end);
    buffer_add(edited, below(random, 20) == 0 || edited->length < 9 ? "last: 1" : "");
}

static void describe(const SceneFile *file, const Node *node, Buffer *out)
{
    assert_ptr_equal(node->place.source, &file->source);
    buffer_format(out, "\n%u:%u kind %d of %u, %d%d%d%d %s", node->place.line, node->place.column,
                  node->kind, node->count, node->plain, node->in_flow, node->before_hashes,
                  node->reported, node->kind == NODE_SCALAR ? node->text : "");
    uint32_t members = node->kind == NODE_MAP ? node->count * 2 : node->count;
    for (uint32_t i = 0; node->kind != NODE_SCALAR && i < members; i++) {
        describe(file, &node->items[i], out);
    }
}

static const SceneFile *parse(FileSet *files, Buffer *description)
{
    Diagnostics diagnostics = {.memory = files->memory};
    SceneFile *file = files_read(files, "scene.yaml", (SourceLoc){0}, &diagnostics);
    assert_non_null(file);
    bool whole = files_parse(files, file, &diagnostics);
    buffer_clear(description);
    buffer_format(description, "%d%d%d\n", whole, file->parsed, file->is_simple);
    diag_render_errors(&diagnostics, description);
    for (uint32_t i = 0; i < file->documents.count; i++) {
        describe(file, &file->documents.items[i], description);
    }
    diag_clear(&diagnostics);
    return file;
}

typedef struct Tally {
    unsigned long good_edits;
    unsigned long abridged;
} Tally;

/* As in a run, an edit with a mistake is compared with the last good version. */
static void try_edits(Fixture *fixture, Random *random, Buffer *text, Tally *tally)
{
    Buffer edited = {.memory = &fixture->memory};
    FileSet good = {.memory = &fixture->memory};
    write_bytes("scene.yaml", text->bytes, text->length);
    assert_true(parse(&good, &fixture->said)->parsed);
    for (int i = 0; i < EDITS_EACH; i++) {
        FileSet fresh = {.memory = &fixture->memory};
        FileSet next = {.memory = &fixture->memory, .previous = &good};
        edit(random, text, &edited);
        write_bytes("scene.yaml", edited.bytes, edited.length);
        parse(&fresh, &fixture->answer);
        const SceneFile *file = parse(&next, &fixture->said);
        if (strcmp(fixture->said.bytes, fixture->answer.bytes) != 0) {
            fail_msg("from\n%s\nto\n%s\ngives\n%s\nnot\n%s", text->bytes, edited.bytes,
                     fixture->said.bytes, fixture->answer.bytes);
        }
        files_free(&fresh);
        if (file->parsed) {
            tally->good_edits += file->references == 1;
            tally->abridged += file->references == 1 && file->bytes_parsed < file->source.length;
            files_free(&good);
            good = next;
            buffer_clear(text);
            buffer_append(text, edited.bytes, edited.length);
        } else {
            files_free(&next);
        }
    }
    files_free(&good);
    buffer_free(&edited);
}

static void any_edit_parses_as_the_whole_file_does(void **state)
{
    Fixture *fixture = *state;
    Buffer text = {.memory = &fixture->memory};
    Tally tally = {0};
    for (uint64_t seed = 0; seed < case_count; seed++) {
        Random random = random_seeded(seed);
        write_random_file(&random, &text);
        try_edits(fixture, &random, &text, &tally);
    }
    buffer_free(&text);
    print_message("%lu of %lu good edits were abridged\n", tally.abridged, tally.good_edits);
    assert_true(tally.good_edits > case_count && tally.abridged > tally.good_edits / 2);
}

static void write_prefabs(Fixture *fixture, const char *middle)
{
    buffer_clear(&fixture->answer);
    buffer_add(&fixture->answer, "prefabs:\n");
    for (int i = 0; i < 1000; i++) {
        buffer_format(&fixture->answer, "  Kind%d: {Health: {hp: 10}}\n%s", i,
                      i == 500 ? middle : "");
    }
    write_file("scene.yaml", fixture->answer.bytes);
}

static void little_of_a_long_file_is_parsed(void **state)
{
    Fixture *fixture = *state;
    FileSet first = {.memory = &fixture->memory};
    FileSet second = {.memory = &fixture->memory, .previous = &first};
    write_prefabs(fixture, "");
    parse(&first, &fixture->said);
    write_prefabs(fixture, "  Orc:\n    Health:\n");
    const SceneFile *file = parse(&second, &fixture->said);
    files_free(&first);
    const Node *prefabs = node_get(file->documents.items, "prefabs");
    assert_int_equal(prefabs->count, 1001);
    assert_int_equal(node_get(prefabs, "Kind900")->place.line, 904);
    assert_true(file->bytes_parsed < file->source.length / 20);
    files_free(&second);
}

int main(int count, char **arguments)
{
    case_count = count > 1 ? strtoul(arguments[1], NULL, 10) : case_count;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(any_edit_parses_as_the_whole_file_does),
        FIXTURE_TEST(little_of_a_long_file_is_parsed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
