/* Lua, as the runtime sees it. A Vm is one Lua state: either a scene's scripts, which a reload
 * replaces whole, or the console, which outlives reloads. */
#ifndef SCRIPT_SCRIPT_H
#define SCRIPT_SCRIPT_H

#include "ecs/field_ref.h"
#include "reload/reload.h"
#include "scene/files/test_edits.h"
#include "script/requests.h"

#include <stdatomic.h>

typedef struct Vm Vm;

/* What the console can do beyond what a script can. A failure leaves its text in *error. */
typedef struct ConsoleHooks {
    bool (*step)(void *context, Buffer *error);
    bool (*reload)(void *context, Buffer *error);
    bool (*save)(void *context, const char *path, Buffer *error);
    bool (*restore)(void *context, const char *path, Buffer *error);
    bool (*rewind)(void *context, int64_t steps, Buffer *error); /* Below zero: to the edit. */
    bool (*redo)(void *context, int64_t steps, Buffer *error);   /* Below zero: all of them. */
} ConsoleHooks;

typedef struct VmConfig {
    Memory *memory;
    Diagnostics *diagnostics;
    size_t lua_bytes;
    size_t script_bytes; /* The cap, for messages. */
    bool no_kernels;
    bool profile;
    struct NativeProbe *native_probe; /* NULL but in tests. */
    bool eager_kernels; /* For tests: kernels are used even where compiled code is faster. */
    atomic_bool interrupted;
    bool was_interrupted; /* An interrupt has ended a script since this was last cleared. */
    bool was_written;     /* See runtime_note_write. */
    bool is_rerunning;    /* The step is one that is run again, so nothing may be seen or heard. */
    Requests requests;
    const Fs *fs; /* Where scenes are read: `test_edits`, and so what is beneath them. */
    TestEdits test_edits;
    Buffer slots_folder; /* Empty if there is none. */
    void *context;
    void (*print)(void *context, const char *text, size_t length);
    void (*renew_time)(void *context); /* After an interrupt, for the systems still to run. */
    ConsoleHooks console;
    /* With no schema it stops all logging. False when memory ran out. */
    bool (*log_changes)(void *context, Entity entity, FieldRef field);
    /* As in tess_world_options. While it is NULL, nothing stops. */
    void (*stopped)(void *context, const char *error, const char *report);
    bool may_stop;     /* Compiled code must keep every variable, for a prompt to see. */
    bool is_recording; /* So the statement that is running may not change the world. */
    /* Ending with NULL. One with no name is in use in every scene. */
    const struct Module *const *modules;
    void *(*instance_of)(void *context, const struct Module *module); /* NULL if it isn't in use. */
} VmConfig;

/* These return NULL when memory ran out. A Vm borrows its definition, and adds the files that it
 * reads to the definition's. */
Vm *vm_create(VmConfig *config, Definition *definition);
Vm *vm_create_console(VmConfig *config, bool for_tests);
void vm_free(Vm *vm);

/* Runs each script's top level, reporting every script's mistakes. The Vm owns the result. */
const SpecList *vm_load_systems(Vm *vm);

/* Then reports syntax errors in the modules that they name, and in those that the scripts which
 * they replace have required in play. `running` may be NULL. */
void vm_compile_modules_ahead(Vm *vm, const Vm *running);

/* Lets scripts at a world of the Vm's definition. Can't fail. */
void vm_attach(Vm *vm, Instance *instance);

/* Points the console at another world. It lets go of the old one at once, and can't fail. */
void vm_move_console(Vm *vm, Definition *definition, Instance *instance);

typedef enum EvalResult {
    EVAL_OK,
    EVAL_FAILED,
    EVAL_INCOMPLETE, /* More lines could finish the statement. Nothing was run or reported. */
} EvalResult;

/* The scripts' own while one of them is stopped, and otherwise the console. */
Vm *vm_for_statements(Vm *scripts, Vm *console);

/* Whether a script has stopped, and no statement has called `continue`. */
bool vm_is_stopped(const Vm *vm);

/* Runs a statement, or prints an expression's values. */
EvalResult vm_eval(Vm *vm, const char *text, size_t length);

/* Appends, one to a line, the names that could finish the text's last word. */
bool vm_complete(Vm *vm, const char *text, Buffer *names);

/* Its strings live as long as the Vm that listed it. */
typedef struct TestCase {
    const char *name;
    const char *scene;
} TestCase;

typedef ARRAY(TestCase) TestList;

/* Each takes a new console for tests, and is false after reporting an error. */
bool vm_list_tests(Vm *vm, const char *path, TestList *list);
bool vm_run_test(Vm *vm, const char *path, uint32_t index);

/* Makes a running script notice its config's `interrupted`. Safe in a signal handler. */
void vm_arm_interrupt(Vm *vm);

#endif
