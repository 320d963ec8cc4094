#define _GNU_SOURCE
#include "threads.h"

#include <stdbool.h>
#include <stdlib.h>

#include "compiler.h"

struct task {
    void (*work)(void *, int);
    void *argument;
    int number;
};

static void perform(const struct task *task) { task->work(task->argument, task->number); }

#ifdef _WIN32
#include <process.h>
#include <windows.h>

typedef HANDLE thread;

static unsigned __stdcall thread_main(void *task) { return perform(task), 0; }

static bool start(thread *worker, struct task *task)
{
    *worker = (HANDLE)_beginthreadex(NULL, 0, thread_main, task, 0, NULL);
    return *worker != NULL;
}

static void join(thread worker)
{
    WaitForSingleObject(worker, INFINITE);
    CloseHandle(worker);
}

long usable_processors(void)
{
    DWORD_PTR usable, all; /* zero for a process that spans several groups of processors */
    if (GetProcessAffinityMask(GetCurrentProcess(), &usable, &all) && usable)
        return count_ones(usable);
    long online = (long)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return online > 0 ? online : 1;
}
#else
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef pthread_t thread;

static void *thread_main(void *task) { return perform(task), NULL; }

static bool start(thread *worker, struct task *task)
{
    return pthread_create(worker, NULL, thread_main, task) == 0;
}

static void join(thread worker) { pthread_join(worker, NULL); }

long usable_processors(void)
{
#ifdef CPU_COUNT
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) == 0)
        return CPU_COUNT(&usable);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? online : 1;
}
#endif

void run_on_threads(void (*work)(void *, int), void *argument, int count)
{
    /* Not on the stack, which may be small. Without the memory, this thread does it all. */
    struct worker {
        thread handle;
        struct task task;
    } *workers = count > 1 ? malloc((size_t)count * sizeof *workers) : NULL;
    int started = 1;
    for (; workers && started < count; started++) {
        workers[started].task = (struct task){work, argument, started};
        if (!start(&workers[started].handle, &workers[started].task))
            break;
    }
    work(argument, 0);
    while (--started > 0)
        join(workers[started].handle);
    free(workers);
}
