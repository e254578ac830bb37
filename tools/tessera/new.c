/* `tessera new`: copies one of the example scenes, and never over anything. */
#include "base/suggest.h"
#include "session.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char DEFAULT_TEMPLATE[] = "starter";

typedef struct Path {
    char text[PATH_MAX];
} Path;

static bool join(Path *path, const char *folder, const char *name)
{
    int length = snprintf(path->text, sizeof path->text, "%s/%s", folder, name);
    errno = ENAMETOOLONG;
    return length > 0 && (size_t)length < sizeof path->text;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool complain(const char *verb, const char *path)
{
    fprintf(stderr, "error: can't %s '%s': %s\n", verb, path, strerror(errno));
    return false;
}

/* Beside the program in a build folder; otherwise where it was installed, even if that has been
 * moved. */
static bool find_templates(Path *templates)
{
    static const char *const places[] = {"templates", TEMPLATES_FROM_PROGRAM};
    Path program = {{0}};
    char *slash = NULL;
    if (readlink("/proc/self/exe", program.text, sizeof program.text - 1) > 0) {
        slash = strrchr(program.text, '/');
    }
    for (size_t i = 0; slash && i < sizeof places / sizeof *places; i++) {
        *slash = '\0';
        if (join(templates, program.text, places[i]) && is_folder(templates->text)) {
            return true;
        }
    }
    snprintf(templates->text, sizeof templates->text, "%s", TEMPLATES_INSTALLED);
    if (!is_folder(templates->text)) {
        return complain("find the templates in", templates->text);
    }
    return true;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static void report_unknown(const char *name, struct dirent *const *entries, int count)
{
    Suggestion suggestion = suggestion_for(name);
    for (int i = 0; i < count; i++) {
        suggestion_offer(&suggestion, entries[i]->d_name);
    }
    fprintf(stderr, "tessera: unknown template '%s'; ", name);
    if (suggestion.nearest) {
        fprintf(stderr, "did you mean '%s'?", suggestion.nearest);
    }
    for (int i = 0; !suggestion.nearest && i < count; i++) {
        fprintf(stderr, "%s%s", i == 0 ? "choose from " : ", ", entries[i]->d_name);
    }
    fputc('\n', stderr);
}

static bool is_template(const char *templates, const char *name)
{
    struct dirent **entries = NULL;
    int count = scandir(templates, &entries, is_visible, alphasort);
    bool known = false;
    for (int i = 0; i < count; i++) {
        known |= strcmp(entries[i]->d_name, name) == 0;
    }
    if (!known) {
        report_unknown(name, entries, count);
    }
    for (int i = 0; i < count; i++) {
        free(entries[i]);
    }
    free(entries);
    return known;
}

typedef bool (*Visitor)(const char *from, const char *to, bool folder);

static bool walk(const char *from, const char *to, Visitor visit);

static bool walk_into(const char *from, const char *to, const char *name, Visitor visit)
{
    Path inner_from;
    Path inner_to;
    if (!join(&inner_from, from, name) || !join(&inner_to, to, name)) {
        return complain("write in", to);
    }
    return walk(inner_from.text, inner_to.text, visit);
}

/* Folders before what they hold. */
static bool walk(const char *from, const char *to, Visitor visit)
{
    if (!is_folder(from)) {
        return visit(from, to, false);
    }
    if (!visit(from, to, true)) {
        return false;
    }
    struct dirent **entries;
    int count = scandir(from, &entries, is_visible, alphasort);
    if (count < 0) {
        return complain("read", from);
    }
    bool goes_on = true;
    for (int i = 0; i < count; i++) {
        if (goes_on) {
            goes_on = walk_into(from, to, entries[i]->d_name, visit);
        }
        free(entries[i]);
    }
    free(entries);
    return goes_on;
}

static bool is_free(const char *from, const char *to, bool folder)
{
    (void)from;
    struct stat status;
    if (lstat(to, &status) != 0 || (folder && is_folder(to))) {
        return true;
    }
    fprintf(stderr, "error: '%s' is there already, so nothing was written\n", to);
    return false;
}

static bool make_folders(const char *folder)
{
    Path path;
    if (!join(&path, folder, "")) {
        return complain("create", folder);
    }
    for (char *slash = path.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (!is_folder(path.text) && mkdir(path.text, 0777) != 0) {
            return complain("create", path.text);
        }
    }
    return true;
}

/* The name of the scene's folder, and a number that no other game is likely to have. */
static void write_id(FILE *out, const char *scene)
{
    const char *end = strrchr(scene, '/');
    while (end > scene && end[-1] == '/') {
        end--;
    }
    const char *name = end;
    while (name > scene && end - name < 40 &&
           (isalnum((unsigned char)name[-1]) || (name < end && strchr("_-", name[-1])))) {
        name--;
    }
    fputs(name < end ? "id: " : "id: game", out);
    for (; name < end; name++) {
        fputc(tolower((unsigned char)*name), out);
    }
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    uint64_t noise = ((uint64_t)now.tv_sec << 30 ^ (uint64_t)now.tv_nsec ^ (uintptr_t)&now);
    fprintf(out, "-%08x, ", (unsigned)(noise * 0x9e3779b97f4a7c15U >> 32));
}

/* Copies a template's scene.yaml as far as its settings, which gain an id. */
static void copy_up_to_settings(FILE *in, FILE *out, const char *to)
{
    static const char settings[] = "settings: {";
    for (char line[BUFSIZ]; fgets(line, sizeof line, in);) {
        if (strncmp(line, settings, strlen(settings)) == 0) {
            fputs(settings, out);
            write_id(out, to);
            fputs(line + strlen(settings), out);
            return;
        }
        fputs(line, out);
    }
}

static bool copy(const char *from, const char *to, bool folder)
{
    if (folder) {
        return make_folders(to);
    }
    FILE *in = fopen(from, "rb");
    if (!in) {
        return complain("read", from);
    }
    FILE *out = fopen(to, "wbx");
    bool copied = out != NULL;
    if (copied && strcmp(strrchr(to, '/'), "/scene.yaml") == 0) {
        copy_up_to_settings(in, out, to);
    }
    char bytes[BUFSIZ];
    for (size_t length; copied && (length = fread(bytes, 1, sizeof bytes, in)) > 0;) {
        copied = fwrite(bytes, 1, length, out) == length;
    }
    copied &= !ferror(in);
    if (out) {
        copied &= fclose(out) == 0;
    }
    if (!copied) {
        complain("write", to);
    }
    fclose(in);
    return copied;
}

/* Settings that the author has there already are not ours to amend unasked. */
static bool has_editor_files(const char *folder)
{
    static const char *const names[] = {".tessera", ".luarc.json", ".vscode/settings.json"};
    Path path;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (join(&path, folder, names[i]) && access(path.text, F_OK) == 0) {
            fprintf(stderr, "note: '%s' is there already; 'tessera editor' adds to it\n",
                    path.text);
            return true;
        }
    }
    return false;
}

int command_new(const Arguments *arguments)
{
    const char *folder = arguments->operands[0];
    const char *name = arguments->template_name ? arguments->template_name : DEFAULT_TEMPLATE;
    Path templates;
    Path source;
    if (!find_templates(&templates)) {
        return EXIT_MISTAKE;
    }
    if (!is_template(templates.text, name)) {
        return EXIT_USAGE;
    }
    if (!join(&source, templates.text, name) || !walk(source.text, folder, is_free) ||
        !walk(source.text, folder, copy)) {
        return EXIT_MISTAKE;
    }
    session_mute_reports();
    if (!has_editor_files(folder) && command_editor(arguments) != EXIT_SUCCESS) {
        fprintf(stderr, "Copied the template '%s' to %s, but wrote no editor files.\n", name,
                folder);
        return EXIT_MISTAKE;
    }
    fprintf(stderr, "Made %s from the template '%s'. Its scene.yaml says how to run it.\n", folder,
            name);
    return EXIT_SUCCESS;
}
