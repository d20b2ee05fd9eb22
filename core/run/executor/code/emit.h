/* From steps to instructions. */
#ifndef RX_RUN_EXECUTOR_CODE_EMIT_H
#define RX_RUN_EXECUTOR_CODE_EMIT_H
#include "run/executor/machine/code.h"
#include "run/executor/plan/step.h"

/* Where varying registers keep their lanes. One strip runs at a time, so all plans share them. They
 * are added to as needed, in the planner's arena. */
typedef RX_VEC(char *) rx_register_homes;

rx_kernel_code rx_emit_kernel(rx_planner *planner, rx_register_homes *homes, rx_plan_steps steps);

#endif
