pool:
  # The default pool computes, so it has few threads.
  core-size: 2
  histograms: true
  # Any key here puts the @Scheduled jobs on a pool.
  scheduler:
    max-size: 2
  executors:
    # Waits for a mail server. A password reset overtakes the receipts.
    mail:
      core-size: 4
      max-size: 16
      growth: threads-first
      queue-type: priority
      queue-capacity: 2000
    # Books each customer's orders in the order in which they came.
    ledger:
      core-size: 8
    # Only waits for a carrier, so it takes virtual threads where Java has them.
    shipping:
      max-size: 100
      virtual-threads: ${shop.virtual-threads:false}
      run-timeout: 5s
    # Nobody has told it how many connections the warehouse has.
    stock:
      growth: adaptive
    # These three are for /faults to break. Ending a fault cancels its calls, which must interrupt them.
    reports:
      core-size: 2
      interrupt-on-cancel: true
    exports:
      core-size: 2
      queue-capacity: 500
      stuck-after: 3s
      interrupt-on-cancel: true
    imports:
      core-size: 1
      max-size: 8
      queue-capacity: 1000
      interrupt-on-cancel: true

server:
  address: 127.0.0.1

spring:
  application:
    name: shop

management:
  endpoints:
    web:
      exposure:
        include: pools, health, metrics, prometheus
  endpoint:
    # Safe only because the server listens on loopback alone.
    pools:
      access: unrestricted
    health:
      show-details: always
