/* The game is loaded through callbacks, which see each file that it asks for. */
#include "export_files.h"

#include "base/bytes.h"
#include "base/lua_text.h"
#include "folders.h"
#include "manifest.h"
#include "os/locale.h"
#include "os/path.h"
#include "session.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>

typedef struct Search {
    const char *folder;
    tess_world *world;
    json_t *found;
    json_t *refused; /* From a name, as the scene has it, to why players wouldn't find that file. */
    json_t *told;    /* Those of them that have been reported. */
    json_t *listings; /* From a folder to its listing. */
    json_t *scenes;   /* The names of the YAML files that have been found, in turn. */
    json_t *scripts;  /* From the path of each that the last load has read to its name. */
    Buffer path;      /* On the disk. */
    Buffer problem;
    bool failed;
} Search;

/* From each name in the folder, as it is and in upper case, to the name. */
static const json_t *listing_of(Search *search, const char *folder)
{
    json_t *listing = json_object_get(search->listings, folder);
    if (listing) {
        return listing;
    }
    listing = json_object();
    Buffer names = folders_buffer();
    Buffer upper = folders_buffer();
    fs_list(&DISK_FS, folder, &names);
    for (const char *at = buffer_string(&names); *at; at += strlen(at) + 1) {
        buffer_clear(&upper);
        os_locale_add_upper_case(&upper, at, strlen(at));
        if (!json_object_get(listing, buffer_string(&upper))) {
            json_object_set_new_nocheck(listing, buffer_string(&upper), json_string_nocheck(at));
        }
        json_object_set_new_nocheck(listing, at, json_string_nocheck(at));
    }
    buffer_free(&names);
    buffer_free(&upper);
    json_object_set_new_nocheck(search->listings, folder, listing);
    return json_object_get(search->listings, folder);
}

/* Appends to `path` the name as its folder has it. Windows would find it in another case, and Linux
 * not. */
static void descend(Search *search, const char *name, size_t length)
{
    Buffer *path = &search->path;
    const json_t *listing = listing_of(search, path->bytes);
    const char *listed = json_string_value(json_object_getn(listing, name, length));
    if (!listed) {
        Buffer upper = folders_buffer();
        os_locale_add_upper_case(&upper, name, length);
        listed = json_string_value(json_object_get(listing, buffer_string(&upper)));
        buffer_free(&upper);
    }
    if (listed && !bytes_spell(name, length, listed)) {
        name = listed;
        length = strlen(listed);
        buffer_clear(&search->problem);
        buffer_format(&search->problem, "the disk has '%s', and letter case must match", listed);
    }
    buffer_format(path, "%s%.*s", path->bytes[path->length - 1] == '/' ? "" : "/", (int)length,
                  name);
}

/* Leaves its place on the disk in `path`, or else says in `problem` why it wouldn't be found on a
 * player's. */
static bool locate(Search *search, const char *name)
{
    Buffer *path = &search->path;
    buffer_clear(&search->problem);
    if (path_root_length(name) > 0 || strchr(name, '\\')) {
        buffer_add(&search->problem,
                   path_root_length(name) > 0
                       ? "players won't have that path, so write it from the file that names it"
                       : "write paths with / between folders, not \\");
        return false;
    }
    folders_join(path, search->folder, "");
    for (const char *at = name; *at && !path->failed;) {
        size_t length = strcspn(at, "/");
        if (length == 2 && memcmp(at, "..", 2) == 0) {
            size_t parent = path_folder_length(path->bytes);
            path->length = parent - (parent > path_root_length(path->bytes));
            path->bytes[path->length] = '\0';
        } else if (length > 1 || (length == 1 && *at != '.')) {
            descend(search, at, length);
        }
        at += length + (at[length] == '/');
    }
    return !path->failed && (search->problem.length == 0 || !disk_has(path->bytes));
}

static bool may_be_scene(const char *name)
{
    return path_has_extension(name, ".yaml") || path_has_extension(name, ".yml");
}

/* Takes what `path` holds, which the game knows by that name. */
static void take(Search *search, const char *name, bool is_folder)
{
    const char *path = search->path.bytes;
    if (!is_folder && may_be_scene(name) && !json_object_get(search->found, path)) {
        json_array_append_new(search->scenes, json_string(name));
    }
    if (!is_folder && path_has_extension(name, ".lua") && !path_has_extension(name, "_test.lua")) {
        json_object_set_new(search->scripts, path, json_string(name));
    }
    if (json_object_set_new(search->found, path, json_boolean(is_folder)) != 0) {
        fprintf(stderr, "error: the name of '%s' isn't UTF-8\n", path);
        search->failed = true;
    }
}

/* A load looks in vain for some files, such as a module in each place where it may be. */
static bool locate_for_load(Search *search, const char *name)
{
    if (locate(search, name)) {
        return true;
    }
    bool is_there = disk_has(name) || disk_has(folders_join(&search->path, search->folder, name));
    if (is_there || (path_root_length(name) == 0 && !strchr(name, '\\'))) {
        json_object_set_new(search->refused, name, json_string(buffer_string(&search->problem)));
    }
    return false;
}

static bool find_file(void *user, const char *name, tess_file_info *info)
{
    Search *search = user;
    FileStatus status;
    if (!locate_for_load(search, name) || fs_stat(&DISK_FS, search->path.bytes, &status) != 0) {
        return false;
    }
    *info =
        (tess_file_info){status.kind == FILE_KIND_FOLDER, status.size, (uint64_t)status.changed};
    take(search, name, info->is_folder);
    return true;
}

static bool read_file(void *user, const char *name, tess_writer write, void *sink)
{
    Search *search = user;
    Buffer bytes = folders_buffer();
    bool is_read = locate_for_load(search, name) &&
                   fs_read(&DISK_FS, search->path.bytes, PTRDIFF_MAX, &bytes) == 0;
    if (is_read) {
        take(search, name, false);
        write(sink, buffer_string(&bytes), bytes.length);
    }
    buffer_free(&bytes);
    return is_read;
}

static bool list_folder(void *user, const char *name, tess_writer write, void *sink)
{
    Search *search = user;
    Buffer names = folders_buffer();
    bool is_listed =
        locate_for_load(search, name) && fs_list(&DISK_FS, search->path.bytes, &names) == 0;
    for (const char *at = buffer_string(&names); *at; at += strlen(at) + 1) {
        write(sink, at, strlen(at));
    }
    buffer_free(&names);
    return is_listed;
}

static void refuse(Search *search, const char *file, uint32_t line, const char *name,
                   const char *problem)
{
    if (file) {
        fprintf(stderr, "%s:%u: ", file, line);
    }
    fprintf(stderr, "error: can't export '%s': %s\n", name, problem);
    search->failed = true;
}

/* The load says where a refused file was named, as it would for a missing one. */
static void place_refusal(void *user, bool is_error, const char *path, uint32_t line,
                          uint32_t column, const char *message)
{
    (void)is_error;
    (void)column;
    Search *search = user;
    const char *name;
    json_t *problem;
    json_object_foreach (search->refused, name, problem) {
        const char *named = path ? strstr(message, name) : NULL;
        if (named && !json_object_get(search->told, name)) {
            if (named[strlen(name)] != '/') { /* Its folder was only looked at for a hint. */
                refuse(search, path, line, name, json_string_value(problem));
            }
            json_object_set(search->told, name, problem);
        }
    }
}

/* Looks for what the string may name, beside that file. False if there is nothing. */
static bool follow_string(Search *search, const char *script, uint32_t line, const char *string,
                          const char *beside)
{
    Buffer joined = folders_buffer();
    buffer_format(&joined, "%.*s%s", (int)path_folder_length(beside), beside, string);
    const char *name = buffer_string(&joined);
    bool is_there = true;
    if (!locate(search, name)) {
        if (!json_object_get(search->told, name)) {
            refuse(search, script, line, string, buffer_string(&search->problem));
            json_object_set_new(search->told, name, json_true());
        }
    } else if (fs_is_file(&DISK_FS, search->path.bytes)) {
        take(search, name, false);
    } else {
        is_there = false;
    }
    buffer_free(&joined);
    return is_there;
}

/* A script may name a file that is read only in play, as in `world.Music.track = "boss.ogg"`. That
 * is beside its scene, but a scene to switch to may be beside the script. */
static void follow_strings(Search *search, const char *scene, const char *script, const char *text)
{
    Buffer name = folders_buffer();
    uint32_t line = 1;
    for (const char *at = text, *end; *at; at = end) {
        end = lua_text_skip_token(at);
        buffer_clear(&name);
        if ((*at == '"' || *at == '\'') && end - at > 2) {
            buffer_append(&name, at + 1, (size_t)(end - at - 2));
        }
        const char *path = buffer_string(&name);
        const char *dot = strrchr(path + path_folder_length(path), '.');
        if (dot && dot[1] && path_root_length(path) == 0 && !strchr(path, '\\') &&
            !(may_be_scene(path) && follow_string(search, script, line, path, script))) {
            follow_string(search, script, line, path, scene);
        }
        for (; at < end; at++) {
            line += *at == '\n';
        }
    }
    buffer_free(&name);
}

static bool is_in_an_export(const char *folder, const char *name)
{
    Buffer path = folders_buffer();
    bool is_inside = false;
    size_t length = strlen(name) - (path_has_extension(name, ".zip") ? strlen(".zip") : 0);
    while (length > 0 && !is_inside) {
        buffer_clear(&path);
        buffer_format(&path, "%s/%.*s", folder, (int)length, name);
        json_t *manifest = manifest_read(buffer_string(&path));
        is_inside = manifest != NULL;
        json_decref(manifest);
        while (length > 0 && name[--length] != '/') {
        }
    }
    buffer_free(&path);
    return is_inside;
}

static bool take_from_folder(void *user, const char *name, bool is_folder)
{
    Search *search = user;
    const char *own = name + path_folder_length(name);
    if (!is_folder && own[0] != '#' && own[strlen(own) - 1] != '~' &&
        !is_in_an_export(search->folder, name)) {
        folders_join(&search->path, search->folder, name);
        take(search, name, false);
    }
    return true;
}

static void follow_scripts(Search *search, const char *scene)
{
    Buffer text = folders_buffer();
    const char *path;
    json_t *name;
    json_t *scripts = json_copy(search->scripts);
    json_object_foreach (scripts, path, name) {
        search->failed |= !folders_read_file(path, &text);
        follow_strings(search, scene, json_string_value(name), buffer_string(&text));
    }
    json_decref(scripts);
    buffer_free(&text);
}

/* Any YAML file that is taken may be switched to, by a name that is computed or kept in a field.
 * What is no scene fails quietly. Each load may add to the list. */
static void follow_scenes(Search *search, const char *first)
{
    for (size_t i = 0; i < json_array_size(search->scenes); i++) {
        const char *scene = json_string_value(json_array_get(search->scenes, i));
        json_object_clear(search->scripts);
        follow_scripts(search, tess_load(search->world, scene) == TESS_OK ? scene : first);
    }
}

static void search_game(Search *search, const char *scene)
{
    bool loads = tess_load(search->world, scene) == TESS_OK && tess_check(search->world) == TESS_OK;
    if (!loads && json_object_size(search->refused) == 0) {
        terminal_say(tess_error(search->world));
    }
    search->failed |= !loads || !folders_walk(search->folder, take_from_folder, search);
    follow_scripts(search, scene);
    if (loads) {
        follow_scenes(search, scene);
    }
    const char *name;
    json_t *problem;
    json_object_foreach (search->refused, name, problem) {
        if (!json_object_get(search->told, name)) {
            refuse(search, NULL, 0, name, json_string_value(problem));
        }
    }
}

json_t *export_files_find(const Arguments *arguments, const char *folder, const char *scene)
{
    Search search = {.folder = folder,
                     .found = json_object(),
                     .refused = json_object(),
                     .told = json_object(),
                     .listings = json_object(),
                     .scenes = json_array(),
                     .scripts = json_object(),
                     .path = folders_buffer(),
                     .problem = folders_buffer()};
    terminal_divert_diagnostics(place_refusal);
    search.world = session_create(arguments, &(tess_world_options){.user = &search,
                                                                   .find_file = find_file,
                                                                   .read_file = read_file,
                                                                   .list_folder = list_folder});
    if (search.world) {
        search_game(&search, scene);
    }
    if (!session_close(search.world) || !search.world || search.failed) {
        json_decref(search.found);
        search.found = NULL;
    }
    json_decref(search.refused);
    json_decref(search.told);
    json_decref(search.listings);
    json_decref(search.scenes);
    json_decref(search.scripts);
    buffer_free(&search.path);
    buffer_free(&search.problem);
    return search.found;
}
