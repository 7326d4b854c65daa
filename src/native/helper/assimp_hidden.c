#define _GNU_SOURCE
#include "native/helper/assimp_hidden.h"

#include "base/memory.h"
#include <search.h>
#include <stdlib.h>
#include <string.h>

#define BYTES(literal)                                                                                       \
    {                                                                                                        \
        (const uint8_t *)(literal), sizeof(literal) - 1                                                      \
    }

static uint8_t *find(mote_bytes file, const uint8_t *from, mote_bytes wanted)
{
    return memmem(from, file.size - (size_t)(from - file.data), wanted.data, wanted.size);
}

/* Assimp puts a property in its node's metadata only if it knows the property's type, and this one's type is
 * "Visibility" as well. It is a number, so it is renamed to that, in as many bytes. */
void mote_fbx_expose_visibility(mote_bytes file)
{
    static const mote_bytes rewrites[][2] = {
        {BYTES("VisibilityS\n\0\0\0Visibility"), BYTES("VisibilityS\n\0\0\0Number\0\0\0\0")},
        {BYTES("\"Visibility\", \"Visibility\""), BYTES("\"Visibility\", \"Number\"    ")}};
    for (size_t i = 0; i < MOTE_COUNT_OF(rewrites); i++)
        for (uint8_t *at = (uint8_t *)file.data; (at = find(file, at, rewrites[i][0]));)
            memcpy(at, rewrites[i][1].data, rewrites[i][1].size);
}

typedef struct pruning {
    void *lod_groups, *finest; /* search trees: of names, and of the finest level of each name */
    unsigned shown, hidden;
    bool drops;
} pruning;

/* A name such as "Tree_LOD2", without its number. */
typedef struct level {
    unsigned long number;
    char stem[];
} level;

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

static int compare_stems(const void *a, const void *b)
{
    return strcmp(((const level *)a)->stem, ((const level *)b)->stem);
}

/* Assimp does not say which nodes are LOD groups, so their names are found in the file: as
 * S<length>NAME\0\1Model in a binary one, and as "Model::NAME" in text. */
static void list_lod_groups(mote_bytes file, pruning *job)
{
    static const mote_bytes marks[] = {BYTES("\0\1ModelS\10\0\0\0LodGroup"), BYTES("\", \"LodGroup\"")};
    for (size_t i = 0; i < MOTE_COUNT_OF(marks); i++)
        for (const uint8_t *end = file.data; (end = find(file, end, marks[i])); end++) {
            const uint8_t *name = end;
            while (name > file.data && end - name < 1024 && name[-1] && name[-1] != '"')
                name--;
            name += i && strncmp((const char *)name, "Model::", 7) == 0 ? 7 : 0;
            char *copy = strndup((const char *)name, (size_t)(end - name));
            if (!copy || !tsearch(copy, &job->lod_groups, compare_names))
                abort();
        }
}

/* Notes the node's level, and says whether a finer one is known. */
static bool has_finer_level(pruning *job, const char *name)
{
    const char *mark = NULL;
    for (const char *at = name; (at = strcasestr(at, "lod")); at++)
        mark = at;
    const char *digits = mark ? mark + 3 + (mark[3] == '_') : "";
    level *own = *digits >= '0' && *digits <= '9' ? malloc(sizeof *own + strlen(name) + 1) : NULL;
    if (!own)
        return false;
    char *rest;
    own->number = strtoul(digits, &rest, 10);
    memcpy(mempcpy(own->stem, name, (size_t)(digits - name)), rest, strlen(rest) + 1);
    level **finest = tsearch(own, &job->finest, compare_stems);
    if (!finest)
        abort();
    (*finest)->number = own->number < (*finest)->number ? own->number : (*finest)->number;
    return own->number > (*finest)->number;
}

static bool is_switched_off(const struct aiMetadata *properties)
{
    for (unsigned i = 0; properties && i < properties->mNumProperties; i++) {
        const struct aiMetadataEntry *value = &properties->mValues[i];
        if (strcmp(properties->mKeys[i].data, "Visibility") != 0 &&
            strcmp(properties->mKeys[i].data, "Show") != 0)
            continue;
        if (value->mType == AI_BOOL ? !*(const bool *)value->mData
                                    : value->mType == AI_FLOAT && *(const float *)value->mData == 0)
            return true;
    }
    return false;
}

/* As Unreal Engine names them. */
static bool is_collider(const char *name)
{
    return !strncmp(name, "UCX_", 4) || !strncmp(name, "UBX_", 4) || !strncmp(name, "USP_", 4) ||
           !strncmp(name, "UCP_", 4);
}

static void visit(pruning *job, struct aiNode *node, bool hidden)
{
    const char *name = node->mName.data;
    /* The pivots that Assimp adds above a node carry its name, and are no levels of their own. */
    hidden |= !strstr(name, "$AssimpFbx$") && has_finer_level(job, name);
    hidden |= is_collider(name) || is_switched_off(node->mMetaData);
    *(hidden ? &job->hidden : &job->shown) += node->mNumMeshes;
    if (hidden && job->drops)
        node->mNumMeshes = 0;
    const bool is_lod_group = tfind(name, &job->lod_groups, compare_names);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        visit(job, node->mChildren[i], hidden || (is_lod_group && i));
}

unsigned mote_drop_hidden_meshes(const struct aiScene *scene, mote_bytes file)
{
    pruning job = {0};
    list_lod_groups(file, &job);
    visit(&job, scene->mRootNode, false); /* to learn the finest levels */
    job.shown = job.hidden = 0;
    visit(&job, scene->mRootNode, false);
    if (!job.shown)
        return 0;
    const unsigned hidden = job.hidden;
    job.drops = true;
    visit(&job, scene->mRootNode, false);
    return hidden;
}
