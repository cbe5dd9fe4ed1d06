// Times one kernel on the OpenCL platform at hand, with the copying of its buffers in and of its result out.
//
//     host SOURCE KERNEL GROUPS RUNS wall|cpu ARGUMENT...
//
// An argument is the absolute path of a buffer's bytes, or a number. The first buffer is the result, and is saved.
// It prints the seconds of each run.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_ARGUMENT = 6, MOST_BUFFERS = 8 };

struct buffer {
  void *bytes;
  size_t size;
  cl_mem memory;
};

static void check(cl_int status) {
  if (status != CL_SUCCESS) errx(1, "OpenCL error %d", status);
}

static struct buffer map_file(const char *path) {
  int file = open(path, O_RDWR);
  if (file < 0) err(1, "%s", path);
  size_t size = lseek(file, 0, SEEK_END);
  return (struct buffer){mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0), size};
}

static double seconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

int main(int count, char **words) {
  cl_platform_id platform;
  cl_device_id device;
  check(clGetPlatformIDs(1, &platform, NULL));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  struct buffer source = map_file(words[1]);
  cl_program program = clCreateProgramWithSource(context, 1, (const char **)&source.bytes, &source.size, NULL);
  check(clBuildProgram(program, 1, &device, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, words[2], NULL);

  struct buffer buffers[MOST_BUFFERS], *end = buffers;
  for (int i = FIRST_ARGUMENT; i < count; i++) {
    if (words[i][0] == '/') {
      *end = map_file(words[i]);
      end->memory = clCreateBuffer(context, CL_MEM_READ_WRITE, end->size, NULL, NULL);
      check(clSetKernelArg(kernel, i - FIRST_ARGUMENT, sizeof(cl_mem), &end++->memory));
    } else {
      cl_uint number = atol(words[i]);
      check(clSetKernelArg(kernel, i - FIRST_ARGUMENT, sizeof number, &number));
    }
  }

  size_t group_size = 256, items = group_size * atol(words[3]);
  clockid_t clock = strcmp(words[5], "cpu") ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID;
  void *result = malloc(buffers->size);
  for (int runs = atoi(words[4]); runs > 0; runs--) {
    double start = seconds(clock);
    for (struct buffer *each = buffers; each < end; each++)
      check(clEnqueueWriteBuffer(queue, each->memory, CL_TRUE, 0, each->size, each->bytes, 0, NULL, NULL));
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group_size, 0, NULL, NULL));
    check(clEnqueueReadBuffer(queue, buffers->memory, CL_TRUE, 0, buffers->size, result, 0, NULL, NULL));
    printf("%f\n", seconds(clock) - start);
  }
  memcpy(buffers->bytes, result, buffers->size);
}
