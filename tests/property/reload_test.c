/* Random scenes under random edits, against a fresh load and against a naive model of the table in
 * docs/guides/reload.md. Usage: reload_property_test [SEEDS] */
#include "support/random_scene.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 10,
    /* Every entity that could exist has a cell. A family is a root and then its children. */
    FAMILY = 1 + CHILDREN * COPIES,
    SCENE_CELLS = ENTITIES * COPIES * FAMILY,
    CELLS = SCENE_CELLS + PREFABS * FAMILY, /* A script spawns one of each prefab. */
};

static long seed_count = 25;

typedef struct ModelField {
    int value;
    bool given;
    bool changed;
} ModelField;

typedef struct ModelPart {
    bool present;
    bool added_by_script;
    ModelField fields[FIELDS];
} ModelPart;

typedef struct Cell {
    bool alive;
    ModelPart parts[COMPONENTS];
} Cell;

typedef struct Trial {
    Fixture *fixture;
    Random random;
    Sketch sketch;
    Cell cells[CELLS];
    Buffer text;
    Buffer literal;
    int seed;
} Trial;

static int child_of(int cell)
{
    return cell % FAMILY == 0 ? NONE : (cell % FAMILY - 1) / COPIES;
}

static int copy_of(int cell)
{
    return 1 + (cell % FAMILY == 0 ? cell / FAMILY : cell % FAMILY - 1) % COPIES;
}

static Resolved resolve(const Sketch *sketch, int cell)
{
    if (cell < SCENE_CELLS) {
        return sketch_resolve(sketch, &sketch->entities[cell / FAMILY / COPIES], child_of(cell));
    }
    SketchThing spawned = {
        .prefab = (cell - SCENE_CELLS) / FAMILY, .mixin = NONE, .body = {.count = COPIES}};
    return sketch_resolve(sketch, &spawned, child_of(cell));
}

static bool is_written(const Sketch *sketch, int cell)
{
    return sketch && copy_of(cell) <= resolve(sketch, cell).count &&
           (cell % FAMILY == 0 || is_written(sketch, cell - cell % FAMILY));
}

static ModelPart new_part(const Resolved *resolved, int c)
{
    ModelPart part = {.present = true};
    for (int f = 0; f < FIELDS; f++) {
        part.fields[f].value = resolved->values[c][f];
    }
    return part;
}

/* `before` is NONE if the value is not to be compared with it. */
static void model_field(ModelField *field, Rule rule, int before, int after, bool pointed_at)
{
    if (rule == RULE_NEVER || (!pointed_at && (before == after || field->given))) {
        return;
    }
    if (!pointed_at && rule == RULE_USUAL &&
        (field->changed || (before != NONE && field->value != before))) {
        field->changed = true;
    } else {
        *field = (ModelField){.value = after};
    }
}

static void model_part(Trial *trial, const Sketch *old, int cell, int c)
{
    ModelPart *part = &trial->cells[cell].parts[c];
    Resolved before = resolve(old, cell);
    Resolved after = resolve(&trial->sketch, cell);
    if (!part->present && !before.has[c] && after.has[c]) {
        *part = new_part(&after, c);
        return;
    }
    part->present &= part->added_by_script || after.has[c];
    for (int f = 0; f < FIELDS; f++) {
        bool rewritten = after.in_own_body[c][f] && before.values[c][f] != after.values[c][f];
        bool moved = before.in_own_body[c][f] != after.in_own_body[c][f];
        if (!old->fields[c][f].declared) {
            part->fields[f] = (ModelField){.value = after.values[c][f]};
        } else if (after.has[c] || !before.has[c]) {
            ModelField *field = &part->fields[f];
            bool as_in_body = !before.has[c] && after.has[c] && field->value == after.values[c][f];
            bool edited = before.values[c][f] != after.values[c][f];
            model_field(field, trial->sketch.fields[c][f].rule,
                        edited && as_in_body ? NONE : before.values[c][f], after.values[c][f],
                        rewritten || moved);
        }
    }
}

/* `old` is NULL for the first load. */
static void model_reload(Trial *trial, const Sketch *old)
{
    for (int i = 0; i < CELLS; i++) {
        Cell *cell = &trial->cells[i];
        Resolved resolved = resolve(&trial->sketch, i);
        bool is_new = !is_written(old, i);
        cell->alive = is_written(&trial->sketch, i) && (cell->alive || is_new) &&
                      (i % FAMILY == 0 || trial->cells[i - i % FAMILY].alive);
        for (int c = 0; cell->alive && c < COMPONENTS; c++) {
            if (is_new) {
                cell->parts[c] = resolved.has[c] ? new_part(&resolved, c) : (ModelPart){0};
            } else {
                model_part(trial, old, i, c);
            }
        }
    }
}

static const char *run(Trial *trial, const char *format, ...) PRINTF_LIKE(2, 3);

static const char *run(Trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_clear(&trial->text);
    buffer_vformat(&trial->text, format, arguments);
    va_end(arguments);
    return fixture_eval(trial->fixture, buffer_string(&trial->text));
}

/* Gives the console at(cell), and listing(), which is in the form of model_listing. */
static const char LOOKING[] =
    "local FAMILY, COPIES, SCENE_CELLS, CELLS, COMPONENTS, FIELDS = %d, %d, %d, %d, %d, %d\n"
    "spawned = {}\n"
    "for i = SCENE_CELLS, CELLS - 1, FAMILY do\n"
    "  spawned[i] = world:spawn('P' .. (i - SCENE_CELLS) // FAMILY)\n"
    "end\n"
    "function at(i)\n"
    "  local function name(n) return n // COPIES .. '#' .. n %% COPIES + 1 end\n"
    "  local place = i %% FAMILY\n"
    "  local root = spawned[i - place] or world:find('e' .. name(i // FAMILY))\n"
    "  return root and root:alive() and (place == 0 and root or root:child('k' .. name(place - "
    "1)))\n"
    "end\n"
    "local function digit(v)\n"
    "  if type(v) == 'string' then return v:sub(2) end\n"
    "  if type(v) == 'number' then return math.floor(v) end\n"
    "  for _, item in pairs(v) do return math.floor(item) end\n"
    "end\n"
    "function listing(declared)\n"
    "  local out = {}\n"
    "  for i = 0, CELLS - 1 do\n"
    "    local e = at(i)\n"
    "    out[#out + 1] = e and '\\n' .. i or nil\n"
    "    for c = 0, e and COMPONENTS - 1 or -1 do\n"
    "      local part = e['C' .. c]\n"
    "      out[#out + 1] = part and ' C' .. c .. ':'\n"
    "      for f = 0, part and FIELDS - 1 or -1 do\n"
    "        out[#out + 1] = declared >> c * FIELDS + f & 1 == 1 and digit(part['f' .. f]) or nil\n"
    "      end\n"
    "    end\n"
    "  end\n"
    "  return table.concat(out)\n"
    "end\n";

static const char *listing(Trial *trial)
{
    int declared = 0;
    for (int i = 0; i < COMPONENTS * FIELDS; i++) {
        declared |= trial->sketch.fields[i / FIELDS][i % FIELDS].declared << i;
    }
    return run(trial, "print(listing(%d))", declared);
}

static void model_listing(const Trial *trial, Buffer *out)
{
    for (int i = 0; i < CELLS; i++) {
        const Cell *cell = &trial->cells[i];
        if (cell->alive) {
            buffer_format(out, "\n%d", i);
        }
        for (int c = 0; cell->alive && c < COMPONENTS; c++) {
            if (cell->parts[c].present) {
                buffer_format(out, " C%d:", c);
            }
            for (int f = 0; cell->parts[c].present && f < FIELDS; f++) {
                if (trial->sketch.fields[c][f].declared) {
                    buffer_format(out, "%d", cell->parts[c].fields[f].value);
                }
            }
        }
    }
}

static void assert_lists_as(Trial *trial, Buffer *expected)
{
    const char *actual = listing(trial);
    if (strcmp(actual, buffer_string(expected)) != 0) {
        fail_msg("seed %d: expected%s\nand found%s", trial->seed, buffer_string(expected), actual);
    }
    buffer_free(expected);
}

/* With `int` for the ballast, which is 1.5, a reload is refused only when all else has been done.
 */
static void write_scene(Trial *trial, const char *ballast)
{
    buffer_clear(&trial->text);
    sketch_write(&trial->sketch, &trial->text);
    buffer_format(&trial->text, "resources: {Ballast: {n: %s}}\n", ballast);
    remove("scene.yaml"); /* Overwriting it could wait for the disk. */
    write_file("scene.yaml", buffer_string(&trial->text));
}

static void load(Trial *trial)
{
    fixture_load(trial->fixture, "scene.yaml");
    run(trial, LOOKING, FAMILY, COPIES, SCENE_CELLS, CELLS, COMPONENTS, FIELDS);
    run(trial, "world.Ballast.n = 1.5");
}

static Trial begin(Fixture *fixture, int seed, Rule last_rule)
{
    Trial trial = {.fixture = fixture,
                   .random = random_seeded((uint64_t)seed),
                   .text = {.memory = &fixture->memory},
                   .literal = {.memory = &fixture->memory},
                   .seed = seed};
    trial.sketch = sketch_create(&trial.random, last_rule);
    write_scene(&trial, "float");
    load(&trial);
    model_reload(&trial, NULL);
    return trial;
}

static void end(Trial *trial)
{
    buffer_free(&trial->text);
    buffer_free(&trial->literal);
}

static void edit(Trial *trial, Rule last_rule)
{
    for (int edits = 1 + pick(&trial->random, 12); edits > 0; edits--) {
        sketch_edit(&trial->sketch, &trial->random, last_rule);
    }
    write_scene(trial, "float");
}

static const char *literal(Trial *trial, int c, int f, int value)
{
    buffer_clear(&trial->literal);
    sketch_write_value(&trial->sketch.fields[c][f], value, true, &trial->literal);
    return buffer_string(&trial->literal);
}

static void play_add(Trial *trial, int cell, int c, int f, int value)
{
    ModelPart *part = &trial->cells[cell].parts[c];
    Resolved resolved = resolve(&trial->sketch, cell);
    if (!part->present) {
        *part = new_part(&resolved, c);
        part->added_by_script = true;
    }
    part->fields[f].value = value;
    part->fields[f].given = true;
    run(trial, "at(%d):add('C%d', {f%d = %s})", cell, c, f, literal(trial, c, f, value));
}

static void play(Trial *trial)
{
    int cell = pick(&trial->random, CELLS);
    int c = pick(&trial->random, COMPONENTS);
    int f = pick(&trial->random, FIELDS);
    int value = pick(&trial->random, NUMBERS);
    int kind = pick(&trial->random, 30);
    ModelPart *part = &trial->cells[cell].parts[c];
    if (!trial->cells[cell].alive || !trial->sketch.fields[c][f].declared) {
        return;
    }
    if (kind == 0) {
        memset(&trial->cells[cell], 0, sizeof(Cell) * (cell % FAMILY == 0 ? FAMILY : 1));
        run(trial, "at(%d):destroy()", cell);
    } else if (kind < 4) {
        part->present = false;
        run(trial, "at(%d):remove('C%d')", cell, c);
    } else if (kind < 9) {
        play_add(trial, cell, c, f, value);
    } else if (part->present) {
        part->fields[f].value = value;
        run(trial, "at(%d).C%d.f%d = %s", cell, c, f, literal(trial, c, f, value));
    }
}

static uint64_t hash_of(const Trial *trial)
{
    uint64_t hash = 0;
    assert_ok(trial->fixture, tess_hash(trial->fixture->world, &hash));
    return hash;
}

static void reload_of_an_untouched_world_equals_a_fresh_load(void **state)
{
    Fixture *fixture = *state;
    for (int seed = 0; seed < seed_count; seed++) {
        Trial trial = begin(fixture, seed, RULE_ALWAYS);
        for (int round = 0; round < ROUNDS; round++) {
            Buffer reloaded = {.memory = &fixture->memory};
            tess_world *running = fixture->world;
            edit(&trial, RULE_ALWAYS);
            assert_ok(fixture, tess_reload(running));
            buffer_add(&reloaded, listing(&trial));
            fixture->world = NULL;
            load(&trial);
            assert_lists_as(&trial, &reloaded);
            tess_world_destroy(fixture->world);
            fixture->world = running;
        }
        end(&trial);
    }
}

/* Half of the edits arrive by way of a save that was made before them. */
static void play_a_round(Trial *trial)
{
    Fixture *fixture = trial->fixture;
    Sketch old = trial->sketch;
    for (int i = 0; i < 40; i++) {
        play(trial);
    }
    uint64_t hash = hash_of(trial);
    bool by_restore = pick(&trial->random, 2);
    if (by_restore) {
        run(trial, "save('save.yaml'); step(1); restore('save.yaml')");
        assert_int_equal(hash_of(trial), hash);
    }
    edit(trial, RULE_NEVER);
    write_scene(trial, "int");
    assert_int_equal(tess_reload(fixture->world), TESS_ERROR);
    assert_contains(tess_error(fixture->world), "Ballast.n can't become");
    assert_int_equal(hash_of(trial), hash);
    write_scene(trial, "float");
    assert_ok(fixture,
              by_restore ? tess_restore(fixture->world, "save.yaml") : tess_reload(fixture->world));
    model_reload(trial, &old);
}

static void reloads_and_restores_of_a_played_world_follow_the_table(void **state)
{
    Fixture *fixture = *state;
    for (int seed = 0; seed < seed_count; seed++) {
        Trial trial = begin(fixture, seed, RULE_NEVER);
        for (int round = 0; round < ROUNDS; round++) {
            Buffer expected = {.memory = &fixture->memory};
            play_a_round(&trial);
            model_listing(&trial, &expected);
            assert_lists_as(&trial, &expected);
        }
        end(&trial);
    }
}

int main(int count, char **arguments)
{
    seed_count = count > 1 ? strtol(arguments[1], NULL, 10) : seed_count;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(reload_of_an_untouched_world_equals_a_fresh_load),
        FIXTURE_TEST(reloads_and_restores_of_a_played_world_follow_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
