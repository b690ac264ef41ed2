#include "ranks.h"

#include <stdlib.h>

#include "command.h"

static int rank, rank_count = 1;

size_t cli_rank(void)
{
    return (size_t)rank;
}

size_t cli_rank_count(void)
{
    return (size_t)rank_count;
}

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

// Processes that cannot find each other would each train alone, and all write the model.
static cogmap_status check_launcher(const char *cure, cogmap_error *error)
{
    // The variables in which launchers tell a process its rank, and how many they started. The
    // first that is set counts, since mpirun may itself run under Slurm.
    const struct {
        const char *rank, *count;
    } launchers[] = {
        {"PMI_RANK", "PMI_SIZE"},
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}, // which a batch script, with one task, lacks
        {"FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
        {"PALS_RANKID", "PALS_LOCAL_SIZE"},
        {"PMIX_RANK", getenv("PMIX_RANK") ? "SLURM_NTASKS" : ""}, // PMIx itself gives no count
    };
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        const char *own = launchers[i].rank, *all = launchers[i].count;
        if (number_in(own) >= rank_count || number_in(all) > rank_count)
            return CLI_FAIL(error, COGMAP_ERROR_UNSUPPORTED,
                            "this is one of several tasks, which cannot find each other; %s. For "
                            "tasks that are meant to work apart, unset %s %s",
                            cure, own, all);
        if (getenv(all))
            break;
    }
    return COGMAP_OK;
}

#if CLI_HAS_MPI

#include <mpi.h>
#include <sched.h>

static bool has_joined;

// A failed MPI call ends the whole job, so none is checked.
cogmap_status cli_ranks_join(cogmap_error *error)
{
    static const char cure[] = "use the mpirun of the MPI that cogmap was built with";
    if (!getenv("PMI_SIZE") && !getenv("OMPI_COMM_WORLD_SIZE") && !getenv("PMIX_RANK"))
        return check_launcher(cure, error);
    int support;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    has_joined = true;
    if (support < MPI_THREAD_FUNNELED)
        return CLI_FAIL(error, COGMAP_ERROR_UNSUPPORTED,
                        "this MPI allows no threads beside it; use one that has "
                        "MPI_THREAD_FUNNELED");
    return check_launcher(cure, error);
}

void cli_ranks_leave(void)
{
    if (has_joined)
        MPI_Finalize();
}

// The launcher may or may not have bound each rank to CPUs of its own.
size_t cli_ranks_threads(void)
{
    if (rank_count == 1)
        return 0;
    cpu_set_t own = {0}, all;
    sched_getaffinity(0, sizeof own, &own);
    MPI_Comm machine;
    int neighbours;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Allreduce(&own, &all, (int)sizeof all, MPI_BYTE, MPI_BOR, machine);
    MPI_Comm_free(&machine);
    const int share = CPU_COUNT(&all) / neighbours;
    return share < 1 ? 1 : (size_t)(share < CPU_COUNT(&own) ? share : CPU_COUNT(&own));
}

cogmap_status cli_ranks_agree(cogmap_status status, cogmap_error *error)
{
    if (rank_count == 1)
        return status;
    const int own = status == COGMAP_OK ? rank_count : rank;
    int first_failed;
    MPI_Allreduce(&own, &first_failed, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first_failed == rank_count)
        return COGMAP_OK;
    MPI_Bcast(error, (int)sizeof *error, MPI_BYTE, first_failed, MPI_COMM_WORLD);
    return error->status;
}

// The limit on a model's size keeps `count` within an int.
void cli_ranks_sum(float *values, size_t count)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how MPI defines it
    MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}

bool cli_ranks_hold_same(const void *bytes, size_t size)
{
    uint64_t hash = size;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    const uint64_t own[2] = {hash, ~hash};
    uint64_t any[2];
    MPI_Allreduce(own, any, 2, MPI_UINT64_T, MPI_BOR, MPI_COMM_WORLD);
    return (any[0] & any[1]) == 0; // no bit is set on one rank and clear on another
}

#else

cogmap_status cli_ranks_join(cogmap_error *error)
{
    return check_launcher("this cogmap was built without MPI, so run one task, or install MPI and "
                          "configure the build with -Dmpi=enabled",
                          error);
}

void cli_ranks_leave(void)
{
}

size_t cli_ranks_threads(void)
{
    return 0;
}

cogmap_status cli_ranks_agree(cogmap_status status, cogmap_error *error)
{
    (void)error;
    return status;
}

void cli_ranks_sum(float *values, size_t count)
{
    (void)values, (void)count;
}

bool cli_ranks_hold_same(const void *bytes, size_t size)
{
    (void)bytes, (void)size;
    return true;
}

#endif
