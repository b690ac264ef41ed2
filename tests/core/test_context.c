#include <dirent.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "core/context.h"
#include "support/allocations.h"
#include "support/harness.h"
#include "tensor/linalg.h"

enum {
    TASKS = 1000
};

static void count_visit(void *visits, size_t index, size_t worker)
{
    ((int *)visits)[index] += worker < 3;
}

static bool visits_each_task_once(cogmap_context *context)
{
    int visits[TASKS] = {0};
    for (size_t count = 1; count <= TASKS; count++)
        cm_parallel_for(context, count, count_visit, visits);
    for (int i = 0; i < TASKS; i++)
        if (visits[i] != TASKS - i)
            return false;
    return true;
}

TEST(a_parallel_loop_works_on_both_sides_of_a_fork)
{
    cogmap_context *context = test_context("threads=3");
    ck_assert(visits_each_task_once(context));
    const pid_t child = fork();
    if (child == 0)
        _exit(!visits_each_task_once(context));
    int status;
    ck_assert(visits_each_task_once(context));
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
}

static int thread_count(void)
{
    DIR *tasks = opendir("/proc/self/task");
    int count = -2; // . and ..
    while (readdir(tasks))
        count++;
    closedir(tasks);
    return count;
}

TEST(no_worker_starts_unless_asked)
{
    const int before = thread_count();
    ck_assert(visits_each_task_once(test_context("")));
    enum {
        SIDE = 300
    };
    double *a = CM_NEW(&test_arena, double, SIDE *SIDE),
           *c = CM_NEW(&test_arena, double, SIDE *SIDE);
    cm_matmul(CM_AS_IS, CM_AS_IS, SIDE, SIDE, SIDE, a, a, 0, c);
    ck_assert_int_eq(thread_count(), before);
    test_context("threads=3");
    ck_assert_int_eq(thread_count(), before + 2);
}

TEST(idle_workers_use_no_cpu)
{
    ck_assert(visits_each_task_once(test_context("threads=3")));
    const clock_t start = clock();
    usleep(500000);
    ck_assert_int_lt(clock() - start, CLOCKS_PER_SEC / 10);
}

TEST(cancelling_lasts_until_resumed)
{
    cogmap_context *context = test_context("");
    cogmap_context_cancel(context);
    ASSERT_FAILS(cm_check_cancelled(context, &test_error), COGMAP_ERROR_CANCELLED, "cancelled");
    cogmap_context_resume(context);
    ASSERT_OK(cm_check_cancelled(context, &test_error));
}

static cogmap_status create_context(void *config)
{
    cogmap_context *context = NULL;
    const cogmap_status status = cogmap_context_create(config, &context, &test_error);
    cogmap_context_release(context);
    return status;
}

TEST(creating_a_context_survives_failed_allocations_and_threads)
{
    fail_each_allocation(create_context, test_config("threads=4"));
}
