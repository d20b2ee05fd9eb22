/* The functions of the C library. Those that models spend their time in have vector forms for
 * float32, within 2 units in the last place. The polynomials are minimax fits. */
#include <math.h>

#include "run/executor/simd/loops.h"
#include "run/executor/simd/target.h"

/* ln 2 in two parts, of which the first has so few bits that its multiples are exact. */
static const float LN2_HIGH = 0x1.63p-1F, LN2_LOW = -2.12194440e-4F, LOG2_E = 1.44269504F;
/* Adding it rounds to an integer, and leaves that in the low bits. */
static const float ROUNDER = 0x1.8p23F;

static inline rx_f32v magnitude(rx_f32v x) { return (rx_f32v)((rx_u32v)x & INT32_MAX); }

static inline rx_f32v with_sign_of(rx_f32v size, rx_f32v x) {
    return (rx_f32v)((rx_u32v)size | ((rx_u32v)x & 0x80000000U));
}

/* These two let a NaN through. */
static inline rx_f32v at_most(rx_f32v x, float most) { return RX_LESSER(x, rx_f32_splat(most)); }

static inline rx_f32v at_least(rx_f32v x, float least) {
    return RX_GREATER(x, rx_f32_splat(least));
}

static inline rx_f32v power_of_two(rx_i32v n) { return (rx_f32v)(((rx_u32v)n + 127) << 23); }

/* e^x = 2^n e^r, where |r| is at most half of ln 2. Gives e^r. */
static inline rx_f32v reduced_exp(rx_f32v x, rx_i32v *exponent) {
    rx_f32v shifted = x * LOG2_E + ROUNDER, n = shifted - ROUNDER;
    *exponent = (rx_i32v)((rx_u32v)shifted - (rx_u32v)rx_f32_splat(ROUNDER));
    rx_f32v r = x - n * LN2_HIGH - n * LN2_LOW, r2 = r * r;
    rx_f32v high = 1.3951549e-3F * r2 + (8.369523e-3F * r + 4.166619e-2F);
    return (high * r2 + (1.6666514e-1F * r + 0.5F)) * r2 + r + 1.0F;
}

/* For a result that is neither subnormal nor infinite. */
static inline rx_f32v moderate_exp(rx_f32v x) {
    rx_i32v n;
    rx_f32v fraction = reduced_exp(x, &n);
    return fraction * power_of_two(n);
}

/* Scaling in two steps reaches subnormals and infinity. */
static inline rx_f32v vector_exp(rx_f32v x) {
    rx_i32v n;
    rx_f32v fraction = reduced_exp(at_least(at_most(x, 89.0F), -104.0F), &n);
    return fraction * power_of_two(n >> 1) * power_of_two(n - (n >> 1));
}

/* x = 2^n (1 + r), where 1 + r lies between the roots of 1/2 and 2. */
static inline rx_f32v vector_log(rx_f32v x) {
    rx_i32v is_subnormal = x < 0x1p-126F;
    rx_u32v bits = (rx_u32v)RX_BLEND(rx_f32v, is_subnormal, x * 0x1p23F, x);
    rx_i32v exponent = (rx_i32v)(bits - (rx_u32v)rx_f32_splat(0.70710678F)) >> 23;
    rx_f32v r = (rx_f32v)(bits - ((rx_u32v)exponent << 23)) - 1.0F, r2 = r * r;
    rx_f32v n = __builtin_convertvector(exponent - (is_subnormal & 23), rx_f32v);
    rx_f32v p = (-7.863151e-2F * r + 1.2878521e-1F) * r2 + (-1.3125777e-1F * r + 1.4181535e-1F);
    p = (p * r2 + (-1.6624936e-1F * r + 2.0002277e-1F)) * r2 + (-2.50008e-1F * r + 3.3333316e-1F);
    rx_f32v result = r + ((p * r - 0.5F) * r2 + n * LN2_LOW) + n * LN2_HIGH;
    rx_f32v other = RX_BLEND(rx_f32v, x == 0.0F, rx_f32_splat(-INFINITY), rx_f32_splat(NAN));
    return RX_BLEND(rx_f32v, x > 0.0F, RX_BLEND(rx_f32v, x < INFINITY, result, x), other);
}

static inline rx_f32v vector_tanh(rx_f32v x) {
    rx_f32v size = at_most(magnitude(x), 10.0F), s = size * size;
    rx_f32v p = (-5.72163e-3F * s + 2.0655219e-2F) * s - 5.3745143e-2F;
    rx_f32v near = ((p * s + 1.3331515e-1F) * s - 3.3333284e-1F) * s * size + size;
    rx_f32v far = 1.0F - 2.0F / (moderate_exp(size + size) + 1.0F);
    return with_sign_of(RX_BLEND(rx_f32v, size < 0.625F, near, far), x);
}

/* Past 1, the polynomial is the logarithm of 1 - erf. */
static inline rx_f32v vector_erf(rx_f32v x) {
    rx_f32v size = at_most(magnitude(x), 4.0F), s = size * size, t = size - 1.0F;
    rx_f32v p = ((7.889119e-5F * s - 8.020841e-4F) * s + 5.189535e-3F) * s - 2.6854444e-2F;
    rx_f32v near = (((p * s + 1.12836e-1F) * s - 3.7612626e-1F) * s + 1.2837917e-1F) * size + size;
    rx_f32v q = ((1.6668101e-4F * t - 1.7605155e-3F) * t + 9.810682e-3F) * t - 4.1458644e-2F;
    rx_f32v far = 1.0F - moderate_exp(((q * t - 8.4312755e-1F) * t - 2.638966F) * t - 1.8496056F);
    return with_sign_of(RX_BLEND(rx_f32v, size < 1.0F, near, far), x);
}

/* x less `n` quarter turns, in float64, since near a zero of the sine most digits cancel. */
static inline rx_f32v less_quarter_turns(rx_f32v x, rx_f32v n) {
    typedef double wide __attribute__((vector_size(32)));
    const double high = 0x1.921FB544p0, low = 0x1.0B4611A626331p-34; /* their sum is pi / 2 */
    wide turns = __builtin_convertvector(n, wide);
    return __builtin_convertvector(__builtin_convertvector(x, wide) - turns * high - turns * low,
                                   rx_f32v);
}

/* The sine of x and `quarters` quarter turns more. The sine or the cosine of a small angle gives
 * it, by the quadrant. */
static inline rx_f32v vector_sine(rx_f32v x, rx_u32v quarters) {
    rx_f32v shifted = x * 0.63661977F + ROUNDER, r = less_quarter_turns(x, shifted - ROUNDER);
    rx_f32v s = r * r;
    rx_f32v sine = r * ((-1.9515296e-4F * s + 8.332161e-3F) * s - 1.6666655e-1F) * s + r;
    rx_f32v p = (2.4433157e-5F * s - 1.3887316e-3F) * s + 4.1666646e-2F;
    rx_u32v quadrant = (rx_u32v)shifted + quarters;
    sine = with_sign_of(magnitude(sine), r); /* of -0 too */
    rx_u32v bits = RX_BLEND(rx_u32v, 0 - (quadrant & 1), (p * s - 0.5F) * s + 1.0F, sine);
    return (rx_f32v)(bits ^ (quadrant & 2) << 30);
}

/* The fraction of a turn in an angle of at least 2^16, in units of 2^-64. The angle is an integer
 * times a power of two, so only 96 bits of 1 / 2 pi matter, from where that power says. */
static uint64_t fraction_of_turn(uint32_t bits) {
    static const uint64_t inverse[] = {0x0028BE60DB939105, 0x4A7F09D5F47D4D37, 0x7036D8A5664F10E4,
                                       0x107F9458EAF7AEF1}; /* of 2^9 pi */
    uint32_t first = (bits >> 23 & 0xFF) - (127 + 23 - 8), shift = first % 64;
    const uint64_t *words = inverse + first / 64;
    uint64_t high = words[0] << shift | words[1] >> 1 >> (63 - shift);
    uint64_t low = words[1] << shift | words[2] >> 1 >> (63 - shift);
    uint64_t integer = (bits & 0x7FFFFF) | 0x800000;
    uint64_t fraction = integer * high + (integer * (low >> 32) >> 32);
    return bits >> 31 ? 0 - fraction : fraction;
}

/* A large angle first loses its quarter turns. The C library would take so long over it that the
 * limit on work would not hold. */
static void sines(char *out, rx_lanes angles, uint32_t count, uint32_t quarters) {
    const double radians_per_unit = 0x1.921FB54442D18p-62;
    for (uint32_t done = 0; done < count; done += 4, angles.data += angles.step) {
        rx_f32v x = *(const rx_f32v *)angles.data;
        rx_u32v turned = rx_u32_splat(quarters);
        rx_i32v is_large = (magnitude(x) > 0x1p16F) & (magnitude(x) < INFINITY);
        for (int i = 0; (((rx_u64v)is_large)[0] | ((rx_u64v)is_large)[1]) && i < 4; i++) {
            if (!is_large[i]) continue;
            uint64_t fraction = fraction_of_turn(((rx_u32v)x)[i]);
            uint64_t nearest = (fraction + ((uint64_t)1 << 61)) >> 62;
            turned[i] += (uint32_t)nearest;
            x[i] = (float)((double)(int64_t)(fraction - (nearest << 62)) * radians_per_unit);
        }
        *(rx_f32v *)((rx_f32 *)out + done) = vector_sine(x, turned);
    }
}

RX_LANE_LOOP(sin_f32) { sines(out, *first, count, 0); }
RX_LANE_LOOP(cos_f32) { sines(out, *first, count, 1); }
RX_VECTOR_LOOP(exp_f32, f32, 1, vector_exp(a))
RX_VECTOR_LOOP(log_f32, f32, 1, vector_log(a))
RX_VECTOR_LOOP(tanh_f32, f32, 1, vector_tanh(a))
RX_VECTOR_LOOP(erf_f32, f32, 1, vector_erf(a))
RX_VECTOR_LOOP(fabs_f32, f32, 1, magnitude(a))
RX_VECTOR_LOOP(sqrt_f32, f32, 1, RX_LANEWISE(sqrtf, sqrt, a))
RX_VECTOR_LOOP(floor_f32, f32, 1, RX_LANEWISE(floorf, floor, a))
RX_VECTOR_LOOP(ceil_f32, f32, 1, RX_LANEWISE(ceilf, ceil, a))
RX_VECTOR_LOOP(trunc_f32, f32, 1, RX_LANEWISE(truncf, trunc, a))
RX_VECTOR_LOOP(nearbyint_f32, f32, 1, RX_LANEWISE(nearbyintf, nearest, a))

/* The next float32 is not the next float64, rounded. */
RX_SCALAR_LOOP(nextafter_f32, f32, f32, 2, nextafterf(a, b))

static double scale(double x, double exponent) {
    return ldexp(x, (int)fmax(fmin(exponent, 1e4), -1e4));
}

/* The C library's would bring a table of 2 kB. This is exact for a power of two. */
static double binary_log(double x) {
    int exponent = 0;
    double fraction = isfinite(x) ? frexp(x, &exponent) : x;
    if (fraction < 0.75) fraction *= 2, exponent--;
    return exponent + log(fraction) * 1.4426950408889634;
}

/* X(id, function, arity, arguments) */
#define LIBRARY(X)                                                                                 \
    X(EXP, exp, 1, (a))                                                                            \
    X(EXP2, exp2, 1, (a))                                                                          \
    X(LOG, log, 1, (a))                                                                            \
    X(LOG2, binary_log, 1, (a))                                                                    \
    X(LOG10, log10, 1, (a))                                                                        \
    X(LOG1P, log1p, 1, (a))                                                                        \
    X(SQRT, sqrt, 1, (a))                                                                          \
    X(ERF, erf, 1, (a))                                                                            \
    X(SIN, sin, 1, (a))                                                                            \
    X(COS, cos, 1, (a))                                                                            \
    X(TAN, tan, 1, (a))                                                                            \
    X(ASIN, asin, 1, (a))                                                                          \
    X(ACOS, acos, 1, (a))                                                                          \
    X(ATAN, atan, 1, (a))                                                                          \
    X(SINH, sinh, 1, (a))                                                                          \
    X(COSH, cosh, 1, (a))                                                                          \
    X(TANH, tanh, 1, (a))                                                                          \
    X(ASINH, asinh, 1, (a))                                                                        \
    X(ACOSH, acosh, 1, (a))                                                                        \
    X(ATANH, atanh, 1, (a))                                                                        \
    X(FABS, fabs, 1, (a))                                                                          \
    X(FLOOR, floor, 1, (a))                                                                        \
    X(CEIL, ceil, 1, (a))                                                                          \
    X(TRUNC, trunc, 1, (a))                                                                        \
    X(NEARBYINT, nearbyint, 1, (a))                                                                \
    X(ATAN2, atan2, 2, (a, b))                                                                     \
    X(HYPOT, hypot, 2, (a, b))                                                                     \
    X(COPYSIGN, copysign, 2, (a, b))                                                               \
    X(NEXTAFTER, nextafter, 2, (a, b))                                                             \
    X(LDEXP, scale, 2, (a, b))                                                                     \
    X(FMOD, fmod, 2, (a, b))                                                                       \
    X(POW, pow, 2, (a, b))

#define DEFINE(id, function, arity, arguments)                                                     \
    RX_SCALAR_LOOP(function##_f64, f64, f64, arity, function arguments)
LIBRARY(DEFINE)

#define AT(id) [RX_P_##id - RX_P_EXP]
#define ROW(id, function, arity, arguments) AT(id) = function##_f64,
static const rx_lane_loop doubles[RX_PRIMITIVE_COUNT - RX_P_EXP] = {LIBRARY(ROW)};

static const rx_primitive_entry floats[RX_PRIMITIVE_COUNT - RX_P_EXP] = {
    AT(EXP) = {exp_f32, 10},
    AT(LOG) = {log_f32, 14},
    AT(TANH) = {tanh_f32, 16},
    AT(ERF) = {erf_f32, 20},
    AT(SIN) = {sin_f32, 20},
    AT(COS) = {cos_f32, 20},
    AT(SQRT) = {sqrt_f32, 2 * RX_COST_VECTOR},
    AT(FABS) = {fabs_f32, RX_COST_VECTOR},
    AT(FLOOR) = {floor_f32, RX_COST_VECTOR},
    AT(CEIL) = {ceil_f32, RX_COST_VECTOR},
    AT(TRUNC) = {trunc_f32, RX_COST_VECTOR},
    AT(NEARBYINT) = {nearbyint_f32, RX_COST_VECTOR},
    AT(NEXTAFTER) = {nextafter_f32, RX_COST_LIBRARY},
};

rx_primitive_entry rx_find_math(rx_primitive primitive, rx_lane_type type) {
    if (type == RX_F32) return floats[primitive - RX_P_EXP];
    return (rx_primitive_entry){type == RX_F64 ? doubles[primitive - RX_P_EXP] : NULL,
                                RX_COST_LIBRARY};
}
