#include "runtime/changed_files.h"

enum {
    MOST_FILES_NAMED = 5
};

typedef struct Names {
    Buffer text;
    uint32_t count;
} Names;

static void add_name(Names *names, const char *path, const char *remark)
{
    names->count++;
    if (names->count <= MOST_FILES_NAMED) {
        buffer_format(&names->text, "%s%s%s", names->count > 1 ? ", " : "", path, remark);
    }
}

/* The new version doesn't list what has gone, nor yet the assets that only scripts name. */
static void add_from_old(Names *names, const FileSet *files, const Dependency *old)
{
    bool was_there = old->kind != DEPENDENCY_LISTING && old->fingerprint != FINGERPRINT_MISSING;
    bool is_asset = old->kind == DEPENDENCY_ASSET;
    if (!was_there || (!is_asset && files_find(files, old->path, old->kind))) {
        return;
    }
    if (!fs_is_file(files->fs, old->path)) {
        add_name(names, old->path, " (deleted)");
    } else if (is_asset &&
               files_probe(files->fs, files->memory, old->path, old->kind) != old->fingerprint) {
        add_name(names, old->path, "");
    }
}

void changed_files_report(const Definition *old, const Definition *next, Diagnostics *diagnostics)
{
    Names names = {.text = {.memory = diagnostics->memory}};
    for (uint32_t i = 0; i < next->files.dependencies.count; i++) {
        const Dependency *dependency = &next->files.dependencies.items[i];
        if (dependency->file && dependency->file->references == 1) {
            add_name(&names, dependency->path, "");
        }
    }
    for (uint32_t i = 0; i < old->files.dependencies.count; i++) {
        add_from_old(&names, &next->files, &old->files.dependencies.items[i]);
    }
    if (names.count > MOST_FILES_NAMED) {
        buffer_format(&names.text, " and %u more", names.count - MOST_FILES_NAMED);
    }
    diag_info(diagnostics, "reloaded %s",
              names.count > 0 ? buffer_string(&names.text) : next->path);
    buffer_free(&names.text);
}
