// The emulator's kernels, and some with more arithmetic for a compiler to arrange. measure.js has their arguments.
#include "../emulator/kernels.cl"

#define RSQRT __builtin_amdgcn_rsqf
#define EXP2 __builtin_amdgcn_exp2f

// Each work-item keeps 4 by 4 sums of a matrix product in registers.
kernel void tiles(global float4 *out, global const float4 *a, global const float4 *b, uint depth) {
  local float4 left[SIZE], right[SIZE];
  float4 sums[4] = {0};
  for (uint start = 0; start < depth; start += 16) {
    left[ITEM] = a[16 * start + ITEM];
    right[ITEM] = b[16 * start + ITEM];
    BARRIER;
#pragma unroll
    for (uint k = 0; k < 16; k++) {
      float4 column = left[16 * k + ITEM / 16], row = right[16 * k + ITEM % 16];
      for (uint i = 0; i < 4; i++) sums[i] += column[i] * row;
    }
    BARRIER;
  }
  for (uint i = 0; i < 4; i++) out[4 * INDEX + i] = sums[i];
}

kernel void potential(global float *out, global const float4 *charges, uint count) {
  float4 own = charges[INDEX];
  float total = 0;
#pragma unroll 4
  for (uint i = 0; i < count; i++) {
    float4 other = charges[i], apart = other - own;
    total += other.w * RSQRT(apart.x * apart.x + apart.y * apart.y + apart.z * apart.z + 0.01f);
  }
  out[INDEX] = total;
}

kernel void logistic(global float4 *out, global const float4 *in) {
  float4 x = in[INDEX], y;
  for (uint i = 0; i < 4; i++) y[i] = x[i] < -20 ? 0 : x[i] / (1 + EXP2(-1.442695f * x[i]));
  out[INDEX] = y;
}

kernel void mix(global uint4 *out, global const uint4 *in) {
  uint4 low = in[INDEX], high = INDEX;
  for (uint round = 0; round < 20; round++) {
    low += high;
    high = (high << 13 | high >> 19) ^ low;
    low = low.yzwx + round;
  }
  out[INDEX] = low ^ high;
}

// It has more loads than fit in the registers at once.
kernel void columns(global float *out, global const float *in) {
  float most = 0;
#pragma unroll
  for (uint row = 0; row < 128; row++) most = in[row * SIZE + ITEM] > most ? in[row * SIZE + ITEM] : most;
  out[INDEX] = most;
}
