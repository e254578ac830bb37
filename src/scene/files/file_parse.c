/* Parses a scene's file once, however many versions of the scene share it. */
#include "scene/files/file_set.h"

static bool read_documents(SceneFile *file, YamlParser *parser, Diagnostics *diagnostics)
{
    jmp_buf escape;
    file->arena.escape = &escape;
    if (setjmp(escape)) {
        return diag_out_of_memory(diagnostics);
    }
    file->documents.count = 0;
    for (Node document; yaml_next_document(parser, &file->arena, &document);) {
        ARENA_PUSH(&file->arena, file->documents, document);
    }
    return !yaml_failed(parser);
}

bool files_parse(SceneFile *file, Diagnostics *diagnostics)
{
    if (file->parsed) {
        return true;
    }
    const Source *source = &file->source;
    YamlParser *parser = yaml_open(file->arena.memory, source, source->text, diagnostics);
    if (!parser) {
        return diag_out_of_memory(diagnostics);
    }
    uint32_t errors_before = diagnostics->error_count;
    bool whole = read_documents(file, parser, diagnostics);
    file->arena.escape = NULL;
    yaml_close(parser);
    file->parsed = whole && diagnostics->error_count == errors_before;
    return whole;
}
