// The kernels that the emulator and its peers are timed on. launches.js has their arguments.

#ifdef __AMDGCN__
// With these and a fixed size of work-group, the kernels need no device library.
#define ITEM __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define BARRIER \
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
      __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup")
#define ADD(place, value) __atomic_fetch_add(place, value, __ATOMIC_RELAXED)
#else
#define ITEM (uint) get_local_id(0)
#define GROUP (uint) get_group_id(0)
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define ADD atomic_add
#endif

#define SIZE 256
#define INDEX (GROUP * SIZE + ITEM)

kernel void triad(global float *out, global const float *a, global const float *b) {
  out[INDEX] = a[INDEX] + 0.3f * b[INDEX];
}

// Each work-group makes a tile of 16 by 16.
kernel void product(global float *out, global const float *a, global const float *b, uint n) {
  local float left[SIZE], right[SIZE];
  uint across = ITEM % 16, down = ITEM / 16;
  uint row = GROUP / (n / 16) * 16 + down, column = GROUP % (n / 16) * 16 + across;
  float total = 0;
  for (uint start = 0; start < n; start += 16) {
    left[ITEM] = a[row * n + start + across];
    right[ITEM] = b[(start + down) * n + column];
    BARRIER;
    for (uint k = 0; k < 16; k++) total += left[16 * down + k] * right[16 * k + across];
    BARRIER;
  }
  out[row * n + column] = total;
}

kernel void scan(global uint *out, global const uint *in) {
  local uint sums[SIZE];
  uint own = in[INDEX];
  for (uint distance = 1; distance < SIZE; distance *= 2) {
    sums[ITEM] = own;
    BARRIER;
    if (ITEM >= distance) own += sums[ITEM - distance];
    BARRIER;
  }
  out[INDEX] = own;
}

kernel void tally(global uint *out, global const uint *in) {
  local uint counts[SIZE];
  counts[ITEM] = 0;
  BARRIER;
  for (uint i = 0; i < 32; i++) ADD(&counts[in[(32 * GROUP + i) * SIZE + ITEM] >> 24], 1);
  BARRIER;
  ADD(&out[ITEM], counts[ITEM]);
}

kernel void chase(global uint *out, global const uint *next, uint mask) {
  uint at = INDEX;
  for (uint i = 0; i < 16; i++) at = next[at & mask];
  out[INDEX] = at;
}

kernel void collatz(global uint *out) {
  uint steps = 0;
  for (uint n = INDEX + 1; n > 1 && steps < 300; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
  out[INDEX] = steps;
}

kernel void horner(global double *out, global const double *in) {
  double x = in[INDEX], value = 1;
  for (int i = 0; i < 64; i++) value = value * x + 0.7;
  out[INDEX] = value;
}
