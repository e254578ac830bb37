/* A world set up from the command line. */
#ifndef TESSERA_SESSION_H
#define TESSERA_SESSION_H

#include "arguments.h"
#include "tessera/tessera.h"

/* Loads the scene, with any save, replay and recording. NULL after printing why not. */
tess_world *session_open(const Arguments *arguments);
tess_world *session_open_with_window(const Arguments *arguments);

/* The same with nothing loaded. `files` is NULL, or has the callbacks for them. */
tess_world *session_create(const Arguments *arguments, const tess_world_options *files);

/* False after printing why --record's or --trace's file couldn't be finished. */
bool session_close(tess_world *world);

/* The length of the recording that --replay named. */
int64_t session_replay_steps(void);

/* Prints the world's error unless the status is TESS_OK, which it returns true for. */
bool session_check(const Arguments *arguments, const tess_world *world, tess_status status);

#endif
