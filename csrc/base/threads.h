/* Threads that live for one call, so that a fork has none to lose. */
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

#define MOST_THREADS 64

/* Those that this process may use: at least one. */
long usable_processors(void);

/* Runs work(argument, 0) here, beside as many of work(argument, 1 to count - 1) as will start. */
void run_on_threads(void (*work)(void *argument, int thread), void *argument, int count);

#endif
