#define _GNU_SOURCE
#include "native/helper/css_variables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
enum { DEEPEST = 8 };

typedef struct definition {
    const char *name, *value;
    size_t name_length;
} definition;

typedef struct expansion {
    definition *definitions;
    size_t count;
    FILE *out;
} expansion;

static size_t name_length(const char *name)
{
    return strcspn(name, BLANKS ":;,(){}<>\"'");
}

/* The first of `ends` outside any brackets. */
static const char *find_end(const char *text, const char *ends)
{
    for (int depth = 0; *text && (depth || !strchr(ends, *text)); text++)
        depth += (*text == '(' || *text == '{') - (*text == ')' || *text == '}');
    return text;
}

static void list_definitions(const char *svg, expansion *job)
{
    size_t size = 0;
    FILE *list = open_memstream((char **)&job->definitions, &size);
    for (const char *at = svg; list && *at; at++) {
        const char *block = strncmp(at, "@media", 6) == 0 ? strchr(at, '{') : NULL;
        if (block)
            at = find_end(block + 1, "}") - 1;
        if (strncmp(at, "--", 2) != 0)
            continue;
        const size_t length = name_length(at);
        const char *colon = at + length + strspn(at + length, BLANKS);
        if (*colon == ':')
            fwrite(&(definition){at, colon + 1, length}, sizeof(definition), 1, list);
        at += length - 1;
    }
    job->count = list && fclose(list) == 0 ? size / sizeof(definition) : 0;
}

static const char *value_of(const expansion *job, const char *name, const char *use)
{
    const size_t length = name_length(name);
    const char *value = NULL;
    for (const definition *known = job->definitions; known < job->definitions + job->count; known++)
        if (known->name_length == length && strncmp(known->name, name, length) == 0 &&
            (!value || known->name < use))
            value = known->value;
    return value;
}

static void expand(const expansion *job, const char *text, const char *end, const char *outermost, int depth)
{
    for (const char *use;
         depth < DEEPEST && text < end && (use = memmem(text, (size_t)(end - text), "var(", 4));) {
        fwrite(text, 1, (size_t)(use - text), job->out);
        const char *name = use + 4 + strspn(use + 4, BLANKS), *comma = find_end(name, ",)"),
                   *close = find_end(comma, ")");
        const char *place = depth ? outermost : use, *value = value_of(job, name, place);
        if (value)
            expand(job, value, find_end(value, ";}\"'<"), place, depth + 1);
        else if (*comma == ',')
            expand(job, comma + 1, close, place, depth + 1);
        else
            fputs("inherit", job->out);
        text = close + (*close != 0);
    }
    if (text < end)
        fwrite(text, 1, (size_t)(end - text), job->out);
}

mote_bytes mote_expand_css_variables(mote_bytes svg)
{
    const char *text = (const char *)svg.data;
    char *expanded = NULL;
    size_t size = 0;
    expansion job = {
        .out = strlen(text) == svg.size && strstr(text, "var(") ? open_memstream(&expanded, &size) : NULL};
    if (!job.out)
        return svg;
    list_definitions(text, &job);
    expand(&job, text, text + svg.size, NULL, 0);
    return fclose(job.out) == 0 ? (mote_bytes){(const uint8_t *)expanded, size} : svg;
}
