/* Formats that go through Assimp, and the child process that contains it. */
#define _GNU_SOURCE
#include "base/error.h"
#include "fixtures.h"
#include "native/helper/job.h"
#include "native/load/child.h"
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

#define DAE_SOURCE(id, count, stride, values, params)                                                        \
    "<source id='" id "'><float_array id='" id "-a' count='9'>" values                                       \
    "</float_array><technique_common><accessor source='#" id "-a' count='" #count "' stride='" #stride       \
    "'>" params "</accessor></technique_common></source>"

/* An orange triangle, 1 wide and 2 tall along z, and a copy that slides along x. */
static const char collada[] =
    "<?xml version='1.0'?><COLLADA xmlns='http://www.collada.org/2005/11/COLLADASchema' "
    "version='1.4.1'><asset><up_axis>Z_UP</up_axis></asset>"
    "<library_effects><effect id='e'><profile_COMMON><technique "
    "sid='t'><lambert><diffuse><color>1 0.5 0 "
    "1</color></diffuse></lambert></technique></profile_COMMON></effect></library_effects>"
    "<library_materials><material id='m' name='m'><instance_effect "
    "url='#e'/></material></library_materials>"
    "<library_geometries><geometry id='g'><mesh>" DAE_SOURCE(
        "p", 3, 3, "0 0 0 1 0 0 0 0 2",
        "<param name='X' type='float'/><param name='Y' type='float'/><param name='Z' "
        "type='float'/>") "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
                          "<triangles count='1' material='s'><input semantic='VERTEX' "
                          "source='#v' offset='0'/><p>0 1 "
                          "2</p></triangles></mesh></geometry></library_geometries>"
                          "<library_animations><animation id='slide' name='slide'>" DAE_SOURCE(
                              "in", 9, 1, "0 1 2 3 4 5 6 7 8", "<param name='TIME' type='float'/>")
                              DAE_SOURCE("out", 9, 1, "0 10 20 30 40 50 60 70 80",
                                         "<param name='X' type='float'/>") "<sampler id='k'><input "
                                                                           "semantic='INPUT' "
                                                                           "source='#in'/><input "
                                                                           "semantic='OUTPUT' "
                                                                           "source='#out'/></"
                                                                           "sampler><channel "
                                                                           "source='#k' "
                                                                           "target='copy/at.X'/></"
                                                                           "animation></"
                                                                           "library_animations>"
#define DAE_NODE(name, x)                                                                                    \
    "<node id='" name "' name='" name "'><translate sid='at'>" x                                             \
    " 0 0</translate><instance_geometry url='#g'><bind_material><technique_common>"                          \
    "<instance_material symbol='s' "                                                                         \
    "target='#m'/></technique_common></bind_material></instance_geometry></node>"
                                                                           "<library_visual_scenes><"
                                                                           "visual_scene "
                                                                           "id='w'>" DAE_NODE("first", "0")
                                                                               DAE_NODE("copy",
                                                                                        "3") "</"
                                                                                             "visual_scene></"
                                                                                             "library_visual_"
                                                                                             "scenes>"
                                                                                             "<scene><"
                                                                                             "instance_"
                                                                                             "visual_scene "
                                                                                             "url='#w'/></"
                                                                                             "scene></"
                                                                                             "COLLADA>";

static void collada_comes_upright_with_its_colours_parts_and_poses(void **state)
{
    (void)state;
    assert_int_equal(load(put("模型 1.DAE", collada))->triangle_count, 2);
    assert_bounds(0, 0, 0, 4, 2, 0);
    assert_color(255, 128, 0);
    fixture.desc = (mote_read_desc){.part = "copy", .up = MOTE_UP_Y};
    load("模型 1.DAE");
    assert_bounds(3, 0, 0, 4, 0, 2);
    fixture.desc = (mote_read_desc){.part = "copy", .up = MOTE_UP_Z, .pose_time = 1.5};
    load("模型 1.DAE");
    assert_bounds(15, 0, 0, 16, 2, 0);
    assert_refused(put_bytes("a.dae", collada, 900), MOTE_ERROR_FORMAT, "cut off");
}

static void a_scene_cannot_include_other_files(void **state)
{
    (void)state;
    put("other.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    assert_int_equal(load("other.off")->triangle_count, 1);
    assert_refused(put("a.lws", "LWSC\n3\n\nLoadObject other.off\n"), MOTE_ERROR_FORMAT, "no geometry");
}

typedef enum conduct { BEHAVE, REFUSE, CRASH, SPIN, WAIT, SWALLOW } conduct;

static bool act(mote_helper_job *job, mote_error *error)
{
    const conduct how = job->input.data[0];
    if (how == CRASH)
        raise(SIGSEGV);
    if (how == WAIT)
        pause();
    for (volatile bool spinning = how == SPIN; spinning;)
        continue;
    if (how == SWALLOW &&
        mmap(NULL, 1 << 30, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
        return mote_fail(error, MOTE_ERROR_MEMORY, "capped");
    fputs("made", job->out);
    return how != REFUSE || mote_fail(error, MOTE_ERROR_FORMAT, "refused");
}

static const char *outcome_of(conduct how)
{
    mote_files files = {.arena = &fixture.shape.arena};
    mote_child_desc desc = {.job = "Work", .input = {&(uint8_t){how}, 1}, .seconds = 1, .memory = 1 << 28};
    assert_true(mote_load_file(files.arena, "/proc/self/exe", &desc.program.data, &desc.program.size, NULL));
    mote_bytes made;
    const bool done = mote_run_child(&files, &desc, &made, &fixture.error);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    return done ? (const char *)made.data : fixture.error.message;
}

static bool cancel(void *user, const char *stage, float fraction)
{
    (void)user, (void)stage, (void)fraction;
    return false;
}

static void a_child_that_misbehaves_costs_only_an_error(void **state)
{
    (void)state;
    assert_string_equal(outcome_of(BEHAVE), "made");
    assert_string_equal(outcome_of(REFUSE), "refused");
    assert_string_equal(outcome_of(SWALLOW), "capped");
    assert_non_null(strstr(outcome_of(CRASH), "Work crashed"));
    assert_non_null(strstr(outcome_of(SPIN), "Work had not finished"));
    fixture.host.progress = cancel;
    assert_string_equal(outcome_of(WAIT), "interrupted");
}

int main(int count, char **words)
{
    if (count > 1)
        mote_helper_serve(words, act);
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(collada_comes_upright_with_its_colours_parts_and_poses),
        FOLDER_TEST(a_scene_cannot_include_other_files),
        FOLDER_TEST(a_child_that_misbehaves_costs_only_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
