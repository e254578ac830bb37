/* Turns compilation off in every world, as --no-kernels does. */
#include "tessera/tessera.h"

tess_status __real_tess_world_create(const tess_world_options *options, tess_world **out);
tess_status __wrap_tess_world_create(const tess_world_options *options, tess_world **out);

tess_status __wrap_tess_world_create(const tess_world_options *options, tess_world **out)
{
    tess_world_options changed = options ? *options : (tess_world_options){.size = sizeof changed};
    changed.no_kernels = true;
    return __real_tess_world_create(&changed, out);
}
