#include "support/keep.h"

#include "instance/entity_paths.h"
#include "runtime/keep/keep.h"
#include "runtime/runtime.h"
#include "runtime/window/inspector.h"

#include <stdio.h>
#include <string.h>

LiveField field_named(Fixture *fixture, const char *name)
{
    const Instance *instance = fixture->world->current.instance;
    char path[64];
    snprintf(path, sizeof path, "%.*s", (int)strcspn(name, " "), name);
    LiveFields fields = {0};
    TextTable table = {0};
    if (path[0] == '\0') {
        inspector_list_resources(instance, &fields, &table);
    } else {
        inspector_list_entity(instance,
                              store_entity(&instance->ecs.store, entity_path_find(instance, path)),
                              &fields, &table);
    }
    LiveField found = {0};
    for (uint32_t i = 0; i < fields.count; i++) {
        buffer_clear(&table.text);
        live_field_write_name(instance, &fields.items[i], &table.text);
        if (strcmp(table.text.bytes, name + strlen(path) + 1) == 0) {
            found = fields.items[i];
        }
    }
    mem_free(fields.items);
    text_table_free(&table);
    if (!found.ref.schema) {
        fail_msg("the inspector lists no '%s'", name);
    }
    return found;
}

KeepTarget target_named(Fixture *fixture, const LiveField *field, const char *where)
{
    const Instance *instance = fixture->world->current.instance;
    KeepTarget targets[MOST_KEEP_TARGETS];
    uint32_t count = keep_targets_find(instance, field, targets);
    for (uint32_t i = 0; i < count; i++) {
        buffer_clear(&fixture->answer);
        keep_target_describe(instance, field, &targets[i], &fixture->answer);
        if (strncmp(fixture->answer.bytes, where, strlen(where)) == 0) {
            return targets[i];
        }
    }
    fail_msg("there is no button 'Keep %s'", where);
    return (KeepTarget){0};
}

const char *keep_named(Fixture *fixture, const char *name, const char *where)
{
    LiveField field = field_named(fixture, name);
    KeepTarget target = target_named(fixture, &field, where);
    buffer_clear(&fixture->answer);
    assert_ok(fixture, runtime_enter(fixture->world, true, true));
    keep_value(fixture->world, &field, &target, &fixture->answer);
    assert_ok(fixture, runtime_leave(fixture->world));
    return buffer_string(&fixture->answer);
}
