# Compiles the core. build.sh is the front door: it installs the tools that these rules use.
# Each flavour has its own objects, under build/<flavour>/.
MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:

CORE := $(sort $(shell find core -name '*.c'))
GLUE := $(wildcard wasm/exports/*.c)
CLANG ?= clang
CCACHE := $(shell command -v ccache)
export CCACHE_NOHASHDIR := 1

# A fused multiply-add would round differently from one machine to the next.
COMMON := -std=c11 -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Werror -Icore
WASM := -msign-ext -mnontrapping-fptoint -msimd128
SANITIZE := -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

# -O3 is up to a quarter faster, but half as large again. The loops that matter are vectorized by
# hand, and browsers unroll them. Emscripten 3.1.6 would take -Os to forbid all inlining.
release_CC := emcc -Os -finline-functions -fno-vectorize -fno-slp-vectorize -fno-unroll-loops \
	-flto -DNDEBUG $(WASM)
dev_CC := emcc -O1 $(WASM)
native_CC := $(CC) -O2 -DNDEBUG -fPIC
asan_CC := $(CC) -O0 -ffunction-sections -fdata-sections $(SANITIZE)
fuzz_CC := $(CLANG) -O1 -fsanitize=fuzzer-no-link $(SANITIZE)

# The stack lies below the data, so that an overflow traps and overwrites nothing.
STACK_BYTES := 8388608
WASM_LINK := --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB \
	-sTOTAL_STACK=$(STACK_BYTES) -Wl,--stack-first --js-library wasm/exports/imports.js
# Less inlining and a second round of Binaryen save 6 kB, and cost no time that can be measured.
release_LINK := -Oz -Wl,-mllvm,-inline-threshold=5
release_SHRINK = "$(shell em-config BINARYEN_ROOT)/bin/wasm-opt" -Oz $@ -o $@ \
	$(addprefix --enable-,simd sign-ext nontrapping-float-to-int bulk-memory mutable-globals)
dev_LINK := --profiling-funcs -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0 -Wl,--allow-undefined

# Outside LTO, or its instructions would spread to every small copy.
build/release/wasm/exports/memory.o build/dev/wasm/exports/memory.o: FILE_FLAGS := \
	-O2 -fno-lto -fno-builtin -fno-unroll-loops -fno-vectorize -mbulk-memory

# What runs seldom, or on one place of a text, is compiled for size alone.
SELDOM := $(wildcard core/verify/*.c core/ops/distributed/*.c) core/print/tree.c core/print/kernel/tree.c \
	core/api/catalogue.c core/passes/parse.c core/passes/table.c \
	$(patsubst %,core/passes/tidy/%.c,bind_symbolic_vars decompose_ops lambda_lift lambda_names) \
	$(patsubst %,core/query/%.c,cast complete cursor explain hover kernel_hover loss operators \
		pattern rename words) \
	$(patsubst %,core/check/%.c,fixes kernels/opaque kernels/text members/global_infos \
		members/python names/exposure names/habits names/resolve names/unbound release/release) \
	$(patsubst %,core/ops/nn/%.c,sampling training vision) core/equal/python.c \
	core/paste/escapes.c core/paste/notebook.c core/syntax/errors.c
# So is all of a run but the work for each element, each binding and each term of a plan.
SELDOM += $(wildcard core/api/run*.c) $(filter-out core/run/executor/simd/% \
	$(patsubst %,core/run/%.c,finite inputs/made_up interpret) \
	$(patsubst %,core/run/executor/%.c,storage plan/index plan/term plan/walk) \
	$(patsubst %,core/run/executor/machine/%.c,check contract footprint machine scalar sum transfer), \
	$(filter core/run/%,$(CORE)))
$(SELDOM:%.c=build/release/%.o): FILE_FLAGS := -Oz

ifeq ($(shell uname),Darwin)
DROP_UNUSED := -Wl,-dead_strip
else
DROP_UNUSED := -Wl,--gc-sections
endif

.PHONY: library
library: build/native/librelax.a

define flavour
build/$(1)/%.o: %.c Makefile
	@mkdir -p $$(@D)
	$(CCACHE) $$($(1)_CC) $$(FILE_FLAGS) $(COMMON) -MMD -MP -c $$< -o $$@

build/$(1)/librelax.a: $(CORE:%.c=build/$(1)/%.o)
	rm -f $$@
	$(AR) qcs $$@ $$^

build/$(1)/relax.wasm: $(CORE:%.c=build/$(1)/%.o) $(GLUE:%.c=build/$(1)/%.o)
	$$($(1)_CC) $(WASM_LINK) $$($(1)_LINK) $$^ -o $$@
	$$($(1)_SHRINK)

build/$(1)/run-example: build/$(1)/docs/examples/run.o build/$(1)/librelax.a
	$$($(1)_CC) $(DROP_UNUSED) $$^ -lm -o $$@

build/$(1)/example: build/$(1)/docs/examples/print.o build/$(1)/librelax.a
	$$($(1)_CC) $(DROP_UNUSED) $$^ -lm -o $$@
endef
$(foreach name,release dev native asan fuzz,$(eval $(call flavour,$(name))))

build/asan/%_test: build/asan/tests/core/%_test.o build/asan/librelax.a
	$(asan_CC) $(DROP_UNUSED) $^ -lm -o $@

build/asan/rebuild: build/asan/tests/rewrite/rebuild.o build/asan/librelax.a
	$(asan_CC) $(DROP_UNUSED) $^ -lm -o $@

build/fuzz/fuzzer: build/fuzz/tests/fuzz/target.o build/fuzz/tests/fuzz/mutator.o build/fuzz/librelax.a
	$(fuzz_CC) -fsanitize=fuzzer $^ -lm -o $@

# The one library that the command uses is bundled in, so that the package has no dependency.
build/wrapper.stamp: $(shell find wasm/src -name '*.ts') wasm/tsconfig.json
	@mkdir -p $(@D)
	node_modules/.bin/tsc -p wasm --noCheck
	node_modules/.bin/rolldown wasm/dist/common-items.js --file wasm/dist/common-items.js --log-level warn >/dev/null
	chmod +x wasm/dist/command/main.js
	touch $@

-include $(shell find build -name '*.d' 2>/dev/null)
