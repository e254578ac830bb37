#include "export_output.h"

#include "folders.h"
#include "manifest.h"
#include "os/locale.h"
#include "os/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

static const char ZIP_COMMENT[] = "Made by tessera export";

enum {
    ZIP_LEVEL = 6 /* The highest takes several times as long, for a hundredth. */
};

typedef struct Writer {
    const ExportOutput *output;
    json_t *earlier; /* The manifest that is in the folder, or NULL. */
    Buffer folder;
    Buffer zip;
    Buffer path;
    Buffer bytes;
} Writer;

static const char *path_of(Writer *writer, const char *name)
{
    return folders_join(&writer->path, buffer_string(&writer->folder), name);
}

static bool suits_windows(const char *path)
{
    for (const char *at = path; *at; at++) {
        bool is_first = at == path || at[-1] == '/';
        bool is_last = at[1] == '\0' || at[1] == '/';
        if ((unsigned char)*at < ' ' || strchr("<>:\"|?*\\", *at) ||
            (is_last && strchr(". ", *at)) || (is_first && path_is_windows_device(at))) {
            return false;
        }
    }
    return true;
}

static bool check_names_for_windows(Writer *writer)
{
    json_t *folded = json_object();
    bool are_good = true;
    const char *name;
    json_t *source;
    json_object_foreach (writer->output->sources, name, source) {
        buffer_clear(&writer->path);
        os_locale_add_upper_case(&writer->path, name, strlen(name));
        const char *twin = json_string_value(json_object_get(folded, buffer_string(&writer->path)));
        if (twin) {
            fprintf(stderr, "error: '%s' and '%s' are one file on Windows; rename one\n", twin,
                    name);
        } else if (!suits_windows(name)) {
            fprintf(stderr, "error: Windows allows no file to be called '%s'; rename it\n", name);
        }
        are_good &= !twin && suits_windows(name);
        json_object_set_new(folded, buffer_string(&writer->path), json_string(name));
    }
    json_decref(folded);
    return are_good;
}

/* With one field of its header changed, Windows opens no console for the program. */
static void hide_console(Buffer *program)
{
    enum {
        HEADER_OFFSET = 0x3c,
        SUBSYSTEM = 92,
        SUBSYSTEM_GUI = 2
    };
    unsigned char *bytes = (unsigned char *)program->bytes;
    if (program->length > HEADER_OFFSET + 1) {
        size_t header = bytes[HEADER_OFFSET] | (size_t)bytes[HEADER_OFFSET + 1] << 8;
        if (header + SUBSYSTEM < program->length && memcmp(bytes + header, "PE\0", 4) == 0) {
            bytes[header + SUBSYSTEM] = SUBSYSTEM_GUI;
        }
    }
}

static bool read_source(Writer *writer, const char *name, const json_t *source)
{
    if (!folders_read_file(json_string_value(source), &writer->bytes)) {
        return false;
    }
    if (writer->output->is_for_windows && strcmp(name, writer->output->program) == 0) {
        hide_console(&writer->bytes);
    }
    return true;
}

static bool refuse(const char *path)
{
    fprintf(
        stderr,
        "error: '%s' is there already, and isn't as an export left it, so nothing was written\n",
        path);
    return false;
}

static bool is_ours(Writer *writer, const char *name)
{
    buffer_clear(&writer->bytes);
    return fs_read(&DISK_FS, path_of(writer, name), PTRDIFF_MAX, &writer->bytes) == 0 &&
           manifest_has_file(writer->earlier, name, &writer->bytes);
}

static bool is_our_zip(const char *path)
{
    zip_t *zip = zip_open(path, ZIP_RDONLY, NULL);
    const char *comment = zip ? zip_get_archive_comment(zip, NULL, 0) : NULL;
    bool is_marked = comment && strcmp(comment, ZIP_COMMENT) == 0;
    if (zip) {
        zip_discard(zip);
    }
    return is_marked;
}

/* Reads every source too, so that nothing is removed for an export that can't be made. */
static bool plan(Writer *writer)
{
    if (disk_has(writer->zip.bytes) && !is_our_zip(writer->zip.bytes)) {
        return refuse(writer->zip.bytes);
    }
    if (!writer->earlier && disk_has(path_of(writer, MANIFEST_NAME))) {
        return refuse(writer->path.bytes);
    }
    const char *name;
    json_t *source;
    json_object_foreach (writer->output->sources, name, source) {
        if (json_is_null(source)) {
            continue;
        }
        if (disk_has(path_of(writer, name)) && !is_ours(writer, name)) {
            return refuse(writer->path.bytes);
        }
        if (!read_source(writer, name, source) ||
            !manifest_add_file(writer->output->manifest, name, &writer->bytes)) {
            return false;
        }
    }
    return true;
}

/* With each folder that it leaves empty. A manifest is only a file, so its paths aren't trusted. */
static bool remove_earlier(Writer *writer)
{
    const char *name;
    json_t *checksum;
    json_object_foreach (manifest_files(writer->earlier), name, checksum) {
        if (strncmp(name, "../", 3) == 0 || strstr(name, "/../") || strchr(name, '\\') ||
            !is_ours(writer, name)) {
            continue;
        }
        char *path = writer->path.bytes;
        if (!folders_check(disk_remove(path), "replace", path)) {
            return false;
        }
        do {
            path[path_folder_length(path) - 1] = '\0';
        } while (strlen(path) > writer->folder.length && disk_remove(path) == 0);
    }
    return !writer->earlier || folders_check(disk_remove(path_of(writer, MANIFEST_NAME)), "replace",
                                             writer->path.bytes);
}

/* The manifest comes first, so that an export that is cut short can be made again. */
static bool write_folder(Writer *writer)
{
    char *manifest = json_dumps(writer->output->manifest, JSON_INDENT(2));
    buffer_clear(&writer->bytes);
    buffer_format(&writer->bytes, "%s\n", manifest ? manifest : "");
    writer->bytes.failed |= !manifest;
    free(manifest);
    bool is_written = folders_write_file(path_of(writer, MANIFEST_NAME), &writer->bytes, false);
    const char *name;
    json_t *source;
    json_object_foreach (writer->output->sources, name, source) {
        path_of(writer, name);
        if (is_written && json_is_null(source)) {
            buffer_add(&writer->path, "/");
            is_written =
                folders_check(disk_create_folders_for(writer->path.memory, writer->path.bytes),
                              "create", writer->path.bytes);
        } else if (is_written) {
            is_written = read_source(writer, name, source) &&
                         folders_write_file(writer->path.bytes, &writer->bytes,
                                            strcmp(name, writer->output->program) == 0);
        }
    }
    return is_written;
}

static bool add_to_zip(Writer *writer, zip_t *zip, const char *name, bool is_folder)
{
    enum {
        FOLDER_MODE = 040755,
        PROGRAM_MODE = 0100755,
        FILE_MODE = 0100644
    };
    const char *entry = folders_join(&writer->bytes, writer->output->name, name);
    uint32_t mode = strcmp(name, writer->output->program) == 0 ? PROGRAM_MODE : FILE_MODE;
    zip_int64_t index;
    if (is_folder) {
        mode = FOLDER_MODE;
        index = zip_dir_add(zip, entry, ZIP_FL_ENC_UTF_8);
    } else {
        zip_source_t *source = zip_source_file(zip, path_of(writer, name), 0, 0);
        index = source ? zip_file_add(zip, entry, source, ZIP_FL_ENC_UTF_8) : -1;
        if (index < 0) {
            zip_source_free(source);
        } else {
            zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_DEFLATE, ZIP_LEVEL);
        }
    }
    return index >= 0 && zip_file_set_external_attributes(zip, (zip_uint64_t)index, 0,
                                                          ZIP_OPSYS_UNIX, mode << 16) == 0;
}

static bool write_zip(Writer *writer)
{
    zip_t *zip = zip_open(writer->zip.bytes, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    bool is_written = zip &&
                      zip_set_archive_comment(zip, ZIP_COMMENT, sizeof ZIP_COMMENT - 1) == 0 &&
                      add_to_zip(writer, zip, MANIFEST_NAME, false);
    const char *name;
    json_t *source;
    json_object_foreach (writer->output->sources, name, source) {
        is_written = is_written && add_to_zip(writer, zip, name, json_is_null(source));
    }
    if (is_written && zip_close(zip) == 0) {
        return true;
    }
    fprintf(stderr, "error: can't write '%s': %s\n", writer->zip.bytes,
            zip ? zip_strerror(zip) : "it can't be opened");
    if (zip) {
        zip_discard(zip);
    }
    return false;
}

bool export_output_write(const ExportOutput *output)
{
    Writer writer = {output,          NULL, folders_buffer(), folders_buffer(), folders_buffer(),
                     folders_buffer()};
    writer.earlier = manifest_read(folders_join(&writer.folder, output->out, output->name));
    buffer_format(&writer.zip, "%s.zip", buffer_string(&writer.folder));
    bool is_written = folders_check(writer.zip.failed ? ENOMEM : 0, "write in", output->out) &&
                      (!output->is_for_windows || check_names_for_windows(&writer)) &&
                      plan(&writer) && remove_earlier(&writer) && write_folder(&writer) &&
                      write_zip(&writer);
    if (is_written) {
        fprintf(stderr, "Wrote %s and %s\n", writer.folder.bytes, writer.zip.bytes);
    }
    json_decref(writer.earlier);
    buffer_free(&writer.folder);
    buffer_free(&writer.zip);
    buffer_free(&writer.path);
    buffer_free(&writer.bytes);
    return is_written;
}
