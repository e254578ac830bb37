#include "scene/check_name.h"

#include "os/path.h"

#include <string.h>

/* The caller frees it. */
static Buffer asset_path(const NameCheck *check)
{
    Buffer path = {.memory = check->definition->arena.memory};
    path_beside(check->definition->files.fs, &path,
                check->written_in ? check->written_in : check->definition->path, check->text);
    return path;
}

static NameStatus check_asset(const NameCheck *check)
{
    if (check->length == 0) {
        return NAME_FOUND;
    }
    Buffer path = asset_path(check);
    NameStatus status = NAME_UNKNOWN;
    if (path.failed) {
        status = NAME_OUT_OF_MEMORY;
    } else if (strlen(check->text) == check->length &&
               fs_is_file(check->definition->files.fs, path.bytes)) {
        status = NAME_FOUND;
    }
    buffer_free(&path);
    return status;
}

static NameStatus check_enum_value(const NameCheck *check, Value *value)
{
    uint32_t index = type_find_enum_value(check->type, check->text, check->length);
    if (index == NOT_FOUND) {
        return NAME_UNKNOWN;
    }
    if (value) {
        value->integer = index;
    }
    return NAME_FOUND;
}

/* A component that the type wants and the prefab lacks, or NULL. */
static const Schema *find_lack(const NameCheck *check, const Prefab *prefab)
{
    for (uint32_t i = 0; check->definition->is_resolved && i < check->type->has_count; i++) {
        if (!prefab->blueprint->invalid &&
            !blueprint_find_component(prefab->blueprint, check->type->has[i])) {
            return check->type->has[i];
        }
    }
    return NULL;
}

static NameStatus check_prefab(const NameCheck *check)
{
    const Prefab *prefab = definition_find_prefab(check->definition, check->text, check->length);
    return prefab && !find_lack(check, prefab) ? NAME_FOUND : NAME_UNKNOWN;
}

static void explain_prefab(const NameCheck *check, Buffer *out)
{
    const Prefab *prefab = definition_find_prefab(check->definition, check->text, check->length);
    if (prefab) {
        buffer_format(out, "only a prefab with %s will do here, and %s has none",
                      find_lack(check, prefab)->name, prefab->name);
    } else {
        definition_explain_unknown_prefab(check->definition, check->text, out);
    }
}

NameStatus check_name(const NameCheck *check, Value *value)
{
    ASSERT(check->text[check->length] == '\0');
    switch (check->type->kind) {
    case KIND_ENUM:
        return check_enum_value(check, value);
    case KIND_PREFAB:
        return check_prefab(check);
    case KIND_ASSET:
        return check_asset(check);
    default:
        ASSERT(check->type->kind == KIND_STRING);
        return NAME_FOUND;
    }
}

void check_name_explain(const NameCheck *check, const FieldPath *field_path, Buffer *out)
{
    if (check->type->kind == KIND_ENUM) {
        explain_unknown_enum_value(check->type, field_path, check->text, out);
    } else if (check->type->kind == KIND_PREFAB) {
        explain_prefab(check, out);
    } else {
        ASSERT(check->type->kind == KIND_ASSET);
        Buffer path = asset_path(check);
        field_path_write(field_path, out);
        buffer_format(out, ": there is no file '%s'", buffer_string(&path));
        out->failed |= path.failed;
        buffer_free(&path);
    }
}

void check_name_explain_key(const NameCheck *check, const FieldPath *field_path, Buffer *out)
{
    buffer_add(out, FIELD_PATH_KEY);
    if (check->type->kind == KIND_PREFAB) {
        field_path_write(field_path, out);
        buffer_add(out, ": ");
    }
    check_name_explain(check, field_path, out);
}

void check_name_suggest_file(const NameCheck *check, Buffer *out)
{
    if (check->type->kind == KIND_ASSET) {
        Buffer path = asset_path(check);
        path_suggest(check->definition->files.fs, out, buffer_string(&path));
        out->failed |= path.failed;
        buffer_free(&path);
    }
}
