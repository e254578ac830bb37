/* `tessera new`: copies one of the example scenes, and never over anything. */
#include "arguments.h"
#include "base/hash.h"
#include "base/suggest.h"
#include "folders.h"
#include "os/clock.h"
#include "os/folders.h"
#include "os/path.h"
#include "terminal.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char DEFAULT_TEMPLATE[] = "starter";

enum {
    LONGEST_NAME_IN_ID = 40
};

typedef struct Copy {
    Buffer source; /* The template's folder. */
    const char *folder;
    Buffer path;
    Buffer bytes;
} Copy;

/* Beside the program in a build folder; otherwise where it was installed, even if that has been
 * moved. */
static bool find_templates(Buffer *templates)
{
    static const char *const places[] = {"templates", TEMPLATES_FROM_PROGRAM};
    for (size_t i = 0; i < COUNT_OF(places) && os_program_folder(templates); i++) {
        buffer_format(templates, "/%s", places[i]);
        if (fs_is_folder(&DISK_FS, buffer_string(templates))) {
            return true;
        }
        buffer_clear(templates);
    }
    buffer_add(templates, TEMPLATES_INSTALLED);
    return folders_check(fs_is_folder(&DISK_FS, TEMPLATES_INSTALLED) ? 0 : ENOENT,
                         "find the templates in", TEMPLATES_INSTALLED);
}

static bool is_template(const char *templates, const char *name)
{
    Buffer names = folders_buffer();
    Buffer choices = folders_buffer();
    Suggestion suggestion = suggestion_for(name);
    bool known = false;
    fs_list(&DISK_FS, templates, &names);
    for (const char *at = buffer_string(&names); *at; at += strlen(at) + 1) {
        if (at[0] != '.') {
            known |= strcmp(at, name) == 0;
            suggestion_offer(&suggestion, at);
            buffer_format(&choices, "%s%s", choices.length == 0 ? "; choose from " : ", ", at);
        }
    }
    if (!known) {
        fprintf(stderr, "tessera: unknown template '%s'%s\n", name,
                suggestion.nearest ? suggestion_hint(&suggestion) : buffer_string(&choices));
    }
    buffer_free(&names);
    buffer_free(&choices);
    return known;
}

static bool is_free(void *user, const char *name, bool is_folder)
{
    Copy *copy = user;
    const char *to = folders_join(&copy->path, copy->folder, name);
    if (!disk_has(to) || (is_folder && fs_is_folder(&DISK_FS, to))) {
        return true;
    }
    fprintf(stderr, "error: '%s' is there already, so nothing was written\n", to);
    return false;
}

/* The name of the scene's folder, and a number that no other game is likely to have. */
static void add_id(Buffer *out, const char *folder)
{
    const char *end = folder + strlen(folder);
    while (end > folder && path_is_separator(end[-1])) {
        end--;
    }
    const char *name = end;
    while (name > folder && end - name < LONGEST_NAME_IN_ID &&
           (isalnum((unsigned char)name[-1]) || (name < end && strchr("_-", name[-1])))) {
        name--;
    }
    buffer_add(out, name < end ? "id: " : "id: game");
    for (; name < end; name++) {
        buffer_format(out, "%c", tolower((unsigned char)*name));
    }
    buffer_format(out, "-%08x, ", (unsigned)(hash_word(0, os_clock_noise()) >> 32));
}

/* It takes the place of the template's own, which comes first among the settings. */
static void give_id(Buffer *scene, const char *folder)
{
    static const char settings[] = "\nsettings: {";
    const char *text = buffer_string(scene);
    const char *found = strstr(text, settings);
    if (found) {
        Buffer edited = folders_buffer();
        size_t head = (size_t)(found - text) + strlen(settings);
        buffer_append(&edited, text, head);
        add_id(&edited, folder);
        const char *rest = text + head;
        if (strncmp(rest, "id: ", strlen("id: ")) == 0) {
            rest += strcspn(rest, ",}");
            rest += strspn(rest, ", ");
        }
        buffer_add(&edited, rest);
        buffer_free(scene);
        *scene = edited;
    }
}

static bool copy_file(void *user, const char *name, bool is_folder)
{
    Copy *copy = user;
    if (is_folder) {
        return true;
    }
    if (!folders_read_file(folders_join(&copy->path, copy->source.bytes, name), &copy->bytes)) {
        return false;
    }
    if (strcmp(name, "scene.yaml") == 0) {
        give_id(&copy->bytes, copy->folder);
    }
    return folders_write_file(folders_join(&copy->path, copy->folder, name), &copy->bytes, false);
}

static int copy_template(Copy *copy, const char *name)
{
    if (!find_templates(&copy->source)) {
        return EXIT_MISTAKE;
    }
    if (!is_template(buffer_string(&copy->source), name)) {
        return EXIT_USAGE;
    }
    buffer_format(&copy->source, "/%s", name);
    const char *source = buffer_string(&copy->source);
    bool is_copied = is_free(copy, "", true) && folders_walk(source, is_free, copy) &&
                     folders_walk(source, copy_file, copy);
    return is_copied ? EXIT_SUCCESS : EXIT_MISTAKE;
}

/* Settings that the author has there already are not ours to amend unasked. */
static bool has_editor_files(const char *folder)
{
    static const char *const names[] = {".tessera", ".luarc.json", ".vscode/settings.json"};
    Buffer path = folders_buffer();
    bool has_one = false;
    for (size_t i = 0; !has_one && i < COUNT_OF(names); i++) {
        has_one = disk_has(folders_join(&path, folder, names[i]));
    }
    if (has_one) {
        fprintf(stderr, "note: '%s' is there already; 'tessera editor' adds to it\n", path.bytes);
    }
    buffer_free(&path);
    return has_one;
}

int command_new(const Arguments *arguments)
{
    const char *folder = arguments->operands[0];
    const char *name = arguments->template_name ? arguments->template_name : DEFAULT_TEMPLATE;
    Copy copy = {folders_buffer(), folder, folders_buffer(), folders_buffer()};
    int status = copy_template(&copy, name);
    buffer_free(&copy.source);
    buffer_free(&copy.path);
    buffer_free(&copy.bytes);
    if (status != EXIT_SUCCESS) {
        return status;
    }
    terminal_mute_reports();
    if (!has_editor_files(folder) && command_editor(arguments) != EXIT_SUCCESS) {
        fprintf(stderr, "Copied the template '%s' to %s, but wrote no editor files.\n", name,
                folder);
        return EXIT_MISTAKE;
    }
    fprintf(stderr, "Made %s from the template '%s'. Its scene.yaml says how to run it.\n", folder,
            name);
    return EXIT_SUCCESS;
}
