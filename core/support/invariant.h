/* Internal invariants, checked in every build but a release. */
#ifndef RX_SUPPORT_INVARIANT_H
#define RX_SUPPORT_INVARIANT_H

/* It traps, as `assert` would give the WebAssembly module imports for its message. The sanitizers
 * and the engine both show where. */
#ifdef NDEBUG
#define RX_ASSERT(condition) ((void)sizeof(!(condition)))
#else
#define RX_ASSERT(condition) ((condition) ? (void)0 : __builtin_trap())
#endif

#endif
