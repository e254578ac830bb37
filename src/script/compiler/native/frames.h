/* Inlined calls, and making them real. Compiled code keeps a LuaCall only for its outermost
 * function. Before anything that can raise, collect or call, the others are pushed from the
 * description here, so that Lua sees the stack that the VM would have built. */
#ifndef SCRIPT_COMPILER_NATIVE_FRAMES_H
#define SCRIPT_COMPILER_NATIVE_FRAMES_H

#include "script/compiler/native/function.h"

enum {
    COUNT_IN_THREAD = -1, /* Of arguments: they run up to the thread's top. */
    NO_DESTINATION = -1,
    FRAME_SPARE = 10, /* Slots that the stack has beyond a frame, for slow paths to push on. */
};

/* One call that an instruction makes. */
typedef struct Call {
    uint32_t function; /* The slot of what is called. The arguments follow it, and the results. */
    int argument_count;
    int wanted; /* Or LUA_MULTRET. */
    uint32_t pc;
    uint32_t resume_pc;
    bool is_metamethod;
    bool is_comparison; /* Its result says whether the jump at `resume_pc` is taken or skipped. */
    int destination;    /* The slot for a metamethod's result. */
} Call;

typedef struct Version Version;

/* A function, as it runs within one chain of inlined calls. */
struct Frame {
    Function *function;
    Frame *parent;    /* NULL for the outermost. */
    Call call;        /* The parent's. */
    uint32_t closure; /* Its slot. With varargs that is a copy, above the arguments. */
    uint32_t depth;
    uint32_t metamethod_depth; /* The VM counts those as calls from C. */
    uint32_t inlined_count;    /* In the outermost: of the frames within it. */
    /* The outermost may be a system's `each`, which goes on to the next entity where it would
     * return. It then knows that entities have these components. */
    bool is_each;
    uint32_t each_components;
    uintptr_t entry;
    uint32_t lowered;   /* Instructions, counting each version. */
    bool has_returned;  /* Code has been made for one of its returns. */
    Version **versions; /* A list for each instruction. */
    Frame *first_child;
    Frame *next;
};

/* An instruction at which compiled code calls C with its frames pushed. */
typedef struct Site {
    Native *native;
    const Frame *frame;
    uint32_t pc;
    int top;            /* As in a context. */
    Call call;          /* If it makes one. */
    const void *detail; /* A new table's shape, a new closure's prototype, or a DirectCall. */
    bool leaves_for_vm;
    bool lacks_code; /* It leaves only because the compiler has stopped. */
    /* While profiling. */
    SourceLoc place;
    uint64_t runs;
    double first_seconds; /* Of the first few runs, which are all timed. */
    uint64_t samples;     /* Among the rest. */
    double sampled_seconds;
} Site;

static inline uint32_t frame_base(const Frame *frame)
{
    return frame->closure + 1;
}

static inline uint32_t frame_end(const Frame *frame)
{
    return frame_base(frame) + frame->function->proto->register_count;
}

/* Of an inlined one. They lie just below its closure. */
static inline int frame_extra_arguments(const Frame *frame)
{
    int extra = frame->call.argument_count - frame->function->proto->parameter_count;
    return frame->function->proto->is_vararg && extra > 0 ? extra : 0;
}

/* Each returns the one frame that fits, made if need be. */
Frame *frame_outermost(Arena *arena, Function *function, bool is_each, uint32_t each_components);
Frame *frame_inlined(Arena *arena, Frame *parent, const Call *call, Function *function);

bool frame_should_inline(const Frame *parent, const Call *call, const Function *function);

/* Pushes the calls of the site's inlined frames, has each point at its instruction, and sets the
 * thread's top. Returns the outermost call. It may raise for lack of memory. */
LuaCall *frame_push_all(const Site *site);
void frame_pop_all(const Site *site, LuaCall *outermost);

/* Has the VM run the rest of all the site's functions, from the start of its instruction. Returns
 * the number of the outermost's results, which end at the thread's top. */
int frame_finish_on_vm(Site *site);

/* Pushes the function by which frame_finish_on_vm enters the VM. */
void frame_push_vm_stub(lua_State *lua);

#endif
