// Loaded before .NET in the sandbox. It stands in for the calls that the runtime insists on and the sandbox
// denies, so that a C# bot runs behind the same filter as every other. It tells nothing about the host.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { PAGE = 4096, ARGUMENTS_ROOM = 64 * 1024 };
extern void *__libc_stack_end;
static pthread_t main_thread;

__attribute__((constructor)) static void note_main_thread(void) { main_thread = pthread_self(); }

// The C library would look for the main thread's stack in /proc.
int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    int (*usual)(pthread_t, pthread_attr_t *) = dlsym(RTLD_NEXT, "pthread_getattr_np");
    if (!pthread_equal(thread, main_thread)) return usual(thread, attributes);
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    uintptr_t top = ((uintptr_t)__libc_stack_end | (PAGE - 1)) + 1, size = limit.rlim_cur - ARGUMENTS_ROOM;
    pthread_attr_init(attributes);
    return pthread_attr_setstack(attributes, (void *)(top - size), size);
}

// A bot's threads share one clock, so one core is the truth.
int sched_getaffinity(pid_t thread, size_t size, cpu_set_t *cores) {
    memset(cores, 0, size);
    CPU_SET_S(0, size, cores);
    return 0;
}

int sched_setaffinity(pid_t thread, size_t size, const cpu_set_t *cores) { return 0; }

pid_t getsid(pid_t process) { return getpid(); }

// The collector stops a busy thread with SIGRTMIN. Such signals queue up against a limit that all of a
// user's processes share, so it gets one that does not.
int __libc_current_sigrtmin(void) { return SIGURG; }
