/* Sections may stand in any order and any file, so loading goes over them in passes: names first,
 * then constants, then schemas, then bodies, then patches. */
#include "scene/load.h"

#include "base/slot_name.h"
#include "scene/formulas/constants.h"
#include "scene/includes.h"
#include "scene/override.h"
#include "scene/patches.h"
#include "scene/read/names.h"
#include "scene/read/schema.h"
#include "scene/read/types.h"
#include "scene/read/value.h"
#include "scene/renames.h"
#include "scene/switch_set.h"
#include "scene/validate.h"
#include "yaml/syntax_errors.h"

#include <string.h>

typedef enum Section {
    SECTION_COMPONENTS, /* The first three are in the order of SchemaKind. */
    SECTION_RESOURCES,
    SECTION_EVENTS,
    SECTION_TYPES,
    SECTION_CONSTANTS,
    SECTION_PREFABS,
    SECTION_ENTITIES,
    SECTION_PATCH,
    SECTION_SETTINGS,
    SECTION_SYSTEMS,
    SECTION_USE,
    SECTION_INCLUDE,
    SECTION_FORMAT,
    SECTION_COUNT,
} Section;

static const char *const SECTION_NAMES[SECTION_COUNT] = {
    "components", "resources", "events",  "types", "constants", "prefabs", "entities",
    "patch",      "settings",  "systems", "use",   "include",   "format"};

/* Something declared whose contents are still to be read.  */
typedef struct Pending {
    void *declared;
    const Node *contents;
} Pending;

typedef ARRAY(Pending) PendingList;

typedef struct Loader {
    Reader reader;
    Arena scratch;
    jmp_buf escape;
    NodeList sections[SECTION_COUNT];
    PendingList schemas;
    PendingList prefabs;
    NodeList overrides; /* Each as a `patch` section would hold it. */
    PatchTargets targets;
} Loader;

/* What is indented too little lands among the sections. */
static uint32_t read_section_key(Reader *reader, const Node *document, uint32_t pair)
{
    const Node *key = node_key(document, pair);
    Suggestion suggestion = suggestion_for(key->text);
    suggestion_offer_all(&suggestion, SECTION_NAMES, SECTION_COUNT);
    if (node_is(key, "rate") || node_is(key, "seed") || node_is(key, "id") ||
        node_is(key, "keep_saved_values")) {
        reader_error(reader, key->place, "'%s' is a setting; indent it under 'settings:'",
                     key->text);
    } else if (!suggestion.nearest && key->text[0] >= 'A' && key->text[0] <= 'Z') {
        reader_error(reader, key->place,
                     "'%s' is no section; indent it under one, such as 'components:' or 'prefabs:'",
                     key->text);
    } else {
        return reader_key_among(reader, document, pair, "section", SECTION_NAMES, SECTION_COUNT);
    }
    return NOT_FOUND;
}

static void sort_into_sections(Loader *loader, const Node *document)
{
    Reader *reader = &loader->reader;
    for (uint32_t i = 0; i < document->count; i++) {
        if (extensions_have_section(reader, node_key(document, i)) ||
            extensions_report_unused(reader, node_key(document, i))) {
            continue;
        }
        uint32_t section = read_section_key(reader, document, i);
        const Node *contents = node_value(document, i);
        if (section == NOT_FOUND) {
            const Node *key = node_key(document, i);
            Suggestion suggestion = suggestion_for(key->text);
            suggestion_offer(&suggestion, SECTION_NAMES[SECTION_INCLUDE]);
            reader->definition->incomplete |= contents->kind == NODE_MAP || suggestion.nearest;
        } else if (section > SECTION_SETTINGS ||
                   reader_expect_map(reader, contents, SECTION_NAMES[section])) {
            ARENA_PUSH(&loader->scratch, loader->sections[section], contents);
        } else if (section < SECTION_PATCH && !node_is_null(contents)) {
            reader->definition->incomplete = true;
        }
    }
}

/* Calls `visit` with the key of each entry of each section of that kind. */
static void each_entry(Loader *loader, Section section,
                       void (*visit)(Loader *, Section, const Node *))
{
    for (uint32_t i = 0; i < loader->sections[section].count; i++) {
        const Node *map = loader->sections[section].items[i];
        for (uint32_t j = 0; j < map->count; j++) {
            visit(loader, section, node_key(map, j));
        }
    }
}

static void each_item(Loader *loader, Section section, void (*visit)(Reader *, const Node *))
{
    for (uint32_t i = 0; i < loader->sections[section].count; i++) {
        NodeSpan list = reader_items(&loader->reader, loader->sections[section].items[i],
                                     SECTION_NAMES[section]);
        for (uint32_t j = 0; j < list.count; j++) {
            visit(&loader->reader, &list.items[j]);
        }
    }
}

static uint32_t count_entries(const Loader *loader, Section section)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < loader->sections[section].count; i++) {
        count += loader->sections[section].items[i]->count;
    }
    return count;
}

static void declare_type(Loader *loader, Section section, const Node *name)
{
    Schema *schema = schema_declare(&loader->reader, (SchemaKind)section, name);
    if (schema) {
        ARENA_PUSH(&loader->scratch, loader->schemas, (Pending){schema, node_value_of(name)});
    }
}

static void declare_prefab(Loader *loader, Section section, const Node *name)
{
    (void)section;
    Reader *reader = &loader->reader;
    Definition *definition = reader->definition;
    name_check_capitalised(reader, name, "prefab");
    Prefab *prefab = ARENA_NEW(reader->arena, Prefab, 1);
    *prefab =
        (Prefab){.name = name->text, .index = definition->prefabs.count, .place = name->place};
    const Prefab *namesake =
        names_add(&definition->prefab_names, reader->arena, name->text, name->count, prefab);
    if (namesake) {
        reader_report_duplicate(reader, name, "prefab", namesake->place);
    } else {
        ARENA_PUSH(reader->arena, definition->prefabs, prefab);
    }
    ARENA_PUSH(&loader->scratch, loader->prefabs, (Pending){prefab, node_value_of(name)});
    definition->declarations_hash = hash_string(definition->declarations_hash, prefab->name);
}

static void declare_named_type(Loader *loader, Section section, const Node *name)
{
    (void)section;
    Definition *definition = loader->reader.definition;
    types_declare(&loader->reader, name);
    definition->declarations_hash =
        node_hash(node_hash(definition->declarations_hash, name), node_value_of(name));
}

static void declare_constant(Loader *loader, Section section, const Node *name)
{
    (void)section;
    constants_declare(&loader->reader, name);
}

static void patch_constant(Loader *loader, Section section, const Node *name)
{
    (void)section;
    constants_patch(&loader->reader, name);
}

/* A formula must know which names may be parameters before any body is read. */
static void declare_params(Loader *loader, Section section, const Node *owner)
{
    (void)section;
    Arena *arena = loader->reader.arena;
    Definition *definition = loader->reader.definition;
    const Node *params = node_get(node_value_of(owner), "params");
    if (!params || params->kind != NODE_MAP) {
        return;
    }
    definition->declarations_hash = node_hash(definition->declarations_hash, params);
    for (uint32_t i = 0; i < params->count; i++) {
        const Node *name = node_key(params, i);
        if (!names_add(&definition->param_names, arena, name->text, name->count, (Node *)name)) {
            ARENA_PUSH(arena, definition->params, name->text);
        }
        const Node *was = node_get(node_value_of(name), "was");
        NodeSpan former = was ? reader_items(&loader->reader, was, "'was'") : (NodeSpan){0};
        for (const Node *old = former.items; former.count > 0; old++, former.count--) {
            if (old->kind == NODE_SCALAR) {
                names_add(&definition->former_params, arena, old->text, old->count,
                          (char *)name->text);
            }
        }
    }
}

static void read_patch(Loader *loader, Section section, const Node *name)
{
    (void)section;
    if (!patches_try(&loader->targets, name)) {
        patches_report_no_target(&loader->targets, name);
    }
}

static void read_entity(Loader *loader, Section section, const Node *name)
{
    (void)section;
    Reader *reader = &loader->reader;
    ChildInit *entity = &loader->targets.entities.items[loader->targets.entities.count];
    *entity = (ChildInit){.name = name->text, .place = name->place};
    if (!body_check_name(reader, name)) {
        return;
    }
    names_prefetch(&loader->targets.entity_names, name->text, name->count);
    patches_add_to_entity(reader, entity, name);
    const Constant *constant =
        names_find(&reader->definition->constant_names, name->text, name->count);
    if (constant) {
        reader_error(reader, constant->place,
                     "'%s' is also an entity (%s:%u), and a patch couldn't tell which is meant",
                     name->text, name->place.source->path, name->place.line);
    }
    const ChildInit *namesake =
        names_add(&loader->targets.entity_names, reader->arena, name->text, name->count, entity);
    if (namesake) {
        reader_report_duplicate(reader, name, "entity", namesake->place);
    } else {
        loader->targets.entities.count++;
    }
}

static const char *read_id(Reader *reader, const Node *node)
{
    if (!reader_expect_word(reader, node, "'id'")) {
        return NULL;
    }
    if (!slot_name_is_valid(node->text, node->count)) {
        reader_error(reader, node->place, "an id names a folder, so it is " SLOT_NAME_RULE);
        return NULL;
    }
    return node->text;
}

static void read_settings(Reader *reader, const Node *map)
{
    static const char *const keys[] = {"rate", "seed", "id", "keep_saved_values"};
    static const Type rate = {.kind = KIND_FLOAT,
                              .has_min = true,
                              .has_max = true,
                              .min = {.real = LEAST_RATE},
                              .max = {.real = GREATEST_RATE}};
    static const Type seed = {.kind = KIND_INT};
    Settings *settings = &reader->definition->settings;
    for (uint32_t i = 0; i < map->count; i++) {
        uint32_t key = reader_key_among(reader, map, i, "setting", keys, COUNT_OF(keys));
        const Node *node = node_value(map, i);
        Value value;
        if (key == 0 && read_scalar(reader, &rate, node, "rate", &value)) {
            settings->rate = value.real;
        } else if (key == 1) {
            settings->random_seed = node_is(node, "random");
            if (!settings->random_seed &&
                read_scalar(reader, &seed, node, "seed, unless it is 'random',", &value)) {
                settings->seed = value.integer;
            }
        } else if (key == 2) {
            settings->id = read_id(reader, node);
        } else if (key == 3) {
            settings->keeps_saved_values = read_bool(reader, node, keys[key], false);
        }
    }
}

static void read_script_entry(Reader *reader, const Node *item)
{
    static const char *const keys[] = {"script", "name", "enabled", "was"};
    const Node *given[COUNT_OF(keys)] = {item->kind == NODE_MAP ? NULL : item};
    bool understood = true;
    for (uint32_t i = 0; item->kind == NODE_MAP && i < item->count; i++) {
        uint32_t key = reader_key_among(reader, item, i, "key", keys, COUNT_OF(keys));
        understood &= key != NOT_FOUND;
        if (key != NOT_FOUND) {
            given[key] = node_value(item, i);
        }
    }
    if (!given[0] && understood) {
        reader_error(reader, item->place, "this entry needs a 'script', the path of a Lua file");
    }
    if (!given[0] || !reader_expect_word(reader, given[0], "an item of 'systems'")) {
        return;
    }
    ScriptEntry entry = {
        .path = reader_path(reader, given[0]), .enabled = true, .place = given[0]->place};
    if (given[1] && reader_expect_word(reader, given[1], "'name'")) {
        entry.name = given[1]->text;
    }
    if (given[2]) {
        entry.enabled = read_bool(reader, given[2], "enabled", true);
    }
    entry.was = name_read_former_texts(reader, given[3], "'was'");
    const char *hint = syntax_hint_for_name(given[0]);
    if (*hint && !fs_is_file(reader->definition->files.fs, entry.path)) {
        reader_error(reader, entry.place, "there is no script '%s'%s", given[0]->text, hint);
    } else {
        ARENA_PUSH(reader->arena, reader->definition->scripts, entry);
    }
}

static void read_constants(Loader *loader, const LoadRequest *request, uint8_t format)
{
    Reader *reader = &loader->reader;
    each_entry(loader, SECTION_CONSTANTS, declare_constant);
    each_entry(loader, SECTION_PREFABS, declare_params);
    each_entry(loader, SECTION_PATCH, declare_params);
    each_entry(loader, SECTION_PATCH, patch_constant);
    for (uint32_t i = 0; i < request->override_count; i++) {
        /* One that was given for another scene may well name a constant that only that has. */
        const char *text = request->overrides[i];
        size_t length = strcspn(text, ".=");
        if (request->overrides_optional && text[length] == '=' &&
            !names_find(&reader->definition->constant_names, text, length)) {
            continue;
        }
        const Node *patch = override_read(reader, text, format);
        if (patch && !constants_patch(reader, patch->items)) {
            declare_params(loader, SECTION_PATCH, patch->items);
            ARENA_PUSH(&loader->scratch, loader->overrides, patch);
        }
    }
    const Node *set = switch_set_apply(reader, request);
    constants_evaluate(reader, &loader->scratch);
    if (set) {
        switch_set_finish(reader, set);
    }
}

static void read_declarations(Loader *loader)
{
    Reader *reader = &loader->reader;
    each_entry(loader, SECTION_TYPES, declare_named_type);
    for (Section section = SECTION_COMPONENTS; section <= SECTION_EVENTS; section++) {
        each_entry(loader, section, declare_type);
    }
    names_reserve(&reader->definition->prefab_names, reader->arena,
                  count_entries(loader, SECTION_PREFABS));
    each_entry(loader, SECTION_PREFABS, declare_prefab);
    for (uint32_t i = 0; i < loader->prefabs.count; i++) {
        renames_index_prefab(reader, loader->prefabs.items[i].declared,
                             loader->prefabs.items[i].contents);
    }
    types_read_unused(reader);
    for (uint32_t i = 0; i < loader->schemas.count; i++) {
        schema_read(reader, loader->schemas.items[i].declared, loader->schemas.items[i].contents);
    }
    for (uint32_t i = 0; i < loader->prefabs.count; i++) {
        const Pending *prefab = &loader->prefabs.items[i];
        patches_add_to_prefab(reader, prefab->declared, node_key_of(prefab->contents));
    }
    loader->targets.entities.capacity = count_entries(loader, SECTION_ENTITIES);
    loader->targets.entities.items =
        ARENA_NEW(reader->arena, ChildInit, loader->targets.entities.capacity);
    names_reserve(&loader->targets.entity_names, reader->arena, loader->targets.entities.capacity);
    each_entry(loader, SECTION_ENTITIES, read_entity);
}

static void read_scene(Loader *loader, const LoadRequest *request)
{
    Reader *reader = &loader->reader;
    NodeList documents = includes_gather(reader, &loader->scratch, request->path);
    NodeList built_in = extensions_take_in(reader, &loader->scratch, &documents);
    for (uint32_t i = 0; i < built_in.count; i++) {
        sort_into_sections(loader, built_in.items[i]);
    }
    for (uint32_t i = 0; i < documents.count; i++) {
        sort_into_sections(loader, documents.items[i]);
    }
    /* The main file comes last. */
    read_constants(loader, request,
                   documents.count > 0 ? documents.items[documents.count - 1]->place.source->format
                                       : 0);
    extensions_read_sections(reader, &loader->scratch, &documents);
    for (uint32_t i = 0; i < loader->sections[SECTION_SETTINGS].count; i++) {
        read_settings(reader, loader->sections[SECTION_SETTINGS].items[i]);
    }
    each_item(loader, SECTION_SYSTEMS, read_script_entry);
    read_declarations(loader);
    each_entry(loader, SECTION_PATCH, read_patch);
    for (uint32_t i = 0; i < loader->overrides.count; i++) {
        const Node *name = loader->overrides.items[i]->items;
        if (!patches_try(&loader->targets, name) && !request->overrides_optional) {
            patches_report_no_target(&loader->targets, name);
        }
    }
    inherit_resolve_scene(reader, &loader->scratch, loader->targets.entities,
                          loader->targets.entity_names, loader->targets.resource_patches);
    validate_scene(reader, &loader->scratch);
}

static bool try_read_scene(Loader *loader, const LoadRequest *request)
{
    if (setjmp(loader->escape)) {
        return false;
    }
    read_scene(loader, request);
    return true;
}

Definition *scene_load(Memory *memory, const LoadRequest *request, Diagnostics *diagnostics)
{
    size_t bytes_before = memory->used;
    Definition *definition = definition_create(memory);
    if (!definition) {
        diag_out_of_memory(diagnostics);
        return NULL;
    }
    Loader loader = {.reader = {.definition = definition,
                                .arena = &definition->arena,
                                .texts = &definition->texts,
                                .diagnostics = diagnostics,
                                .extensions = request->extensions,
                                .create_evaluator = request->create_evaluator,
                                .message = {.memory = memory}},
                     .scratch = {.memory = memory, .escape = &loader.escape}};
    loader.targets.reader = &loader.reader;
    definition->arena.escape = &loader.escape;
    definition->files.fs = request->fs;
    definition->files.previous = request->previous ? &request->previous->files : NULL;
    bool finished = try_read_scene(&loader, request);
    definition->arena.escape = NULL;
    arena_free(&loader.scratch);
    reader_free(&loader.reader);
    if (!finished) {
        diag_out_of_memory(diagnostics);
        diag_forget_sources(diagnostics);
        definition_free(definition);
        return NULL;
    }
    definition->bytes = memory->used - bytes_before;
    return definition;
}
