// Linear algebra in a process that is short of memory, forks, or exits.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/context.h"
#include "support/harness.h"
#include "tensor/linalg.h"

enum {
    SIDE = 200,
    PATIENCE_SECONDS = 60
};

static void assert_child_succeeds(pid_t child)
{
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

static cogmap_status solve_something(cogmap_error *error)
{
    return cm_solve_ridge(2, 1, (double[]){2, 1, 1, 2}, 0, (double[]){1, 1}, error);
}

static void leave_address_space(size_t mebibytes)
{
    char pages[32] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    ck_assert(file && fgets(pages, sizeof pages, file) && fclose(file) == 0);
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    limit.rlim_cur =
        mebibytes ? strtoul(pages, NULL, 10) * getpagesize() + (mebibytes << 20) : limit.rlim_max;
    ck_assert(setrlimit(RLIMIT_AS, &limit) == 0);
}

TEST(without_room_for_a_buffer_products_are_right_and_solves_fail)
{
    const double a[] = {1, 2, 3, 4, 5, 6}; // 2 x 3
    double c[9] = {NAN, NAN, NAN, NAN};
    alarm(PATIENCE_SECONDS);
    leave_address_space(64);
    cm_matmul(CM_AS_IS, CM_TRANSPOSED, 2, 2, 3, a, a, 0, c);
    ck_assert(c[0] == 14 && c[1] == 32 && c[2] == 32 && c[3] == 77);
    cm_gram(2, 3, a, 1, c);
    for (size_t i = 0; i < CM_COUNT(c); i++)
        ck_assert_double_eq(c[i], ((double[]){31, 54, 59, 77, 29, 36, 0, 0, 45})[i]);
    ASSERT_FAILS(solve_something(&test_error), COGMAP_ERROR_MEMORY, "ulimit");
    ASSERT_FAILS(cm_eigen_symmetric(2, c, c + 4, &test_error), COGMAP_ERROR_MEMORY, "ulimit");
    leave_address_space(0);
    ASSERT_OK(solve_something(&test_error));
}

static void square(void *matrices, size_t index, size_t worker)
{
    (void)index;
    double(*all)[SIDE * SIDE] = matrices;
    cm_matmul(CM_AS_IS, CM_AS_IS, SIDE, SIDE, SIDE, all[0], all[0], 0, all[1 + worker]);
}

TEST(threads_take_turns_when_there_is_room_for_one_buffer)
{
    static double matrices[5][SIDE * SIDE] = {{3}};
    cogmap_context *context = test_context("threads=4");
    alarm(PATIENCE_SECONDS);
    leave_address_space(200);
    cm_parallel_for(context, 100, square, matrices);
    ASSERT_OK(solve_something(&test_error));
    leave_address_space(0);
}

static atomic_int products;

static void *multiply_for_ever(void *unused)
{
    static double matrices[2][SIDE * SIDE];
    for (; products >= 0; products++)
        square(matrices, 0, 0);
    return unused;
}

static void start_multiplying(void)
{
    pthread_t thread;
    alarm(PATIENCE_SECONDS);
    pthread_create(&thread, NULL, multiply_for_ever, NULL);
    while (products < 2)
        usleep(100);
}

// Others' destructors take time too, which gives the thread its chance to crash.
__attribute__((destructor(101))) static void linger(void)
{
    if (products)
        usleep(20000);
}

TEST(a_process_may_fork_and_exit_while_a_thread_multiplies)
{
    const pid_t process = fork();
    if (process == 0) {
        start_multiplying();
        for (int i = 0, status; i < 5; i++) {
            if (fork() == 0)
                _exit(solve_something(NULL));
            if (wait(&status) < 0 || status != 0)
                _exit(1);
        }
        exit(0);
    }
    assert_child_succeeds(process);
}
