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
    mote_scene *scene = mote_scene_load(NULL, arguments[1], NULL, &error);
    if (scene)
        printf("%s %zu\n", mote_version(), mote_scene_particle_count(scene, 0));
    else
        printf("%s\n", error.message);
    mote_scene_destroy(scene);
    return 0;
}
