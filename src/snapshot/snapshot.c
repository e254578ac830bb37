/* Puts a snapshot together from its sections, with its baseline and the modules' tables. */
#include "snapshot/sections.h"

/* What a world's state is measured against. The snapshots of one version share it. */
typedef struct Baseline {
    size_t references;
    Definition *definition;
    Arena arena;
    SpecList specs; /* All that a reload asks of the old systems, whose scripts are gone by then. */
} Baseline;

struct Snapshot {
    SnapshotMemory *memory;
    Baseline *baseline;
    uint64_t instance_number;
    Parts parts;
    ColumnStamps stamps;
    DerivationPages derivations;
    Remembered *remembered;
    size_t weight;
};

static bool copy_specs(Baseline *baseline, const Schedule *schedule)
{
    jmp_buf escape;
    Arena *arena = &baseline->arena;
    arena->escape = &escape;
    if (setjmp(escape)) {
        return false;
    }
    for (uint32_t i = 0; i < schedule->count; i++) {
        const SystemSpec *spec = schedule->systems[i].spec;
        SystemSpec *copy = ARENA_NEW(arena, SystemSpec, 1);
        copy->name = arena_string(arena, spec->name, strlen(spec->name));
        copy->phase = spec->phase;
        copy->enabled = spec->enabled;
        for (uint32_t j = 0; j < spec->changed.count; j++) {
            ARENA_PUSH(arena, copy->changed, spec->changed.items[j]);
        }
        ARENA_PUSH(arena, baseline->specs, copy);
    }
    return true;
}

/* A rewind may keep the definition, but it runs the scripts again. */
static bool has_specs(const Baseline *baseline, const Schedule *schedule)
{
    bool same = baseline->specs.count == schedule->count;
    for (uint32_t i = 0; same && i < schedule->count; i++) {
        const SystemSpec *kept = baseline->specs.items[i];
        const SystemSpec *spec = schedule->systems[i].spec;
        same = strcmp(kept->name, spec->name) == 0 && kept->phase == spec->phase &&
               kept->enabled == spec->enabled && kept->changed.count == spec->changed.count;
        for (uint32_t j = 0; same && j < spec->changed.count; j++) {
            same = kept->changed.items[j].schema == spec->changed.items[j].schema &&
                   kept->changed.items[j].field == spec->changed.items[j].field;
        }
    }
    return same;
}

static void free_baseline(Baseline *baseline)
{
    definition_free(baseline->definition);
    arena_free(&baseline->arena);
    mem_free(baseline);
}

static void release_baseline(SnapshotMemory *memory, Baseline *baseline)
{
    if (!baseline || --baseline->references > 0) {
        return;
    }
    if (baseline == memory->latest) {
        memory->latest = NULL;
    } else {
        mem_uncount(&memory->memory, baseline->definition->bytes);
    }
    free_baseline(baseline);
}

static Baseline *share_or_create_baseline(SnapshotMemory *memory, const Instance *instance)
{
    Baseline *latest = memory->latest;
    if (latest && latest->definition == instance->definition &&
        has_specs(latest, &instance->ecs.schedule)) {
        latest->references++;
        return latest;
    }
    Baseline *baseline = mem_alloc(&memory->memory, sizeof *baseline);
    if (!baseline) {
        return NULL;
    }
    *baseline = (Baseline){1, definition_retain(instance->definition),
                           .arena = {.memory = &memory->memory}};
    bool copied = copy_specs(baseline, &instance->ecs.schedule);
    baseline->arena.escape = NULL;
    if (!copied || (latest && !mem_count(&memory->memory, latest->definition->bytes))) {
        free_baseline(baseline);
        return NULL;
    }
    memory->latest = baseline;
    return baseline;
}

typedef struct RowPacker {
    Packer *packer;
    uint32_t width;
} RowPacker;

static void pack_row(void *context, const Value *row)
{
    const RowPacker *rows = context;
    const bool follows = true;
    PACK(rows->packer, follows);
    parts_put(&rows->packer->writer, row, rows->width * sizeof *row);
}

static void pack_table(Packer *packer, const ModuleInstance *module, const SavedTable *table)
{
    SavedRows heading = {.module = module->module, .table = table};
    while (table->columns[heading.width].name) {
        heading.width++;
    }
    const bool follows = false;
    PACK(packer, heading);
    table->each_row(module->state, pack_row, &(RowPacker){packer, heading.width});
    PACK(packer, follows);
    pack_end_part(packer);
}

/* A heading with no table ends them. */
static void pack_tables(Packer *packer, const Instance *instance)
{
    for (uint32_t i = 0; i < instance->module_count; i++) {
        const ModuleInstance *module = &instance->modules[i];
        for (const SavedTable *const *table = module->module->saved; table && *table; table++) {
            pack_table(packer, module, *table);
        }
    }
    const SavedRows end = {0};
    PACK(packer, end);
    pack_end_part(packer);
}

static void unpack_rows(Unpacker *unpacker, SavedRows *rows)
{
    ARRAY(Value) cells = {0};
    bool follows;
    for (UNPACK(unpacker, follows); follows; UNPACK(unpacker, follows)) {
        for (uint32_t i = 0; i < rows->width; i++) {
            Value cell;
            UNPACK(unpacker, cell);
            ARENA_PUSH(unpacker->arena, cells, cell);
        }
        rows->count++;
    }
    rows->cells = cells.items;
}

static void unpack_tables(Unpacker *unpacker, SavedWorld *saved)
{
    SavedRows rows;
    for (UNPACK(unpacker, rows); rows.table; UNPACK(unpacker, rows)) {
        unpack_rows(unpacker, &rows);
        ARENA_PUSH(unpacker->arena, saved->tables, rows);
    }
}

static bool pack_world(Snapshot *snapshot, Instance *instance, const Snapshot *earlier)
{
    if (instance->snapshot_number == 0) {
        instance->snapshot_number = ++snapshot->memory->instances;
    }
    snapshot->instance_number = instance->snapshot_number;
    Packer packer = {.stamps = &snapshot->stamps};
    if (earlier->instance_number == snapshot->instance_number) {
        packer.earlier_stamps = &earlier->stamps;
    }
    parts_begin(&packer.writer, &snapshot->memory->memory, &snapshot->memory->spares,
                &snapshot->parts, &earlier->parts);
    pack_store(&packer, &instance->ecs.store);
    pack_origins(&packer, instance);
    pack_schedule(&packer, &instance->ecs);
    pack_tables(&packer, instance);
    snapshot->weight = packer.writer.size + packer.bytes_spared +
                       instance->derivations.capacity * sizeof(Derivation *);
    return !packer.writer.failed;
}

Snapshot *snapshot_take(SnapshotMemory *memory, Instance *instance, const Snapshot *earlier)
{
    static const Snapshot nothing = {0};
    ASSERT(!earlier || earlier->memory == memory);
    earlier = earlier ? earlier : &nothing;
    Snapshot *snapshot = mem_zeroed(&memory->memory, 1, sizeof *snapshot);
    if (!snapshot) {
        return NULL;
    }
    snapshot->memory = memory;
    snapshot->remembered = remembered_retain(instance->remembered);
    snapshot->baseline = share_or_create_baseline(memory, instance);
    if (!snapshot->baseline || !pack_world(snapshot, instance, earlier) ||
        !derivation_pages_fill(&snapshot->derivations, memory, instance, &earlier->derivations)) {
        snapshot_free(snapshot);
        return NULL;
    }
    return snapshot;
}

void snapshot_free(Snapshot *snapshot)
{
    if (snapshot) {
        derivation_pages_free(&snapshot->derivations, snapshot->memory);
        parts_free(&snapshot->parts, &snapshot->memory->spares);
        mem_free(snapshot->stamps.items);
        remembered_release(snapshot->remembered);
        release_baseline(snapshot->memory, snapshot->baseline);
        mem_free(snapshot);
    }
}

void snapshot_memory_trim(SnapshotMemory *memory)
{
    parts_free_spares(&memory->spares);
}

static bool try_unpack_world(const Snapshot *snapshot, SavedWorld *saved)
{
    jmp_buf escape;
    saved->arena.escape = &escape;
    if (setjmp(escape)) {
        return false;
    }
    Unpacker unpacker = {.reader = {&snapshot->parts}, .arena = &saved->arena};
    unpack_store(&unpacker, &saved->instance->ecs.store);
    unpack_origins(&unpacker, saved->instance);
    unpack_schedule(&unpacker, &saved->instance->ecs);
    unpack_tables(&unpacker, saved);
    saved->instance->remembered = remembered_retain(snapshot->remembered);
    ASSERT(unpacker.reader.chunk == snapshot->parts.chunks.count);
    return derivation_pages_apply(&snapshot->derivations, saved->instance);
}

bool snapshot_open(const Snapshot *snapshot, SavedWorld *saved)
{
    const Baseline *baseline = snapshot->baseline;
    Memory *memory = baseline->definition->arena.memory;
    *saved = (SavedWorld){
        .definition = definition_retain(baseline->definition),
        .instance = instance_create(memory, baseline->definition, &baseline->specs),
        .arena = {.memory = memory},
    };
    bool opened = saved->instance && try_unpack_world(snapshot, saved);
    saved->arena.escape = NULL;
    return opened;
}

const Definition *snapshot_definition(const Snapshot *snapshot)
{
    return snapshot->baseline->definition;
}

size_t snapshot_weight(const Snapshot *snapshot)
{
    return snapshot->weight;
}

bool snapshot_peek(const Snapshot *snapshot, Entity entity, FieldRef field, Value *out)
{
    return peek_store(&snapshot->parts, &snapshot_definition(snapshot)->catalog, entity, field,
                      out);
}
