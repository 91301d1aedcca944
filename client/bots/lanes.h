/* Several floats at once: four, or with WIDE_LANES as many as the compiler's target allows. A
 * search moves that many simulated rovers with each instruction; every operation here is exactly
 * rounded, so all processors give the same numbers. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(WIDE_LANES) && defined(__AVX2__)
#include <immintrin.h>
#endif

#if defined(SINGLE_LANE)
enum { LANE_COUNT = 1 };
#elif defined(WIDE_LANES) && defined(__AVX512F__)
enum { LANE_COUNT = 16 };
#define LANES_INTRINSIC(name) _mm512_##name
#elif defined(WIDE_LANES) && defined(__AVX2__)
enum { LANE_COUNT = 8 };
#define LANES_INTRINSIC(name) _mm256_##name
#else
enum { LANE_COUNT = 4 };
#endif

typedef float Lanes __attribute__((vector_size(LANE_COUNT * sizeof(float))));
/* What a comparison of Lanes gives: all ones for true. */
typedef int32_t LaneMask __attribute__((vector_size(sizeof(Lanes))));

static inline Lanes lanes_of(float value) {
  return value - (Lanes){0};
}

static inline Lanes lanes_where(LaneMask mask, Lanes values) {
  return (Lanes)(mask & (LaneMask)values);
}

static inline Lanes lanes_pick(LaneMask mask, Lanes yes, Lanes no) {
  return (Lanes)((mask & (LaneMask)yes) | (~mask & (LaneMask)no));
}

static inline bool lanes_any(LaneMask mask) {
#if defined(SINGLE_LANE)
  return mask[0];
#elif defined(WIDE_LANES) && defined(__AVX512F__)
  return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask);
#elif defined(WIDE_LANES) && defined(__AVX2__)
  return _mm256_movemask_ps((__m256)mask);
#else
  typedef int64_t Halves __attribute__((vector_size(sizeof(Lanes))));
  return ((Halves)mask)[0] | ((Halves)mask)[1];
#endif
}

static inline Lanes lanes_abs(Lanes values) {
  return (Lanes)((LaneMask)values & INT32_MAX);
}

/* `sizes`, which are not negative, with the signs of `signs`. */
static inline Lanes lanes_signed(Lanes sizes, Lanes signs) {
  return (Lanes)((LaneMask)sizes | ((LaneMask)signs & INT32_MIN));
}

#ifdef LANES_INTRINSIC
static inline Lanes lanes_min(Lanes a, Lanes b) {
  return LANES_INTRINSIC(min_ps)(a, b);
}

static inline Lanes lanes_max(Lanes a, Lanes b) {
  return LANES_INTRINSIC(max_ps)(a, b);
}
#else
/* The compiler makes one instruction of each of these loops. */
static inline Lanes lanes_min(Lanes a, Lanes b) {
  Lanes least;
  for (int i = 0; i < LANE_COUNT; i++)
    least[i] = a[i] < b[i] ? a[i] : b[i];
  return least;
}

static inline Lanes lanes_max(Lanes a, Lanes b) {
  Lanes most;
  for (int i = 0; i < LANE_COUNT; i++)
    most[i] = a[i] > b[i] ? a[i] : b[i];
  return most;
}
#endif

static inline Lanes lanes_sqrt(Lanes values) {
  Lanes roots;
  for (int i = 0; i < LANE_COUNT; i++)
    roots[i] = sqrtf(values[i]);
  return roots;
}

static inline Lanes lanes_positive(Lanes values) {
  return lanes_where(values > 0, values);
}

/* NaN becomes `low`. */
static inline Lanes lanes_clamp(Lanes values, float low, float high) {
  return lanes_min(lanes_max(values, lanes_of(low)), lanes_of(high));
}
