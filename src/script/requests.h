/* What scripts ask of the runtime, which acts on it between ticks. */
#ifndef SCRIPT_REQUESTS_H
#define SCRIPT_REQUESTS_H

#include "base/slot_name.h"
#include "reload/reload.h"

typedef enum SceneRequest {
    REQUEST_NONE,
    REQUEST_RESTART,
    REQUEST_SWITCH,
    REQUEST_RESTORE,
} SceneRequest;

/* A save or a restore. Its file is looked for only when it is carried out, since an earlier save of
 * the same tick may take the name. */
typedef struct SlotRequest {
    char slot[LONGEST_SLOT_NAME + 1];
    String *note;
    const Schema *on_error; /* An event, or NULL. */
} SlotRequest;

/* What scripts have asked to happen when the tick ends. */
typedef struct Requests {
    bool quit;
    int quit_status;
    ARRAY(SlotRequest) saves;
    SceneRequest scene_request;
    char *path; /* The scene to switch to. */
    char *set;  /* These two are as in a LoadRequest. */
    char *set_at;
    KeepSet keep;
    SlotRequest restore;
    bool deletes_restored; /* The slot is to go once it has been restored. */
} Requests;

/* Forgets the restart, switch or restore. */
void requests_clear_scene(Requests *requests);

/* Forgets all but a request to quit. */
void requests_clear(Requests *requests);

#endif
