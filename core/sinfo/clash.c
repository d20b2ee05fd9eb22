/* A clash in words. */
#include "sinfo/describe.h"
#include "sinfo/relate.h"

static const char *number_text(rx_context *cx, int64_t number) {
    return rx_dim_text(cx, rx_dim_int(cx, number));
}

/* `written` differs from `dim` if its symbols were filled in: "n * 2 = 8". */
static const char *dim_text(rx_context *cx, const rx_dim *written, const rx_dim *dim) {
    if (written == dim) return rx_dim_text(cx, dim);
    return rx_format(&cx->arena, "%s = %s", rx_dim_text(cx, written), rx_dim_text(cx, dim));
}

static const char *device_text(rx_context *cx, const rx_sinfo *side) {
    if (side->mesh && side->placement)
        return rx_format(&cx->arena, "\"%s\" on %s", side->placement->text,
                         side->mesh->label->text);
    return side->vdevice ? side->vdevice->label->text : NULL;
}

/* What one side has for the part, or NULL if it is unknown there. */
static const char *side_text(rx_context *cx, const rx_clash *clash, const rx_sinfo *side,
                             const rx_dim *dim) {
    switch (clash->part) {
    case RX_PART_KIND: return rx_sinfo_kind_text(side);
    case RX_PART_DTYPE: return side->dtype ? rx_dtype_text(&cx->arena, side->dtype) : NULL;
    case RX_PART_RANK: return side->rank < 0 ? NULL : number_text(cx, side->rank);
    case RX_PART_DIMENSION:
        if (dim) return dim_text(cx, side->dims[clash->axis], dim);
        if (side->dims) return rx_dims_text(cx, side->dims, (uint32_t)side->rank);
        if (!side->shape_var) return NULL;
        return side == clash->found && clash->expected->shape_var ? "another one" : "a variable";
    case RX_PART_VALUE: return dim ? dim_text(cx, side->value, dim) : NULL;
    case RX_PART_DEVICE: return device_text(cx, side);
    case RX_PART_LENGTH:
        if (side->derived) return "left open";
        return side->opaque ? NULL : number_text(cx, side->count);
    case RX_PART_PURITY: return side->pure ? "pure" : "impure";
    }
    return NULL;
}

static const char *part_text(rx_context *cx, const rx_clash *clash) {
    switch (clash->part) {
    case RX_PART_DTYPE: return "the dtype";
    case RX_PART_RANK: return "the rank";
    case RX_PART_DIMENSION:
        if (!clash->found_dim) return "the shape";
        return rx_format(&cx->arena, "dimension %s", number_text(cx, clash->axis));
    case RX_PART_VALUE: return "the scalar";
    case RX_PART_DEVICE: return clash->expected->mesh ? "the placement" : "the device";
    case RX_PART_LENGTH:
        return clash->expected->kind == RX_S_TUPLE ? "the number of fields"
                                                   : "the number of parameters";
    default: return NULL;
    }
}

const char *rx_clash_text(rx_context *cx, const rx_clash *clash, const char *expected,
                          const char *found) {
    const char *wanted = side_text(cx, clash, clash->expected, clash->expected_dim);
    const char *given = side_text(cx, clash, clash->found, clash->found_dim);
    const char *part = part_text(cx, clash), *path = clash->path;
    if (!part && !*path)
        return rx_format(&cx->arena, "%s is %s but %s is %s", expected, wanted, found, given);
    return rx_format(&cx->arena, "%s%s%s is %s in %s but %s in %s", part ? part : "",
                     part && *path ? " of " : "", path, wanted ? wanted : "unknown", expected,
                     given ? given : "unknown", found);
}
