#include "scene/files/file_set.h"

/* What parsing a file holds, so that it can be freed after an arena's escape. */
typedef struct Parsing {
    SceneFile *file;
    YamlParser *parser;
    Arena scratch;
    Diagnostics unheard;
    jmp_buf escape;
} Parsing;

static bool parse_text(Parsing *parsing, const char *text, size_t length, Diagnostics *diagnostics)
{
    SceneFile *file = parsing->file;
    uint32_t errors_before = diagnostics->error_count;
    yaml_close(parsing->parser);
    parsing->parser = yaml_open(file->arena.memory, &file->source, text, length, diagnostics);
    arena_require(&file->arena, parsing->parser != NULL);
    file->documents.count = 0;
    for (Node document; yaml_next_document(parsing->parser, &file->arena, &document);) {
        ARENA_PUSH(&file->arena, file->documents, document);
    }
    file->is_simple = yaml_is_simple(parsing->parser);
    file->bytes_parsed = length;
    return !yaml_failed(parsing->parser) && diagnostics->error_count == errors_before;
}

/* Any mistake is left for a whole parse to find, so that it is told as in a first load. */
static bool parse_changes(Parsing *parsing, const SceneFile *earlier)
{
    SceneFile *file = parsing->file;
    Abridgement abridgement;
    return earlier && earlier->parsed && earlier->is_simple &&
           abridge(&abridgement, &parsing->scratch, &earlier->source, &earlier->documents,
                   &file->source) &&
           parse_text(parsing, abridgement.text, abridgement.length, &parsing->unheard) &&
           file->is_simple && abridgement_expand(&abridgement, &file->arena, &file->documents);
}

static bool try_parse(Parsing *parsing, const SceneFile *earlier, Diagnostics *diagnostics)
{
    SceneFile *file = parsing->file;
    if (setjmp(parsing->escape)) {
        return diag_out_of_memory(diagnostics);
    }
    file->parsed = parse_changes(parsing, earlier) ||
                   parse_text(parsing, file->source.text, file->source.length, diagnostics);
    return !yaml_failed(parsing->parser);
}

bool files_parse(const FileSet *files, SceneFile *file, Diagnostics *diagnostics)
{
    if (file->parsed) {
        return true;
    }
    Parsing parsing = {.file = file,
                       .scratch = {.memory = files->memory, .escape = &parsing.escape},
                       .unheard = {.memory = files->memory}};
    file->arena.escape = &parsing.escape;
    bool whole = try_parse(&parsing, files_earlier_version(files, file), diagnostics);
    file->arena.escape = NULL;
    yaml_close(parsing.parser);
    arena_free(&parsing.scratch);
    diag_clear(&parsing.unheard);
    return whole;
}
