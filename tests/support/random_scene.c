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
    int kind = pick(random, 6);
    if (kind == 0) {
        body->count = pick(random, COPIES + 1);
    } else {
        body->has[component] = kind > 1;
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
        sketch.prefabs[i].children[i % CHILDREN].count = 1;
    }
    for (int i = 0; i < ENTITIES; i++) {
        sketch.entities[i].body.count = 1;
    }
    for (int i = 0; i < 100; i++) {
        sketch_edit(&sketch, random, last_rule);
    }
    return sketch;
}

static void write_components(const Sketch *sketch, Buffer *out)
{
    for (int c = 0; c < COMPONENTS; c++) {
        buffer_format(out, "  C%d: {", c);
        for (int i = 0; i < FIELDS; i++) {
            int f = (i + sketch->first_field) % FIELDS;
            const SketchField *field = &sketch->fields[c][f];
            if (field->declared) {
                buffer_format(out, "f%d: {type: %s, default: %d%s}, ", f, TYPES[field->type],
                              field->initial, RULES[field->rule]);
            }
        }
        buffer_add(out, "}\n");
    }
}

static void write_body(const Sketch *sketch, const SketchBody *body, Buffer *out)
{
    for (int c = 0; c < COMPONENTS; c++) {
        if (!body->has[c]) {
            continue;
        }
        buffer_format(out, "C%d: {", c);
        for (int f = 0; f < FIELDS; f++) {
            if (sketch->fields[c][f].declared && body->values[c][f] != 0) {
                buffer_format(out, "f%d: %d, ", f, body->values[c][f]);
            }
        }
        buffer_add(out, "}, ");
    }
}

static void write_thing(const Sketch *sketch, const SketchThing *thing, const char *keyword,
                        Buffer *out)
{
    if (thing->prefab != NONE) {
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

static void apply(const Sketch *sketch, const SketchThing *thing, int child, bool own,
                  Resolved *out)
{
    const SketchBody *body = child == NONE ? &thing->body : &thing->children[child];
    if (thing->prefab != NONE) {
        apply(sketch, &sketch->prefabs[thing->prefab], child, false, out);
    }
    if (child != NONE && body->count == 0) {
        return;
    }
    out->count = body->count;
    for (int c = 0; c < COMPONENTS; c++) {
        out->has[c] |= body->has[c];
        for (int f = 0; f < FIELDS; f++) {
            if (body->has[c] && body->values[c][f] != 0) {
                out->values[c][f] = body->values[c][f];
                out->in_own_body[c][f] = own;
            }
        }
    }
}

Resolved sketch_resolve(const Sketch *sketch, const SketchThing *thing, int child)
{
    Resolved resolved = {0};
    for (int c = 0; c < COMPONENTS; c++) {
        for (int f = 0; f < FIELDS; f++) {
            resolved.values[c][f] = sketch->fields[c][f].initial;
        }
    }
    apply(sketch, thing, child, true, &resolved);
    return resolved;
}
