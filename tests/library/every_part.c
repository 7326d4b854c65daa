/* Uses all three libraries, as C or as C++: prints the version and the particles in a scene file. */
#include <motefx/files.h>
#include <motefx/gl.h>
#include <motefx/motefx.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    mote_error error;
    if (count != 2 || mote_gl_create(NULL, NULL, &error) || error.kind != MOTE_ERROR_GRAPHICS)
        return 2;
    mote_scene_desc desc = mote_scene_desc_defaults();
    desc.loader = mote_file_loader();
    mote_script *script = mote_script_create(NULL, &error);
    mote_scene *scene = script && mote_script_load(script, arguments[1], &error)
                            ? mote_scene_create(script, &desc, &error)
                            : NULL;
    if (scene)
        printf("%s %zu\n", mote_version(), mote_scene_particle_count(scene, 0));
    else
        printf("%s\n", error.message);
    mote_scene_destroy(scene);
    mote_script_destroy(script);
    return 0;
}
