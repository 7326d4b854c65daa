/* generate SOURCE_FOLDER OUTPUT_FOLDER KIND:BUNDLE:FILE...; cmake/shaders.cmake has the list, and says what
 * comes out. A header that would be the same is left alone, so that what includes it is not built again. */
#include "generate/generate.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OUTPUTS = 256, LONGEST_PATH = 4096, MOST_DECLARATIONS = 1024 };

typedef struct output {
    char name[128];
    mote_printer printer;
} output;

typedef struct generator {
    mote_compiler compiler;
    const char *source_folder, *output_folder;
    output files[MOST_OUTPUTS], bundles[MOST_OUTPUTS];
    bool has_effects;
} generator;

static _Noreturn void stop(const char *what, const char *path)
{
    fprintf(stderr, "%s%s\n", what, path);
    exit(1);
}

/* Returns NULL if there is no such file. */
static char *read_file(generator *g, const char *folder, const char *name, size_t *size)
{
    char path[LONGEST_PATH];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    mote_printer text = {.compiler = &g->compiler};
    char piece[4096];
    do
        mote_print_bytes(&text, piece, fread(piece, 1, sizeof piece, file));
    while (!feof(file) && !ferror(file));
    fclose(file);
    *size = text.length;
    return text.text;
}

static void write_file(generator *g, const output *made)
{
    size_t size;
    const char *old = read_file(g, g->output_folder, made->name, &size);
    if (old && size == made->printer.length && memcmp(old, made->printer.text, size) == 0)
        return;
    char path[LONGEST_PATH];
    snprintf(path, sizeof path, "%s/%s", g->output_folder, made->name);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(made->printer.text, 1, made->printer.length, file) != made->printer.length ||
        fclose(file))
        stop("cannot write ", path);
}

static mote_printer *find_output(generator *g, output *list, const char *name)
{
    output *found = list;
    while (*found->name && strcmp(found->name, name) != 0)
        if (++found == list + MOST_OUTPUTS - 1)
            stop("too many outputs at ", name);
    if (!*found->name) {
        snprintf(found->name, sizeof found->name, "%s", name);
        found->printer.compiler = &g->compiler;
        mote_print(&found->printer, "%s",
                   list == g->files ? "/* Generated from the stage language. */\n" : "");
    }
    return &found->printer;
}

static mote_printer *file_named(generator *g, const char *name)
{
    return find_output(g, g->files, name);
}

static mote_printer *bundle_named(generator *g, const char *name)
{
    return find_output(g, g->bundles, name);
}

static void print_capitals(mote_printer *out, const char *text)
{
    for (; *text; text++)
        mote_print(out, "%c", isalnum((unsigned char)*text) ? toupper((unsigned char)*text) : '_');
}

/* The declarations since `before`, oldest first, and then NULL. */
static void list_in_order(const generator *g, const mote_syntax *before,
                          const mote_syntax *list[MOST_DECLARATIONS])
{
    size_t count = 0;
    for (const mote_syntax *declaration = g->compiler.latest; declaration != before;
         declaration = declaration->next)
        count++;
    list[count] = NULL;
    for (const mote_syntax *declaration = g->compiler.latest; count; declaration = declaration->next)
        list[--count] = declaration;
}

static void add_language(generator *g, const char *bundle, const char *path, const mote_syntax *const *list)
{
    char name[128];
    snprintf(name, sizeof name, "%.*s/loops.h", (int)strcspn(path, "/"), path);
    mote_printer *loops = file_named(g, name);
    snprintf(name, sizeof name, "%s.h", path);
    mote_printer *header = file_named(g, name);
    mote_print(header, "#pragma once\n#include \"language/scalar.h\"\n#include \"motion/vectors.h\"\n\n");
    for (; *list; list++) {
        snprintf(name, sizeof name, "%.*s", MOTE_SPELLED((*list)->token));
        if (mote_is_stage(*list))
            generate_loop(loops, *list, name);
        else
            generate_c(header, *list);
        generate_glsl(bundle_named(g, bundle), *list);
        if (!g->has_effects)
            generate_glsl(bundle_named(g, "LIBRARY"), *list);
    }
}

static void add_effect(generator *g, const char *path, const mote_syntax *before,
                       const mote_syntax *const *list)
{
    char name[64], longer[128];
    const char *base = strrchr(path, '/') + 1;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(base, "."), base);
    mote_traits traits;
    if (!mote_read_traits(&g->compiler, before, path, &traits))
        return;
    mote_printer *table = file_named(g, "motion/effects.def");
    mote_print(table, "EFFECT(%s, ", name);
    print_capitals(table, mote_ending_names[traits.ending]);
    mote_print(table, ", %s, %s, %d, \"%s\", ", traits.partner ? traits.partner->text : name,
               traits.classic ? traits.classic->text : name, traits.entries[MOTE_ENTRY_SHADE] != NULL,
               traits.options);
    mote_print(table, "\"%s\")\n", traits.help ? traits.help->text : "");
    for (int i = 0; i < MOTE_ENTRY_COUNT; i++) {
        snprintf(longer, sizeof longer, "%s_%s", name, mote_entry_names[i]);
        if (traits.entries[i])
            generate_loop(file_named(g, "motion/loops.h"), traits.entries[i], longer);
        else
            mote_print(file_named(g, "motion/loops.h"), "#define loop_%s NULL\n", longer);
    }
    snprintf(longer, sizeof longer, "EFFECT_%s", name);
    for (; *list; list++)
        if (*list != traits.entries[MOTE_ENTRY_PLACE])
            generate_glsl(bundle_named(g, longer), *list);
    g->has_effects = true;
    g->compiler.latest = before;
}

static void add(generator *g, char *argument)
{
    const char *kind = strtok(argument, ":"), *bundle = strtok(NULL, ":"), *path = strtok(NULL, "");
    size_t size;
    const char *text = path ? read_file(g, g->source_folder, path, &size) : NULL;
    if (!text)
        stop("cannot read ", path ? path : argument);
    if (strcmp(kind, "verbatim") == 0) {
        generate_verbatim(bundle_named(g, bundle), text);
        return;
    }
    const mote_syntax *before = g->compiler.latest, *list[MOST_DECLARATIONS];
    if (!mote_compiler_add(&g->compiler, path, text, size))
        return;
    list_in_order(g, before, list);
    if (strcmp(kind, "effect") == 0)
        add_effect(g, path, before, list);
    else
        add_language(g, bundle, path, list);
}

static void *allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

int main(int count, char **arguments)
{
    static generator g;
    static const mote_host host = {.allocator = {allocate, release, NULL}};
    static mote_error error;
    if (count < 3)
        stop("usage: generate SOURCE_FOLDER OUTPUT_FOLDER KIND:BUNDLE:FILE...", "");
    g.source_folder = arguments[1];
    g.output_folder = arguments[2];
    mote_compiler_start(&g.compiler, &host, &error);
    for (int i = 3; i < count && !g.compiler.failed; i++)
        add(&g, arguments[i]);
    mote_print(file_named(&g, "motion/effects.def"), "#undef EFFECT\n");
    mote_printer *sources = file_named(&g, "shader_sources.h");
    for (const output *bundle = g.bundles; *bundle->name && !g.compiler.failed; bundle++) {
        mote_print(sources, "#define MOTE_GLSL_%s", bundle->name);
        mote_print_bytes(sources, bundle->printer.text, bundle->printer.length);
        mote_print(sources, "\n");
    }
    if (g.compiler.failed)
        stop("src/", error.message);
    for (const output *file = g.files; *file->name; file++)
        write_file(&g, file);
    mote_compiler_end(&g.compiler);
    return 0;
}
