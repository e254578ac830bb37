/* They are only warnings, since the call may never be reached. */
#include "runtime/tools/check_switches.h"

#include "base/lua_text.h"
#include "os/path.h"
#include "runtime/transition.h"

#include <string.h>

typedef struct Target {
    char *path;
    char *named_at; /* As file:line, since the script may be gone by the time that it is told. */
} Target;

typedef struct Search {
    tess_world *world;
    const Definition *definition; /* Whose scripts are being read. */
    ARRAY(Target) targets;
    uint32_t rehearsed; /* The index of the target that is being tried. */
    Buffer name;
    Buffer path;
} Search;

/* Leaves the scene's file in `path`, if it exists, or else the name as seen from there. */
static bool find_beside(Search *search, const char *file)
{
    const Fs *fs = search->world->vm_config.fs;
    buffer_clear(&search->path);
    path_beside(fs, &search->path, file, buffer_string(&search->name));
    if (fs_is_folder(fs, buffer_string(&search->path))) {
        buffer_add(&search->path, "/scene.yaml");
        return true;
    }
    return fs_is_file(fs, buffer_string(&search->path));
}

static bool is_known(const Search *search, const char *path)
{
    const Fs *fs = search->world->vm_config.fs;
    for (uint32_t i = 0; i < search->targets.count; i++) {
        if (fs_same_file(fs, search->targets.items[i].path, path)) {
            return true;
        }
    }
    return fs_same_file(fs, search->world->current.definition->path, path);
}

static void add_target(Search *search, SourceLoc call)
{
    Memory *memory = &search->world->memory;
    Buffer named_at = {.memory = memory};
    buffer_format(&named_at, "%s:%u", call.source->path, call.line);
    Target target = {mem_string(memory, buffer_string(&search->path)), named_at.bytes};
    if (!target.path || named_at.failed || !ARRAY_PUSH(memory, search->targets, target)) {
        mem_free(target.path);
        buffer_free(&named_at);
        diag_out_of_memory(&search->world->diagnostics);
    }
}

static void note_switch(Search *search, SourceLoc call, const char *scene, size_t length)
{
    Diagnostics *diagnostics = &search->world->diagnostics;
    buffer_clear(&search->name);
    buffer_append(&search->name, scene, length);
    bool exists =
        find_beside(search, call.source->path) || find_beside(search, search->definition->path);
    const char *path = buffer_string(&search->path);
    if (search->name.failed || search->path.failed) {
        diag_out_of_memory(diagnostics);
    } else if (!exists) {
        buffer_clear(&search->name);
        path_suggest(search->world->vm_config.fs, &search->name, path);
        diag_warning(diagnostics, call, "there is no scene '%s' to switch to%s", path,
                     buffer_string(&search->name));
    } else if (!is_known(search, path)) {
        add_target(search, call);
    }
}

static void read_script(Search *search, const Source *script)
{
    static const char call[] = "world:switch";
    for (const char *at = script->text; *at; at = lua_text_skip_token(at)) {
        if (strncmp(at, call, strlen(call)) != 0) {
            continue;
        }
        size_t length;
        const char *scene = lua_text_first_string(at + strlen(call), &length);
        if (scene) {
            note_switch(search, source_place_at(script, (size_t)(scene - 1 - script->text)), scene,
                        length);
        }
    }
}

static void read_switches(Search *search, const SceneVersion *version)
{
    const FileSet *files = &version->definition->files;
    search->definition = version->definition;
    for (uint32_t i = 0; i < files->dependencies.count; i++) {
        const SceneFile *file = files->dependencies.items[i].file;
        if (file && path_has_extension(file->source.path, ".lua")) {
            read_script(search, &file->source);
        }
    }
}

static SourceLoc place_of(const Diagnostic *diagnostic, const FileSet *files)
{
    const Dependency *text =
        diagnostic->path ? files_find(files, diagnostic->path, DEPENDENCY_TEXT) : NULL;
    if (!text || !text->file) {
        return (SourceLoc){0};
    }
    return (SourceLoc){&text->file->source, diagnostic->line, diagnostic->column};
}

static void tell_mistakes(void *context, const SceneVersion *version, const Diagnostics *found)
{
    Search *search = context;
    Target target = search->targets.items[search->rehearsed];
    for (uint32_t i = 0; i < found->list.count; i++) {
        const Diagnostic *mistake = &found->list.items[i];
        if (mistake->severity == SEVERITY_ERROR) {
            diag_warning(&search->world->diagnostics,
                         place_of(mistake, &version->definition->files),
                         "%s\n  so the switch to %s at %s would fail", mistake->message,
                         version->definition->path, target.named_at);
        }
    }
    read_switches(search, version);
}

void check_switches(tess_world *world)
{
    Search search = {
        .world = world, .name = {.memory = &world->memory}, .path = {.memory = &world->memory}};
    read_switches(&search, &world->current);
    /* The list grows by what each scene's own scripts name. */
    for (; search.rehearsed < search.targets.count; search.rehearsed++) {
        transition_rehearse(world, search.targets.items[search.rehearsed].path, tell_mistakes,
                            &search);
    }
    for (uint32_t i = 0; i < search.targets.count; i++) {
        mem_free(search.targets.items[i].path);
        mem_free(search.targets.items[i].named_at);
    }
    mem_free(search.targets.items);
    buffer_free(&search.name);
    buffer_free(&search.path);
}
