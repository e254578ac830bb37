#include "save/slots.h"

#include "base/utf8.h"
#include "os/disk.h"
#include "os/path.h"
#include "os/user_folders.h"
#include "scene/files/file_set.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_SLOT_NAME = 100
};

static const char EXTENSION[] = ".yaml";

/* Two games in folders of one name must not overwrite each other's saves. Players' saves are found
 * by this number, so it is FNV-1a, not a hash that we may want to tune. */
static uint32_t number_of(const char *real_path)
{
    uint32_t number = 2166136261U;
    for (const char *at = real_path; *at; at++) {
        number = (number ^ (unsigned char)*at) * 16777619U;
    }
    return number;
}

bool slots_folder(const char *scene_path, Buffer *out)
{
    Buffer real_path = {.memory = out->memory};
    if (disk_real_path(scene_path, &real_path) != 0 || !os_user_data_folder(out)) {
        out->failed |= real_path.failed;
        buffer_free(&real_path);
        return false;
    }
    char *path = real_path.bytes;
    uint32_t number = number_of(path);
    path[path_folder_length(path) - 1] = '\0';
    buffer_format(out, "/tessera/%s-%08" PRIx32 "/", path + path_folder_length(path), number);
    buffer_free(&real_path);
    return true;
}

bool slots_name_is_valid(const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        char c = name[i];
        bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
        if (!plain && (unsigned char)c < 0x80 &&
            (c == '\0' || !strchr(i == 0 ? "_-" : "_-. ", c))) {
            return false;
        }
    }
    return length > 0 && length <= LONGEST_SLOT_NAME && utf8_valid_length(name, length) == length;
}

void slots_path(const char *folder, const char *name, Buffer *out)
{
    ASSERT(slots_name_is_valid(name, strlen(name)));
    buffer_format(out, "%s%s%s", folder, name, EXTENSION);
}

void slots_list(const char *folder, Buffer *names)
{
    Buffer files = {.memory = names->memory};
    names->failed |= files_list(&DISK_FS, folder, &files) == ENOMEM;
    for (const char *file = buffer_string(&files); !files.failed && *file;
         file += strlen(file) + 1) {
        size_t length = strlen(file) - strlen(EXTENSION);
        if (path_has_extension(file, EXTENSION) && slots_name_is_valid(file, length)) {
            buffer_append(names, file, length);
            buffer_append(names, "", 1);
        }
    }
    buffer_free(&files);
}
