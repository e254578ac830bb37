/* The files that one load reads. A file whose bytes are as they were at the last good load is
 * shared with it, parsed tree and all. That is what makes a reload cheap. */
#ifndef SCENE_FILES_FILE_SET_H
#define SCENE_FILES_FILE_SET_H

#include "os/fs.h"
#include "yaml/parser.h"

#define MAX_FILE_BYTES ((size_t)256 << 20)

typedef struct SceneFile {
    uint32_t references;
    Source source;
    bool blank;
    bool parsed; /* Without any mistake: a file with one is parsed again, to report it again. */
    Arena arena;
    ARRAY(Node) documents;
    const void *imported; /* What a module has made of it, in its arena. Or NULL. */
} SceneFile;

typedef enum DependencyKind {
    DEPENDENCY_TEXT,
    DEPENDENCY_ASSET,   /* Known by its size and time, since it may be large. */
    DEPENDENCY_LISTING, /* The names that `include` takes from a folder. */
} DependencyKind;

enum {
    FINGERPRINT_MISSING,
    FINGERPRINT_EMPTY,
};

/* What `stat` said of a path. File times tick coarsely, so a second write just after the first can
 * leave them as they were. A stamp is trusted only if they were older than a tick of the coarsest
 * clock that could have made them. */
typedef struct FileStamp {
    uint64_t hash; /* Zero if there is no such file. */
    bool trusted;
} FileStamp;

/* A file or folder that the load depended on, found or not. */
typedef struct Dependency {
    char *path;
    DependencyKind kind;
    FileStamp stamp; /* From just before it was read. */
    uint64_t fingerprint;
    SceneFile *file; /* For text that could be read. */
} Dependency;

typedef struct FileSet {
    Memory *memory;
    const Fs *fs;
    const struct FileSet *previous; /* Borrowed while loading. May be NULL. */
    ARRAY(Dependency) dependencies;
    IdMap positions;
} FileSet;

void files_free(FileSet *files);

/* Reads a text file, or returns NULL after reporting why not at `named_at`. The set owns it. */
SceneFile *files_read(FileSet *files, const char *path, SourceLoc named_at,
                      Diagnostics *diagnostics);

/* Fills in the documents of a file of the set. False if it can't be read as YAML at all. */
bool files_parse(SceneFile *file, Diagnostics *diagnostics);

/* Leaves it an empty text, once `imported` holds all that is needed of a large one. */
void files_forget_text(SceneFile *file);

/* Notes a dependency that isn't read here. False when memory ran out. */
bool files_note(FileSet *files, const char *path, DependencyKind kind);

/* NULL if the set, which may be NULL, has no such dependency. */
const Dependency *files_find(const FileSet *files, const char *path, DependencyKind kind);

/* Appends the names of the folder's YAML files and subfolders, in order, each followed by a NUL,
 * and notes that very listing. Returns an errno. */
int files_read_listing(FileSet *files, const char *folder, Buffer *names);

void files_report_unreadable(const Fs *fs, const char *path, int error, SourceLoc named_at,
                             Diagnostics *diagnostics);

/* What the dependency's fingerprint would be if it were read now. */
uint64_t files_probe(const Fs *fs, Memory *memory, const char *path, DependencyKind kind);

FileStamp files_stamp(const Fs *fs, const char *path);

/* The first dependency that has been written since it was read. If there is none, the set's files
 * all existed together. With `trust_listings`, a folder that lists the same names passes even
 * though others have come and gone in it. */
const Dependency *files_find_changed(const FileSet *files, bool trust_listings);

#endif
