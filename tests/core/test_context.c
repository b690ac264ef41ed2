#include <dirent.h>
#include <fenv.h>
#include <float.h>
#include <pthread.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "core/context.h"
#include "core/resources.h"
#include "io/file.h"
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

TEST(a_watch_that_stopped_a_task_outlasts_a_resumption)
{
    cogmap_context *context = test_context("");
    cm_watch watch = {.context = context};
    ck_assert(!cm_watch_says_stop(&watch));
    cogmap_context_cancel(context);
    ck_assert(cm_watch_says_stop(&watch));
    cogmap_context_resume(context);
    ASSERT_FAILS(cm_watch_check(&watch, &test_error), COGMAP_ERROR_CANCELLED, "cancelled");
}

typedef struct {
    cogmap_context *context;
    pthread_barrier_t both_started;
    cogmap_status statuses[2];
} cancellation_probe;

static void probe_cancellation(void *job, size_t index, size_t worker)
{
    (void)worker;
    cancellation_probe *probe = job;
    pthread_barrier_wait(&probe->both_started);
    probe->statuses[index] = cm_check_cancelled(probe->context, NULL);
}

static void *probe_caller_and_worker(void *job)
{
    cancellation_probe *probe = job;
    pthread_barrier_init(&probe->both_started, NULL, 2);
    cm_parallel_for(probe->context, 2, probe_cancellation, probe);
    pthread_barrier_destroy(&probe->both_started);
    return NULL;
}

TEST(cancelling_a_thread_stops_its_workers_and_spares_other_threads)
{
    cancellation_probe ours = {.context = test_context("threads=2")}, theirs = ours;
    cogmap_context_cancel_thread(ours.context, cogmap_current_thread());
    probe_caller_and_worker(&ours);
    pthread_t other;
    ck_assert_int_eq(pthread_create(&other, NULL, probe_caller_and_worker, &theirs), 0);
    pthread_join(other, NULL);
    for (size_t i = 0; i < 2; i++) {
        ck_assert_int_eq(ours.statuses[i], COGMAP_ERROR_CANCELLED);
        ck_assert_int_eq(theirs.statuses[i], COGMAP_OK);
    }
    cogmap_context_cancel_thread(ours.context, 0);
    ASSERT_OK(cm_check_cancelled(ours.context, &test_error));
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

static void put_text(const char *path, const char *text)
{
    ASSERT_OK(cm_file_write(path, text, strlen(text), &test_error));
}

TEST(the_cpu_quota_is_the_least_of_the_cgroups_above)
{
    put_text("v2/proc/self/cgroup", "0::/jobs/ours\n");
    put_text("v2/sys/fs/cgroup/jobs/ours/cpu.max", "max 100000\n");
    ck_assert(isinf(cm_cpu_quota("v2")));
    put_text("v2/sys/fs/cgroup/cpu.max", "800000 100000\n");
    put_text("v2/sys/fs/cgroup/jobs/cpu.max", "125000 50000\n");
    ck_assert_double_eq(cm_cpu_quota("v2"), 2.5);

    // In a container, whose own group is mounted at the top.
    put_text("v1/proc/self/cgroup", "4:cpuset:/\n3:cpu,cpuacct:/docker/1f\n0::/\n");
    put_text("v1/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put_text("v1/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    ck_assert(isinf(cm_cpu_quota("v1")));
    put_text("v1/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
    ck_assert_double_eq(cm_cpu_quota("v1"), 3);
}

static void probe_arithmetic(void *job, size_t index, size_t worker)
{
    (void)worker;
    cancellation_probe *probe = job;
    const volatile float least_normal = FLT_MIN, one = 1;
    pthread_barrier_wait(&probe->both_started);
    probe->statuses[index] = least_normal / 2 > 0 && one + least_normal == 1;
}

TEST(tasks_ignore_the_hosts_floating_point_mode_and_leave_it_alone)
{
    fesetround(FE_UPWARD);
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040); // flush to zero, in and out
#endif
    cancellation_probe probe = {.context = test_context("threads=2")};
    pthread_barrier_init(&probe.both_started, NULL, 2);
    cm_parallel_for(probe.context, 2, probe_arithmetic, &probe);
    ck_assert(probe.statuses[0] && probe.statuses[1] && fegetround() == FE_UPWARD);
}
