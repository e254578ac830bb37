/* The module's descriptor, and an instance's life. */
#include "modules/view/view.h"

#include "modules/transform/transform.h"
#include "modules/view/animation.h"

extern const char VIEW_YAML[];

static void destroy(void *instance)
{
    View *view = instance;
    text_layout_free(&view->text_layout);
    sprite_sheets_free(&view->sheets);
    assets_free(&view->assets);
    draw_list_free(&view->draw_list);
    interpolation_free(&view->interpolation);
    culling_free(&view->culling);
    mem_free(view);
}

static void *prepare(const ModuleContext *context, const void *previous, bool continues)
{
    (void)continues;
    View *view = mem_alloc(context->memory, sizeof *view);
    if (!view) {
        return NULL;
    }
    *view = (View){
        .context = context,
        .shapes = module_pool(context, "Shape"),
        .sprites = module_pool(context, "Sprite"),
        .animations = module_pool(context, "Animation"),
        .texts = module_pool(context, "Text"),
        .cameras = module_pool(context, "Camera"),
        .window = module_pool(context, "Window"),
        .animation_changed = module_event(context, "AnimationChanged"),
        .assets = {.context = context, .problem = {.memory = context->memory}},
        .sheets = {&view->assets, {.memory = context->memory}, {.memory = context->memory}},
        .text_layout = {.wrapped = {.memory = context->memory}},
        .interpolation = {.world = context->world,
                          .positions = module_pool(context, "Position"),
                          .velocities = module_pool(context, "Velocity"),
                          .written = {module_pool(context, "Position")}},
        .culling = {.written = {{module_pool(context, "Position")},
                                {module_pool(context, "Shape")},
                                {module_pool(context, "Sprite")},
                                {module_pool(context, "Text")}}},
    };
    uint32_t errors_before = context->diagnostics->error_count;
    view_preload(view, previous);
    if (context->diagnostics->error_count != errors_before) {
        destroy(view);
        return NULL;
    }
    return view;
}

static void commit(void *instance, void *previous)
{
    View *view = instance;
    const View *old = previous;
    if (old) {
        view->in_window = old->in_window;
        view->sound_queue = old->sound_queue;
    }
}

static void begin_tick(void *instance)
{
    View *view = instance;
    if (view->in_window) {
        interpolation_remember(&view->interpolation);
    }
}

static const char *const BRINGS_IN[] = {"transform", NULL};

static const ModuleSystem SYSTEMS[] = {
    {.name = "view.animate",
     .phase = PHASE_BUILT_IN,
     .order = ORDER_FOLLOW + 100,
     .all = {"Animation", "Sprite"},
     .run = animation_step},
    {0},
};

const Module VIEW_MODULE = {
    .extension = {.name = "view", .yaml = VIEW_YAML, .brings_in = BRINGS_IN},
    .systems = SYSTEMS,
    .functions = VIEW_FUNCTIONS,
    .prepare = prepare,
    .commit = commit,
    .begin_tick = begin_tick,
    .destroy = destroy,
};
