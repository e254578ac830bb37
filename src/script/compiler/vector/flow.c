/* Where flows merge, each register and stored field becomes a choice between theirs. */
#include "script/compiler/vector/flow.h"

#include "script/compiler/vector/bail.h"
#include "script/compiler/vector/symbols.h"

Flow *flow_fork(Translation *t, const Flow *flow, NodeId mask)
{
    NodeId lanes = graph_and(&t->graph, flow->mask, mask);
    if (lanes == NODE_ID_EMPTY) {
        return NULL;
    }
    Flow *fork = arena_duplicate(t->scratch, flow, 1, sizeof *flow);
    fork->registers =
        arena_duplicate(t->scratch, flow->registers, flow->register_count, sizeof(Symbol *));
    fork->mask = lanes;
    return fork;
}

Flow *flow_merge(Translation *t, Flow *flow, Flow *other)
{
    if (flow && other &&
        (flow->top != other->top || flow->register_count != other->register_count)) {
        bail_all(t, other, "passes on a number of results that differs by entity");
        return flow;
    }
    if (!flow || !other) {
        return flow ? flow : other;
    }
    for (uint32_t i = 0; i < flow->register_count; i++) {
        flow->registers[i] = symbol_choice(t, other->mask, other->registers[i], flow->registers[i]);
    }
    for (uint32_t i = 0; i < t->graph.accesses.count; i++) {
        if (flow->fields[i] != other->fields[i]) {
            Symbol *unwritten = symbol_field(t, i);
            flow->fields[i] =
                symbol_choice(t, other->mask, other->fields[i] ? other->fields[i] : unwritten,
                              flow->fields[i] ? flow->fields[i] : unwritten);
        }
    }
    flow->mask = graph_or(&t->graph, flow->mask, other->mask);
    return flow;
}
