/* A stretch of the text that the parser reads, in bytes. */
#ifndef RX_SUPPORT_SPAN_H
#define RX_SUPPORT_SPAN_H
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t start, end;
} rx_span;

static inline bool rx_span_is_empty(rx_span span) { return span.start == span.end; }

static inline uint32_t rx_span_length(rx_span span) { return span.end - span.start; }

static inline bool rx_span_holds(rx_span outer, rx_span inner) {
    return outer.start <= inner.start && inner.end <= outer.end;
}

static inline bool rx_spans_touch(rx_span a, rx_span b) {
    return a.start <= b.end && b.start <= a.end;
}

/* The end counts, so that a cursor just after a name is on it. */
static inline bool rx_span_touches(rx_span span, uint32_t offset) {
    return span.start <= offset && offset <= span.end;
}

static inline rx_span rx_span_join(rx_span first, rx_span last) {
    return (rx_span){first.start, last.end};
}

static inline rx_span rx_span_at(uint32_t offset) { return (rx_span){offset, offset}; }

#endif
