/* Lists and records in compiled code, through proxies whose types are known. Maps go by the direct
 * path. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_CONTAINERS_H
#define SCRIPT_COMPILER_NATIVE_X64_CONTAINERS_H

#include "script/api/proxies.h"
#include "script/compiler/native/x64/locals.h"

#define PROXY_MEMBER(userdata, member)                                                             \
    x64_at((userdata), offsetof(LuaUserdata, bytes) + offsetof(ContainerProxy, member))

/* NULL if it can't be foreseen. */
static inline const ContainerProxy *container_expected_proxy(Term term)
{
    return term.expected.tag == TAG_USERDATA ? (const void *)term.expected.userdata->bytes : NULL;
}

/* As component_get and component_set. */
bool container_get(Codegen *gen, uint32_t destination, uint32_t proxy, Term key);
bool container_set(Codegen *gen, uint32_t proxy, Term key, Term value);

void container_length(Codegen *gen, uint32_t destination, uint32_t proxy);

#endif
