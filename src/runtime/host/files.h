/* The file system that a host's callbacks make. */
#ifndef RUNTIME_HOST_FILES_H
#define RUNTIME_HOST_FILES_H

#include "os/fs.h"
#include "tessera/tessera.h"

typedef struct HostFiles {
    Fs fs;
    tess_world *world;
} HostFiles;

HostFiles host_files_of(tess_world *world);

#endif
