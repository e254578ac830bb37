/* Keep: which bytes of a file change, and when none do. */
#include "base/encoding.h"
#include "runtime/runtime.h"
#include "support/keep.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SCHEMAS                                                                                    \
    "use: [transform]\n"                                                                           \
    "components:\n"                                                                                \
    "  Stats: {hp: {type: int, min: 0}, speed: f32, brave: bool, tint: color,\n"                   \
    "          mood: {type: enum, values: [calm, off]}}\n"                                         \
    "  Say: {text: string, to: entity, gift: prefab, icon: asset}\n"                               \
    "  Bag:\n"                                                                                     \
    "    tags: {type: list, of: string}\n"                                                         \
    "    coins: {type: map, of: int}\n"                                                            \
    "    size: {type: record, fields: {w: int, h: int, d: int}}\n"                                 \
    "    charm: {type: variant, of: {Heal: {by: int, turns: int}, Hex: {}}}\n"

/* In `text`, «old|new» marks all that may change. A refusal's has no such mark. */
typedef struct Case {
    const char *name;
    const char *lua;   /* With `e` for the entity. */
    const char *field; /* As in "hero Stats.hp". */
    const char *where; /* The start of the button's words, after "Keep ". */
    const char *text;
    const char *message; /* A part of it. NULL for any that says "kept". */
} Case;

#define KEEPS(...)                                                                                 \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }
#define HP "e.Stats.hp = 25", "a Stats.hp", "in a"
#define SAY(lua) "e.Say.text = " lua, "a Say.text", "in a"

static const Case CASES[] = {
    KEEPS("block", HP,
          "entities:\n  a:\n    Stats:\n      hp:   «1|25»   # é note\n      speed: 2\n"),
    KEEPS("flow", HP,
          "# 🙂 größe\nentities: {é: , a: {Stats: {speed: 2,hp: «1|25» }}} # note\n"),
    KEEPS("on its own line", HP, "entities:\n  a:\n    Stats:\n      hp:\n        «1|25»\n"),
    KEEPS("second document", HP,
          "entities: {b: {Stats: {hp: 1}}}\n---\nentities: {a: {Stats: {hp: «1|25»}}}"),
    KEEPS("quoted number", HP, "entities: {a: {Stats: {hp: \"«1|25»\"}}}\n"),
    KEEPS("tag and unused anchor", HP, "entities: {a: {Stats: {hp: &n !!int «1|25»}}}\n"),
    KEEPS("field into flow", HP, "entities: {a: {Stats: {speed: 2«|, hp: 25»,}}}\n"),
    KEEPS("field into empty flow", HP, "entities: {a: {Stats: {«|hp: 25»}}}\n"),
    KEEPS("field into block", HP,
          "entities:\n  a:\n    Stats:\n       speed: 2 # fast«|\n       hp: 25»\n\n    # next\n   "
          " Say:\n"),
    KEEPS("field at the very end", HP,
          "entities:\n  a:\n    Stats:\n      speed: 2«|\n      hp: 25»"),
    KEEPS("blank component", HP, "entities:\n  a:\n    Stats:«| {hp: 25}»  # note\n    Say:\n"),
    KEEPS("blank in flow", HP, "entities: {a: {Stats: «|{hp: 25}», Say: }}\n"),
    KEEPS("key alone in flow", HP, "entities: {a: {Stats«|: {hp: 25}», Say}}\n"),
    KEEPS("null component", HP, "entities: {a: {Stats: «~|{hp: 25}»}}\n"),
    KEEPS("component into block", HP,
          "prefabs: {P: {Stats: }}\nentities:\n  a:\n    prefab: P\n    Say:«|\n    Stats: {hp: "
          "25}»\n  b:\n"),
    KEEPS("component after a blank", HP,
          "prefabs: {P: {Stats: }}\nentities: {a: {prefab: P, Say:«| , Stats: {hp: 25}» }}\n"),
    KEEPS("component before a block scalar", HP,
          "prefabs: {P: {Stats: }}\nentities:\n  a:\n    prefab: P\n    «|Stats: {hp: 25}\n    "
          "»Say:\n"
          "      text: |+\n        hi\n\n"),
    KEEPS("component that a script added", "e:add('Stats', {hp = 25})", "a Stats.hp", "in a",
          "entities:\n  a:«| {Stats: {hp: 25}}»\n  b:\n"),
    KEEPS("beside a merge", HP,
          "entities:\n  b: {Stats: &s {speed: 1}}\n  a: {Stats: {<<: *s«|, hp: 25»}}\n"),
    KEEPS("the patch that wins", HP,
          "entities: {a: {Stats: {hp: 1}}}\npatch: {a: {Stats: {hp: «2|25»}}}\n"),
    KEEPS("over a prefab's formula", HP,
          "prefabs: {P: {Stats: {hp: =1 + 1}}}\nentities: {a: {prefab: P«|, Stats: {hp: 25}»}}\n"),
    KEEPS("its prefab", "e.Stats.hp = 25", "a Stats.hp", "in prefab Orc",
          "prefabs:\n  Beast: {Stats: {hp: 1}}\n  Orc: {extends: Beast«|, Stats: {hp: 25}»}\n"
          "entities: {a: {prefab: Orc}}\n"),
    KEEPS("the prefab that gives it", "e.Stats.hp = 25", "a Stats.hp", "in prefab Beast",
          "prefabs:\n  Beast: {Stats: {hp: «1|25»}}\n  Orc: {extends: Beast}\nentities: {a: "
          "{prefab: Orc}}\n"),
    KEEPS(
        "a prefab's child", "e.Stats.hp = 25", "a/axe Stats.hp", "in the prefab's child axe",
        "prefabs: {Orc: {children: {axe: {Stats: {hp: «1|25»}}}}}\nentities: {a: {prefab: Orc}}\n"),
    KEEPS("one entity's child", "e.Stats.hp = 25", "a/axe Stats.hp", "in a/axe",
          "prefabs: {Orc: {children: {axe: {Stats: }}}}\n"
          "entities: {a: {prefab: Orc«|, children: {axe: {Stats: {hp: 25}}}»}}\n"),
    KEEPS("short record", "e.Position.y = -0.5", "a Position.y", "in a",
          "entities: {a: {Position: [10,  «20|-0.5»]}}\n"),
    KEEPS("past a short record's end", "e.Position.angle = 90", "a Position.angle", "in a",
          "entities: {a: {Position: [10, 20«|, 90»]}}\n"),
    KEEPS("short record in block style", "e.Position.angle = 90", "a Position.angle", "in a",
          "entities:\n  a:\n    Position:\n    - 10\n    - 20 # y«|\n    - 90»\n"),
    KEEPS("a point of at", "e.Position.y = 7", "a#2 Position.y", "as point 2",
          "entities: {a: {at: [[1, 2], [3, «4|7»]]}}\n"),
    KEEPS("f32", "e.Stats.speed = 0.1", "a Stats.speed", "in a",
          "entities: {a: {Stats: {speed: «1|0.1»}}}\n"),
    KEEPS("bool", "e.Stats.brave = true", "a Stats.brave", "in a",
          "entities: {a: {Stats: {brave: «no|true»}}}\n"),
    KEEPS("color", "e.Stats.tint = '#ff0000'", "a Stats.tint", "in a",
          "entities: {a: {Stats: {«|tint: \"#ff0000\"»}}}\n"),
    KEEPS("enum", "e.Stats.mood = 'off'", "a Stats.mood", "in a",
          "entities: {a: {Stats: {mood: «calm|\"off\"»}}}\n"),
    KEEPS("words", SAY("'good day'"), "entities: {a: {Say: {text: «hi|good day»}}}\n"),
    KEEPS("quotes and a line break", SAY("'\"a\", it\\'s\\n# b: {'"),
          "entities: {a: {Say: {text: «hi|\"\\\"a\\\", it's\\n# b: {\"»}}}\n"),
    KEEPS("single quotes", SAY("'it\\'s \"é\"'"),
          "entities: {a: {Say: {text: '«hi|it''s \"é\"»'}}}\n"),
    KEEPS("a line break for single quotes", SAY("'a\\nb'"),
          "entities: {a: {Say: {text: «'hi'|\"a\\nb\"»}}}\n"),
    KEEPS("empty text", SAY("''"), "entities: {a: {Say: {text: «hi|\"\"»}}}\n"),
    KEEPS("block scalar", SAY("'one'"),
          "entities:\n  a:\n    Say:\n      text: «|\n        x\n        y|one»\n\n      to: a\n"),
    KEEPS("bytes", SAY("'\\255\\0'"), "entities: {a: {Say: {text: «hi|!!binary \"/wA=\"»}}}\n"),
    KEEPS("text for bytes", SAY("'hi'"), "entities: {a: {Say: {text: «!!binary /wA=|hi»}}}\n"),
    KEEPS("a leading = in format 1", SAY("'=1+1'"),
          "entities: {a: {Say: {text: «=hi|\"=1+1\"»}}}\n"),
    KEEPS("a leading = in format 2", SAY("'=\"1\"\\n'"),
          "format: 2\nentities: {a: {Say: {text: '«hi|=\"=\\\"1\\\"\\n\"»'}}}\n"),
    KEEPS("text for a guarded =", SAY("'hi'"),
          "format: 2\nentities: {a: {Say: {text: '«=\"=\\\"1\"|hi»'}}}\n"),
    KEEPS("link", "e.Say.to = world:find('b#2/c')", "a Say.to", "in a",
          "entities: {a: {Say: {to: «a|\"b#2/c\"»}}, b: {count: 2, children: {c: }}}\n"),
    KEEPS("link to a sibling", "e.Say.to = world:find('a/c')", "a/b Say.to", "in the prefab's",
          "prefabs: {P: {children: {b: {Say: «|{to: c}»}, c: }}}\nentities: {a: {prefab: P}}\n"),
    KEEPS("no link", "e.Say.to = nil", "a Say.to", "in a",
          "entities: {a: {Say: {to: «'a'|null»}}}\n"),
    KEEPS("prefab", "e.Say.gift = 'P'", "a Say.gift", "in a",
          "prefabs: {P: }\nentities: {a: {Say: {gift: «null|P»}}}\n"),
    KEEPS("item", "e.Bag.tags[2] = 'z'", "a Bag.tags[2]", "in a",
          "entities:\n  a:\n    Bag:\n      tags:\n      - x # first\n      - «y|z»\n"),
    KEEPS("item of a list that has grown", "table.insert(e.Bag.tags, 'a, b')", "a Bag.tags[2]",
          "in a", "entities:\n  a:\n    Bag:\n      tags:\n      «- x|  [x, \"a, b\"]»\n"),
    KEEPS("item of an inherited list", "e.Bag.tags[2] = 'z'", "a Bag.tags[2]", "in a",
          "prefabs: {P: {Bag: {tags: [x, y]}}}\nentities: {a: {prefab: P«|, Bag: {tags: [x, "
          "z]}»}}\n"),
    KEEPS("whole map", "e.Bag.coins['a: b'] = 2", "a Bag.coins", "in a",
          "entities: {a: {Bag: {coins: {«|\"a: b\": 2, »gold: 1}}}}\n"),
    KEEPS("within a record", "e.Bag.size.h = 2", "a Bag.size.h", "in a",
          "entities: {a: {Bag: {tags: []«|, size: {h: 2}»}}}\n"),
    KEEPS("within a variant", "e.Bag.charm.turns = 2", "a Bag.charm.turns", "in a",
          "entities: {a: {Bag: {charm: {Heal: [5«|, 2»]}}}}\n"),
    KEEPS("another kind", "e.Bag.charm = {kind = 'Heal', by = 3}", "a Bag.charm.by", "in a",
          "entities: {a: {Bag: {charm: «Hex|{Heal: {by: 3, turns: 0}}»}}}\n"),
    KEEPS("a resource's default", "world.R.n = 5", " R.n", "as the default",
          "resources: {R: {n: {type: int, default: «1|5»}}}\n"),
    KEEPS("a resource's first default", "world.R.n = 5", " R.n", "as the default",
          "resources:\n  R:\n    n: «|{type: »int«|, default: 5}» # note\n"),
    KEEPS("a resource's patch", "world.R.n = 5", " R.n", "in 'patch'",
          "resources: {R: {n: int}}\npatch: {R: {n: «1|5»}}\n"),
    KEEPS("a resource's first patch", "world.R.n = 5", " R.n", "in 'patch'",
          "resources: {R: {n: int}}«|\npatch: {R: {n: 5}}»\n"),

    {"formula", HP, "entities:\n  a:\n    Stats: {hp: =1 + 1}\n",
     "scene.yaml:4: the value is a formula's; edit '=1 + 1' there"},
    {"formula of text", SAY("'hi'"),
     "format: 2\nentities: {a: {Say: {text: '=\"=a\" .. \"b\"'}}}\n",
     "scene.yaml:3: the value is a formula's"},
    {"formula of a whole record", "e.Bag.size.h = 2", "a Bag.size.h", "in a",
     "entities: {a: {Bag: {size: '={w = 1}'}}}\n", "scene.yaml:2: the value is a formula's"},
    {"formula among the items", "table.insert(e.Bag.tags, 'y')", "a Bag.tags", "in a",
     "format: 2\nentities: {a: {Bag: {tags: [='x']}}}\n", "scene.yaml:3: the value is a formula's"},
    {"formula of points", "e.Position.y = 7", "a Position.y", "as point 1",
     "entities: {a: {at: '={{1, 2}}'}}\n", "scene.yaml:2: the value is a formula's"},
    {"added to what is inherited", "e.Bag.tags[1] = 'y'", "a Bag.tags[1]", "in a",
     "entities: {a: {Bag: {tags+: [x]}}}\n", "scene.yaml:2: the value is worked out"},
    {"alias", HP, "entities:\n  b: {Stats: {hp: &n 1}}\n  a: {Stats: {hp: *n}}\n",
     "scene.yaml:4: the value is an alias's; edit it there, or its anchor on line 3"},
    {"alias of a body", HP, "entities:\n  b: &b {Stats: }\n  a: *b\n",
     "scene.yaml:4: the value is an alias's"},
    {"within an alias", "e.Stats.hp = 25", "a/c Stats.hp", "in a/c",
     "entities:\n  b: {children: &k {c: {Stats: }}}\n  a: {children: *k}\n",
     "scene.yaml:3: aliases share"},
    {"anchor", HP, "entities:\n  a: {Stats: {hp: &n 1}}\n  b: {Stats: {hp: *n}}\n",
     "scene.yaml:3: aliases share"},
    {"merge", HP, "entities:\n  b: &b {Stats: {hp: 1}}\n  a:\n    <<: [*b]\n",
     "scene.yaml:5: the value is an alias's"},
    {"a gap in a short record", "e.Bag.size.d = 2", "a Bag.size.d", "in a",
     "entities: {a: {Bag: {size: [1]}}}\n", "scene.yaml:2: this list ends too soon"},
    {"out of range", "e.Stats.hp = -1", "a Stats.hp", "in a", "entities: {a: {Stats: }}\n",
     "scene.yaml:2: the scene wouldn't load: Stats.hp"},
    {"link to what was spawned", "e.Say.to = world:spawn{}", "a Say.to", "in a",
     "entities: {a: {Say: }}\n", "the files have no name for entity 2"},
    {"nothing new", "", "a Stats.hp", "in a", "entities: {a: {Stats: {hp: 1}}}\n",
     "scene.yaml:2 has that value already"},
};

typedef struct Form {
    const char *start; /* Bytes that encoding_write_like takes for a file in this form. */
    size_t length;
    const char *line_end;
} Form;

static const Form FORMS[] = {
    {"a", 1, "\n"},   {"\xef\xbb\xbf", 3, "\r\n"}, {"a", 1, "\r"}, {"\xff\xfe", 2, "\r\n"},
    {"\0a", 2, "\n"},
};

/* The old side of a mark ends at its last bar, so that it may hold the bar of a block scalar. */
static void write_side(const char *text, bool is_new, const Form *form, Buffer *out)
{
    Buffer side = {.memory = out->memory};
    Buffer lines = {.memory = out->memory};
    buffer_add(&side, "include: [schemas.yaml]\n");
    for (const char *open; (open = strstr(text, "«"));) {
        const char *old = open + strlen("«");
        const char *close = strstr(old, "»");
        const char *bar = close;
        while (*bar != '|') {
            bar--;
        }
        buffer_append(&side, text, (size_t)(open - text));
        buffer_append(&side, is_new ? bar + 1 : old,
                      (size_t)(is_new ? close - bar - 1 : bar - old));
        text = close + strlen("»");
    }
    buffer_add(&side, text);
    for (const char *at = side.bytes; *at != '\0'; at++) {
        buffer_append(&lines, *at == '\n' ? form->line_end : at,
                      *at == '\n' ? strlen(form->line_end) : 1);
    }
    const Buffer start = {.bytes = (char *)form->start, .length = form->length};
    assert_int_equal(encoding_write_like(&start, &lines, out), 0);
    buffer_free(&side);
    buffer_free(&lines);
}

static void assert_file_is(const char *path, const Buffer *expected, const char *name)
{
    Buffer found = {.memory = expected->memory};
    read_file(path, &found);
    if (found.length != expected->length ||
        memcmp(found.bytes, expected->bytes, found.length) != 0) {
        encoding_to_utf8(&found);
        fail_msg("%s: the file became\n%s", name, found.bytes);
    }
    buffer_free(&found);
}

static void describe_value(Fixture *fixture, const char *name, Buffer *out)
{
    const Instance *instance = fixture->world->current.instance;
    LiveField field = field_named(fixture, name);
    TypedValue live = live_field_get(instance, &field);
    if (kind_is_container(live.type->kind)) {
        value_describe(out, live.type, live.value);
    } else {
        live_field_format(instance, &field, out);
    }
}

static void run_case(Fixture *fixture, const Case *test, const Form *form)
{
    Buffer text = {.memory = &fixture->memory};
    Buffer live = {.memory = &fixture->memory};
    Buffer loaded = {.memory = &fixture->memory};
    write_side(test->text, false, form, &text);
    remove("scene.yaml");
    write_bytes("scene.yaml", text.bytes, text.length);
    fixture_load(fixture, "scene.yaml");
    char lua[256];
    snprintf(lua, sizeof lua, "e = world:find('%.*s'); %s", (int)strcspn(test->field, " "),
             test->field, test->lua);
    fixture_eval(fixture, lua);
    describe_value(fixture, test->field, &live);
    const char *message = keep_named(fixture, test->field, test->where);
    if (!strstr(message, test->message ? test->message : "kept in scene.yaml:") ||
        strstr(message, ", but")) {
        fail_msg("%s: %s", test->name, message);
    }
    buffer_clear(&text);
    write_side(test->text, true, form, &text);
    assert_file_is("scene.yaml", &text, test->name);
    if (!test->message) {
        fixture_load(fixture, "scene.yaml");
    }
    describe_value(fixture, test->field, &loaded);
    assert_int_equal(loaded.length, live.length);
    assert_memory_equal(buffer_string(&loaded), buffer_string(&live), live.length);
    buffer_free(&text);
    buffer_free(&live);
    buffer_free(&loaded);
}

static void only_the_values_bytes_change_and_a_new_world_has_it(void **state)
{
    write_file("schemas.yaml", SCHEMAS);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        for (size_t j = 0; j < COUNT_OF(FORMS); j++) {
            run_case(*state, &CASES[i], &FORMS[j]);
        }
    }
}

static void utf16_is_written_unit_for_unit(void **state)
{
    static const char after[] = "\xff\xfe#\0\x3d\xd8\x42\xde\n\0"; /* A comment with U+1F642. */
    Memory memory = {0};
    Buffer out = {.memory = &memory};
    (void)state;
    assert_int_equal(encoding_write_like(&(Buffer){.bytes = (char *)"\xff\xfex", .length = 4},
                                         &(Buffer){.bytes = (char *)"#🙂\n", .length = 6}, &out),
                     0);
    assert_int_equal(out.length, sizeof after - 1);
    assert_memory_equal(out.bytes, after, out.length);
    buffer_free(&out);
}

static const char *contents(Fixture *fixture, const char *path)
{
    buffer_clear(&fixture->answer);
    read_file(path, &fixture->answer);
    return buffer_string(&fixture->answer);
}

#define ORCS(hp) SCHEMAS "prefabs: {Orc: {Stats: {hp: " hp "}}}\nentities: {a: {prefab: Orc}}\n"

static void load_orcs(Fixture *fixture)
{
    write_file("scene.yaml", ORCS("1"));
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture, "a = world:find('a'); b = world:spawn('Orc'); a.Stats.hp = 25");
}

static void value_kept_in_a_prefab_follows_the_next_edit_to_it(void **state)
{
    Fixture *fixture = *state;
    load_orcs(fixture);
    assert_string_equal(keep_named(fixture, "a Stats.hp", "in prefab"), "kept in scene.yaml:11");
    assert_string_equal(fixture_eval(fixture, "a.Stats.hp, b.Stats.hp"), "25\t25");
    assert_false(tess_files_changed(fixture->world));
    write_file("scene.yaml", ORCS("30"));
    assert_ok(fixture, tess_reload(fixture->world));
    assert_string_equal(fixture_eval(fixture, "a.Stats.hp, b.Stats.hp"), "30\t30");
}

static void file_that_has_changed_on_disk_is_left_alone(void **state)
{
    Fixture *fixture = *state;
    load_orcs(fixture);
    write_file("scene.yaml", ORCS("2"));
    assert_contains(keep_named(fixture, "a Stats.hp", "in prefab"),
                    "scene.yaml:11: the file has changed on disk");
    assert_string_equal(contents(fixture, "scene.yaml"), ORCS("2"));
    remove("scene.yaml");
    assert_contains(keep_named(fixture, "a Stats.hp", "in prefab"), "can't read 'scene.yaml'");
    assert_int_not_equal(access("scene.yaml", F_OK), 0);
}

static void value_from_the_command_line_is_refused(void **state)
{
    Fixture *fixture = *state;
    fixture->options.overrides = (const char *[]){"Orc.Stats.hp=3"};
    fixture->options.override_count = 1;
    load_orcs(fixture);
    assert_string_equal(keep_named(fixture, "a Stats.hp", "in prefab"),
                        "the value comes from --set Orc.Stats.hp=3");
    fixture_eval(fixture, "a.Stats.speed = 2");
    assert_contains(keep_named(fixture, "a Stats.speed", "in prefab"), "kept in scene.yaml");
}

static void value_from_a_map_is_refused_and_any_other_goes_in_the_scene(void **state)
{
    Fixture *fixture = *state;
    write_file("level.tmx",
               "<map width='1' height='1' tilewidth='8' tileheight='8'>\n"
               "<objectgroup><object id='7' name='orc' type='Orc'/></objectgroup></map>");
    write_file("scene.yaml",
               "use: [tilemap]\ncomponents: {Stats: {hp: int}}\n"
               "prefabs: {Orc: {Stats: }}\nentities: {level: {tilemap: level.tmx}}\n");
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture, "orc = world:find('level/orc') orc.Position.x = 5 orc.Stats.hp = 3");
    assert_contains(keep_named(fixture, "level/orc Position.x", "in level"),
                    "level.tmx:2: the value comes from a map");
    assert_contains(keep_named(fixture, "level/orc Stats.hp", "in level"), "kept in scene.yaml");
    fixture_load(fixture, "scene.yaml");
    assert_string_equal(fixture_eval(fixture, "world:find('level/orc').Stats.hp"), "3");
}

static void own_value_that_hides_the_prefabs_is_pointed_out(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml",
               SCHEMAS "prefabs: {Orc: }\nentities: {a: {prefab: Orc, Stats: {hp: 2}}}\n");
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture, "world:find('a').Stats.hp = 25");
    assert_string_equal(
        keep_named(fixture, "a Stats.hp", "in prefab"),
        "kept in scene.yaml:11, but this entity takes its value from scene.yaml:12");
}

static void path_is_written_from_the_file_that_holds_it(void **state)
{
    Fixture *fixture = *state;
    write_file("art/new.png", "picture");
    write_file("real/orc.yaml", "entities: {a: {Say: }}\n");
    assert_int_equal(chmod("real/orc.yaml", 0640), 0);
    assert_int_equal(mkdir("parts", 0700), 0);
    assert_int_equal(symlink("../real/orc.yaml", "parts/orc.yaml"), 0);
    write_file("scene.yaml", SCHEMAS "include: [parts]\n");
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture, "world:find('a').Say.icon = 'art/new.png'");
    assert_string_equal(keep_named(fixture, "a Say.icon", "in a"), "kept in orc.yaml:1");
    assert_string_equal(contents(fixture, "real/orc.yaml"),
                        "entities: {a: {Say: {icon: \"../art/new.png\"}}}\n");
    struct stat status;
    assert_int_equal(stat("real/orc.yaml", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
}

static void path_leads_back_from_a_file_outside_the_working_folder(void **state)
{
    Fixture *fixture = *state;
    write_file("game/art/new.png", "picture");
    write_file("common/orc.yaml", "entities: {a: {Say: }}\n");
    write_file("far/away/elf.yaml", "entities: {b: {Say: }}\n");
    write_file("game/scene.yaml", SCHEMAS "include: [../common/orc.yaml, linked]\n");
    assert_int_equal(symlink("../far/away", "game/linked"), 0);
    assert_int_equal(chdir("game"), 0);
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture, "world:find('a').Say.icon = 'art/new.png'\n"
                          "world:find('b').Say.icon = 'art/new.png'");
    assert_string_equal(keep_named(fixture, "a Say.icon", "in a"), "kept in orc.yaml:1");
    assert_ok(fixture, tess_reload(fixture->world));
    assert_string_equal(keep_named(fixture, "b Say.icon", "in b"), "kept in elf.yaml:1");
    assert_int_equal(chdir(".."), 0);
    assert_string_equal(contents(fixture, "common/orc.yaml"),
                        "entities: {a: {Say: {icon: \"../game/art/new.png\"}}}\n");
    assert_string_equal(contents(fixture, "far/away/elf.yaml"),
                        "entities: {b: {Say: {icon: \"../../game/art/new.png\"}}}\n");
}

static void json_stays_json(void **state)
{
    Fixture *fixture = *state;
    write_file("a.json", "{\"entities\": {\"a\": {\"Stats\": {}}}}");
    write_file("scene.yaml", SCHEMAS "include: [a.json]\n");
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture, "world:find('a'):add('Say', {text = 'hi'})");
    keep_named(fixture, "a Say.text", "in a");
    assert_string_equal(contents(fixture, "a.json"),
                        "{\"entities\": {\"a\": {\"Stats\": {}, \"Say\": {\"text\": \"hi\"}}}}");
}

/* Each ASCII character, at the start, in the middle and at the end. */
static void any_text_stays_text(void **state)
{
    Fixture *fixture = *state;
    static const char texts[] =
        "local t = {'null', '~', '\\u{85}\\u{2028}\\u{feff}', '=\\255'}\n"
        "for i = 0, 127 do\n"
        "  local c = string.char(i)\n"
        "  table.move({c, c .. ' a', 'a' .. c .. ' b', 'a ' .. c, '=' .. c},\n"
        "             1, 5, #t + 1, t)\n"
        "end\n"
        "texts = t";
    for (int format = 1; format <= 2; format++) {
        char scene[1024];
        snprintf(scene, sizeof scene, "format: %d\n" SCHEMAS "entities: {a: {Bag: }}\n", format);
        write_file("scene.yaml", scene);
        fixture_load(fixture, "scene.yaml");
        fixture_eval(fixture, texts);
        fixture_eval(fixture, "world:find('a').Bag.tags = texts");
        assert_string_equal(keep_named(fixture, "a Bag.tags", "in a"), "kept in scene.yaml:12");
        fixture_load(fixture, "scene.yaml");
        fixture_eval(fixture, texts);
        assert_string_equal(fixture_eval(fixture, "local tags = world:find('a').Bag.tags\n"
                                                  "for i, text in ipairs(texts) do\n"
                                                  "  assert(tags[i] == text, i)\n"
                                                  "end\n"
                                                  "print(#tags)"),
                            "644");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(only_the_values_bytes_change_and_a_new_world_has_it),
        cmocka_unit_test(utf16_is_written_unit_for_unit),
        FIXTURE_TEST(value_kept_in_a_prefab_follows_the_next_edit_to_it),
        FIXTURE_TEST(file_that_has_changed_on_disk_is_left_alone),
        FIXTURE_TEST(value_from_the_command_line_is_refused),
        FIXTURE_TEST(value_from_a_map_is_refused_and_any_other_goes_in_the_scene),
        FIXTURE_TEST(own_value_that_hides_the_prefabs_is_pointed_out),
        FIXTURE_TEST(path_is_written_from_the_file_that_holds_it),
        FIXTURE_TEST(path_leads_back_from_a_file_outside_the_working_folder),
        FIXTURE_TEST(json_stays_json),
        FIXTURE_TEST(any_text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
