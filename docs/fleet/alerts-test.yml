# promtool test rules alerts-test.yml. A check without exp_alerts expects no alert.
rule_files:
  - alerts.yml
evaluation_interval: 1m
tests:
  - name: PoolDeadlocked fires when the finding lasts, and clears with it
    interval: 1m
    input_series:
      - series: pool_findings{instance="a:8080", name="mail", kind="SELF_DEADLOCK"}
        values: 0 1 0 1x1 0
    alert_rule_test:
      - {alertname: PoolDeadlocked, eval_time: 1m}
      - {alertname: PoolDeadlocked, eval_time: 3m}
      - alertname: PoolDeadlocked
        eval_time: 4m
        exp_alerts:
          - exp_labels: {instance: "a:8080", name: mail, kind: SELF_DEADLOCK, severity: critical}
            exp_annotations:
              summary: Pool mail on a:8080 is deadlocked
              description: Every worker waits for a task that is still queued. /actuator/pools/mail names the methods.
      - {alertname: PoolDeadlocked, eval_time: 5m}

  - name: PoolTaskStuck fires when the finding lasts, and clears with it
    interval: 1m
    input_series:
      - series: pool_findings{instance="a:8080", name="mail", kind="STUCK_TASK"}
        values: 0 1 0 1x5 0
    alert_rule_test:
      - {alertname: PoolTaskStuck, eval_time: 1m}
      - {alertname: PoolTaskStuck, eval_time: 7m}
      - alertname: PoolTaskStuck
        eval_time: 8m
        exp_alerts:
          - exp_labels: {instance: "a:8080", name: mail, kind: STUCK_TASK, severity: warning}
            exp_annotations:
              summary: Pool mail on a:8080 has a stuck task
              description: A task has run for too long. /actuator/pools/mail has its stack.
      - {alertname: PoolTaskStuck, eval_time: 9m}

  - name: PoolJobLate fires when the finding lasts, and clears with it
    interval: 1m
    input_series:
      - series: pool_findings{instance="a:8080", name="taskScheduler", kind="LATE_JOB"}
        values: 0 1 0 1x2 0
    alert_rule_test:
      - {alertname: PoolJobLate, eval_time: 1m}
      - {alertname: PoolJobLate, eval_time: 4m}
      - alertname: PoolJobLate
        eval_time: 5m
        exp_alerts:
          - exp_labels: {instance: "a:8080", name: taskScheduler, kind: LATE_JOB, severity: warning}
            exp_annotations:
              summary: Scheduler taskScheduler on a:8080 has a late job
              description: A job is due and gets no thread. /actuator/pools/taskScheduler names it and the one that holds the thread.
      - {alertname: PoolJobLate, eval_time: 6m}

  - name: PoolSaturated fires when the finding lasts, and clears with it
    interval: 1m
    input_series:
      - series: pool_findings{instance="a:8080", name="mail", kind="SATURATED"}
        values: 0 1 0 1x5 0
    alert_rule_test:
      - {alertname: PoolSaturated, eval_time: 1m}
      - {alertname: PoolSaturated, eval_time: 7m}
      - alertname: PoolSaturated
        eval_time: 8m
        exp_alerts:
          - exp_labels: {instance: "a:8080", name: mail, kind: SATURATED, severity: warning}
            exp_annotations:
              summary: Pool mail on a:8080 cannot keep up
              description: Work arrives faster than it finishes. /actuator/pools/mail says whether more threads would help.
      - {alertname: PoolSaturated, eval_time: 9m}

  - name: PoolMaxUnreachable fires when the finding lasts, and clears with it
    interval: 1m
    input_series:
      - series: pool_findings{instance="a:8080", name="mail", kind="MAX_UNREACHABLE"}
        values: 0 1 0 1x15 0
    alert_rule_test:
      - {alertname: PoolMaxUnreachable, eval_time: 1m}
      - {alertname: PoolMaxUnreachable, eval_time: 17m}
      - alertname: PoolMaxUnreachable
        eval_time: 18m
        exp_alerts:
          - exp_labels: {instance: "a:8080", name: mail, kind: MAX_UNREACHABLE, severity: info}
            exp_annotations:
              summary: Pool mail on a:8080 does not grow
              description: Tasks wait while the pool stays under max-size. /actuator/pools/mail says what to change.
      - {alertname: PoolMaxUnreachable, eval_time: 19m}

  - name: PoolLosingTasks sums the three losses, and takes neither a cancellation nor a restart for one
    interval: 1m
    input_series:
      - series: pool_tasks_total{instance="a:8080", name="mail", outcome="rejected"}
        values: 0x9 10x9 0x5
      - series: pool_tasks_total{instance="a:8080", name="mail", outcome="discarded"}
        values: 0x9 4x9 0x5
      - series: pool_tasks_total{instance="a:8080", name="mail", outcome="expired"}
        values: 0x9 2x9 0x5
      - series: pool_tasks_total{instance="a:8080", name="mail", outcome="cancelled"}
        values: 0+50x25
    alert_rule_test:
      - {alertname: PoolLosingTasks, eval_time: 9m}
      - {alertname: PoolLosingTasks, eval_time: 17m}
      - {alertname: PoolLosingTasks, eval_time: 22m}
    # Not the alert, whose text holds a figure that Prometheus 2 and 3 extrapolate differently.
    promql_expr_test:
      - expr: ALERTS{alertname="PoolLosingTasks"}
        eval_time: 11m
        exp_samples:
          - labels: ALERTS{alertname="PoolLosingTasks", alertstate="firing", severity="warning", instance="a:8080", name="mail"}
            value: 1

  - name: PoolTasksFailing needs both a share and a number of failures
    interval: 1m
    input_series:
      - series: pool_tasks_total{instance="a:8080", name="mail", outcome="failed"}
        values: 0+10x20
      - series: pool_tasks_total{instance="a:8080", name="mail", outcome="succeeded"}
        values: 0+90x20
      - series: pool_tasks_total{instance="a:8080", name="quiet", outcome="failed"}
        values: 0+1x20
      - series: pool_tasks_total{instance="a:8080", name="quiet", outcome="succeeded"}
        values: 0x20
      - series: pool_tasks_total{instance="a:8080", name="busy", outcome="failed"}
        values: 0+10x20
      - series: pool_tasks_total{instance="a:8080", name="busy", outcome="succeeded"}
        values: 0+1000x20
    alert_rule_test:
      - {alertname: PoolTasksFailing, eval_time: 4m}
      - alertname: PoolTasksFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: "a:8080", name: mail, severity: warning}
            exp_annotations:
              summary: Tasks of pool mail on a:8080 are failing
              description: 10% of its tasks threw. pool_tasks_by_name_total says which.

  - name: PoolJobFailing needs three failures in a row
    interval: 1m
    input_series:
      - series: pool_job_failures{instance="a:8080", name="taskScheduler", task="Carts.sweep"}
        values: 1 2 3 0
    alert_rule_test:
      - {alertname: PoolJobFailing, eval_time: 1m}
      - alertname: PoolJobFailing
        eval_time: 2m
        exp_alerts:
          - exp_labels: {instance: "a:8080", name: taskScheduler, task: Carts.sweep, severity: warning}
            exp_annotations:
              summary: Job Carts.sweep on a:8080 keeps failing
              description: Its last 3 runs threw or timed out. The log has the exceptions.
      - {alertname: PoolJobFailing, eval_time: 3m}
