/* The module's descriptor, its systems `move` and `follow`, and the Lua functions. */
#include "modules/transform/transform.h"

#include "ecs/slot_set.h"
#include "modules/transform/followers.h"
#include "modules/transform/keywords.h"
#include "modules/transform/spatial_index.h"
#include "modules/transform_fields.h"

extern const char TRANSFORM_YAML[];

static const char FOLLOW[] = "transform.follow";

typedef struct Transform {
    const ModuleContext *context;
    const Pool *positions;
    const Pool *velocities;
    const System *follow;
    Followers followers;
    SlotSet spawned; /* The roots of the trees spawned since the last `move`. */
    SpatialIndex index;
    uint64_t indexed_turn;
    bool indexed;
} Transform;

static inline Value *cell(const Pool *pool, uint32_t field, uint32_t row)
{
    return (Value *)pool->columns[field].cells + row;
}

/* True if a value changed. */
static inline bool advance(Value *restrict values, const Value *restrict rates, uint32_t count,
                           double dt)
{
    int64_t changed = 0;
    for (uint32_t i = 0; i < count; i++) {
        Value next = {.real = scalar_canonical_real(values[i].real + rates[i].real * dt)};
        changed |= next.integer ^ values[i].integer;
        values[i] = next;
    }
    return changed != 0;
}

FIELD_SAME(POSITION_X, VELOCITY_X);
FIELD_SAME(POSITION_Y, VELOCITY_Y);
FIELD_SAME(POSITION_ANGLE, VELOCITY_SPIN);
FIELD_SAME(POSITION_FIELDS, VELOCITY_FIELDS);

/* Moves `count` slots whose rows are consecutive in both pools. */
static inline void move_run(const Transform *transform, uint32_t slot, uint32_t count, double dt)
{
    uint32_t position = pool_row(transform->positions, slot);
    uint32_t velocity = pool_row(transform->velocities, slot);
    for (uint32_t field = 0; field < POSITION_FIELDS; field++) {
        if (advance(cell(transform->positions, field, position),
                    cell(transform->velocities, field, velocity), count, dt)) {
            store_note_rows(&transform->context->world->store, transform->positions, field,
                            position, count);
        }
    }
}

/* For 64 slots that are all present. */
static bool rows_are_consecutive(const Pool *pool, uint32_t first)
{
    ASSERT(first % 64 == 0 && bitset_word(&pool->present, first / 64) == UINT64_MAX);
    uint32_t row = pool_row(pool, first);
    return row + 63 < pool->sorted_rows && pool_row(pool, first + 63) == row + 63;
}

/* Without memory for the note, the tree still takes its place at the next `follow`. */
static void spawned(void *instance, uint32_t root)
{
    Transform *transform = instance;
    if (transform->follow->state.enabled) {
        followers_place_tree(&transform->followers, root);
        slot_set_add(&transform->spawned, transform->context->memory, root);
    }
}

/* Many a parent is spawned first and placed afterwards. Other built-in steps come before `follow`,
 * and must not meet its children where the prefab had them. */
static void place_spawned(Transform *transform)
{
    if (transform->follow->enabled_this_tick) {
        SLOT_SET_EACH (root, &transform->spawned) {
            followers_place_tree(&transform->followers, root);
        }
    }
    slot_set_clear(&transform->spawned);
}

static bool move(void *instance, Turn *turn)
{
    Transform *transform = instance;
    place_spawned(transform);
    if (!turn_begin_each(turn)) {
        return diag_out_of_memory(transform->context->diagnostics);
    }
    for (const MatchWord *word = turn->cursor.next; word != turn->cursor.end; word++) {
        uint32_t first = word->index * 64;
        if (word->bits == UINT64_MAX && rows_are_consecutive(transform->positions, first) &&
            rows_are_consecutive(transform->velocities, first)) {
            move_run(transform, first, 64, turn->dt);
            continue;
        }
        for (uint64_t bits = word->bits; bits != 0; bits &= bits - 1) {
            move_run(transform, first + ctz64(bits), 1, turn->dt);
        }
    }
    return true;
}

static bool follow(void *instance, Turn *turn)
{
    (void)turn;
    followers_update(&((Transform *)instance)->followers);
    return true;
}

static bool search(ModuleCall *call, bool nearest_only)
{
    Transform *transform = call->instance;
    const Variant *arguments = call->arguments;
    Circle circle = {arguments[0].number, arguments[1].number, NAN};
    if (arguments[2].kind == VARIANT_NUMBER) {
        circle.radius = arguments[2].number;
    } else if (arguments[2].kind == VARIANT_INTEGER) {
        circle.radius = (double)arguments[2].integer;
    }
    if (!(circle.radius >= 0)) {
        return call_fail(call, "'radius' of world:%s must be a number, zero or more",
                         nearest_only ? "nearest" : "near");
    }
    uint64_t turn = transform->context->world->turn_number;
    if (!transform->indexed || transform->indexed_turn != turn) {
        transform->indexed = spatial_index_refresh(&transform->index);
        transform->indexed_turn = turn;
    }
    if (!transform->indexed) {
        return call_fail_out_of_memory(call);
    }
    Entity ignored = 0;
    if (arguments[4].kind == VARIANT_TABLE && arguments[4].items[0].kind == VARIANT_ENTITY) {
        ignored = arguments[4].items[0].entity;
    }
    spatial_index_search(&transform->index, circle,
                         arguments[3].kind == VARIANT_ASPECT ? arguments[3].aspect : NULL, ignored,
                         nearest_only);
    return true;
}

static bool call_near(ModuleCall *call)
{
    if (!search(call, false)) {
        return false;
    }
    const SpatialIndex *index = &((const Transform *)call->instance)->index;
    return call_return(call, (Variant){.kind = VARIANT_ENTITIES,
                                       .count = index->found.count,
                                       .entities = index->found.items});
}

static bool call_nearest(ModuleCall *call)
{
    const SpatialIndex *index = &((const Transform *)call->instance)->index;
    if (!search(call, true)) {
        return false;
    }
    return call_return(call, variant_entity(index->found.count > 0 ? index->found.items[0] : 0));
}

static void destroy(void *instance)
{
    Transform *transform = instance;
    spatial_index_free(&transform->index);
    followers_free(&transform->followers);
    slot_set_free(&transform->spawned);
    mem_free(transform);
}

static void *prepare(const ModuleContext *context, const void *previous, bool continues)
{
    (void)previous;
    Transform *transform = mem_alloc(context->memory, sizeof *transform);
    if (!transform) {
        return NULL;
    }
    World *world = context->world;
    Pool *positions = module_pool(context, "Position");
    *transform = (Transform){.context = context,
                             .positions = positions,
                             .velocities = module_pool(context, "Velocity"),
                             .follow = schedule_find(&world->schedule, FOLLOW),
                             .index = {.store = &world->store, .positions = positions}};
    followers_init(&transform->followers, &world->store, positions, module_pool(context, "Offset"));
    /* Only what is new is placed: the rest must come through a restore or a reload as it was. An
     * edit before the first tick is as good as a fresh load. */
    if (continues && world->clock.tick == 0 && transform->followers.offsets->count > 0) {
        if (!pool_unshare(positions, context->memory)) {
            destroy(transform);
            return NULL;
        }
        followers_place_afresh(&transform->followers);
    } else if (transform->followers.offsets->count > 0) {
        BITSET_EACH (root, context->created) {
            followers_place_tree(&transform->followers, root);
        }
    }
    return transform;
}

static const ModuleSystem SYSTEMS[] = {
    {"transform.move", PHASE_BUILT_IN, ORDER_MOVE, false, {"Position", "Velocity"}, move},
    {FOLLOW, PHASE_BUILT_IN, ORDER_FOLLOW, true, {"Position", "Offset"}, follow},
    {0},
};

static const Parameter SEARCH_OPTIONS[] = {
    {.name = "ignore", .kind = VARIANT_ENTITY, .optional = true},
    {0},
};

/* The radius is checked by hand, since it may be math.huge. */
#define SEARCH_PARAMETERS                                                                          \
    {                                                                                              \
        {.name = "x", .kind = VARIANT_NUMBER}, {.name = "y", .kind = VARIANT_NUMBER},              \
            {.name = "radius", .kind = VARIANT_ANY},                                               \
            {.name = "aspect", .kind = VARIANT_ASPECT, .optional = true},                          \
            {.name = "options",                                                                    \
             .kind = VARIANT_TABLE,                                                                \
             .optional = true,                                                                     \
             .options = SEARCH_OPTIONS},                                                           \
    }

static const ModuleFunction FUNCTIONS[] = {
    {"world:near", EFFECT_READS, SEARCH_PARAMETERS, "Entity[]",
     "The matches whose Position is within the radius.", call_near},
    {"world:nearest", EFFECT_READS, SEARCH_PARAMETERS, "Entity?",
     "The nearest match within the radius, or nil.", call_nearest},
    {0},
};

#define PAIR_SCHEMA "{\"type\": \"array\", \"items\": {\"$ref\": \"#/definitions/float\"}}"

static const ExtensionKeyword KEYWORDS[] = {
    {"at", keywords_expand_at,
     "{\"description\": \"A copy at each point: [[x, y], ...].\", \"type\": [\"array\", "
     "\"string\"], "
     "\"pattern\": \"^=\", \"items\": {\"anyOf\": [" PAIR_SCHEMA
     ", {\"$ref\": \"#/definitions/formula\"}]}}"},
    {"grid", keywords_expand_grid,
     "{\"description\": \"A level drawn as text. A dot and a space are empty.\", \"type\": "
     "\"object\", "
     "\"additionalProperties\": false, \"properties\": {\"<<\": true, \"cell\": " PAIR_SCHEMA ", "
     "\"rows\": {\"type\": [\"string\", \"array\"]}, \"legend\": {\"type\": \"object\", "
     "\"additionalProperties\": {\"anyOf\": ["
     "{\"$ref\": \"#/definitions/prefabName\"}, {\"$ref\": \"#/definitions/entityBody\"}, "
     "{\"type\": \"array\", \"items\": {\"$ref\": \"#/definitions/prefabName\"}}]}}}}"},
    {0},
};

const Module TRANSFORM_MODULE = {
    .extension = {.name = "transform", .yaml = TRANSFORM_YAML, .keywords = KEYWORDS},
    .systems = SYSTEMS,
    .functions = FUNCTIONS,
    .prepare = prepare,
    .spawned = spawned,
    .destroy = destroy,
};
