/* Spelling StructInfo in a key, so that the names of its symbols count for nothing. */
#ifndef RX_PASSES_ANALYSIS_SINFO_KEY_H
#define RX_PASSES_ANALYSIS_SINFO_KEY_H
#include "passes/analysis/key.h"
#include "sinfo/sinfo.h"

void rx_key_sinfo(rx_keys *keys, const rx_sinfo *sinfo);

#endif
