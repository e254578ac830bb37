/* The section `modules`, both ways. Only tables that have rows are written, so a world whose
 * modules hold nothing has no such section. */
#include "save/sections.h"
#include "scene/read/value.h"

typedef struct RowWriter {
    Emitter *emitter;
    const Module *module;
    const SavedTable *table;
    bool section_open, module_open, table_open;
} RowWriter;

static void open_once(Emitter *emitter, bool *open, const char *key,
                      void (*begin)(Emitter *, EmitStyle))
{
    if (!*open) {
        emit_word(emitter, key);
        begin(emitter, EMIT_LINES);
        *open = true;
    }
}

static void close_if_open(Emitter *emitter, bool *open, void (*end)(Emitter *))
{
    if (*open) {
        end(emitter);
        *open = false;
    }
}

static void write_row(void *context, const Value *row)
{
    RowWriter *writer = context;
    Emitter *emitter = writer->emitter;
    emitter_needs_format(emitter, writer->table->format);
    open_once(emitter, &writer->section_open, "modules", emit_map);
    open_once(emitter, &writer->module_open, writer->module->extension.name, emit_map);
    open_once(emitter, &writer->table_open, writer->table->name, emit_list);
    emit_map(emitter, EMIT_INLINE);
    for (const SavedColumn *column = writer->table->columns; column->name; column++) {
        TypeKind kind = column->kind == KIND_ENTITY ? KIND_INT : column->kind;
        emit_word(emitter, column->name);
        emit_value(emitter, &(Type){.kind = kind}, *row++);
    }
    emit_map_end(emitter);
}

void sections_write_modules(Emitter *emitter, const Instance *instance)
{
    RowWriter writer = {.emitter = emitter};
    for (uint32_t i = 0; i < instance->module_count; i++) {
        writer.module = instance->modules[i].module;
        for (const SavedTable *const *table = writer.module->saved; table && *table; table++) {
            writer.table = *table;
            writer.table->each_row(instance->modules[i].state, write_row, &writer);
            close_if_open(emitter, &writer.table_open, emit_list_end);
        }
        close_if_open(emitter, &writer.module_open, emit_map_end);
    }
    close_if_open(emitter, &writer.section_open, emit_map_end);
}

static Value read_cell(SaveReader *save, const Node *map, const SavedColumn *column)
{
    const Node *node = save_reader_get(save, map, column->name, NODE_SCALAR);
    Value value = {0};
    if (column->kind == KIND_ENTITY) {
        value.entity = save_reader_id(save, node);
    } else {
        read_scalar(&save->reader, &(Type){.kind = column->kind}, node, column->name, &value);
        save_reader_check(save);
    }
    return value;
}

static void read_table(SaveReader *save, const Module *module, const SavedTable *table,
                       NodeSpan rows)
{
    const char *keys[MAX_SAVED_COLUMNS];
    uint32_t width = 0;
    for (; table->columns[width].name; width++) {
        ASSERT(width < MAX_SAVED_COLUMNS);
        keys[width] = table->columns[width].name;
    }
    Arena *arena = &save->saved->definition->arena;
    Value *cells = ARENA_NEW(arena, Value, (size_t)rows.count * width);
    for (uint32_t i = 0; i < rows.count; i++) {
        Value *row = cells + (size_t)i * width;
        save_reader_allow_keys(save, &rows.items[i], false, keys, width);
        for (uint32_t j = 0; j < width; j++) {
            row[j] = read_cell(save, &rows.items[i], &table->columns[j]);
        }
        const char *problem = table->validate(row, i > 0 ? row - width : NULL);
        if (problem) {
            save_reader_fail(save, rows.items[i].place, "%s", problem);
        }
    }
    SavedRows read = {module, table, cells, rows.count, width};
    ARENA_PUSH(arena, save->saved->tables, read);
}

static void read_module(SaveReader *save, const Module *module, const Node *map)
{
    ARRAY(const char *) keys = {0};
    for (const SavedTable *const *table = module->saved; table && *table; table++) {
        ARENA_PUSH(&save->scratch, keys, (*table)->name);
    }
    save_reader_allow_keys(save, map, false, keys.items, keys.count);
    for (const SavedTable *const *table = module->saved; table && *table; table++) {
        read_table(save, module, *table, save_reader_items(save, map, (*table)->name));
    }
}

void sections_read_modules(SaveReader *save, const Node *map)
{
    ARRAY(const char *) keys = {0};
    for (const Module *const *module = save->modules; *module; module++) {
        ARENA_PUSH(&save->scratch, keys, (*module)->extension.name);
    }
    save_reader_allow_keys(save, map, false, keys.items, keys.count);
    for (const Module *const *module = save->modules; *module; module++) {
        const Node *tables = node_get(map, (*module)->extension.name);
        /* One that this build can't offer doesn't know its tables. */
        if (tables && !(*module)->extension.unavailable) {
            read_module(save, *module, tables);
        }
    }
}
