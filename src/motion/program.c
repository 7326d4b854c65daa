#include "motion/program.h"

#include "language/bytecode.h"
#include "language/print.h"
#include "language/traits.h"
#include "shader_sources.h"
#include <string.h>

/* The fields of a particle that each of an effect's functions may read and change. Any other is not set yet
 * when it runs, or would be overwritten. Each word is followed by a space. */
static const struct {
    const char *reads, *writes;
    const char *start; /* what p.position is as it begins */
} rules[MOTE_ENTRY_COUNT] = {
    [MOTE_ENTRY_MOVE] = {"random from to pace order progress blend flight ", "position blend flight ",
                         "mix(p.from, p.to, p.blend)"},
    [MOTE_ENTRY_PLACE] = {"random from pace order ", "position ", "p.from"},
    [MOTE_ENTRY_SHADE] = {"random from to pace order progress blend flight position color size opacity ",
                          "color size opacity ", "p.position"},
};

typedef struct building {
    mote_compiler compiler;
    const char *name;
    mote_program head;
    mote_printer block, glsl, wgsl;
} building;

static bool is_listed(const char *words, const mote_token *name)
{
    for (; *words; words = strchr(words, ' ') + 1)
        if (strncmp(words, name->text, (size_t)name->length) == 0 && words[name->length] == ' ')
            return true;
    return false;
}

/* Calls the function, and puts back any result that is not a number or is absurdly large: one such particle
 * would otherwise spoil a pixel's sums, or the bounds of a whole cloud. */
static const mote_syntax *add_guard(building *b, int entry)
{
    mote_printer text = {.compiler = &b->compiler};
    mote_print(&text, "void __%s(inout Particle p) { Particle old = p; p.position = %s; %s(p);",
               mote_entry_names[entry], rules[entry].start, mote_entry_names[entry]);
    for (const char *field = rules[entry].writes; *field; field = strchr(field, ' ') + 1) {
        const int length = (int)strcspn(field, " ");
        if (strncmp(field, "position ", (size_t)length + 1) == 0)
            mote_print(&text, "p.position = __guarded(p.position, old.from, 1e9);");
        else
            mote_print(&text, "p.%.*s = __guarded(p.%.*s, old.%.*s, 1e3);", length, field, length, field,
                       length, field);
    }
    mote_print(&text, "}");
    return mote_compiler_add(&b->compiler, b->name, text.text, text.length) ? b->compiler.latest : NULL;
}

/* Where the function names the field, or failing that the function itself. */
static const mote_token *mention_of(const mote_syntax *function, const mote_token *field)
{
    for (const mote_token *token = function->first; token + 1 < function->end; token++)
        if (mote_token_is(token, ".") && mote_same_name(token + 1, field))
            return token + 1;
    return function->token;
}

static void check_field(building *b, const mote_syntax *function, int entry, uint32_t offset, bool writes)
{
    const char *allowed = writes ? rules[entry].writes : rules[entry].reads;
    const mote_syntax *member;
    uint32_t index;
    mote_sl_step_into(function->a->type, &offset, &member, &index);
    if (!is_listed(allowed, member->token))
        mote_mistake(&b->compiler, mention_of(function, member->token), "%s() cannot %s p.%.*s, only: %.*s%s",
                     mote_entry_names[entry], writes ? "change" : "read", MOTE_SPELLED(member->token),
                     (int)strlen(allowed) - 1, allowed,
                     entry != MOTE_ENTRY_SHADE && is_listed(rules[MOTE_ENTRY_SHADE].writes, member->token)
                         ? "; use void shade(inout Particle p)"
                         : "");
}

static uint32_t add_part(building *b, const void *bytes, size_t size)
{
    const uint32_t offset = (uint32_t)b->block.length;
    mote_print_bytes(&b->block, bytes, size);
    mote_print_bytes(&b->block, "\0\0\0", 4 - size % 4);
    return offset;
}

static uint32_t add_text(building *b, const char *text)
{
    return text ? add_part(b, text, strlen(text)) : 0;
}

static uint32_t add_entry(building *b, const mote_traits *traits, int entry)
{
    const mote_syntax *function = traits->entries[entry], *guarded = function ? add_guard(b, entry) : NULL;
    mote_code code;
    if (!guarded || !mote_lower(&b->compiler, guarded, &code))
        return 0;
    for (uint32_t i = 0; i < code.output_count; i++)
        check_field(b, function, entry, code.outputs[i].offset, true);
    for (uint32_t i = 0; i < code.count; i++)
        if (code.instructions[i].op == MOTE_OP_INPUT && code.instructions[i].varies)
            check_field(b, function, entry, code.instructions[i].bits, false);
    if (code.host_function_count)
        mote_mistake(&b->compiler, function->token, "only a renderer's own stages can call %.*s",
                     MOTE_SPELLED(code.host_functions[0]->token));
    const mote_bytecode *bytecode = mote_assemble(&b->compiler, &code, function->token);
    if (bytecode && entry != MOTE_ENTRY_PLACE) {
        char wgsl_name[16];
        mote_format(wgsl_name, sizeof wgsl_name, "%s_", mote_entry_names[entry]);
        mote_print_function(&b->glsl, &code, mote_entry_names[entry]);
        mote_print_function(&b->wgsl, &code, wgsl_name);
    }
    return bytecode ? add_part(b, bytecode, bytecode->size) : 0;
}

static void add_uniform(building *b, const mote_syntax *parameter)
{
    const uint32_t *bits = mote_constant_value(&b->compiler, parameter);
    if (parameter->offset / 4 >= MOTE_MOST_UNIFORMS)
        mote_mistake(&b->compiler, parameter->token, "too many uniforms: the limit is %d",
                     MOTE_MOST_UNIFORMS);
    if (parameter->token->length >= MOTE_UNIFORM_NAME_SIZE)
        mote_mistake(&b->compiler, parameter->token, "a uniform's name may have up to %d letters",
                     MOTE_UNIFORM_NAME_SIZE - 1);
    if (b->compiler.failed)
        return;
    mote_uniform *uniform = &b->head.uniforms[parameter->offset / 4];
    memcpy(uniform->name, parameter->token->text, (size_t)parameter->token->length);
    uniform->key = mote_name_key(uniform->name);
    uniform->size = parameter->type->size;
    for (uint32_t i = 0; i < uniform->size; i++)
        uniform->initial[i] = parameter->type->base == MOTE_SL_FLOAT ? mote_float_of(bits[i])
                              : parameter->type->base == MOTE_SL_INT ? (float)(int32_t)bits[i]
                                                                     : (float)bits[i];
    b->head.uniform_count++;
}

static void add_declarations(building *b, const mote_syntax *library)
{
    for (const mote_syntax *own = b->compiler.latest; own != library; own = own->next) {
        if (mote_token_is(own->token, "Particle") || mote_token_is(own->token, "__guarded"))
            mote_mistake(&b->compiler, own->token, "the name %.*s is taken", MOTE_SPELLED(own->token));
        if (own->kind == MOTE_SYNTAX_PARAMETER)
            add_uniform(b, own);
    }
}

static uint32_t line_of(const mote_pragma *pragma)
{
    return pragma ? pragma->key.line : 0;
}

static void build(building *b, const char *text, size_t size)
{
    static const char library_text[] = MOTE_GLSL_LIBRARY, users_text[] = MOTE_GLSL_FOR_USERS;
    mote_compiler *compiler = &b->compiler;
    compiler->skips_checks = true;
    mote_compiler_add(compiler, "the library", library_text, sizeof library_text - 1);
    compiler->is_users = true;
    mote_compiler_add(compiler, "for_users.glsl", users_text, sizeof users_text - 1);
    compiler->skips_checks = false;
    const mote_syntax *library = compiler->latest;
    mote_traits traits;
    if (!mote_compiler_add(compiler, b->name, text, size) ||
        !mote_read_traits(compiler, library, b->name, &traits))
        return;
    add_declarations(b, library);
    mote_program *head = &b->head;
    add_part(b, head, sizeof *head);
    head->ending = (uint32_t)traits.ending;
    head->source = add_part(b, text, size);
    head->options = add_text(b, traits.options);
    head->partner = add_text(b, traits.partner ? traits.partner->text : NULL);
    head->classic = add_text(b, traits.classic ? traits.classic->text : NULL);
    head->options_line = line_of(traits.first_options);
    head->partner_line = line_of(traits.partner);
    head->classic_line = line_of(traits.classic);
    head->move = add_entry(b, &traits, MOTE_ENTRY_MOVE);
    head->place = add_entry(b, &traits, MOTE_ENTRY_PLACE);
    head->shade = add_entry(b, &traits, MOTE_ENTRY_SHADE);
    head->glsl = add_text(b, b->glsl.text);
    head->wgsl = add_text(b, b->wgsl.text);
    head->size = (uint32_t)b->block.length;
    head->content = 0xcbf29ce484222325ULL;
    for (size_t i = 0; i < size; i++)
        head->content = (head->content ^ (uint8_t)text[i]) * 0x100000001b3ULL;
}

mote_program *mote_program_compile(const mote_host *host, const char *name, const char *text, size_t size,
                                   mote_error *error)
{
    if (size > MOTE_LONGEST_EFFECT) {
        mote_error_set(error, MOTE_ERROR_LIMIT, "%s: an effect may have up to %d bytes, not %zu", name,
                       MOTE_LONGEST_EFFECT, size);
        return NULL;
    }
    if (memchr(text, 0, size)) {
        mote_error_set(error, MOTE_ERROR_FORMAT, "%s:1: this is not UTF-8 text", name);
        return NULL;
    }
    building b = {.name = name,
                  .block.compiler = &b.compiler,
                  .glsl = {.compiler = &b.compiler, .dialect = MOTE_DIALECT_GLSL},
                  .wgsl = {.compiler = &b.compiler, .dialect = MOTE_DIALECT_WGSL}};
    if (mote_compiler_start(&b.compiler, host, error))
        build(&b, text, size);
    mote_program *program = b.compiler.failed ? NULL : mote_alloc(host, 1, b.head.size, error);
    if (program) {
        memcpy(program, b.block.text, b.head.size);
        *program = b.head;
    }
    mote_compiler_end(&b.compiler);
    return program;
}
