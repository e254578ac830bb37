/* What scripts ask of the runtime, which acts on it between ticks. */
#ifndef SCRIPT_REQUESTS_H
#define SCRIPT_REQUESTS_H

#include "reload/reload.h"

typedef enum SceneRequest {
    REQUEST_NONE,
    REQUEST_RESTART,
    REQUEST_SWITCH,
    REQUEST_RESTORE,
} SceneRequest;

/* What scripts have asked to happen when the tick ends. */
typedef struct Requests {
    bool quit;
    int quit_status;
    ARRAY(char *) saves; /* Paths. */
    SceneRequest scene_request;
    char *path; /* The scene to switch to, or the save to restore. */
    KeepSet keep;
} Requests;

/* Forgets all but a request to quit. */
void requests_clear(Requests *requests);

#endif
