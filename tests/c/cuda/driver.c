/* A stand-in for NVIDIA's driver library. A device address is a host address, and a module is the
 * path of a shared library that emulation.h has made of a kernel. It checks what the real one does:
 * the context, the bounds of each copy, and the memory that is left. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID_VALUE = 1, OUT_OF_MEMORY = 2, INVALID_IMAGE = 200, INVALID_CONTEXT = 201 };
enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76, MOST_BLOCKS = 1 << 16 };

/* For the tests to read and set. */
size_t memory_left = (size_t)1 << 32;
int launch_error, loaded_modules, driver_version = 13000;
void *last_stream;

static _Thread_local int contexts;
static struct {
    char *start;
    size_t size;
} blocks[MOST_BLOCKS];
static int block_count;

#define NEEDS_CONTEXT \
    if (!contexts)    \
    return INVALID_CONTEXT

static int overruns(const char *start, size_t size)
{
    for (int i = 0; i < block_count; i++)
        if (start >= blocks[i].start && start < blocks[i].start + blocks[i].size)
            return start + size > blocks[i].start + blocks[i].size;
    return 0; /* another library's memory */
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

int cuDevicePrimaryCtxRetain(void **context) { return *context = blocks, 0; }
int cuCtxPushCurrent(void *context) { return context == blocks ? !++contexts : INVALID_CONTEXT; }
int cuCtxPopCurrent(void **context) { return *context = blocks, contexts-- ? 0 : INVALID_CONTEXT; }

int cuMemAlloc(char **address, size_t size)
{
    NEEDS_CONTEXT;
    if (!size)
        return INVALID_VALUE;
    if (size > memory_left || block_count == MOST_BLOCKS || !(*address = malloc(size)))
        return OUT_OF_MEMORY;
    memset(*address, 0xab, size);
    blocks[block_count].start = *address;
    blocks[block_count++].size = size;
    memory_left -= size;
    return 0;
}

int cuMemFree(char *address)
{
    NEEDS_CONTEXT;
    for (int i = 0; i < block_count; i++)
        if (blocks[i].start == address) {
            memory_left += blocks[i].size;
            blocks[i] = blocks[--block_count];
            return free(address), 0;
        }
    return INVALID_VALUE;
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

int cuModuleLoadData(void **module, const char *path)
{
    NEEDS_CONTEXT;
    *module = dlopen(path, RTLD_NOW);
    return *module ? !++loaded_modules : INVALID_IMAGE;
}

int cuModuleGetFunction(void **function, void *module, const char *name)
{
    *function = dlsym(module, "run_grid");
    return dlsym(module, name) ? 0 : INVALID_VALUE;
}

int cuModuleUnload(void *module) { return loaded_modules--, dlclose(module); }

typedef void grid(unsigned blocks, unsigned threads, void **arguments);

int cuLaunchKernel(grid *function, unsigned x, unsigned y, unsigned z, unsigned threads,
                   unsigned threads_y, unsigned threads_z, unsigned shared, void *stream,
                   void **arguments, void **extra)
{
    NEEDS_CONTEXT;
    if (!x || y * z * threads_y * threads_z != 1 || threads > 1024 || shared || extra)
        return INVALID_VALUE;
    last_stream = stream;
    if (!launch_error)
        function(x, threads, arguments);
    return 0;
}

/* A kernel's failure is heard of only here. */
int cuStreamSynchronize(void)
{
    NEEDS_CONTEXT;
    return launch_error;
}

int cuEventCreate(void **event) { return *event = blocks, 0; }
int cuEventRecord(void *event) { return event != blocks; }
int cuStreamWaitEvent(void *stream, void *event) { return (void)stream, event != blocks; }
int cuEventDestroy(void *event) { return event != blocks; }

/* NVRTC asks any driver that it finds for its private functions. */
int cuGetExportTable(void) { return INVALID_VALUE; }

int cuGetProcAddress_v2(const char *name, void **function)
{
    *function = dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), name);
    return 0;
}
