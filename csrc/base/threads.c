#define _GNU_SOURCE
#include "threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#define MOST_THREADS 64

static long usable_processors(void)
{
#ifdef CPU_COUNT
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) == 0)
        return CPU_COUNT(&usable);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

int allowed_threads(void)
{
    const char *setting = getenv("OMP_NUM_THREADS");
    long count = setting ? strtol(setting, NULL, 10) : 0;
    if (count < 1)
        count = usable_processors();
    return count < 1 ? 1 : count > MOST_THREADS ? MOST_THREADS : (int)count;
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
