package dev.pool.core.internal.task;

import static dev.pool.core.testing.Waits.finish;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.internal.context.ContextCarrier;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.starter.Internals;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import org.junit.jupiter.api.Test;

class ContextCarrierTest extends PoolFixture {
    private static final ThreadLocal<Object> USER = new ThreadLocal<>();

    private PoolBuilder carrying() {
        PoolBuilder builder = oneThread();
        Internals.of(builder).carry(new ContextCarrier() {
            @Override
            public Object capture() {
                return USER.get();
            }

            @Override
            public Object restore(Object captured) {
                Object previous = USER.get();
                USER.set(captured);
                return previous;
            }

            @Override
            public void reset(Object previous) {
                USER.set(previous);
            }
        });
        return builder;
    }

    private void noteAndSpoil() {
        events.add(String.valueOf(USER.get()));
        USER.set("spoilt");
    }

    @Test
    void eachTaskAndItsCallbacksSeeTheirOwnSubmitter() {
        PoolExecutor pool = build(carrying());
        Gate gate = occupy(pool);
        USER.set("ada");
        pool.execute(this::noteAndSpoil);
        USER.remove();
        pool.execute(this::noteAndSpoil);
        USER.set("grace");
        pool.submitCompletable(TaskOptions.NONE, NOTHING).thenRun(this::noteAndSpoil);
        USER.remove();

        gate.open();
        finish(pool);

        assertThat(events).containsExactly("ada", "null", "grace");
    }

    @Test
    void aCallerThatRunsATaskKeepsItsOwn() {
        PoolExecutor pool = full(carrying().rejectionPolicy(RejectionPolicy.CALLER_RUNS), gate());

        pool.execute(this::noteAndSpoil);

        assertThat(USER.get()).isNull();
    }
}
