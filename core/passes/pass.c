#include "passes/pass.h"

uint32_t rx_pass_param_count(const rx_pass *pass) {
    uint32_t count = 0;
    while (count < RX_MAX_PASS_PARAMS && pass->params[count].name) count++;
    return count;
}
