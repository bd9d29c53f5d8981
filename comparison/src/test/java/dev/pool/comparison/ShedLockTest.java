package dev.pool.comparison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.core.stats.JobStats;
import dev.pool.spring.PoolTaskScheduler;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import net.javacrumbs.shedlock.core.LockAssert;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import net.javacrumbs.shedlock.spring.annotation.EnableSchedulerLock;
import net.javacrumbs.shedlock.spring.annotation.SchedulerLock;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** Two instances of an application, both on our scheduler, share one database and so one run of a locked job. */
class ShedLockTest {
    private static final List<Object> RAN_ON = new CopyOnWriteArrayList<>();

    @Configuration(proxyBeanMethods = false)
    @EnableScheduling
    @EnableSchedulerLock(defaultLockAtMostFor = "1h")
    static class Locks {
        @Bean
        LockProvider lockProvider(DataSource database) {
            new JdbcTemplate(database).execute("""
                    create table if not exists shedlock (
                      name varchar(64) primary key, lock_until timestamp, locked_at timestamp, locked_by varchar(255))
                    """);
            return new JdbcTemplateLockProvider(database);
        }
    }

    static class Billing {
        @Scheduled(fixedRate = 10)
        @SchedulerLock(name = "billing", lockAtLeastFor = "30m")
        public void charge() {
            LockAssert.assertLocked();
            RAN_ON.add(this);
        }
    }

    @Test
    void aLockedJobRunsOnOneInstanceAndHasItsRowOnBoth() throws Exception {
        Scenario instance = Scenario.of(Locks.class, Billing.class)
                .with(Library.JDBC)
                .properties("pool.scheduler.max-size=2", "spring.datasource.url=jdbc:h2:mem:shedlock");

        instance.withStarter(first -> {
            // A scenario starts from the whole class path, and the first has narrowed this thread's.
            Thread.currentThread().setContextClassLoader(getClass().getClassLoader());
            return instance.withStarter(second -> {
                List.of(first, second).forEach(ShedLockTest::awaitSeveralTurns);
                return assertThat(RAN_ON).hasSize(1);
            });
        });
    }

    private static void awaitSeveralTurns(App app) {
        PoolTaskScheduler scheduler = app.bean(PoolTaskScheduler.class);
        await().until(() -> scheduler.getPoolScheduler().getCompletedTaskCount() > 3);
        JobStats row = scheduler.getPoolScheduler().jobs().get(0);
        assertThat(row.name()).isEqualTo("Billing.charge");
        assertThat(row.failuresInARow()).isZero();
    }
}
