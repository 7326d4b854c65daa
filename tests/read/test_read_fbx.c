/* What an FBX file hides, and where its skins are, with any version of Assimp. */
#define _GNU_SOURCE
#include "fixtures.h"

typedef struct node {
    const char *name, *kind;
    int parent; /* counted from 1 */
    const char *properties;
} node;

#define AT(x) "P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\"," #x ",0,0\n"
#define MOVED_BY(x) "*16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0," #x ",0,0,1\n}\n"

/* Each node of the kind "Mesh" gets a triangle of width 1, whose id is the node's plus 100. */
static const char *put_fbx(const node *nodes, int count, const char *objects, const char *connections)
{
    FILE *out = fopen("a.fbx", "w");
    fputs("; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: "
          "{\nProperties70: {\n}\n}\nObjects: {\n",
          out);
    for (int i = 0; i < count; i++) {
        fprintf(out, "Model: %d, \"Model::%s\", \"%s\" {\nProperties70: {\n%s}\n}\n", i + 1, nodes[i].name,
                nodes[i].kind, nodes[i].properties);
        fprintf(out,
                "Geometry: %d, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: "
                "0,0,0,1,0,0,0,1,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n",
                i + 101);
    }
    fprintf(out, "%s}\nConnections: {\n%s", objects, connections);
    for (int i = 0; i < count; i++) {
        fprintf(out, "C: \"OO\",%d,%d\n", i + 1, nodes[i].parent);
        if (strcmp(nodes[i].kind, "Mesh") == 0)
            fprintf(out, "C: \"OO\",%d,%d\n", i + 101, i + 1);
    }
    fputs("}\n", out);
    assert_int_equal(fclose(out), 0);
    return "a.fbx";
}

static void hidden_objects_colliders_and_coarser_levels_are_left_out(void **state)
{
    (void)state;
    static const node nodes[] = {
        {"Rock_LOD1", "Mesh", 0, AT(10)},
        {"Rock_LOD0", "Mesh", 0, ""},
        {"UCX_Rock", "Mesh", 0, AT(20)},
        {"unseen", "Mesh", 0, AT(30) "P: \"Visibility\", \"Visibility\", \"\", \"A\",0\n"},
        {"group", "Null", 0, "P: \"Show\", \"bool\", \"\", \"\",0\n"},
        {"in group", "Mesh", 5, AT(40)},
        {"levels", "LodGroup", 0, ""},
        {"near", "Mesh", 7, AT(1) "P: \"Visibility\", \"Visibility\", \"\", \"A\",1\n"},
        {"far", "Mesh", 7, AT(50)}};
    assert_int_equal(load(put_fbx(nodes, MOTE_COUNT_OF(nodes), "", ""))->triangle_count, 2);
    assert_bounds(0, 0, 0, 2, 1, 0);
    assert_non_null(strstr(fixture.warning, "left out 5 meshes"));
    fixture.desc.part = "unseen";
    assert_int_equal(load("a.fbx")->triangle_count, 1);
    fixture.desc = (mote_read_desc){.cleanup = MOTE_CLEANUP_NONE};
    assert_int_equal(load("a.fbx")->triangle_count, 7);
}

static void a_skin_under_moved_parents_follows_its_bone(void **state)
{
    (void)state;
    /* Bound with the mesh at 111 and the bone at 5, which has since gone to 7. */
    static const node nodes[] = {
        {"outer", "Null", 0, AT(100)},
        {"inner", "Null", 1, AT(10)},
        {"skin", "Mesh", 2, AT(1) "P: \"RotationPivot\", \"Vector3D\", \"Vector\", \"\",0,3,0\n"},
        {"bone", "LimbNode", 0, AT(7)}};
    load(put_fbx(
        nodes, MOTE_COUNT_OF(nodes),
        "Deformer: 200, \"Deformer::\", \"Skin\" {\n}\nDeformer: 201, \"SubDeformer::\", \"Cluster\" {\n"
        "Indexes: *3 {\na: 0,1,2\n}\nWeights: *3 {\na: 1,1,1\n}\nTransform: " MOVED_BY(
            106) "TransformLink: " MOVED_BY(5) "}\n",
        "C: \"OO\",200,103\nC: \"OO\",201,200\nC: \"OO\",4,201\n"));
    assert_bounds(113, 0, 0, 114, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(hidden_objects_colliders_and_coarser_levels_are_left_out),
        FOLDER_TEST(a_skin_under_moved_parents_follows_its_bone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
