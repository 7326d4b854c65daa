/* Showing a frame through OpenGL: the scene, or the CPU renderer's picture of it, and then the panels. */
#include "base/error.h"
#include "cli/window/screen.h"
#include "render/gl/renderer.h"

/* values[0] is the picture's left and top edges, its opacity, and whether its alpha is straight.
 * values[1] is the checks' two greys and their side, which is 0 when there is a picture instead. */
static const char vertex_shader[] =
    "#version 330\n"
    "void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }";
static const char fragment_shader[] =
    "#version 330\n"
    "uniform sampler2D picture; uniform vec4 values[2]; out vec4 result;\n"
    "void main() {\n"
    "    ivec2 at = ivec2(gl_FragCoord.x - values[0].x, values[0].y - gl_FragCoord.y);\n"
    "    if (values[1].z > 0.0) {\n"
    "        ivec2 square = at / int(values[1].z);\n"
    "        result = vec4(vec3(values[1][(square.x ^ square.y) & 1]), 1);\n"
    "    } else {\n"
    "        vec4 texel = texelFetch(picture, at, 0);\n"
    "        result = values[0].z * vec4(texel.rgb * mix(1.0, texel.a, values[0].w), texel.a);\n"
    "    }\n"
    "}";

static void attach(const mote_gl_api *api, GLuint program, GLenum kind, const char *source)
{
    const GLuint shader = api->CreateShader(kind);
    api->ShaderSource(shader, 1, &source, NULL);
    api->CompileShader(shader);
    api->AttachShader(program, shader);
    api->DeleteShader(shader);
}

/* mote_gl_draw leaves this state as it finds it, so it is set once. */
static bool set_up(mote_gl_route *route, mote_error *error)
{
    const mote_gl_api *api = &route->gl->api;
    GLint linked = 0;
    route->program = api->CreateProgram();
    attach(api, route->program, GL_VERTEX_SHADER, vertex_shader);
    attach(api, route->program, GL_FRAGMENT_SHADER, fragment_shader);
    api->LinkProgram(route->program);
    api->GetProgramiv(route->program, GL_LINK_STATUS, &linked);
    if (!linked)
        return mote_fail(error, MOTE_ERROR_GRAPHICS, "the graphics driver refused the window's shader");
    api->UseProgram(route->program);
    api->GenVertexArrays(1, &route->layout);
    api->BindVertexArray(route->layout);
    api->GenTextures(1, &route->texture);
    api->BindTexture(GL_TEXTURE_2D, route->texture);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    api->Enable(GL_BLEND);
    api->BlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    return true;
}

/* A panel with no pixels is the checks. */
static void lay(const mote_gl_route *route, const mote_panel *panel, int window_height, bool straight)
{
    const mote_gl_api *api = &route->gl->api;
    const vec4 values[2] = {{(float)panel->x, (float)(window_height - panel->y), panel->opacity, straight},
                            {MOTE_CHECKER_DARK / 255.0f, MOTE_CHECKER_LIGHT / 255.0f,
                             panel->pixels ? 0 : 1 << MOTE_CHECKER_SHIFT, 0}};
    if (panel->pixels)
        api->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, panel->width, panel->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                        panel->pixels);
    api->Viewport(panel->x, window_height - panel->y - panel->height, panel->width, panel->height);
    api->Uniform4fv(api->GetUniformLocation(route->program, "values"), 2, &values->x);
    api->DrawArrays(GL_TRIANGLES, 0, 3);
}

bool mote_gl_route_show(mote_gl_route *route, const mote_shown *shown, mote_error *error)
{
    if (!route->program && !set_up(route, error))
        return false;
    mote_panel whole = {.width = (int)shown->view->width, .height = (int)shown->view->height, .opacity = 1};
    route->gl->api.Viewport(0, 0, whole.width, whole.height);
    route->gl->api.Clear(GL_COLOR_BUFFER_BIT);
    if (shown->transparent)
        lay(route, &whole, whole.height, false);
    whole.pixels = (uint32_t *)shown->pixels;
    if (whole.pixels)
        lay(route, &whole, whole.height, true);
    else if (!mote_gl_draw(route->gl, shown->scene, shown->view, MOTE_GL_PICTURE, error))
        return false;
    for (const mote_panel *panel = shown->panels; panel < shown->panels + MOTE_PANEL_COUNT; panel++)
        if (panel->opacity > 0)
            lay(route, panel, whole.height, false);
    return mote_gl_check(route->gl, error);
}
