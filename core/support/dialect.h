/* The TVM releases whose spelling we can print. Every older spelling is read too. */
#ifndef RX_SUPPORT_DIALECT_H
#define RX_SUPPORT_DIALECT_H
#include <stdbool.h>

typedef enum { RX_TVM_0_25, RX_TVM_0_26, RX_TVM_0_27, RX_DIALECT_COUNT } rx_dialect;

static inline const char *rx_dialect_name(rx_dialect dialect) {
    static const char *const names[RX_DIALECT_COUNT] = {"0.25", "0.26", "0.27"};
    return names[dialect];
}

/* A set of them, with a bit for each. */
typedef unsigned rx_releases;

enum {
    RX_NO_TVM = 0,
    RX_EVERY_TVM = (1 << RX_DIALECT_COUNT) - 1,
    RX_UP_TO_TVM_0_25 = 1 << RX_TVM_0_25,
    RX_FROM_TVM_0_26 = RX_EVERY_TVM & RX_EVERY_TVM << RX_TVM_0_26,
    RX_FROM_TVM_0_27 = RX_EVERY_TVM & RX_EVERY_TVM << RX_TVM_0_27,
};

static inline rx_releases rx_only_release(rx_dialect dialect) { return 1U << dialect; }
static inline rx_releases rx_releases_from(rx_dialect dialect) {
    return RX_EVERY_TVM & RX_EVERY_TVM << dialect;
}
static inline bool rx_releases_have(rx_releases releases, rx_dialect dialect) {
    return releases >> dialect & 1;
}
/* `releases` is not empty. */
static inline rx_dialect rx_oldest_release(rx_releases releases) {
    return (rx_dialect)__builtin_ctz(releases);
}

#endif
