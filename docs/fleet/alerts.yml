# Prometheus alert rules for Pool. Each alert keeps the labels of its series, so it names the instance and the pool.
# The rules on pool_findings cover watched executors too, such as Tomcat's request pool.
groups:
  - name: pool
    rules:
      - alert: PoolDeadlocked
        expr: pool_findings{kind="SELF_DEADLOCK"} == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Pool {{ $labels.name }} on {{ $labels.instance }} is deadlocked
          description: Every worker waits for a task that is still queued. /actuator/pools/{{ $labels.name }} names the methods.

      # From the counters, since a loss between two scrapes must not be missed.
      - alert: PoolLosingTasks
        expr: sum without (outcome) (increase(pool_tasks_total{outcome=~"rejected|discarded|expired"}[5m])) > 0
        labels:
          severity: warning
        annotations:
          summary: Pool {{ $labels.name }} on {{ $labels.instance }} is losing tasks
          description: About {{ $value | printf "%.0f" }} tasks were rejected, discarded or expired in five minutes.

      - alert: PoolTaskStuck
        expr: pool_findings{kind="STUCK_TASK"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Pool {{ $labels.name }} on {{ $labels.instance }} has a stuck task
          description: A task has run for too long. /actuator/pools/{{ $labels.name }} has its stack.

      - alert: PoolJobLate
        expr: pool_findings{kind="LATE_JOB"} == 1
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: Scheduler {{ $labels.name }} on {{ $labels.instance }} has a late job
          description: A job is due and gets no thread. /actuator/pools/{{ $labels.name }} names it and the one that holds the thread.

      - alert: PoolSaturated
        expr: pool_findings{kind="SATURATED"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Pool {{ $labels.name }} on {{ $labels.instance }} cannot keep up
          description: Work arrives faster than it finishes. /actuator/pools/{{ $labels.name }} says whether more threads would help.

      - alert: PoolMaxUnreachable
        expr: pool_findings{kind="MAX_UNREACHABLE"} == 1
        for: 15m
        labels:
          severity: info
        annotations:
          summary: Pool {{ $labels.name }} on {{ $labels.instance }} does not grow
          description: Tasks wait while the pool stays under max-size. /actuator/pools/{{ $labels.name }} says what to change.

      # Ten failures at least, so that one failure in a quiet pool wakes nobody.
      - alert: PoolTasksFailing
        expr: |
          sum without (outcome) (increase(pool_tasks_total{outcome="failed"}[5m]))
            / sum without (outcome) (increase(pool_tasks_total{outcome=~"succeeded|failed"}[5m])) > 0.05
          and sum without (outcome) (increase(pool_tasks_total{outcome="failed"}[5m])) >= 10
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Tasks of pool {{ $labels.name }} on {{ $labels.instance }} are failing
          description: '{{ $value | humanizePercentage }} of its tasks threw. pool_tasks_by_name_total says which.'

      - alert: PoolJobFailing
        expr: pool_job_failures >= 3
        labels:
          severity: warning
        annotations:
          summary: Job {{ $labels.task }} on {{ $labels.instance }} keeps failing
          description: Its last {{ $value }} runs threw or timed out. The log has the exceptions.
