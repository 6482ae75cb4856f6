/* Linked into every C and C++ program: when it crashes, this prints the function and the line. */
#define _GNU_SOURCE
#include <backtrace.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_FRAMES = 8 };

char *__cxa_demangle(const char *, char *, size_t *, int *) __attribute__((weak));

static char spare_stack[256 * 1024]; /* the crash may be that the program's own stack is full */
static const char *executable;
static int frames;

static void ignore(void *data, const char *text, int number) {}

static int print_frame(void *data, uintptr_t address, const char *file, int line, const char *function) {
    /* Only the author's files have paths that start with "./", and the C library's have no lines. */
    if (!file || !function || file[0] != '.' || file[1] != '/') return 0;
    while (file[0] == '.' && file[1] == '/') file += 2;
    int is_mangled = __cxa_demangle && function[0] == '_' && function[1] == 'Z';
    const char *plain = is_mangled ? __cxa_demangle(function, NULL, NULL, NULL) : NULL;
    const char *role = frames ? "  called from" : "\nCrashed in";
    dprintf(2, "%s %.200s at %s:%d\n", role, plain ? plain : function, file, line);
    return ++frames == MAX_FRAMES;
}

static void report(int number) {
    alarm(3); /* a damaged heap could make the report hang */
    struct backtrace_state *state = backtrace_create_state(executable, 0, ignore, NULL);
    if (state) backtrace_full(state, 0, print_frame, ignore, NULL);
    /* The handler is gone by now. Where this is denied, the faulty instruction raises the signal again. */
    raise(number);
}

__attribute__((constructor(101))) static void watch_for_crashes(void) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    stack_t stack = {.ss_sp = spare_stack, .ss_size = sizeof spare_stack};
    struct sigaction action = {.sa_handler = report, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    executable = program_invocation_name;
    sigaltstack(&stack, NULL);
    for (unsigned i = 0; i < sizeof signals / sizeof *signals; i++) sigaction(signals[i], &action, NULL);
}
