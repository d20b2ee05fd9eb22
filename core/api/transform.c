/* Running passes, and the steps as analyses. */
#include "api/handle.h"
#include "passes/pipeline.h"

/* Gives the handle once `prepare` has run on it. */
static relax_analysis *derive(relax_analysis *original, rx_answerer prepare, const void *question) {
    relax_analysis *handle = rx_new_handle(original);
    if (handle && rx_answer(handle, prepare, question).bytes) return handle;
    relax_free(handle);
    return NULL;
}

static void stand_at(relax_analysis *handle, uint32_t index) {
    handle->step = &handle->pipeline->steps.items[index];
    handle->program = handle->step->program;
    handle->before = handle->step[index ? -1 : 0].program;
    handle->member = NULL;
}

static void transform(relax_analysis *handle, rx_json *json, const void *request) {
    (void)json;
    rx_diags_rewind(handle->cx, handle->diag_count);
    /* Nothing is printed meanwhile, so that arena is free. */
    handle->pipeline = rx_run_pipeline(handle->cx, &handle->print_arena, handle->program, request);
    rx_arena_restore(&handle->print_arena, (rx_arena_mark){0});
    handle->pass_diags = &handle->pipeline->log.diags;
    handle->ok &= !handle->pipeline->log.error_count;
    stand_at(handle, handle->pipeline->steps.count - 1);
}

relax_analysis *relax_transform(relax_analysis *analysis, const char *const *passes, size_t count,
                                bool verifies) {
    /* A member that stands alone lacks its callees. */
    bool is_runnable = analysis->ok && !analysis->member;
    return derive(analysis, transform,
                  &(rx_pipeline_request){passes, count, is_runnable, verifies});
}

/* The same program with one member in each module, and without the modules that lack it. */
static const rx_program *with_only(rx_arena *arena, const rx_program *whole, const rx_name *name) {
    rx_program *program = RX_COPY(arena, whole, 1);
    memset(&program->modules, 0, sizeof program->modules);
    for (uint32_t m = 0; m < whole->modules.count; m++) {
        const rx_module *module = whole->modules.items[m];
        for (uint32_t i = 0; i < module->globals.count; i++) {
            if (module->globals.items[i]->name != name) continue;
            rx_module *part = RX_COPY(arena, module, 1);
            part->globals.items += i;
            part->globals.count = part->globals.capacity = 1;
            RX_PUSH(arena, program->modules, part);
        }
    }
    return program;
}

typedef struct {
    uint32_t index;
    const char *member;
} choice;

static void choose(relax_analysis *handle, rx_json *json, const void *question) {
    const choice *asked = question;
    (void)json;
    stand_at(handle, asked->index);
    /* A step before the one that failed is sound. */
    handle->ok = handle->shared->is_sound;
    handle->pass_diags = NULL;
    if (!asked->member) return;
    handle->member = rx_intern(handle->cx, asked->member);
    handle->program = with_only(&handle->cx->arena, handle->program, handle->member);
    handle->before = with_only(&handle->cx->arena, handle->before, handle->member);
}

relax_analysis *relax_step(relax_analysis *step, uint32_t index, const char *member) {
    if (!step->pipeline || index >= step->pipeline->steps.count) return NULL;
    return derive(step, choose, &(choice){index, member});
}
