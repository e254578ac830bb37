/* A depth-first walk with its own stack, since a chain of `extends` can be as long as the file. */
#include "scene/prefab_order.h"

#include "scene/body_layers.h"

typedef enum Progress {
    UNSEEN,
    OPEN,
    DONE,
} Progress;

typedef struct Use {
    const Base *base;
    bool as_child;
} Use;

typedef struct Frame {
    const Prefab *prefab;
    uint32_t first_use;
    uint32_t next_use;
} Frame;

typedef struct Walk {
    Reader *reader;
    Arena *scratch;
    Progress *progress;
    ARRAY(Frame) frames;
    ARRAY(Use) uses; /* Of every open frame, in order. */
} Walk;

static void push_bases(Walk *walk, const Body *body, bool as_child)
{
    for (uint32_t i = 0; body && i < body->base_count; i++) {
        ARENA_PUSH(walk->scratch, walk->uses, (Use){&body->bases[i], as_child});
    }
}

static void push_children(Walk *walk, const Body *body)
{
    for (uint32_t i = 0; i < body->child_count; i++) {
        push_bases(walk, body->children[i].body, true);
        push_children(walk, body->children[i].body);
    }
}

static void open_prefab(Walk *walk, const Prefab *prefab)
{
    walk->progress[prefab->index] = OPEN;
    ARENA_PUSH(walk->scratch, walk->frames, (Frame){prefab, walk->uses.count, walk->uses.count});
    push_bases(walk, body_layers_find_bases(prefab->layers), false);
    for (const Layer *layer = prefab->layers; layer; layer = layer->earlier) {
        push_children(walk, layer->body);
    }
}

static void report_cycle(const Walk *walk, const Base *closing)
{
    Buffer *message = reader_message(walk->reader);
    buffer_format(message, "a prefab can't be made from itself: %s", closing->prefab->name);
    uint32_t first = walk->frames.count - 1;
    while (reader_wants_errors(walk->reader) &&
           walk->frames.items[first].prefab != closing->prefab) {
        first--;
    }
    for (uint32_t i = first; i < walk->frames.count && i < first + 20; i++) {
        Use use = walk->uses.items[walk->frames.items[i].next_use - 1];
        buffer_format(message, "%s %s %s", i > first ? ", which" : "",
                      use.as_child ? "has a child of" : "extends", use.base->prefab->name);
    }
    buffer_add(message, walk->frames.count - first > 20 ? ", and so on" : "");
    reader_report(walk->reader, closing->name->place);
}

Prefab **prefab_order_sort(Reader *reader, Arena *scratch)
{
    const Definition *definition = reader->definition;
    uint32_t count = definition->prefabs.count;
    Walk walk = {
        .reader = reader, .scratch = scratch, .progress = ARENA_NEW(scratch, Progress, count)};
    Prefab **order = ARENA_NEW(scratch, Prefab *, count);
    uint32_t ordered = 0;
    for (uint32_t root = 0; root < count; root++) {
        if (walk.progress[root] == UNSEEN) {
            open_prefab(&walk, definition->prefabs.items[root]);
        }
        while (walk.frames.count > 0) {
            Frame *frame = &walk.frames.items[walk.frames.count - 1];
            if (frame->next_use == walk.uses.count) {
                walk.progress[frame->prefab->index] = DONE;
                order[ordered++] = definition->prefabs.items[frame->prefab->index];
                walk.uses.count = frame->first_use;
                walk.frames.count--;
                continue;
            }
            const Base *base = walk.uses.items[frame->next_use++].base;
            if (walk.progress[base->prefab->index] == OPEN) {
                report_cycle(&walk, base);
            } else if (walk.progress[base->prefab->index] == UNSEEN) {
                open_prefab(&walk, base->prefab);
            }
        }
    }
    return order;
}
