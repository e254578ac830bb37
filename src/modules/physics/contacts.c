/* Turns the engine's changes into events. Only a pair's net change over a step is announced, so a
 * shape or a body that is made afresh in the same place keeps its contacts. */
#include "modules/physics/contacts.h"

#include <stdlib.h>

/* Both events are filled in alike. */
FIELD_SAME(CONTACT_BEGAN_OTHER, CONTACT_ENDED_OTHER);
FIELD_SAME(CONTACT_BEGAN_NORMAL_X, CONTACT_ENDED_NORMAL_X);
FIELD_SAME(CONTACT_BEGAN_NORMAL_Y, CONTACT_ENDED_NORMAL_Y);
FIELD_SAME(CONTACT_BEGAN_SPEED, CONTACT_ENDED_SPEED);
FIELD_SAME(CONTACT_BEGAN_SENSOR, CONTACT_ENDED_SENSOR);

enum {
    SAVED_ID,
    SAVED_OTHER,
    SAVED_NORMAL_X,
    SAVED_NORMAL_Y,
    SAVED_SPEED,
    SAVED_SENSOR,
};

static Contact reversed(Contact contact)
{
    return (Contact){contact.other, contact.tag,    {-contact.normal.x, -contact.normal.y},
                     contact.speed, contact.sensor, contact.ended};
}

static int compare_pairs(const void *left, const void *right)
{
    const Contact *a = &((const ContactRecord *)left)->contact;
    const Contact *b = &((const ContactRecord *)right)->contact;
    if (a->tag != b->tag) {
        return a->tag < b->tag ? -1 : 1;
    }
    return (a->other > b->other) - (a->other < b->other);
}

static int compare_changes(const void *left, const void *right)
{
    int order = compare_pairs(left, right);
    uint32_t a = ((const ContactRecord *)left)->sequence;
    uint32_t b = ((const ContactRecord *)right)->sequence;
    return order != 0 ? order : (a > b) - (a < b);
}

static void sort(ContactRecordList *list)
{
    if (list->count > 1) {
        qsort(list->items, list->count, sizeof(ContactRecord), compare_changes);
    }
}

const ContactRecord *contacts_find(const Simulation *simulation, Entity a, Entity b)
{
    const ContactRecordList *contacts = &simulation->contacts;
    ContactRecord key = {.contact = {.tag = a < b ? a : b, .other = a < b ? b : a}};
    if (contacts->count == 0) {
        return NULL;
    }
    return bsearch(&key, contacts->items, contacts->count, sizeof key, compare_pairs);
}

void contacts_collect(void *instance, const Contact *contact)
{
    Physics *physics = instance;
    physics->out_of_memory |= !ARRAY_PUSH(physics->context->memory, physics->found, *contact);
}

void contacts_note(void *instance, const Contact *contact)
{
    Physics *physics = instance;
    ContactRecordList *changes = &physics->simulation->changes;
    ContactRecord change = {contact->tag < contact->other ? *contact : reversed(*contact),
                            changes->count, contact->sensor};
    physics->out_of_memory |= !ARRAY_PUSH(physics->context->memory, *changes, change);
}

static void emit_to_one(Physics *physics, const Schema *event, Contact contact)
{
    Value payload;
    if (!store_alive(physics->pools.store, contact.tag)) {
        return;
    }
    if (!value_default(physics->context->memory, &event->record, NULL, &payload)) {
        physics->out_of_memory = true;
        return;
    }
    Value *fields = payload.container->items;
    fields[CONTACT_BEGAN_OTHER].entity = contact.other;
    fields[CONTACT_BEGAN_NORMAL_X].real = fields_plain_real(contact.normal.x);
    fields[CONTACT_BEGAN_NORMAL_Y].real = fields_plain_real(contact.normal.y);
    fields[CONTACT_BEGAN_SPEED].real =
        fields_plain_real(contact.speed * physics->simulation->scale);
    fields[CONTACT_BEGAN_SENSOR].integer = contact.sensor;
    physics->out_of_memory |= !world_emit(physics->context->world, event, contact.tag, payload, 0);
}

static void emit(Physics *physics, const Schema *event, const ContactRecord *record)
{
    if (physics->context->world->schedule.handlers[event->index].count > 0) {
        emit_to_one(physics, event, record->contact);
        emit_to_one(physics, event, reversed(record->contact));
    }
}

/* For one pair: what was announced, or NULL, and its changes in order. It announces an end at once,
 * and leaves a beginning in `begun`. */
static void settle(Physics *physics, const ContactRecord *old, const ContactRecord *changes,
                   uint32_t count)
{
    Simulation *simulation = physics->simulation;
    const ContactRecord *began = NULL;
    for (uint32_t i = 0; i < count && !began; i++) {
        if (!changes[i].contact.ended) {
            began = &changes[i];
        }
    }
    bool is_new = began && (!old || old->contact.sensor != began->contact.sensor);
    const ContactRecord *current = is_new ? began : old;
    if (!current) {
        return;
    }
    bool ends = count > 0 ? changes[count - 1].contact.ended : current->provisional;
    if (old && (is_new || ends)) {
        emit(physics, physics->ended, old);
    }
    if (is_new) {
        simulation->begun.items[simulation->begun.count++] =
            (ContactRecord){began->contact, 0, ends};
    }
    if (!ends) {
        simulation->merged.items[simulation->merged.count++] =
            (ContactRecord){current->contact, 0, current->contact.sensor};
        simulation->any_provisional |= current->contact.sensor;
    }
}

/* A touch that is over within its step comes first, so that no end follows a lasting beginning. */
static void announce_begun(Physics *physics)
{
    ContactRecordList *begun = &physics->simulation->begun;
    for (uint32_t i = 0; i < begun->count; i++) {
        if (begun->items[i].provisional) {
            emit(physics, physics->began, &begun->items[i]);
            emit(physics, physics->ended, &begun->items[i]);
        }
    }
    for (uint32_t i = 0; i < begun->count; i++) {
        if (!begun->items[i].provisional) {
            emit(physics, physics->began, &begun->items[i]);
        }
    }
    begun->count = 0;
}

static void merge_changes(Physics *physics)
{
    const ContactRecordList *contacts = &physics->simulation->contacts;
    const ContactRecordList *changes = &physics->simulation->changes;
    uint32_t next = 0; /* The first contact that isn't settled yet. */
    for (uint32_t start = 0, end = 0; start < changes->count; start = end) {
        const ContactRecord *first = &changes->items[start];
        while (end < changes->count && compare_pairs(first, &changes->items[end]) == 0) {
            end++;
        }
        for (; next < contacts->count && compare_pairs(&contacts->items[next], first) < 0; next++) {
            settle(physics, &contacts->items[next], NULL, 0);
        }
        const ContactRecord *old = NULL;
        if (next < contacts->count && compare_pairs(&contacts->items[next], first) == 0) {
            old = &contacts->items[next++];
        }
        settle(physics, old, first, end - start);
    }
    for (; next < contacts->count; next++) {
        settle(physics, &contacts->items[next], NULL, 0);
    }
}

void contacts_announce(Physics *physics)
{
    Simulation *simulation = physics->simulation;
    engine_sensor_contacts(simulation->engine, contacts_note, physics);
    if (simulation->changes.count == 0 && !simulation->any_provisional) {
        return;
    }
    if (!ARRAY_RESERVE(physics->context->memory, simulation->merged,
                       (size_t)simulation->contacts.count + simulation->changes.count) ||
        !ARRAY_RESERVE(physics->context->memory, simulation->begun, simulation->changes.count)) {
        physics->out_of_memory = true;
        return;
    }
    sort(&simulation->changes);
    simulation->any_provisional = false;
    merge_changes(physics);
    announce_begun(physics);
    ContactRecordList spare = simulation->contacts;
    simulation->contacts = simulation->merged;
    simulation->merged = spare;
    simulation->merged.count = simulation->changes.count = 0;
}

/* A pair with a destroyed entity is among them, since the other is still owed its ContactEnded. */
static void each_row(const void *instance, RowVisitor visit, void *context)
{
    const ContactRecordList *contacts = &((const Physics *)instance)->simulation->contacts;
    for (uint32_t i = 0; i < contacts->count; i++) {
        const Contact *contact = &contacts->items[i].contact;
        const Value row[] = {[SAVED_ID] = {.entity = contact->tag},
                             [SAVED_OTHER] = {.entity = contact->other},
                             [SAVED_NORMAL_X] = {.real = fields_plain_real(contact->normal.x)},
                             [SAVED_NORMAL_Y] = {.real = fields_plain_real(contact->normal.y)},
                             [SAVED_SPEED] = {.real = fields_plain_real(contact->speed)},
                             [SAVED_SENSOR] = {.integer = contact->sensor}};
        visit(context, row);
    }
}

/* It is provisional because a fresh engine tells of every pair that touches, and of none that
 * parted. */
static ContactRecord record_of(const Value *row)
{
    Contact contact = {.tag = row[SAVED_ID].entity,
                       .other = row[SAVED_OTHER].entity,
                       .normal = {(float)row[SAVED_NORMAL_X].real, (float)row[SAVED_NORMAL_Y].real},
                       .speed = (float)row[SAVED_SPEED].real,
                       .sensor = row[SAVED_SENSOR].integer != 0};
    return (ContactRecord){.contact = contact, .provisional = true};
}

static const char *validate(const Value *row, const Value *previous)
{
    ContactRecord record = record_of(row);
    ContactRecord before = previous ? record_of(previous) : (ContactRecord){0};
    if (record.contact.tag >= record.contact.other) {
        return "a contact's 'id' must be less than its 'other'";
    }
    if (compare_pairs(&before, &record) >= 0) {
        return "contacts are listed once each, by 'id' and then by 'other'";
    }
    return NULL;
}

static bool restore_row(void *instance, const Value *row)
{
    Physics *physics = instance;
    physics->simulation->any_provisional = true;
    return ARRAY_PUSH(physics->context->memory, physics->simulation->contacts, record_of(row));
}

const SavedTable CONTACTS_TABLE = {
    .name = "contacts",
    .columns = {{"id", KIND_ENTITY},
                {"other", KIND_ENTITY},
                {"normal_x", KIND_F32},
                {"normal_y", KIND_F32},
                {"speed", KIND_F32},
                {"sensor", KIND_BOOL}},
    .each_row = each_row,
    .validate = validate,
    .restore_row = restore_row,
};
