#include "support/random_scene.h"

static const char *const TYPES[] = {"int", "float", "i32", "f32"};
static const char *const RULES[] = {"", ", reload: always", ", reload: never"};

int pick(Random *random, int choices)
{
    return (int)(random_next(random) % (uint64_t)choices);
}

static void edit_field(SketchField *field, Random *random, Rule last_rule)
{
    field->declared = pick(random, 5) > 0;
    field->type = pick(random, COUNT_OF(TYPES));
    field->initial = pick(random, NUMBERS);
    field->rule = pick(random, 2) ? RULE_USUAL : (Rule)pick(random, (int)last_rule + 1);
}

static void edit_body(SketchBody *body, Random *random)
{
    int component = pick(random, COMPONENTS);
    int field = pick(random, FIELDS);
    int kind = pick(random, 7);
    if (kind == 0) {
        body->count = pick(random, COPIES + 1);
    } else if (kind == 1) {
        body->drops[component] = pick(random, 2);
    } else {
        body->has[component] = kind > 2;
        body->values[component][field] = pick(random, NUMBERS);
    }
}

void sketch_edit(Sketch *sketch, Random *random, Rule last_rule)
{
    bool of_prefab = pick(random, 2);
    int index = pick(random, of_prefab ? PREFABS : ENTITIES);
    SketchThing *thing = of_prefab ? &sketch->prefabs[index] : &sketch->entities[index];
    int kind = pick(random, 12);
    if (kind == 0) {
        thing->prefab = pick(random, (of_prefab ? index : PREFABS) + 1) - 1;
        thing->mixin = pick(random, (of_prefab ? index : PREFABS) + 1) - 1;
        thing->mixin = thing->prefab == NONE || thing->mixin == thing->prefab ? NONE : thing->mixin;
    } else if (kind <= 2) {
        SketchField *fields = sketch->fields[pick(random, COMPONENTS)];
        edit_field(&fields[pick(random, FIELDS)], random, last_rule);
        sketch->first_field = pick(random, FIELDS);
    } else {
        edit_body(kind < 8 ? &thing->body : &thing->children[kind % CHILDREN], random);
    }
}

Sketch sketch_create(Random *random, Rule last_rule)
{
    Sketch sketch = {0};
    for (int i = 0; i < PREFABS; i++) {
        sketch.prefabs[i].prefab = i - 1;
        sketch.prefabs[i].mixin = NONE;
        sketch.prefabs[i].children[i % CHILDREN].count = 1;
    }
    for (int i = 0; i < ENTITIES; i++) {
        sketch.entities[i].body.count = 1;
        sketch.entities[i].mixin = NONE;
    }
    for (int i = 0; i < COMPONENTS * FIELDS; i++) {
        sketch.fields[i / FIELDS][i % FIELDS].shape = (Shape)pick(random, SHAPE_COUNT);
    }
    for (int i = 0; i < 100; i++) {
        sketch_edit(&sketch, random, last_rule);
    }
    return sketch;
}

void sketch_write_value(const SketchField *field, int number, bool as_lua, Buffer *out)
{
    static const char *const brackets[2][SHAPE_COUNT][2] = {
        {{"", ""}, {"v", ""}, {"v", ""}, {"[", "]"}, {"{n: ", "}"}, {"{n: ", "}"}},
        {{"", ""}, {"'v", "'"}, {"'v", "'"}, {"{", "}"}, {"{n = ", "}"}, {"{n = ", "}"}},
    };
    const char *const *around = brackets[as_lua][field->shape];
    buffer_format(out, "%s%d%s", around[0], number, around[1]);
}

static void write_type(const SketchField *field, Buffer *out)
{
    const char *number = TYPES[field->type];
    if (field->shape == SHAPE_ENUM) {
        buffer_add(out, "enum, values: [");
        for (int i = 0; i < NUMBERS; i++) {
            buffer_format(out, "v%d, ", (i + field->type) % NUMBERS);
        }
        buffer_add(out, "]");
    } else if (field->shape == SHAPE_RECORD) {
        buffer_format(out, "record, fields: {n: %s}", number);
    } else if (field->shape >= SHAPE_LIST) {
        buffer_format(out, "%s, of: %s", field->shape == SHAPE_LIST ? "list" : "map", number);
    } else {
        buffer_add(out, field->shape == SHAPE_STRING ? "string" : number);
    }
}

static void write_components(const Sketch *sketch, Buffer *out)
{
    for (int c = 0; c < COMPONENTS; c++) {
        buffer_format(out, "  C%d: {", c);
        for (int i = 0; i < FIELDS; i++) {
            int f = (i + sketch->first_field) % FIELDS;
            const SketchField *field = &sketch->fields[c][f];
            if (field->declared) {
                buffer_format(out, "f%d: {type: ", f);
                write_type(field, out);
                buffer_add(out, ", default: ");
                sketch_write_value(field, field->initial, false, out);
                buffer_format(out, "%s}, ", RULES[field->rule]);
            }
        }
        buffer_add(out, "}\n");
    }
}

static void write_body(const Sketch *sketch, const SketchBody *body, Buffer *out)
{
    buffer_add(out, "without: [");
    for (int c = 0; c < COMPONENTS; c++) {
        if (body->drops[c]) {
            buffer_format(out, "C%d, ", c);
        }
    }
    buffer_add(out, "], ");
    for (int c = 0; c < COMPONENTS; c++) {
        if (!body->has[c]) {
            continue;
        }
        buffer_format(out, "C%d: {", c);
        for (int f = 0; f < FIELDS; f++) {
            if (sketch->fields[c][f].declared && body->values[c][f] != 0) {
                buffer_format(out, "f%d: ", f);
                sketch_write_value(&sketch->fields[c][f], body->values[c][f], false, out);
                buffer_add(out, ", ");
            }
        }
        buffer_add(out, "}, ");
    }
}

static void write_thing(const Sketch *sketch, const SketchThing *thing, const char *keyword,
                        Buffer *out)
{
    if (thing->mixin != NONE) {
        buffer_format(out, "%s: [P%d, P%d], ", keyword, thing->prefab, thing->mixin);
    } else if (thing->prefab != NONE) {
        buffer_format(out, "%s: P%d, ", keyword, thing->prefab);
    }
    write_body(sketch, &thing->body, out);
    buffer_add(out, "children: {");
    for (int k = 0; k < CHILDREN; k++) {
        if (thing->children[k].count > 0) {
            buffer_format(out, "k%d: {count: %d, ", k, thing->children[k].count);
            write_body(sketch, &thing->children[k], out);
            buffer_add(out, "}, ");
        }
    }
    buffer_add(out, "}}\n");
}

void sketch_write(const Sketch *sketch, Buffer *out)
{
    buffer_add(out, "components:\n");
    write_components(sketch, out);
    buffer_add(out, "prefabs:\n");
    for (int i = 0; i < PREFABS; i++) {
        buffer_format(out, "  P%d: {", i);
        write_thing(sketch, &sketch->prefabs[i], "extends", out);
    }
    buffer_add(out, "entities:\n");
    for (int i = 0; i < ENTITIES; i++) {
        if (sketch->entities[i].body.count > 0) {
            buffer_format(out, "  e%d: {count: %d, ", i, sketch->entities[i].body.count);
            write_thing(sketch, &sketch->entities[i], "prefab", out);
        }
    }
}

static void drop(const Sketch *sketch, int c, Resolved *out)
{
    out->has[c] = false;
    for (int f = 0; f < FIELDS; f++) {
        out->values[c][f] = sketch->fields[c][f].initial;
        out->in_own_body[c][f] = false;
    }
}

static void apply_body(const Sketch *sketch, const SketchBody *body, bool own, Resolved *out)
{
    out->count = body->count;
    for (int c = 0; c < COMPONENTS; c++) {
        if (body->drops[c]) {
            drop(sketch, c, out);
        }
        out->has[c] |= body->has[c];
        for (int f = 0; f < FIELDS; f++) {
            if (body->has[c] && body->values[c][f] != 0) {
                out->values[c][f] = body->values[c][f];
                out->in_own_body[c][f] = own;
            }
        }
    }
}

/* Ancestors apply once each, parents first, left to right. */
static void apply(const Sketch *sketch, const SketchThing *thing, int child, bool own,
                  bool *applied, Resolved *out)
{
    const int parents[] = {thing->prefab, thing->mixin};
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        if (parents[i] != NONE && !applied[parents[i]]) {
            applied[parents[i]] = true;
            apply(sketch, &sketch->prefabs[parents[i]], child, false, applied, out);
        }
    }
    if (child == NONE || thing->children[child].count > 0) {
        apply_body(sketch, child == NONE ? &thing->body : &thing->children[child], own, out);
    }
}

Resolved sketch_resolve(const Sketch *sketch, const SketchThing *thing, int child)
{
    Resolved resolved = {0};
    bool applied[PREFABS] = {0};
    for (int c = 0; c < COMPONENTS; c++) {
        drop(sketch, c, &resolved);
    }
    apply(sketch, thing, child, true, applied, &resolved);
    return resolved;
}
