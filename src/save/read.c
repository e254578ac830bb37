/* Reads a save file: its heading and its ending, and each group of sections between them. */
#include "base/encoding.h"
#include "os/clock.h"
#include "os/disk.h"
#include "save/sections.h"

#include <errno.h>
#include <string.h>

/* Looked for in the text, before parsing, so that a save cut at any byte gets this one message. */
static bool ends_properly(const Source *source)
{
    static const char ending[] = "\ncomplete: true";
    size_t end = source->length;
    while (end > 0 && strchr(" \r\n", source->text[end - 1])) {
        end--;
    }
    return strchr(source->text + end, '\n') && end >= strlen(ending) &&
           memcmp(source->text + end - strlen(ending), ending, strlen(ending)) == 0;
}

static void read_info(SaveReader *save, const Node *map)
{
    static const char *const keys[] = {"note", "time", "written"};
    save_reader_allow_keys(save, map, false, keys, COUNT_OF(keys));
    const Node *note = save_reader_get(save, map, "note", NODE_SCALAR);
    SaveInfo *info = &save->saved->info;
    info->time = save_reader_real(save, map, "time", 0, 1e300);
    info->written = save_reader_integer(save, save_reader_get(save, map, "written", NODE_SCALAR),
                                        INT64_MIN, INT64_MAX);
    info->note = note->text;
    info->note_length = note->count;
}

static void read_heading(SaveReader *save)
{
    SourceLoc start = {&save->source, 0, 0};
    if (!strstr(save->source.text, "\ntessera:")) {
        save_reader_fail(save, start, "this isn't a Tessera save");
    }
    yaml_enter(save->parser, NODE_MAP);
    save_reader_check(save);
    const Node *format = save_reader_section(save, "format", NODE_SCALAR);
    save->format = save_reader_integer(save, format, 1, INT64_MAX);
    if (save->format > SAVE_FORMAT) {
        save_reader_fail(
            save, format->place,
            "this save has format %s, and this version of Tessera reads up to format %d",
            format->text, SAVE_FORMAT);
    }
    const Node *kind = save_reader_section(save, "tessera", NODE_SCALAR);
    if (!node_is(kind, "save")) {
        save_reader_fail(save, kind->place, "this isn't a Tessera save");
    }
    if (!ends_properly(&save->source)) {
        save_reader_fail(save, start,
                         "the save is cut off: its last line should be 'complete: true'");
    }
    const Node *scene = save_reader_section(save, "scene", NODE_SCALAR);
    if (scene->count > 0) {
        save->saved->scene = save_reader_word(save, scene);
    }
    const Node *info = save_reader_optional(save, "info", NODE_MAP);
    if (info) {
        read_info(save, info);
    }
    const Node *set = save_reader_optional(save, "set", NODE_SCALAR);
    if (set) {
        save->saved->set = save_reader_word(save, set);
    }
}

static void read_ending(SaveReader *save)
{
    const Node *key = save_reader_next(save, "complete");
    if (node_is(key, "tweens")) {
        sections_read_tweens(save, save_reader_next(save, "complete"));
        key = save_reader_next(save, "complete");
    }
    if (node_is(key, "modules")) {
        sections_read_modules(save, save_reader_next(save, "complete"));
        key = save_reader_next(save, "complete");
    }
    if (node_is(key, "remembered") && !save->is_remembered) {
        sections_read_remembered(save, save_reader_next(save, "complete"));
        key = save_reader_next(save, "complete");
    }
    save_reader_check_key(save, key, "complete");
    save_reader_expect(save, save_reader_next(save, "complete"), NODE_SCALAR);
}

static void read_whole(SaveReader *save)
{
    read_heading(save);
    sections_read_definition(save);
    sections_read_world(save);
    read_ending(save);
    Node extra;
    if (yaml_next_member(save->parser, &save->scratch, &extra) ||
        yaml_next_document(save->parser, &save->scratch, &extra)) {
        save_reader_fail(save, extra.place, "nothing may follow 'complete'");
    }
}

bool save_read(Memory *memory, const char *path, const Module *const *modules, SavedWorld *saved,
               Diagnostics *diagnostics)
{
    *saved = (SavedWorld){.definition = definition_create(memory)};
    Buffer text = {.memory = memory};
    int error = ENOMEM;
    if (saved->definition) {
        error = fs_read(&DISK_FS, path, SIZE_MAX, &text);
    }
    encoding_to_utf8(&text);
    if (error == 0 && text.failed) {
        error = ENOMEM;
    }
    bool read = false;
    if (error == 0) {
        read = save_reader_run(memory, path, &text, read_whole, modules, saved, diagnostics);
    } else {
        files_report_unreadable(&DISK_FS, path, error, (SourceLoc){0}, diagnostics);
    }
    buffer_free(&text);
    return read;
}

/* Appends the lines before `components` and the last one, if the file is laid out as we write it.
 */
static bool read_both_ends(const char *path, Buffer *text)
{
    enum {
        HEADING_ROOM = 8 * LONGEST_NOTE /* Enough for a note that is all escapes. */
    };
    char ending[sizeof "\ncomplete: true\n"] = "";
    FILE *file = fs_is_file(&DISK_FS, path) ? disk_open_to_read(path) : NULL;
    if (!file) {
        return false;
    }
    const char *end = NULL;
    if (buffer_reserve(text, HEADING_ROOM)) {
        text->bytes[fread(text->bytes, 1, HEADING_ROOM, file)] = '\0';
        end = strstr(text->bytes, "\ncomponents:");
    }
    bool found = end && fseek(file, 1 - (long)sizeof ending, SEEK_END) == 0 &&
                 fread(ending, sizeof ending - 1, 1, file) == 1;
    fclose(file);
    if (found) {
        text->length = (size_t)(end - text->bytes);
        buffer_add(text, ending);
    }
    return found && !text->failed;
}

bool save_read_info(Memory *memory, const char *path, const Module *const *modules,
                    SavedWorld *saved, Diagnostics *diagnostics)
{
    *saved = (SavedWorld){.definition = definition_create(memory)};
    Buffer text = {.memory = memory};
    Diagnostics unheard = {.memory = memory};
    bool has_info = saved->definition && read_both_ends(path, &text) &&
                    save_reader_run(memory, path, &text, read_heading, modules, saved, &unheard) &&
                    saved->info.note;
    diag_clear(&unheard);
    buffer_free(&text);
    if (has_info) {
        return true;
    }
    saved_world_free(saved);
    if (!save_read(memory, path, modules, saved, diagnostics)) {
        return false;
    }
    FileStatus status;
    if (!saved->info.note) {
        saved->info = (SaveInfo){.note = "", .time = clock_seconds(&saved->instance->ecs.clock)};
        if (fs_stat(&DISK_FS, path, &status) == 0) {
            saved->info.written = status.modified / NANOSECONDS_A_SECOND;
        }
    }
    return true;
}

static void read_remembered(SaveReader *save)
{
    save->is_remembered = true;
    read_whole(save);
}

bool save_read_remembered(Memory *memory, const RememberedScene *scene, const char *name,
                          const Module *const *modules, SavedWorld *saved, Diagnostics *diagnostics)
{
    *saved = (SavedWorld){.definition = definition_create(memory)};
    if (!saved->definition) {
        return diag_out_of_memory(diagnostics);
    }
    const Buffer text = {.bytes = (char *)string_bytes(scene->save),
                         .length = string_length(scene->save)};
    return save_reader_run(memory, name, &text, read_remembered, modules, saved, diagnostics);
}

void saved_world_free(SavedWorld *saved)
{
    instance_free(saved->instance);
    definition_free(saved->definition);
    arena_free(&saved->arena);
    *saved = (SavedWorld){0};
}
