/* Statements and declarations. A resource's @binding is its number in GL, where each kind counts for itself;
 * web/src/wgsl.ts numbers those that a variant uses. */
#include "generate/wgsl.h"

static void add_local(wgsl_scope *scope, const mote_syntax *variable)
{
    if (scope->local_count == WGSL_MOST_LOCALS)
        mote_mistake(scope->out->compiler, variable->token, "too many variables");
    else
        scope->locals[scope->local_count++] = variable;
}

static void print_local(wgsl_scope *scope, const mote_syntax *variable)
{
    mote_print(scope->out, "var %.*s_%s", MOTE_SPELLED(variable->token), variable->a ? "=" : ":");
    if (variable->a)
        wgsl_print_value(scope, variable->a);
    else
        mote_print_type(scope->out, variable->type);
    mote_print(scope->out, ";");
    add_local(scope, variable);
}

static void print_statement(wgsl_scope *scope, const mote_syntax *statement);

static void print_block(wgsl_scope *scope, const mote_syntax *block)
{
    const uint32_t outer_count = scope->local_count;
    mote_print(scope->out, "{");
    if (block->kind != MOTE_SYNTAX_BLOCK)
        print_statement(scope, block);
    else
        for (const mote_syntax *statement = block->a; statement; statement = statement->next)
            print_statement(scope, statement);
    mote_print(scope->out, "}");
    scope->local_count = outer_count;
}

static void print_loop(wgsl_scope *scope, const mote_syntax *loop)
{
    mote_print(scope->out, "for(;");
    wgsl_print_value(scope, loop->a);
    mote_print(scope->out, ";");
    if (loop->c && loop->c->a->next)
        mote_mistake(scope->out->compiler, loop->token, "in WGSL a loop has one step");
    if (loop->c)
        wgsl_print_action(scope, loop->c->a);
    mote_print(scope->out, ")");
    print_block(scope, loop->b);
}

static void print_statement(wgsl_scope *scope, const mote_syntax *statement)
{
    switch (statement->kind) {
    case MOTE_SYNTAX_BLOCK: print_block(scope, statement); break;
    case MOTE_SYNTAX_SEQUENCE:
        for (const mote_syntax *item = statement->a; item; item = item->next)
            print_statement(scope, item);
        break;
    case MOTE_SYNTAX_VARIABLE: print_local(scope, statement); break;
    case MOTE_SYNTAX_IF:
        mote_print(scope->out, "if ");
        wgsl_print_value(scope, statement->a);
        print_block(scope, statement->b);
        mote_print(scope->out, statement->c ? "else" : "");
        if (statement->c)
            print_block(scope, statement->c);
        break;
    case MOTE_SYNTAX_LOOP: print_loop(scope, statement); break;
    case MOTE_SYNTAX_BREAK:
    case MOTE_SYNTAX_CONTINUE:
    case MOTE_SYNTAX_DISCARD:
    case MOTE_SYNTAX_RETURN:
        mote_print(scope->out, statement->a ? "%.*s " : "%.*s", MOTE_SPELLED(statement->token));
        if (statement->a)
            wgsl_print_value(scope, statement->a);
        mote_print(scope->out, ";");
        break;
    default: wgsl_print_action(scope, statement); mote_print(scope->out, ";");
    }
}

/* Whether any of a list of statements or expressions may assign to the variable. */
static bool may_change(const wgsl_scope *scope, const mote_syntax *syntax, const mote_token *name)
{
    for (; syntax; syntax = syntax->next) {
        const bool assigns = syntax->kind == MOTE_SYNTAX_ASSIGN || mote_token_is(syntax->token, "++") ||
                             mote_token_is(syntax->token, "--");
        if (assigns && syntax->kind != MOTE_SYNTAX_SEQUENCE && mote_same_name(wgsl_root(syntax->a), name))
            return true;
        const mote_syntax *function = syntax->kind == MOTE_SYNTAX_CALL ? wgsl_function(scope, syntax) : NULL;
        for (const mote_syntax *parameter = function ? function->a : NULL, *argument = syntax->a;
             parameter && argument; parameter = parameter->next, argument = argument->next)
            if (parameter->writes && mote_same_name(wgsl_root(argument), name))
                return true;
        if (may_change(scope, syntax->a, name) || may_change(scope, syntax->b, name) ||
            may_change(scope, syntax->c, name))
            return true;
    }
    return false;
}

static void print_texture_type(mote_printer *out, const mote_sl_type *image)
{
    mote_print(out, "texture_2d<");
    mote_print_type(out, image->members->type->element);
    mote_print(out, ">");
}

static void print_parameter(mote_printer *out, const mote_syntax *parameter)
{
    mote_print(out, parameter->writes ? "%.*s_:ptr<function," : "%.*s_:", MOTE_SPELLED(parameter->token));
    if (wgsl_is_image(parameter->type)) {
        print_texture_type(out, parameter->type);
        mote_print(out, ",%.*s_sampler:sampler", MOTE_SPELLED(parameter->token));
    } else {
        mote_print_type(out, parameter->type);
    }
    mote_print(out, "%s%s", parameter->writes ? ">" : "", parameter->next ? "," : "");
}

static void print_function(wgsl_scope *scope, const mote_syntax *function)
{
    char name[GENERATED_NAME_SIZE];
    generate_name(function, name);
    mote_print(scope->out, "fn %s_(", name);
    for (const mote_syntax *parameter = function->a; parameter; parameter = parameter->next) {
        print_parameter(scope->out, parameter);
        add_local(scope, parameter);
    }
    mote_print(scope->out, function->type->size ? ")->" : ")");
    if (function->type->size)
        mote_print_type(scope->out, function->type);
    /* Parameters are constants, so one that changes is copied, in a block of its own. */
    bool copies = false;
    for (const mote_syntax *parameter = function->a; parameter; parameter = parameter->next)
        if (!parameter->writes && may_change(scope, function->b, parameter->token)) {
            mote_print(scope->out, "%svar %.*s_=%.*s_;", copies ? "" : "{{", MOTE_SPELLED(parameter->token),
                       MOTE_SPELLED(parameter->token));
            copies = true;
        }
    print_block(scope, function->b);
    mote_print(scope->out, copies ? "}}\n" : "\n");
}

/* Laid out as std140, and so as the struct in C. */
static void print_struct(mote_printer *out, const mote_sl_type *type)
{
    mote_print(out, "struct %s{@align(16)", type->name);
    for (const mote_syntax *member = type->members; member; member = member->next) {
        mote_print(out, "%.*s_:", MOTE_SPELLED(member->token));
        mote_print_type(out, member->type);
        mote_print(out, member->next ? "," : "}\n");
    }
}

/* The number after `key =` in its layout. */
static uint32_t layout_number(const mote_syntax *global, const char *key, uint32_t otherwise)
{
    for (const mote_token *token = global->first; token < global->token; token++)
        if (mote_token_is(token, key))
            return token[2].bits;
    return otherwise;
}

static void print_image(mote_printer *out, const mote_syntax *image)
{
    if (wgsl_has_word(image, "writeonly")) {
        const char *format = wgsl_has_word(image, "rgba8")     ? "rgba8unorm"
                             : wgsl_has_word(image, "rgba16f") ? "rgba16float"
                                                               : "rgba32uint";
        mote_print(out, "@binding(0)var %.*s_:texture_storage_2d<%s,write>;\n", MOTE_SPELLED(image->token),
                   format);
        return;
    }
    uint32_t unit = 0;
    for (const mote_syntax *earlier = image->next; earlier; earlier = earlier->next)
        unit += generate_is_sampler(earlier);
    mote_print(out, "@binding(%u)var %.*s_sampler:sampler;\n", unit, MOTE_SPELLED(image->token));
    mote_print(out, "@binding(%u)var %.*s_:", unit, MOTE_SPELLED(image->token));
    print_texture_type(out, image->type);
    mote_print(out, ";\n");
}

bool generate_is_sampler(const mote_syntax *declaration)
{
    return declaration->kind == MOTE_SYNTAX_GLOBAL && declaration->type && wgsl_is_image(declaration->type) &&
           !wgsl_has_word(declaration, "writeonly");
}

static void print_global(wgsl_scope *scope, const mote_syntax *global)
{
    mote_printer *out = scope->out;
    const char *space = wgsl_has_word(global, "uniform")    ? "uniform"
                        : wgsl_has_word(global, "readonly") ? "storage"
                        : wgsl_has_word(global, "buffer")   ? "storage,read_write"
                        : wgsl_has_word(global, "shared")   ? "workgroup"
                                                            : "private";
    if (wgsl_has_word(global, "uniform") || wgsl_has_word(global, "buffer"))
        mote_print(out, "@binding(%u)", layout_number(global, "binding", 0));
    mote_print(out, global->is_const ? "const " : "var<%s>", space);
    mote_print(out, "%.*s_:%s%s", MOTE_SPELLED(global->token), global->is_array ? "array<" : "",
               wgsl_is_atomic(global) ? "atomic<" : "");
    mote_print_type(out, global->type);
    mote_print(out, "%s%s", wgsl_is_atomic(global) ? ">" : "", global->b ? "," : "");
    if (global->b)
        wgsl_print_value(scope, global->b);
    mote_print(out, "%s%s", global->is_array ? ">" : "", global->a ? " =" : "");
    if (global->a)
        wgsl_print_value(scope, global->a);
    mote_print(out, ";\n");
}

enum { MOST_PORTS = 16 };

/* The inputs or the outputs in main's file, in order, and then NULL. */
static void list_ports(const mote_syntax *main, const char *direction, const mote_syntax *ports[MOST_PORTS])
{
    uint32_t count = 0;
    for (const mote_syntax *found = main; found && found->token->file == main->token->file;
         found = found->next)
        if (found->kind == MOTE_SYNTAX_GLOBAL && wgsl_has_word(found, direction) && count < MOST_PORTS - 1) {
            for (uint32_t i = count++; i; i--)
                ports[i] = ports[i - 1];
            ports[0] = found;
        }
    ports[count] = NULL;
}

static void print_ports(mote_printer *out, const mote_syntax *const *ports)
{
    for (uint32_t i = 0; ports[i]; i++) {
        mote_print(out, "@location(%u)%sport%u:", i,
                   wgsl_has_word(ports[i], "centroid") ? "@interpolate(perspective,centroid)" : "", i);
        mote_print_type(out, ports[i]->type);
        mote_print(out, ",");
    }
}

static const char compute_entry[] = "@compute@workgroup_size(gl_WorkGroupSize_.x,gl_WorkGroupSize_.y)"
                                    "fn entry(@builtin(local_invocation_index)index:u32,"
                                    "@builtin(local_invocation_id)own:vec3u,"
                                    "@builtin(global_invocation_id)id:vec3u,"
                                    "@builtin(workgroup_id)group:vec3u,"
                                    "@builtin(num_workgroups)groups:vec3u){"
                                    "gl_LocalInvocationIndex_=index;gl_LocalInvocationID_=own;"
                                    "gl_GlobalInvocationID_=id;gl_WorkGroupID_=group;"
                                    "gl_NumWorkGroups_=groups;main_();}\n";

/* GLSL's inputs and outputs are globals, and WGSL's are those of a function, which here calls main. */
static void print_entry(mote_printer *out, const mote_syntax *main)
{
    const mote_syntax *inputs[MOST_PORTS], *outputs[MOST_PORTS];
    list_ports(main, "in", inputs);
    list_ports(main, "out", outputs);
    if (!*outputs) {
        mote_print(out, "%s", compute_entry);
        return;
    }
    const bool is_vertex = wgsl_has_word(main, "gl_Position"),
               sets_depth = wgsl_has_word(main, "gl_FragDepth");
    mote_print(out, "struct Outputs{");
    print_ports(out, outputs);
    mote_print(out, sets_depth ? "@builtin(frag_depth)depth:f32" : "");
    mote_print(out, is_vertex ? "@builtin(position)at:vec4f}\n@vertex fn entry(" : "}\n@fragment fn entry(");
    print_ports(out, inputs);
    mote_print(out,
               is_vertex ? "@builtin(vertex_index)nth:u32)->Outputs{gl_VertexID_=i32(nth);" : ")->Outputs{");
    for (uint32_t i = 0; inputs[i]; i++)
        mote_print(out, "%.*s_=port%u;", MOTE_SPELLED(inputs[i]->token), i);
    mote_print(out, "main_();return Outputs(");
    for (uint32_t i = 0; outputs[i]; i++)
        mote_print(out, "%.*s_,", MOTE_SPELLED(outputs[i]->token));
    mote_print(out, "%s);}\n", is_vertex ? "from_gl_clip(gl_Position_)" : sets_depth ? "gl_FragDepth_" : "");
}

void generate_wgsl(mote_printer *out, const mote_syntax *declaration)
{
    wgsl_scope scope = {.out = out, .declaration = declaration};
    out->dialect = MOTE_DIALECT_WGSL;
    if (declaration->kind == MOTE_SYNTAX_STRUCT) {
        print_struct(out, declaration->type);
    } else if (declaration->kind == MOTE_SYNTAX_FUNCTION) {
        if (declaration->b)
            print_function(&scope, declaration);
        if (mote_token_is(declaration->token, "main"))
            print_entry(out, declaration);
    } else if (!declaration->type) {
        mote_print(out, "const gl_WorkGroupSize_=vec3u(%u,%u,1);\n",
                   layout_number(declaration, "local_size_x", 1),
                   layout_number(declaration, "local_size_y", 1));
    } else if (wgsl_is_image(declaration->type)) {
        print_image(out, declaration);
    } else {
        print_global(&scope, declaration);
    }
}
