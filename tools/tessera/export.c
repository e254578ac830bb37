/* `tessera export`: a player, the game's files, a font and the licences, as a folder and a zip. */
#include "base/compiler.h"
#include "base/slot_name.h"
#include "export_files.h"
#include "export_output.h"
#include "folders.h"
#include "manifest.h"
#include "os/folders.h"
#include "os/path.h"
#include "session.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>

#define GAME_FILES "game-files"

typedef struct Export {
    const Arguments *arguments;
    bool is_for_windows;
    Buffer player; /* Its folder. */
    Buffer folder; /* The scene's, as an absolute path. */
    Buffer scene;  /* Its file's name. */
    Buffer name;   /* The game's. */
    Buffer scratch;
    json_t *sources; /* From each path in the export to the one that it is a copy of. */
} Export;

static const char *program_of(const Export *export)
{
    return export->is_for_windows ? "tessera.exe" : "tessera";
}

static bool has_player(Export *export)
{
    return fs_is_file(&DISK_FS, folders_join(&export->scratch, buffer_string(&export->player),
                                             program_of(export)));
}

/* A player is a whole `tessera`, which finds itself and the other system's side by side. */
static bool find_player(Export *export)
{
    const char *system = export->arguments->system;
    if (os_program_folder(&export->player)) {
        buffer_format(&export->player, "/../%s", system);
        if (has_player(export)) {
            return true;
        }
    }
    buffer_clear(&export->player);
    if (os_user_cache_folder(&export->player)) {
        buffer_format(&export->player, "/tessera/players/%s/%s", tess_version(), system);
        if (has_player(export)) {
            return true;
        }
    }
    fprintf(
        stderr,
        "error: there is no player for %s in '%s'\n"
        "note: to build one, run 'tools/build-player %s' in the source of Tessera %s, on Debian\n",
        system, buffer_string(&export->player), system, tess_version());
    return false;
}

static bool check_game(const Arguments *arguments)
{
    terminal_mute_scripts();
    tess_world *world = session_open(arguments);
    bool is_good = world && session_check(arguments, world, tess_check(world));
    return session_close(world) && is_good;
}

static bool find_scene(Export *export)
{
    const char *given = export->arguments->operands[0];
    Buffer *folder = &export->folder;
    if (fs_is_folder(&DISK_FS, given)) {
        buffer_add(&export->scene, "scene.yaml");
        folders_join(&export->scratch, given, "");
    } else {
        buffer_add(&export->scene, given + path_folder_length(given));
        buffer_clear(&export->scratch);
        buffer_format(&export->scratch, "%.*s.", (int)path_folder_length(given), given);
    }
    if (!folders_check(disk_real_path(buffer_string(&export->scratch), folder), "find", given)) {
        return false;
    }
    const char *name = folder->bytes + path_folder_length(folder->bytes);
    buffer_add(&export->name, name[0] ? name : "game");
    return true;
}

/* The length of the nearest folder that holds them all, with its last slash. */
static size_t shared_length(const char *folder, json_t *found)
{
    size_t length = strlen(folder) + 1;
    const char *path;
    json_t *is_folder;
    json_object_foreach (found, path, is_folder) {
        size_t shared = 0;
        for (size_t i = 0; i < length; i++) {
            char c = folder[i] ? folder[i] : '/';
            if (c != (path[i] ? path[i] : '/')) {
                break;
            }
            shared = c == '/' ? i + 1 : shared;
            if (!path[i]) {
                break;
            }
        }
        length = shared;
    }
    return length;
}

static void add_source(Export *export, const char *folder, const char *name, const char *source)
{
    json_object_set_new(export->sources, folders_join(&export->scratch, folder, name),
                        source ? json_string(source) : json_null());
}

static bool add_licence(void *user, const char *name, bool is_folder)
{
    Export *export = user;
    Buffer source = folders_buffer();
    buffer_format(&source, "%s/licences/%s", export->player.bytes, name);
    add_source(export, "licences", name, is_folder ? NULL : source.bytes);
    buffer_free(&source);
    return true;
}

static bool add_player(Export *export, const char *program)
{
    static const char font[] = "fonts/DejaVuSans.ttf";
    Buffer source = folders_buffer();
    add_source(export, "", program,
               folders_join(&source, export->player.bytes, program_of(export)));
    add_source(export, "", font, folders_join(&source, export->player.bytes, font));
    bool is_added =
        folders_walk(folders_join(&source, export->player.bytes, "licences"), add_licence, export);
    buffer_free(&source);
    return is_added;
}

/* On Linux the program has no extension to tell it from its neighbours. */
static bool check_program_name(const char *program)
{
    static const char *const taken[] = {GAME_FILES, "fonts", "licences", MANIFEST_NAME};
    for (size_t i = 0; i < COUNT_OF(taken); i++) {
        if (strcmp(program, taken[i]) == 0) {
            fprintf(stderr,
                    "error: the program is named for the scene's folder, and an export has its own "
                    "'%s'; rename the folder\n",
                    program);
            return false;
        }
    }
    return true;
}

/* The game's name, as far as the rule for ids lets it be. */
static void write_id(const char *name, Buffer *id)
{
    for (const char *at = name; *at && id->length < LONGEST_SLOT_NAME; at++) {
        char pair[] = {'a', *at};
        bool fits = slot_name_is_valid(at == name ? at : pair, at == name ? 1 : 2);
        buffer_append(id, fits || (unsigned char)*at >= 0x80 ? at : "_", 1);
    }
    while (id->length > 1 && !slot_name_is_valid(id->bytes, id->length)) {
        id->bytes[--id->length] = '\0'; /* The limit has cut a letter. */
    }
}

static bool write_export(Export *export, json_t *found)
{
    const char *folder = export->folder.bytes;
    size_t shared = shared_length(folder, found);
    const char *path;
    json_t *is_folder;
    json_object_foreach (found, path, is_folder) {
        if (strlen(path) > shared) {
            add_source(export, GAME_FILES, path + shared, json_is_true(is_folder) ? NULL : path);
        }
    }
    Buffer program = folders_buffer();
    Buffer id = folders_buffer();
    Buffer scene = folders_buffer();
    Buffer top = folders_buffer();
    const char *name = buffer_string(&export->name);
    buffer_format(&program, "%s%s", name, export->is_for_windows ? ".exe" : "");
    write_id(name, &id);
    buffer_format(
        &scene, "%s/%s",
        folders_join(&export->scratch, GAME_FILES, strlen(folder) > shared ? folder + shared : ""),
        buffer_string(&export->scene));
    buffer_format(&top, "%s-%s", name, export->arguments->system);
    ExportOutput output = {.out = export->arguments->out,
                           .name = buffer_string(&top),
                           .program = buffer_string(&program),
                           .is_for_windows = export->is_for_windows,
                           .sources = export->sources,
                           .manifest =
                               manifest_create(name, buffer_string(&id), buffer_string(&scene))};
    bool is_written = check_program_name(output.program) && add_player(export, output.program) &&
                      export_output_write(&output);
    json_decref(output.manifest);
    buffer_free(&program);
    buffer_free(&id);
    buffer_free(&scene);
    buffer_free(&top);
    return is_written;
}

int command_export(const Arguments *arguments)
{
    Export export = {arguments,        strcmp(arguments->system, "windows") == 0,
                     folders_buffer(), folders_buffer(),
                     folders_buffer(), folders_buffer(),
                     folders_buffer(), json_object()};
    json_t *found = NULL;
    if (check_game(arguments) && find_scene(&export)) {
        found = export_files_find(arguments, export.folder.bytes, buffer_string(&export.scene));
    }
    bool is_exported = found && find_player(&export) && write_export(&export, found);
    json_decref(found);
    json_decref(export.sources);
    buffer_free(&export.player);
    buffer_free(&export.folder);
    buffer_free(&export.scene);
    buffer_free(&export.name);
    buffer_free(&export.scratch);
    return is_exported ? EXIT_SUCCESS : EXIT_MISTAKE;
}
