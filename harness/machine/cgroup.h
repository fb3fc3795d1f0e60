/* What control groups allow this process, which neither hwloc nor the affinity mask shows. */
#ifndef MACHINE_CGROUP_H
#define MACHINE_CGROUP_H

/* 0 where there is no limit. */
struct cgroup_limits {
    double cpu_quota; /* in CPUs */
    double memory_bytes;
};

/* Reads cgroup v1 and v2 under `root`, which is "" outside tests. */
struct cgroup_limits cgroup_read_limits(const char *root);

#endif
