/* Draws in our own OpenGL context, with our own camera: the particles whirl round a pillar of ours.
 * Given a time, it writes that one frame to standard output as raw RGBA, bottom row first.
 *   cc opengl.c $(pkg-config --cflags --libs motefx-gl glfw3 opengl) -lm */
#define GLFW_INCLUDE_GLCOREARB
#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>
#include <math.h>
#include <motefx/gl.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 960, HEIGHT = 540, PILLAR_VERTICES = 2 * 49 };

static const char *const pillar_shaders[] = {
    "#version 330\n uniform mat4 camera; out float light; void main() {"
    "  float a = 6.2831853 * float(gl_VertexID / 2) / 48.0; light = 0.55 + 0.4 * cos(a - 2.3);"
    "  gl_Position = camera * vec4(0.06 * cos(a), 3.0 * float(gl_VertexID % 2) - 1.0, 0.06 * sin(a), 1); }",
    "#version 330\n in float light; out vec4 color; void main() { color = vec4(vec3(0.7 * light), 1); }"};

static GLuint make_pillar(void)
{
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &pillar_shaders[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    GLuint layout;
    glGenVertexArrays(1, &layout);
    glBindVertexArray(layout);
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    return program;
}

static bool draw(mote_gl *gl, const mote_scene *scene, GLuint pillar, mote_view view, mote_error *error)
{
    /* Circles the origin, 2.4 units away and 0.4 up. A shape stands on y = 0, and is 1 unit long. */
    const float s = sinf(0.2f * (float)view.time), c = cosf(0.2f * (float)view.time);
    const float y = 3.4f, x = y * (float)view.height / (float)view.width;
    const float camera[4][4] = {
        {x * c, 0, -s, -s}, {0, y, 0, 0}, {-x * s, 0, -c, -c}, {0, -0.4f * y, 2.2f, 2.4f}};
    glViewport(0, 0, (GLsizei)view.width, (GLsizei)view.height);
    glClearColor(0.03f, 0.035f, 0.06f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUniformMatrix4fv(glGetUniformLocation(pillar, "camera"), 1, GL_FALSE, *camera);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, PILLAR_VERTICES);

    view.clip_from_scene = *camera;
    return mote_gl_draw(gl, scene, &view, MOTE_GL_PARTICLES, error);
}

static bool play(GLFWwindow *window, mote_gl *gl, const mote_scene *scene, const char *at, mote_error *error)
{
    const GLuint pillar = make_pillar();
    for (; !glfwWindowShouldClose(window); glfwSwapBuffers(window), glfwPollEvents()) {
        int width, height;
        glfwGetFramebufferSize(window, &width, &height);
        const mote_view view = {
            .time = at ? strtod(at, NULL) : glfwGetTime(), .width = width, .height = height};
        if (width && height && !draw(gl, scene, pillar, view, error))
            return false;
        if (at) {
            static uint8_t rgba[4 * WIDTH * HEIGHT];
            glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
            fwrite(rgba, sizeof rgba, 1, stdout);
            break;
        }
    }
    return true;
}

int main(int count, char **arguments)
{
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(WIDTH, HEIGHT, "motefx", NULL, NULL);
    glfwMakeContextCurrent(window);

    mote_error error;
    mote_gl *gl = mote_gl_create(NULL, &(mote_gl_desc){.get_function = glfwGetProcAddress}, &error);
    mote_script *script = gl ? mote_script_create(NULL, &error) : NULL;
    bool ok = script && mote_script_set(script, "shapes.0", "shape:knot", &error) &&
              mote_script_set(script, "shapes.1", "shape:torus", &error) &&
              mote_script_set(script, "effect", "vortex", &error) &&
              mote_script_set(script, "look", "solid", &error);
    mote_scene *scene = ok ? mote_scene_create(script, NULL, &error) : NULL;
    ok = scene && play(window, gl, scene, count > 1 ? arguments[1] : NULL, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    mote_scene_destroy(scene);
    mote_script_destroy(script);
    mote_gl_destroy(gl);
    glfwTerminate();
    return !ok;
}
