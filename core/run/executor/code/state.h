/* What the files of this folder share. */
#ifndef RX_RUN_EXECUTOR_CODE_STATE_H
#define RX_RUN_EXECUTOR_CODE_STATE_H
#include "run/executor/code/emit.h"
#include "run/executor/plan/nest.h"

typedef RX_VEC(uint32_t) rx_jump_list;

typedef struct {
    rx_planner *planner;
    rx_register_homes *homes;
    RX_VEC(rx_instruction) instructions;
    RX_VEC(rx_code_stage) stages;
    /* Nests are rewritten only while both last, so that the rest of this stage is still planned. */
    uint32_t rewrites_left;
    int64_t effort_to_keep;

    /* Terms whose registers hold their values here. Each write starts a new epoch, and a term that
     * read the written memory in an earlier one is computed again. */
    RX_VEC(rx_plan_term *) computed;
    uint32_t epoch, last_writes[64]; /* the second is an epoch for each bit of memory */

    rx_plan_term *scope; /* of the step at hand */
    const rx_code_scope *scope_code;
    rx_jump_list *breaks, *continues; /* NULL outside any loop */
    double likely_work, likely_runs;  /* of all so far, and of an instruction that stands here */
    double least_work;                /* of the instructions that must run, in this loop's body */

    /* The strip. */
    const rx_plan_term *row_variable, *column_variable; /* the second is NULL outside one */
    const rx_register *mask;
    double lanes; /* at least, on average */
    uint32_t homes_used;
} rx_emitter;

/* ---- emit.c */

/* Of one run of the code that stands here. */
void rx_count_work(rx_emitter *e, double work);
/* Fills in the work and the mask, and gives the instruction's number. */
uint32_t rx_emit(rx_emitter *e, rx_instruction instruction);
rx_register *rx_new_register(rx_emitter *e, bool is_varying);
rx_code_site *rx_new_site(rx_emitter *e, rx_span span);
void rx_enter_scope(rx_emitter *e, rx_plan_term *scope);
void rx_use_memory(rx_emitter *e, rx_plan_memory *memory);

static inline bool rx_is_varying(const rx_register *value) { return value->lanes.step; }

/* ---- control.c */

/* Code that may be skipped or repeated. */
typedef struct {
    uint32_t opening, computed;
    double least_work, likely_runs;
    const rx_register *mask;
    rx_code_loop *loop;
} rx_code_region;

/* Runs where `condition` is `expected`: by a jump if it is uniform, and else under a mask. */
rx_code_region rx_open_branch(rx_emitter *e, const rx_register *condition, bool expected);
void rx_close_branch(rx_emitter *e, rx_code_region branch);
/* `loop` has all but its counter, which this makes the register of the step's variable. */
rx_code_region rx_open_loop(rx_emitter *e, const rx_plan_step *step, rx_code_loop loop);
/* `steps` is how many it takes at least. */
void rx_close_loop(rx_emitter *e, const rx_plan_step *step, rx_code_region loop, double steps);
rx_code_region rx_open_plain_loop(rx_emitter *e, const rx_plan_step *step);
void rx_close_plain_loop(rx_emitter *e, const rx_plan_step *step, rx_code_region loop);
/* Gives the variable of a loop with constant bounds a register, without any code. */
rx_code_axis rx_open_axis(rx_emitter *e, const rx_plan_step *loop);
void rx_emit_steps(rx_emitter *e, rx_plan_steps steps);

/* ---- value.c */

/* Says that the memories with these bits may have changed. */
void rx_note_writes(rx_emitter *e, uint64_t memories);
rx_register *rx_emit_term(rx_emitter *e, rx_plan_term *term);
/* Uniform or not, it has a lane for each of the strip's. */
const rx_register *rx_emit_lanes(rx_emitter *e, rx_plan_term *term);
rx_code_sum rx_emit_sum(rx_emitter *e, const rx_plan_term *index);
/* Emits the element's checks too. */
rx_code_access rx_emit_access(rx_emitter *e, const rx_plan_term *element);
const rx_code_site *rx_site_of_term(rx_emitter *e, const rx_plan_term *term);
void rx_emit_store(rx_emitter *e, const rx_plan_step *store);

/* ---- nest.c and contraction.c. Each is false if it emitted nothing, for the loop to run plainly.
 */

bool rx_emit_nest(rx_emitter *e, const rx_plan_step *loop);
bool rx_emit_contraction(rx_emitter *e, const rx_loop_nest *nest);

#endif
