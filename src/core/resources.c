#include "core/resources.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/text.h"

// The number at `position` after `label` in one of the kernel's files. NaN if there is none, as
// where "max" or -1 stands for no limit; fmin then passes it over.
static double read_number(const char *folder, const char *name, const char *label, int position)
{
    char path[PATH_MAX], text[256] = "";
    cm_format(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    const char *next = strstr(text, label), *start = next;
    if (!next)
        return NAN;
    double value = NAN;
    for (next += strlen(label); position-- >= 0;)
        value = cm_strtod(start = next, &next);
    return next == start || value < 0 ? NAN : value;
}

// Each of these tries version 2 of cgroups, and then version 1.

static double cpu_limit(const char *group)
{
    return fmin(read_number(group, "cpu.max", "", 0) / read_number(group, "cpu.max", "", 1),
                read_number(group, "cpu.cfs_quota_us", "", 0) /
                    read_number(group, "cpu.cfs_period_us", "", 0));
}

static double memory_limit(const char *group)
{
    return fmin(read_number(group, "memory.max", "", 0),
                read_number(group, "memory.limit_in_bytes", "", 0));
}

// The least limit among the process's cgroups and those above them. A container sees its own at
// the top, whatever path the kernel gives.
static double cgroup_limit(const char *root, const char *controller, double (*limit)(const char *))
{
    char line[PATH_MAX], group[PATH_MAX];
    cm_format(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    if (!file)
        return INFINITY;
    double least = INFINITY;
    while (fgets(line, sizeof line, file)) { // number:controllers:path
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *path = strsep(&rest, "\n");
        if (!path || (*controllers && !strstr(controllers, controller)))
            continue;
        const int top = cm_format(group, sizeof group, "%s/sys/fs/cgroup/%s", root, controllers);
        cm_format(group + top, sizeof group - (size_t)top, "%s/", path);
        for (char *slash; (slash = strrchr(group + top, '/'));) {
            *slash = '\0';
            least = fmin(least, limit(group));
        }
    }
    fclose(file);
    return least;
}

double cm_cpu_quota(const char *root)
{
    return cgroup_limit(root, "cpu", cpu_limit);
}

// A quota is rounded down, since threads that wait for each other all stall when one is throttled.
size_t cm_usable_cpus(void)
{
    cpu_set_t allowed;
    const long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    return (size_t)fmax(1, fmin((double)count, cm_cpu_quota("")));
}

static double left_under(int resource, double used)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? (double)limit.rlim_cur - used : NAN;
}

size_t cm_spare_memory(void)
{
    enum {
        MAPPED = 0,
        RESIDENT = 1,
        DATA = 5
    };
    const double page = (double)sysconf(_SC_PAGESIZE);
    double spare = 1024 * read_number("/proc", "meminfo", "MemAvailable:", 0);
    spare = fmin(spare, cgroup_limit("", "memory", memory_limit) -
                            page * read_number("/proc/self", "statm", "", RESIDENT));
    spare =
        fmin(spare, left_under(RLIMIT_AS, page * read_number("/proc/self", "statm", "", MAPPED)));
    spare =
        fmin(spare, left_under(RLIMIT_DATA, page * read_number("/proc/self", "statm", "", DATA)));
    return (size_t)fmin(fmax(spare, 0), 0x1p62);
}

void cm_ask_for_huge_pages(void *block, size_t bytes)
{
    const size_t page = 2 << 20, skipped = -(uintptr_t)block % page;
    if (bytes >= skipped + page)
        madvise((char *)block + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
}
