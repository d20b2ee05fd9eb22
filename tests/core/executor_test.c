/* The executor's contract: arguments, faults, budgets, and which kernels are cheap. */
#include <stdlib.h>

#include "kernel_fixture.h"

static void fill(const rx_kernel_argument *tensor) {
    for (size_t i = 0; i < element_count(tensor); i++) set_element(tensor, i, (double)(i % 100));
}

/* The last argument is the output. Each other counts up from 0, modulo 100. */
static void prepare(const char *text) {

    if (!read_kernel(text)) abort();
    add_declared_tensors();
    for (uint32_t i = 0; i + 1 < argument_count; i++) fill(&arguments[i]);
    if (argument_count) arguments[argument_count - 1].is_output = true;
}

static rx_kernel_outcome run(const char *text) {
    prepare(text);
    return execute();
}

static double value_at(uint32_t argument, size_t index) {
    return rx_load_real(arguments[argument].dtype, element_of(&arguments[argument], index));
}

static double output(size_t index) { return value_at(argument_count - 1, index); }

/* "message | loops | the first line of its span" */
static const char *told(rx_kernel_outcome outcome, rx_kernel_status status) {
    if (!EXPECT(outcome.status == status)) return outcome.message ? outcome.message : "no fault";
    const char *start = kernel_text + (outcome.span.start - strlen(KERNEL_DECORATOR));
    size_t length = strcspn(start, "\n"), most = outcome.span.end - outcome.span.start;
    return rx_format(&work, "%s | %s | %.*s", outcome.message, outcome.loops ? outcome.loops : "-",
                     (int)(length < most ? length : most), start);
}

static void test_index_out_of_range(void) {
    rx_kernel_outcome outcome = run("def f(A: T.Buffer((40, 50)), B: T.Buffer((40, 50))):\n"
                                    "    for i, j in T.grid(40, 50):\n"
                                    "        B[i, j] = A[i, j] + A[i + 1, j]\n");
    EXPECT_TEXT(told(outcome, RX_KERNEL_INDEX_OUT_OF_RANGE),
                "index 40 is out of range for axis 0 of `A`, whose extent is 40 | i = 39, j = 0 | "
                "A[i + 1, j]");
    EXPECT(outcome.argument == 0 && outcome.axis == 0 && outcome.index == 40 &&
           outcome.extent == 40);

    outcome =
        run("def f(I: T.Buffer((6, 30), 'int32'), A: T.Buffer((77,)), B: T.Buffer((6, 30))):\n"
            "    for f in range(180):\n"
            "        B[f // 30, f % 30] = A[I[f // 30, f % 30]]\n");
    EXPECT_TEXT(told(outcome, RX_KERNEL_INDEX_OUT_OF_RANGE),
                "index 77 is out of range for axis 0 of `A`, whose extent is 77 | f = 77 | A[I[f "
                "// 30, f % 30]]");

    outcome = run("def f(A: T.Buffer((4,)), B: T.Buffer((8,))):\n"
                  "    V = T.decl_buffer((8,), data=A.data)\n"
                  "    for i in range(8):\n"
                  "        B[i] = V[i]\n");
    EXPECT_TEXT(told(outcome, RX_KERNEL_INDEX_OUT_OF_RANGE),
                "`V` reaches element 4 of the memory behind it, which has 4 | i = 4 | V[i]");
}

static void test_unwritten_elements(void) {
    EXPECT_TEXT(told(run("def f(A: T.Buffer((32, 32)), C: T.Buffer((32, 32))):\n"
                         "    for i, j in T.grid(32, 31):\n"
                         "        C[i, j] = T.float32(0)\n"
                         "    for i, j, k in T.grid(32, 32, 32):\n"
                         "        C[i, j] = C[i, j] + A[i, k] * A[k, j]\n"),
                     RX_KERNEL_UNWRITTEN_READ),
                "`C[0, 31]` is read, but nothing has written it | i = 0, j = 31, k = 0 | C[i, j]");
    EXPECT_TEXT(told(run("def f(B: T.Buffer((3,))):\n"
                         "    for i in range(3):\n"
                         "        t = T.alloc_buffer((2,))\n"
                         "        if i < 2:\n"
                         "            t[1] = T.float32(1)\n"
                         "        B[i] = t[1]\n"),
                     RX_KERNEL_UNWRITTEN_READ),
                "`t[1]` is read, but nothing has written it | i = 2 | t[1]");
    EXPECT_TEXT(told(run("def f(B: T.Buffer((3, 4))):\n"
                         "    for i, j in T.grid(3, 4):\n"
                         "        if i + j < 4:\n"
                         "            B[i, j] = T.float32(1)\n"),
                     RX_KERNEL_UNWRITTEN_OUTPUT),
                "the kernel leaves `B[1, 3]` of its output unwritten | - | B: T.Buffer((3, 4))");
}

static void test_failed_checks(void) {
    EXPECT_TEXT(told(run("def f(A: T.Buffer((64,), 'int32'), B: T.Buffer((64,), 'int32')):\n"
                         "    for i in range(64):\n"
                         "        B[i] = 7 // (A[i] - 9)\n"),
                     RX_KERNEL_ZERO_DIVISOR),
                "an integer is divided by zero | i = 9 | 7 // (A[i] - 9)");
    EXPECT_TEXT(told(run("def f(A: T.Buffer((64,), 'int32'), B: T.Buffer((64,), 'int32')):\n"
                         "    for i in range(64):\n"
                         "        assert A[i] < 50, 'too large'\n"
                         "        B[i] = 0\n"),
                     RX_KERNEL_FAILED_ASSERTION),
                "the assertion fails: too large | i = 50 | assert A[i] < 50, 'too large'");
}

static void test_refusals(void) {
    EXPECT_TEXT(told(run("def f(B: T.Buffer((1,))):\n"
                         "    B[0] = T.call_extern('float32', 'rand')\n"),
                     RX_KERNEL_CANNOT_RUN),
                "`T.call_extern` cannot be run | - | T.call_extern('float32', 'rand')");
    const char *threads = "def f(A: T.Buffer((8,)), B: T.Buffer((8,))):\n"
                          "    S = T.alloc_buffer((8,), scope='shared')\n"
                          "    for t in T.thread_binding(8, thread='threadIdx.x'):\n"
                          "        S[t] = A[t]\n"
                          "        %s\n";
    EXPECT(run(rx_format(&work, threads, "B[t] = S[t]")).status == RX_KERNEL_FINISHED);
    EXPECT(strstr(told(run(rx_format(&work, threads, "B[t] = S[7 - t]")), RX_KERNEL_CANNOT_RUN),
                  "the threads of `threadIdx.x` exchange values through `S`"));
    EXPECT(strstr(
        told(run(rx_format(&work, threads, "T.tvm_storage_sync('shared')")), RX_KERNEL_CANNOT_RUN),
        "makes threads wait for one another"));
}

static void add_integer(int64_t value) {
    arguments[argument_count++] = (rx_kernel_argument){.scalar = {RX_INT64, .integer = value}};
}

static rx_kernel_outcome run_sized(int64_t input, int64_t result, int64_t factor) {
    while (argument_count) rx_storage_free(&budget, &storages[--argument_count]);
    fill(add_tensor(RX_FLOAT32, 1, &input));
    add_tensor(RX_FLOAT32, 1, &result)->is_output = true;
    add_integer(factor);
    return execute();
}

static void test_sizes_and_scalars(void) {
    read_kernel("def f(a: T.handle, b: T.handle, k: T.int8) -> T.int32:\n"
                "    n = T.int32()\n"
                "    A = T.match_buffer(a, (n,))\n"
                "    B = T.match_buffer(b, (2 * n,))\n"
                "    for i in range(2 * n):\n"
                "        B[i] = A[i // 2] * T.Cast('float32', k)\n"
                "    return n + 1\n");
    for (int64_t n = 0; n < 3000; n += 1 + n / 50) {
        rx_kernel_outcome outcome = run_sized(n, 2 * n, -3);
        EXPECT(outcome.result.dtype == RX_INT32 && outcome.result.integer == n + 1);
        EXPECT(!n || value_at(1, (size_t)(2 * n - 1)) == (double)((n - 1) % 100 * -3));
    }
    rx_kernel_outcome outcome = run_sized(3, 7, 1);
    EXPECT(outcome.status == RX_KERNEL_BAD_ARGUMENT && outcome.argument == 1);
    EXPECT_TEXT(outcome.message, "`B` has extent 6 on axis 0, but is given a tensor with 7");
    EXPECT_TEXT(run_sized(3, 6, 300).message, "`k` is given 300, which int8 cannot hold");
    EXPECT(run_sized(3, 6, 2).status == RX_KERNEL_FINISHED);
    arguments[2].scalar = (rx_kernel_scalar){RX_FLOAT32, .real = 2};
    EXPECT_TEXT(execute().message, "`k` takes an integer, but is given a float");
    arguments[2] = arguments[0];
    EXPECT_TEXT(execute().message, "`k` takes a scalar, but is given a tensor");
    arguments[2] = (rx_kernel_argument){.scalar = {RX_INT64, .integer = 2}};
    arguments[0].rank = 0;
    EXPECT_TEXT(execute().message, "`A` has rank 1, but is given a tensor of rank 0");
    arguments[0].dtype = RX_INT32;
    EXPECT_TEXT(execute().message, "`A` holds float32, but is given a tensor of int32");
    EXPECT_TEXT(rx_execute_kernel(&executor, kernel, arguments, 2).message,
                "this kernel takes 3 arguments, but is given 2");
}

static void test_strides_and_threads(void) {
    EXPECT(run("def f(a: T.handle, b: T.handle):\n"
               "    A = T.match_buffer(a, (4, 4), strides=('s0', 's1'), offset_factor=1)\n"
               "    B = T.match_buffer(b, (4,))\n"
               "    t = T.env_thread('threadIdx.x')\n"
               "    with T.launch_thread(t, 4):\n"
               "        B[t] = T.float32(0)\n"
               "        with T.launch_thread(t, 3):\n"
               "            F = T.decl_buffer((16,), data=A.data)\n"
               "            B[t] = B[t] + F[t * A.strides[0] + A.elem_offset + 1]\n")
               .status == RX_KERNEL_FINISHED);
    EXPECT(output(2) == 9 && output(3) == 0);
    EXPECT_TEXT(run("def f(A: T.Buffer((4, 4), strides=(8, 1))):\n    A[0, 0] = 0.0\n").message,
                "`A` has stride 8 on axis 0, but is given a tensor with 4");
}

static void test_views_of_one_storage(void) {
    prepare("def f(A: T.Buffer((64,)), B: T.Buffer((64,))):\n"
            "    for i in range(64):\n"
            "        B[i] = A[i] + T.float32(1)\n");
    rx_storage *storage = add_tensor(RX_FLOAT32, 1, (int64_t[]){200})->storage;
    rx_kernel_argument views[] = {arguments[0], arguments[1]};
    views[1].storage = storage, views[1].offset = 100 * sizeof(float);
    EXPECT(rx_execute_kernel(&executor, kernel, views, 2).status == RX_KERNEL_FINISHED);

    views[0].storage = storage, views[0].offset = 110 * sizeof(float), views[1].offset = 0;
    EXPECT_TEXT(rx_execute_kernel(&executor, kernel, views, 2).message,
                "`A[54]` is read, but nothing has written it");

    /* Each iteration reads what the one before it wrote. */
    views[0].offset = 100 * sizeof(float), views[1].offset = 101 * sizeof(float);
    EXPECT(rx_execute_kernel(&executor, kernel, views, 2).status == RX_KERNEL_FINISHED);
    EXPECT(value_at(2, 164) == 65);

    EXPECT(rx_storage_forget(&budget, storage, 120 * sizeof(float), 121 * sizeof(float)));
    views[1].offset = 0;
    EXPECT_TEXT(rx_execute_kernel(&executor, kernel, views, 2).loops, "i = 20");
}

static void test_borrowed_bytes_stay(void) {
    static const float constant[] = {1, 2};
    prepare("def f(A: T.Buffer((2,))):\n"
            "    A[0] = A[1]\n");
    rx_storage_free(&budget, &storages[0]);
    storages[0] = rx_storage_borrow(constant, sizeof constant);
    EXPECT(execute().status == RX_KERNEL_FINISHED && output(0) == 2 && constant[0] == 1);
}

static bool cancel_at_third(void *state, uint64_t spent) { return spent && ++*(int *)state < 3; }

static void test_budgets(void) {
    EXPECT_TEXT(told(run("def f(B: T.Buffer((1,), 'int64')):\n"
                         "    for i in range(T.int64(4611686018427387904)):\n"
                         "        B[0] = i\n"),
                     RX_KERNEL_OUT_OF_WORK),
                "this loop needs more work than is left | - | for i in "
                "range(T.int64(4611686018427387904))");
    EXPECT(budget.work < RX_WORK_PER_REPORT);
    EXPECT(strstr(told(run("def f(B: T.Buffer((1,))):\n"
                           "    H = T.alloc_buffer((1000000, 1000000))\n"
                           "    H[0, 0] = T.float32(1)\n"
                           "    B[0] = H[0, 0]\n"),
                       RX_KERNEL_OUT_OF_MEMORY),
                  "`H` needs 4000000000000 bytes"));

    prepare("def f(A: T.Buffer((1,)), B: T.Buffer((1,))):\n"
            "    while A[0] < T.float32(1):\n"
            "        B[0] = T.sin(A[0])\n");
    budget.work_limit = 1000000;
    EXPECT(execute().status == RX_KERNEL_OUT_OF_WORK && budget.work < 1001000);
    int reports = 0;
    budget = (rx_budget){UINT64_MAX, budget.memory_limit, cancel_at_third, &reports,
                         .memory = budget.memory};
    EXPECT(execute().status == RX_KERNEL_CANCELLED && reports == 3);
}

static void test_memory_lives_while_used(void) {
    rx_buffer text = {.arena = &work};
    rx_write(&text, "def f(t0: T.Buffer((1024,)), t20: T.Buffer((1024,))):\n");
    for (int i = 1; i < 20; i++) rx_write_format(&text, "    t%d = T.alloc_buffer((1024,))\n", i);
    for (int i = 0; i < 20; i++)
        rx_write_format(&text, "    for i in range(1024):\n        t%d[i] = t%d[i] + 1.0\n", i + 1,
                        i);
    EXPECT(run(rx_buffer_text(&text)).status == RX_KERNEL_FINISHED && output(5) == 25);
    EXPECT(budget.peak_memory == 4 * 1024 * sizeof(float));
}

static void test_deep_nests(void) {
    rx_buffer text = {.arena = &work};
    rx_write(&text, "def f(B: T.Buffer((1,), 'int32')):\n    B[0] = 0\n");
    for (int i = 1; i <= 200; i++)
        rx_write_format(&text, "%*sfor i%d in range(%d):\n", 4 * i, "", i, i % 20 ? 1 : 2);
    rx_write_format(&text, "%*sB[0] = B[0] + i200\n", 4 * 201, "");
    EXPECT(run(rx_buffer_text(&text)).status == RX_KERNEL_FINISHED && output(0) == 512);
}

/* The value of an expression in `x`, which is 0, and `y`, which is 1, as int32s read from memory.
 */
static double computed(const char *dtype, const char *expression) {
    rx_kernel_outcome outcome =
        run(rx_format(&work,
                      "def f(A: T.Buffer((2,), 'int32'), B: T.Buffer((1,), '%s')):\n"
                      "    x: T.let[T.int32] = A[0]\n    y: T.let[T.int32] = A[1]\n    B[0] = %s\n",
                      dtype, expression));
    return EXPECT(outcome.status == RX_KERNEL_FINISHED) ? output(0) : -1;
}

static void test_arithmetic(void) {
    EXPECT(computed("int32", "(x - 7) // 2 * 10 + (x - 7) % 2") == -39);
    EXPECT(computed("int32", "T.truncdiv(x - 7, 2) * 10 + T.truncmod(x - 7, 2)") == -31);
    EXPECT(computed("int32", "(x - 2147483647 - 1) // (x - 1)") == -2147483648.0);
    EXPECT(computed("int8", "T.Cast('int8', y + 99) * T.int8(3)") == 44);
    EXPECT(computed("int32", "T.clz(y + 4) * 100 + T.popcount(x - 1)") == 2932);
    EXPECT(computed("int32", "~y") == -2);
    EXPECT(computed("float32", "T.Cast('float32', T.Cast('uint64', x - 1))") == 0x1p64);
    EXPECT(computed("float32", "T.reinterpret('float32', y << 30)") == 2);
    EXPECT(computed("float16", "T.Cast('float16', x + 2048) + T.float16(1) + T.float16(1)") ==
           2048);
    EXPECT(computed("bfloat16", "T.Cast('bfloat16', x + 257)") == 256);
    EXPECT(computed("float8_e4m3fn", "T.Cast('float8_e4m3fn', T.Cast('float32', x + 19))") == 20);
    EXPECT(computed("float32", "T.round(T.Cast('float32', y) * 2.5)") == 2);
    EXPECT(computed("float32",
                    "T.pow(T.Cast('float32', y + 1), 3.0) + T.sigmoid(T.Cast('float32', x))") ==
           8.5);
    EXPECT(computed("float32",
                    "T.rsqrt(T.Cast('float32', y + 3)) + T.exp10(T.Cast('float32', y))") == 10.5);
    EXPECT(computed("bool", "T.isnan(T.log(T.Cast('float32', x - 1)))") == 1);
}

/* The last element of each row of 65 is the first of the next, which must have the last word. */
static void test_overlapping_stores(void) {
    EXPECT(run("def f(A: T.Buffer((1,)), B: T.Buffer((8, 513, 4))):\n"
               "    for n, i, j in T.grid(8, 8, 65):\n"
               "        B[n, i * 64 + j, j % 4] = T.Cast('float32', j)\n")
               .status == RX_KERNEL_UNWRITTEN_OUTPUT);
    EXPECT(output(64 * 4) == 0 && output(512 * 4) == 64);
}

/* In 8 tiles of 4, the two lanes past a row of 30 lie on the start of the next row. */
static void test_lanes_past_a_row(void) {
    prepare("def f(B: T.Buffer((9, 30))):\n"
            "    for i, j, k in T.grid(8, 8, 4):\n"
            "        if j * 4 + k < 30:\n"
            "            B[7 - i, j * 4 + k] += T.float32(1)\n");
    fill(&arguments[0]);
    EXPECT(execute().status == RX_KERNEL_FINISHED && output(30) == 31 && output(61) == 62);
}

static void test_vector_buffers(void) {
    EXPECT(run("def f(A: T.Buffer((8,)), B: T.Buffer((8,))):\n"
               "    V = T.decl_buffer((2,), 'float32x4', data=A.data)\n"
               "    for i in range(2):\n"
               "        v: T.let[T.float32x4] = V[1 - i] * T.Broadcast(T.float32(2), 4)\n"
               "        B[i * 4:i * 4 + 4] = v\n")
               .status == RX_KERNEL_FINISHED);
    EXPECT(output(1) == 10 && output(6) == 4);
}

/* Work stands for time, so a kernel that falls off its fast path shows here on any machine. */
static void expect_cheap(double iterations, double most_work_each, const char *text) {
    EXPECT(run(text).status == RX_KERNEL_FINISHED);
    budget.work = 0, budget.next_check = 0;
    EXPECT(execute().status == RX_KERNEL_FINISHED);
    if (!EXPECT((double)budget.work < most_work_each * iterations))
        (void)fprintf(stderr, "%g each for\n%s", (double)budget.work / iterations, text);
}

static void test_fast_paths(void) {
    const char *tiled = "def f(A: T.Buffer((60, 60)), C: T.Buffer((60, 60))):\n"
                        "    for f, k0, i1, k1, j1 in T.grid(4, 15, 32, 4, 32):\n"
                        "        with T.sblock('C'):\n"
                        "            i = T.axis.spatial(60, f // 2 * 32 + i1)\n"
                        "            j = T.axis.spatial(60, f % 2 * 32 + j1)\n"
                        "            k = T.axis.reduce(60, k0 * 4 + k1)\n"
                        "            T.where(f // 2 * 32 + i1 < 60 and f % 2 * 32 + j1 < 60)\n"
                        "            with T.init():\n"
                        "                C[i, j] = T.float32(0)\n"
                        "            C[i, j] = C[i, j] + A[i, k] * A[j, k]\n";
    expect_cheap(60 * 60 * 60, 0.1, tiled);
    EXPECT(execute().operations == 2 * 60 * 60 * 60);
    expect_cheap(
        16 * 16 * 16 * 24, 0.15,
        "def f(X: T.Buffer((8, 16, 16)), W: T.Buffer((16, 8, 3)), Y: T.Buffer((16, 16, 16))):\n"
        "    sum = T.alloc_buffer((1,))\n"
        "    for f, y, x in T.grid(16, 16, 16):\n"
        "        sum[0] = T.float32(0)\n"
        "        for c, r in T.grid(8, 3):\n"
        "            sum[0] += W[f, c, r] * T.if_then_else(0 < y + r and y + r < 17, X[c, y + r - "
        "1, x], 0.0)\n"
        "        Y[f, y, x] = sum[0]\n");
    expect_cheap(100 * 100, 0.6,
                 "def f(A: T.Buffer((98, 98)), B: T.Buffer((100, 100))):\n"
                 "    for i, j in T.grid(100, 100):\n"
                 "        B[i, j] = T.if_then_else(1 <= i and i < 99 and 1 <= j and j < 99, A[i - "
                 "1, j - 1], 0.0)\n");
    expect_cheap(64 * 80, 0.4,
                 "def f(A: T.Buffer((10, 512)), B: T.Buffer((64, 80))):\n"
                 "    for i, j in T.grid(64, 80):\n"
                 "        B[i, j] = A[(i * 80 + j) // 16 // 32, (i * 592 + j) % 512]\n");
    expect_cheap(5000, 1,
                 "def f(A: T.Buffer((5000,)), B: T.Buffer((5000,))):\n"
                 "    for i in range(5000):\n"
                 "        B[i] = T.if_then_else(i == 0, A[i], B[i - 1] + A[i])\n");
}

int main(void) {
    test_index_out_of_range();
    test_unwritten_elements();
    test_failed_checks();
    test_refusals();
    test_sizes_and_scalars();
    test_strides_and_threads();
    test_views_of_one_storage();
    test_borrowed_bytes_stay();
    test_budgets();
    test_memory_lives_while_used();
    test_deep_nests();
    test_arithmetic();
    test_overlapping_stores();
    test_lanes_past_a_row();
    test_vector_buffers();
    test_fast_paths();
    return finish();
}
