#include "check/names/habits.h"

#include "support/arena.h"

static const rx_habit habits[] = {
    {"absolute", .same = "R.abs"},
    {"amax", .same = "R.max"},
    {"amin", .same = "R.min"},
    {"arccos", .same = "R.acos"},
    {"arccosh", .same = "R.acosh"},
    {"arcsin", .same = "R.asin"},
    {"arcsinh", .same = "R.asinh"},
    {"arctan", .same = "R.atan"},
    {"arctan2", .same = "R.atan2"},
    {"arctanh", .same = "R.atanh"},
    {"bmm", .same = "R.matmul"},
    {"cast", .same = "R.astype"},
    {"cat", .same = "R.concat"},
    {"clamp", .same = "R.clip"},
    {"concatenate", .same = "R.concat"},
    {"div", .same = "R.divide"},
    {"eq", .same = "R.equal"},
    {"floor_div", .same = "R.floor_divide"},
    {"ge", .same = "R.greater_equal"},
    {"gt", .same = "R.greater"},
    {"le", .same = "R.less_equal"},
    {"leaky_relu", .same = "R.nn.leakyrelu"},
    {"lt", .same = "R.less"},
    {"mm", .same = "R.matmul"},
    {"mul", .same = "R.multiply"},
    {"ne", .same = "R.not_equal"},
    {"neg", .same = "R.negative"},
    {"permute", .same = "R.permute_dims"},
    {"pow", .same = "R.power"},
    {"ravel", .same = "R.flatten"},
    {"remainder", .same = "R.floor_mod"},
    {"sub", .same = "R.subtract"},
    {"swish", .same = "R.nn.silu"},
    {"transpose", .same = "R.permute_dims"},
    {"unsqueeze", .same = "R.expand_dims"},
    {"var", .same = "R.variance"},
    {"chunk", .advice = "`R.split` cuts a tensor into parts"},
    {"dot", .advice = "`R.matmul` multiplies vectors and matrices"},
    {"embedding", .advice = "`R.take(table, indices, axis=0)` looks rows up"},
    {"exp2", .advice = "`R.power` raises a constant 2 to a power"},
    {"expand", .advice = "`R.broadcast_to` repeats a tensor up to a shape"},
    {"expm1", .advice = "subtract 1 from `R.exp(x)`"},
    {"gather", .advice = "see `R.take`, `R.gather_elements` and `R.gather_nd`"},
    {"log10", .advice = "divide `R.log(x)` by the logarithm of 10"},
    {"log1p", .advice = "add 1 before `R.log`"},
    {"log2", .advice = "divide `R.log(x)` by the logarithm of 2"},
    {"reciprocal", .advice = "`R.divide` a constant 1 by the tensor"},
    {"swapaxes", .advice = "`R.permute_dims` takes the new order of all the axes"},
    {"view", .advice = "`R.reshape` gives a tensor another shape"},
};

const rx_habit *rx_find_habit(const char *name) {
    for (size_t i = 0; i < RX_COUNT(habits); i++)
        if (strcmp(habits[i].name, name) == 0) return &habits[i];
    return NULL;
}
