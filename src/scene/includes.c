#include "scene/includes.h"

#include "os/path.h"
#include "scene/formulas/formula.h"
#include "scene/read/value.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum {
    MAX_INCLUDE_DEPTH = 200
};

typedef struct Gatherer {
    Reader *reader;
    Arena *scratch;
    NameTable seen;
    NodeList documents;
    uint32_t depth;
} Gatherer;

static void gather_path(Gatherer *gatherer, const char *path, SourceLoc named_at);

/* By identity, not by name: two paths or a symbolic link may lead to one file. */
static bool seen_before(Gatherer *gatherer, FileIdentity identity)
{
    char *key =
        arena_format(gatherer->scratch, "%" PRIu64 ":%" PRIu64, identity.volume, identity.number);
    return names_add(&gatherer->seen, gatherer->scratch, key, strlen(key), key) != NULL;
}

/* A newer format may mean anything by the rest of its keys, so they aren't read. */
static bool read_format(Reader *reader, const Node *document, Source *source)
{
    static const Type positive = {.kind = KIND_INT, .has_min = true, .min = {.integer = 1}};
    const Node *node = node_get(document, "format");
    Value format = {0};
    if (node && formula_starts(node)) {
        reader_error(reader, node->place, "'format' can't be a formula");
    } else if (node) {
        read_scalar(reader, &positive, node, "format", &format);
    }
    if (format.integer > SCENE_FORMAT) {
        reader_error(reader, node->place,
                     "this file has format %" PRId64
                     ", and this version of Tessera reads up to format %d",
                     format.integer, SCENE_FORMAT);
        reader->definition->incomplete = true;
        return false;
    }
    if (format.integer > source->format) {
        source->format = (uint8_t)format.integer;
    }
    return true;
}

/* Saves and recordings are YAML too, and each of their sections would be an error. */
static bool is_of_a_scene(Reader *reader, const Node *document)
{
    const Node *kind = node_get(document, "tessera");
    bool is_save = kind && node_is(kind, "save");
    if (!is_save && !(node_get(document, "seed") && node_get(document, "changes"))) {
        return true;
    }
    reader_error(reader, (SourceLoc){document->place.source, 0, 0},
                 "this is a %s, not part of a scene; keep it out of included folders, and open it "
                 "with %s",
                 is_save ? "save" : "recording", is_save ? "--load" : "--replay");
    return false;
}

static void gather_includes(Gatherer *gatherer, const Node *document)
{
    Reader *reader = gatherer->reader;
    const Node *section = node_get(document, "include");
    if (!section) {
        return;
    }
    NodeSpan paths = reader_items(reader, section, "'include'");
    reader->definition->incomplete |= section->kind == NODE_MAP;
    for (const Node *path = paths.items; paths.count > 0; path++, paths.count--) {
        if (reader_expect_word(reader, path, "'include'")) {
            gather_path(gatherer, reader_path(reader, path), path->place);
        } else {
            reader->definition->incomplete = true;
        }
    }
}

static void gather_file(Gatherer *gatherer, const char *path, SourceLoc named_at)
{
    Reader *reader = gatherer->reader;
    SceneFile *file = files_read(&reader->definition->files, path, named_at, reader->diagnostics);
    if (!file || !files_parse(file, reader->diagnostics)) {
        reader->definition->incomplete = true;
        return;
    }
    NodeList own = {0};
    for (uint32_t i = 0; i < file->documents.count; i++) {
        const Node *document = &file->documents.items[i];
        if (reader_expect_map(reader, document, "a scene file") &&
            is_of_a_scene(reader, document) && read_format(reader, document, &file->source)) {
            gather_includes(gatherer, document);
            ARENA_PUSH(gatherer->scratch, own, document);
        } else if (!node_is_null(document)) {
            reader->definition->incomplete = true;
        }
    }
    for (uint32_t i = 0; i < own.count; i++) {
        ARENA_PUSH(gatherer->scratch, gatherer->documents, own.items[i]);
    }
}

static void gather_folder(Gatherer *gatherer, const char *path, SourceLoc named_at)
{
    Reader *reader = gatherer->reader;
    Buffer *listing = reader_message(reader);
    int error = files_read_listing(&reader->definition->files, path, listing);
    arena_require(reader->arena, error != ENOMEM);
    if (error != 0) {
        reader_error(reader, named_at, "can't read '%s': %s", path, strerror(error));
        reader->definition->incomplete = true;
        return;
    }
    const char *name = arena_string(gatherer->scratch, listing->bytes, listing->length);
    const char *folder = strcmp(path, ".") == 0 ? "" : path;
    const char *slash = path_folder_length(folder) == strlen(folder) ? "" : "/";
    for (; *name; name += strlen(name) + 1) {
        gather_path(gatherer, arena_format(gatherer->scratch, "%s%s%s", folder, slash, name),
                    named_at);
    }
}

static void gather_path(Gatherer *gatherer, const char *path, SourceLoc named_at)
{
    FileStatus status;
    bool exists = fs_stat(gatherer->reader->definition->files.fs, path, &status) == 0;
    if (exists && seen_before(gatherer, status.identity)) {
        return;
    }
    gatherer->depth++;
    if (gatherer->depth > MAX_INCLUDE_DEPTH) {
        reader_error(gatherer->reader, named_at, "includes nest deeper than the limit of %d levels",
                     MAX_INCLUDE_DEPTH);
        gatherer->reader->definition->incomplete = true;
    } else if (exists && status.kind == FILE_KIND_FOLDER && gatherer->depth > 1) {
        gather_folder(gatherer, path, named_at);
    } else {
        /* What is missing may yet turn up as a folder. */
        FileSet *files = &gatherer->reader->definition->files;
        if (!exists) {
            arena_require(gatherer->scratch, files_note(files, path, DEPENDENCY_LISTING));
        }
        gather_file(gatherer, path, named_at);
    }
    gatherer->depth--;
}

NodeList includes_gather(Reader *reader, Arena *scratch, const char *path)
{
    const char *file = fs_is_folder(reader->definition->files.fs, path)
                           ? arena_format(scratch, "%s/scene.yaml", path)
                           : path;
    Buffer *tidy = reader_message(reader);
    path_beside(reader->definition->files.fs, tidy, "", file);
    arena_require(scratch, !tidy->failed);
    reader->definition->path = arena_string(reader->arena, tidy->bytes, tidy->length);
    Gatherer gatherer = {.reader = reader, .scratch = scratch};
    gather_path(&gatherer, reader->definition->path, (SourceLoc){0});
    return gatherer.documents;
}
