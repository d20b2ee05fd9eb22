/* The values of a run. They are counted references, and all belong to their run, which frees what
 * is left when it closes. A new one lasts to the end of the binding that made it, unless something
 * retains it. Each maker gives NULL after a fault. */
#ifndef RX_RUN_VALUE_H
#define RX_RUN_VALUE_H
#include "ir/module.h"
#include "run/executor/executor.h"

typedef struct rx_run rx_run;
typedef struct rx_run_value rx_run_value;
typedef struct rx_frame_layout rx_frame_layout;

typedef enum {
    RX_R_ANY,     /* no value has this kind; it stands for all where one is asked for */
    RX_R_NULL,    /* the null object */
    RX_R_TENSOR,  /* .dtype, .dims, .count of them, .tensor */
    RX_R_SHAPE,   /* .dims, .count */
    RX_R_SCALAR,  /* .scalar */
    RX_R_STRING,  /* .string */
    RX_R_DTYPE,   /* .dtype */
    RX_R_TUPLE,   /* .fields, .count */
    RX_R_STORAGE, /* .storage */
    /* The kinds from here on can be called. */
    RX_R_EXTERN,   /* .string */
    RX_R_KERNEL,   /* .global */
    RX_R_FUNCTION, /* .layout; .fields are what it captured, variables and then symbols */
    RX_R_CLOSURE,  /* .fields are a callee, and the arguments that follow those of a call */
} rx_run_kind;

struct rx_run_value {
    rx_run_kind kind;
    rx_dtype dtype;
    uint32_t count;
    int64_t *dims;
    rx_run_value **fields;
    union {
        struct {
            rx_run_value *owner; /* a STORAGE */
            uint64_t elements;
            size_t offset;
            size_t origin; /* the offset from which `x.byte_offset` counts */
            bool is_fresh; /* it is there to be filled by the next kernel that gets it */
        } tensor;
        struct {
            rx_kernel_scalar scalar;
            const rx_symbol *symbol; /* whose value it is, where a function captured it */
        };
        struct {
            rx_storage storage; /* empty in a dry run */
            uint64_t size;      /* which may then be more than this machine can address */
        };
        const rx_name *string;
        const rx_global *global;
        rx_frame_layout *layout;
    };

    uint32_t references;
    uint32_t height, parts; /* of the tree of its fields, which walks may therefore recurse over */
    size_t footprint;
    rx_run_value *previous, *next, *next_temporary;
};

typedef struct {
    rx_run_value *const *items;
    uint32_t count;
} rx_run_values;

static inline rx_run_value *rx_retain(rx_run_value *value) {
    value->references++;
    return value;
}

/* `value` may be NULL. */
void rx_release_value(rx_run *run, rx_run_value *value);
void rx_release_temporaries(rx_run *run);
void rx_free_values(rx_run *run);

/* Of a kind without fields. A TENSOR or a SHAPE has room for `count` dimensions. */
rx_run_value *rx_new_value(rx_run *run, rx_run_kind kind, uint32_t count);
/* Of a kind with fields, which it retains. */
rx_run_value *rx_new_compound(rx_run *run, rx_run_kind kind, rx_run_values fields);
rx_run_value *rx_new_void(rx_run *run);
rx_run_value *rx_new_shape(rx_run *run, const int64_t *dims, uint32_t count);
rx_run_value *rx_new_scalar(rx_run *run, rx_kernel_scalar scalar);
rx_run_value *rx_new_integer(rx_run *run, rx_dtype dtype, int64_t integer);

/* With storage of its own, in which nothing is written yet. */
rx_run_value *rx_new_unwritten(rx_run *run, rx_dtype dtype, const int64_t *dims, uint32_t rank);
/* The same for a caller that writes every element of `*elements` at once. */
rx_run_value *rx_new_filled(rx_run *run, rx_dtype dtype, const int64_t *dims, uint32_t rank,
                            rx_tensor *elements);
/* It must lie within `storage`. */
rx_run_value *rx_new_view(rx_run *run, rx_run_value *storage, int64_t offset, rx_dtype dtype,
                          const int64_t *dims, uint32_t rank);
/* Over the bytes of `tensor`, which must last, and are copied before anything writes them. */
rx_run_value *rx_borrow_tensor(rx_run *run, const rx_tensor *tensor);
/* The same for each tensor in a value, which may be of another run. */
rx_run_value *rx_borrow_value(rx_run *run, const rx_run_value *value);
/* A copy that later writes do not reach. Elements that were never written are zero in it. */
rx_run_value *rx_snapshot(rx_run *run, rx_run_value *value);

static inline rx_storage *rx_storage_of(const rx_run_value *tensor) {
    return &tensor->tensor.owner->storage;
}

/* A TENSOR's elements, written or not. They move if a kernel writes to borrowed bytes. */
rx_tensor rx_elements_of(const rx_run_value *tensor);
/* The flat index of its first element that nothing wrote, or else the count of its elements. */
size_t rx_first_unwritten(const rx_run_value *tensor);
/* Whether the elements of a TENSOR, or of each in a tuple, can be read. If not, that is a fault. */
bool rx_require_written(rx_run *run, const rx_run_value *value, const char *label);
/* Of the tensors in it, or of a storage. */
uint64_t rx_value_bytes(const rx_run_value *value);

/* What is known of exactly this value. */
const rx_sinfo *rx_value_sinfo(rx_context *cx, const rx_run_value *value);

#endif
