/* A stand-in for NVIDIA's driver library. A device address is a host address, and a module is the
 * path of a shared library that emulation.h has made of a kernel. It checks what the real one does:
 * the context, the bounds of each copy, and the memory that is left. launch.c checks kernels. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "launch.h"
#include "memory.h"
#include "status_codes.h"

enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

/* For the tests to read and set. */
int launch_error, loaded_modules, driver_version = 13000;
void *last_stream;

static _Thread_local int contexts;
static char handle[1]; /* its address serves for the context and for every event */

#define NEEDS_CONTEXT \
    if (!contexts)    \
    return INVALID_CONTEXT

static int overruns(const char *start, size_t size)
{
    struct allocation allocation = allocation_at(start);
    return allocation.start && start + size > allocation.start + allocation.size;
}

int cuInit(unsigned flags) { return flags ? INVALID_VALUE : 0; }
int cuDriverGetVersion(int *version) { return *version = driver_version, 0; }
int cuDeviceGetCount(int *count) { return *count = 2, 0; }
int cuDeviceGet(int *device, int index) { return *device = index, 0; }
int cuDeviceGetName(char *name, int size, int device)
{
    return snprintf(name, size, "Emulated GPU %d", device) < 0;
}

int cuDeviceGetAttribute(int *value, int attribute)
{
    *value = attribute == CAPABILITY_MAJOR ? 8 : 9;
    return attribute == CAPABILITY_MAJOR || attribute == CAPABILITY_MINOR ? 0 : INVALID_VALUE;
}

int cuDevicePrimaryCtxRetain(void **context) { return *context = handle, 0; }
int cuCtxPushCurrent(void *context) { return context == handle ? !++contexts : INVALID_CONTEXT; }
int cuCtxPopCurrent(void **context) { return *context = handle, contexts-- ? 0 : INVALID_CONTEXT; }

int cuMemAlloc(char **address, size_t size)
{
    NEEDS_CONTEXT;
    if (!size)
        return INVALID_VALUE;
    return (*address = allocate_memory(size)) ? 0 : OUT_OF_MEMORY;
}

int cuMemFree(char *address)
{
    NEEDS_CONTEXT;
    return free_memory(address) ? 0 : INVALID_VALUE;
}

int cuMemcpyHtoDAsync(char *to, const char *from, size_t size)
{
    NEEDS_CONTEXT;
    return overruns(to, size) ? INVALID_VALUE : !memcpy(to, from, size);
}

int cuMemcpyDtoHAsync(char *to, const char *from, size_t size)
{
    NEEDS_CONTEXT;
    return overruns(from, size) ? INVALID_VALUE : !memcpy(to, from, size);
}

int cuMemcpyDtoDAsync(char *to, const char *from, size_t size)
{
    NEEDS_CONTEXT;
    return overruns(to, size) || overruns(from, size) ? INVALID_VALUE : !memcpy(to, from, size);
}

int cuModuleLoadData(void **module, const char *path)
{
    NEEDS_CONTEXT;
    *module = dlopen(path, RTLD_NOW);
    return *module ? !++loaded_modules : INVALID_IMAGE;
}

int cuModuleGetFunction(void **function, void *module, const char *name)
{
    NEEDS_CONTEXT;
    *function = dlsym(module, "emulated_kernel");
    return dlsym(module, name) ? 0 : INVALID_VALUE;
}

int cuModuleUnload(void *module)
{
    NEEDS_CONTEXT;
    return loaded_modules--, dlclose(module);
}

int cuLaunchKernel(const struct kernel *kernel, unsigned x, unsigned y, unsigned z,
                   unsigned threads, unsigned threads_y, unsigned threads_z, unsigned shared,
                   void *stream, void **arguments, void **extra)
{
    NEEDS_CONTEXT;
    if (y * z * threads_y * threads_z != 1 || shared || extra)
        return INVALID_VALUE;
    last_stream = stream;
    return launch_error ? 0 : run_grid(kernel, x, threads, arguments);
}

/* As on a GPU, the failure that a test asks for is heard of only here. */
int cuStreamSynchronize(void)
{
    NEEDS_CONTEXT;
    return launch_error;
}

int cuEventCreate(void **event)
{
    NEEDS_CONTEXT;
    return *event = handle, 0;
}

int cuEventRecord(void *event) { return event != handle; }
int cuStreamWaitEvent(void *stream, void *event) { return (void)stream, event != handle; }
int cuEventDestroy(void *event) { return event != handle; }

/* NVRTC asks any driver that it finds for its private functions. */
int cuGetExportTable(void) { return INVALID_VALUE; }

int cuGetProcAddress_v2(const char *name, void **function)
{
    *function = dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), name);
    return 0;
}
