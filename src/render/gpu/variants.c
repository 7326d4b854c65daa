/* Shader variants: the shared text, the stages that a draw asks for, and a renderer's own main. */
#include "base/error.h"
#include "render/gpu/renderer.h"
#include <string.h>

typedef struct mote_gpu_program {
    struct mote_gpu_program *next;
    mote_bundle main, fragment;
    uint64_t effect_key;
    mote_stage_set stages;
    mote_shader_flags flags;
    uint32_t name;
} mote_gpu_program;

/* How to write what differs from variant to variant. */
typedef struct language {
    const char *constant, *opening, *call, *if_hidden;
} language;

static const language glsl = {.constant = "#define %s %u\n",
                              .opening = "bool run_stages(inout Particle p){",
                              .call = "%s(p);",
                              .if_hidden = "if(p.weight<=0.0)return false;"},
                      wgsl = {.constant = "const %s_=%u;\n",
                              .opening = "fn run_stages_(p:ptr<function,Particle>)->bool{",
                              .call = "%s_(p);",
                              .if_hidden = "if((*p).weight_<=0){return false;}"};

#define APPEND(text, ...) mote_format((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

/* The formats are the table's. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static void write_constants(const language *in, const mote_variant *variant, mote_shader_kind kind,
                            mote_shader_text *out)
{
#define FLAG_NAME(name) #name,
    static const char *const names[] = {MOTE_SHADER_FLAGS(FLAG_NAME)};
    for (unsigned i = 0; i < MOTE_COUNT_OF(names); i++)
        APPEND(out->head, in->constant, names[i], (unsigned)(variant->flags >> i & 1));
    APPEND(out->head, in->constant, "VERTEX", kind == MOTE_VERTEX_SHADER);
    APPEND(out->head, in->constant, "DETAILED",
           !!(variant->stages & (MOTE_STAGE(surface) | MOTE_STAGE(veil))));
    APPEND(out->head, in->constant, "MOVING", !!(variant->stages & MOTE_STAGE(coast)));
    APPEND(out->head, in->constant, "DESCENDS", !!(variant->stages & MOTE_STAGE(descend)));
    APPEND(out->head, in->constant, "HELD", !!(variant->stages & MOTE_STAGE(hold)));
}

static void write_calls(const language *in, mote_stage_set stages, mote_shader_text *out)
{
    static const char *const names[] = {
#define MOVE(name) #name,
#define PREPARE MOVE
#define SHADE MOVE
#define OF_EFFECT MOVE
#include "motion/stages.def"
    };
    for (unsigned i = 0; i < MOTE_STAGE_COUNT; i++, stages >>= 1)
        if (stages & 1) {
            APPEND(out->run_stages, in->call, names[i]);
            APPEND(out->run_stages, "%s", i == MOTE_STAGE_hide ? in->if_hidden : "");
        }
}

static const char *bundle_text(const mote_gpu *gpu, mote_bundle bundle)
{
    const char *text = gpu->bundles;
    for (unsigned passed = 0; passed < (unsigned)bundle; passed++)
        text += strlen(text) + 1;
    return text;
}

static const char *effect_text(const mote_gpu *gpu, const mote_effect *effect)
{
    static const uint8_t bundles[] = {
#define EFFECT(name, ...) MOTE_BUNDLE_EFFECT_##name,
#include "motion/effects.def"
    };
    const mote_program *own = effect->program;
    return own ? mote_program_part(own, gpu->device->speaks_wgsl ? own->wgsl : own->glsl)
               : bundle_text(gpu, bundles[effect->id]);
}

void mote_gpu_write_shader(const mote_gpu *gpu, const mote_variant *variant, mote_shader_kind kind,
                           const char *first_lines, mote_shader_text *out)
{
    const language *in = gpu->device->speaks_wgsl ? &wgsl : &glsl;
    const bool is_model = variant->main == MOTE_BUNDLE_MODEL_VERTEX, is_pass = !variant->effect && !is_model;
    const bool moves = variant->effect && kind != MOTE_FRAGMENT_SHADER, has_stages = moves || is_model;
    *out = (mote_shader_text){
        .parts = {first_lines, out->head, bundle_text(gpu, MOTE_BUNDLE_COMMON),
                  bundle_text(gpu, is_pass ? MOTE_BUNDLE_POST : MOTE_BUNDLE_PARTICLE),
                  has_stages ? bundle_text(gpu, MOTE_BUNDLE_STAGES) : "",
                  moves ? effect_text(gpu, variant->effect) : "", has_stages ? out->run_stages : "",
                  bundle_text(gpu, variant->common),
                  bundle_text(gpu, kind == MOTE_FRAGMENT_SHADER ? variant->fragment : variant->main)}};
    write_constants(in, variant, kind, out);
    APPEND(out->run_stages, "%s", in->opening);
    write_calls(in, mote_tail_stages(variant->stages), out);
    write_calls(in, variant->stages, out);
    APPEND(out->run_stages, "return true;}\n");
}

bool mote_gpu_use(mote_gpu *gpu, const mote_variant *variant, mote_error *error)
{
    const mote_effect *effect = variant->effect;
    const uint64_t effect_key = !effect ? 0 : effect->program ? effect->program->content : effect->id;
    mote_gpu_program *program = gpu->programs;
    while (program && (program->main != variant->main || program->fragment != variant->fragment ||
                       program->effect_key != effect_key || program->stages != variant->stages ||
                       program->flags != variant->flags))
        program = program->next;
    if (!program) {
        program = mote_alloc(&gpu->host, 1, sizeof *program, error);
        const uint32_t name = program ? gpu->device->make_program(gpu, variant, error) : 0;
        if (!name) {
            mote_free(&gpu->host, program);
            return false;
        }
        *program = (mote_gpu_program){.next = gpu->programs,
                                      .main = variant->main,
                                      .fragment = variant->fragment,
                                      .effect_key = effect_key,
                                      .stages = variant->stages,
                                      .flags = variant->flags,
                                      .name = name};
        gpu->programs = program;
    }
    gpu->device->use_program(gpu, program->name);
    return true;
}

void mote_gpu_drop_programs(mote_gpu *gpu)
{
    for (mote_gpu_program *program; (program = gpu->programs);) {
        gpu->programs = program->next;
        gpu->device->drop_program(gpu, program->name);
        mote_free(&gpu->host, program);
    }
}
