/* The direct path of modules' functions. See direct_calls.h. */
#ifndef SCRIPT_API_DIRECT_MODULES_H
#define SCRIPT_API_DIRECT_MODULES_H

#include "module/module.h"
#include "script/api/direct_calls.h"

/* A module's function as one Vm offers it: the first upvalue of its closure. */
typedef struct OfferedFunction {
    const ModuleFunction *function;
    const Module *module;
    int parameter_count;
    int result_count; /* As it is declared. */
    bool is_method;   /* Of `world`. */
    /* A call that is declined after it was made gets made again, so this is only for functions that
     * then have had no effect. It is cleared once that has cost a call that didn't fail. */
    bool is_direct;
    void *instance; /* The module's, once a direct call has asked. A console makes none. */
} OfferedFunction;

OfferedFunction direct_module_offer(const Module *module, const ModuleFunction *function);

/* The results are as many as were declared. */
bool direct_module_call(Vm *vm, LuaValue *call, int count);

#endif
