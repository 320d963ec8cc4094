#define _GNU_SOURCE
#include "threads.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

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

struct worker {
    pthread_t thread;
    void (*work)(void *, int);
    void *argument;
    int number;
};

static void *start(void *self)
{
    struct worker *worker = self;
    worker->work(worker->argument, worker->number);
    return NULL;
}

void run_on_threads(void (*work)(void *, int), void *argument, int count)
{
    struct worker workers[MOST_THREADS];
    int started = 1;
    for (; started < count; started++) {
        workers[started] = (struct worker){.work = work, .argument = argument, .number = started};
        if (pthread_create(&workers[started].thread, NULL, start, &workers[started]) != 0)
            break;
    }
    work(argument, 0);
    while (--started > 0)
        pthread_join(workers[started].thread, NULL);
}
