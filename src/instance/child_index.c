#include "instance/child_index.h"

#include "base/hash.h"
#include "instance/entity_paths.h"

enum {
    FEW_CHILDREN = 16
};

/* Play may give a parent several children of one name. Those that share a key form a ring, in the
 * order in which they joined. */
typedef struct IndexNode {
    uint32_t next; /* Zero unless the slot is in a ring. */
    uint32_t previous;
    uint32_t last_indexed; /* Of its own children. Zero: none. */
} IndexNode;

struct ChildIndex {
    const Instance *instance;
    IdMap rings;      /* From a key to the first of its ring. */
    IndexNode *nodes; /* By slot. */
    uint32_t capacity;
};

static uint64_t key_of_step(uint32_t parent, PathStep step)
{
    return hash_bytes(hash_word(0, (uint64_t)parent << 32 | step.copy), step.name, step.length) | 1;
}

static uint64_t key_of_child(const Instance *instance, uint32_t parent, uint32_t child)
{
    const char *name = entity_path_name(instance, child);
    return key_of_step(parent,
                       (PathStep){name, strlen(name), instance->spawn_records[child].copy, NULL});
}

static bool join_ring(ChildIndex *index, uint32_t parent, uint32_t child)
{
    IndexNode *nodes = index->nodes;
    uint64_t key = key_of_child(index->instance, parent, child);
    uint32_t first = idmap_get(&index->rings, key);
    if (first == 0) {
        if (!idmap_put(&index->rings, index->instance->memory, key, child)) {
            return false;
        }
        first = nodes[child].previous = child;
    }
    uint32_t last = nodes[first].previous;
    nodes[child].next = first;
    nodes[child].previous = last;
    nodes[last].next = nodes[first].previous = child;
    return true;
}

static void leave_ring(ChildIndex *index, uint32_t parent, uint32_t child)
{
    IndexNode *nodes = index->nodes;
    IndexNode own = nodes[child];
    uint64_t key = key_of_child(index->instance, parent, child);
    if (own.next == child) {
        idmap_remove(&index->rings, key);
    } else if (idmap_get(&index->rings, key) == child) {
        idmap_replace(&index->rings, key, own.next);
    }
    nodes[own.previous].next = own.next;
    nodes[own.next].previous = own.previous;
    nodes[child].next = 0;
}

static void forget_child(void *context, uint32_t child)
{
    ChildIndex *index = context;
    if (child >= index->capacity) {
        return;
    }
    const HierarchyNode *family = index->instance->ecs.store.hierarchy.nodes;
    uint32_t parent = family[child].parent;
    if (index->nodes[child].next != 0) {
        leave_ring(index, parent, child);
    }
    if (parent < index->capacity && index->nodes[parent].last_indexed == child) {
        index->nodes[parent].last_indexed =
            family[parent].first_child == child ? 0 : family[child].previous;
    }
}

static bool index_newcomers(ChildIndex *index, uint32_t parent)
{
    const Instance *instance = index->instance;
    const Hierarchy *hierarchy = &instance->ecs.store.hierarchy;
    if (index->capacity < hierarchy->capacity &&
        !mem_grow(instance->memory, &index->nodes, &index->capacity, hierarchy->capacity,
                  sizeof(IndexNode))) {
        return false;
    }
    uint32_t last = index->nodes[parent].last_indexed;
    uint32_t child = last != 0 ? hierarchy->nodes[last].next : hierarchy->nodes[parent].first_child;
    for (; child != 0; child = hierarchy->nodes[child].next) {
        if (entity_path_name(instance, child) && !join_ring(index, parent, child)) {
            return false;
        }
        index->nodes[parent].last_indexed = child;
    }
    return true;
}

static uint32_t search_ring(const ChildIndex *index, uint32_t parent, PathStep step)
{
    const Instance *instance = index->instance;
    uint32_t first = idmap_get(&index->rings, key_of_step(parent, step));
    for (uint32_t child = first; child != 0;) {
        if (hierarchy_node(&instance->ecs.store.hierarchy, child).parent == parent &&
            entity_path_matches(instance, child, step)) {
            return child;
        }
        child = index->nodes[child].next == first ? 0 : index->nodes[child].next;
    }
    return 0;
}

uint32_t child_index_find(ChildIndex *index, uint32_t parent, PathStep step)
{
    bool is_indexed = parent < index->capacity && index->nodes[parent].last_indexed != 0;
    uint32_t most_scanned = is_indexed ? 0 : FEW_CHILDREN;
    uint32_t scanned = 0;
    CHILDREN_EACH (child, &index->instance->ecs.store.hierarchy, parent) {
        if (scanned++ == most_scanned && index_newcomers(index, parent)) {
            return search_ring(index, parent, step);
        }
        if (entity_path_matches(index->instance, child, step)) {
            return child;
        }
    }
    return 0;
}

ChildIndex *child_index_create(Instance *instance)
{
    ChildIndex *index = mem_zeroed(instance->memory, 1, sizeof *index);
    if (index) {
        index->instance = instance;
        instance->ecs.store.hierarchy.before_detach = forget_child;
        instance->ecs.store.hierarchy.observer = index;
    }
    return index;
}

void child_index_free(ChildIndex *index)
{
    if (index) {
        idmap_free(&index->rings);
        mem_free(index->nodes);
        mem_free(index);
    }
}
