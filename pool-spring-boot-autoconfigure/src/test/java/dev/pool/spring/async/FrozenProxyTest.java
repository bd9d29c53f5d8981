package dev.pool.spring.async;

import static dev.pool.spring.Apps.assertMistake;
import static dev.pool.spring.Apps.defaultPool;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.stats.TaskStats;
import dev.pool.spring.Apps;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;
import org.springframework.scheduling.annotation.EnableAsync;

@Timeout(60)
class FrozenProxyTest {
    private final ApplicationContextRunner app = Apps.STARTER.withUserConfiguration(App.class);

    @EnableAsync
    static class App {}

    interface Accounts {
        Future<String> post();
    }

    static class Keyed implements Accounts {
        @Async
        @PoolTask(key = "'all'", name = "keyed")
        @Override
        public Future<String> post() {
            return completedFuture(Thread.currentThread().getName());
        }
    }

    static class Plain implements Accounts {
        @Async
        @Override
        public Future<String> post() {
            return completedFuture(Thread.currentThread().getName());
        }
    }

    private static Accounts frozen(Accounts target, boolean subclass, Advisor... advisors) {
        ProxyFactory factory = new ProxyFactory(target);
        factory.setProxyTargetClass(subclass);
        factory.addAdvisors(advisors);
        factory.setFrozen(true);
        return (Accounts) factory.getProxy();
    }

    @Test
    void poolTaskBehindSpringsFrozenInterceptorStopsStartup() {
        Apps.STARTER
                .withBean("accounts", Accounts.class, () -> frozen(new Keyed(), true, new AsyncAnnotationAdvisor()))
                .run(context -> assertMistake(context).contains("'accounts'", "Keyed.post", "setFrozen"));
    }

    @Test
    void poolTaskBehindAFrozenProxyThatHidesAsyncFromSpringStopsStartup() {
        app.withBean("accounts", Accounts.class, () -> frozen(new Keyed(), false))
                .run(context -> assertMistake(context).contains("'accounts'", "Keyed.post", "setFrozen"));
    }

    @Test
    void poolTaskHoldsWhereSpringWrapsTheFrozenProxy() {
        app.withBean(Accounts.class, () -> frozen(new Keyed(), true)).run(context -> {
            assertThat(context.getBean(Accounts.class).post().get()).startsWith("task-");
            assertThat(defaultPool(context).getThreadPoolExecutor().snapshot().tasks())
                    .extracting(TaskStats::name)
                    .contains("keyed");
        });
    }

    @Test
    void aFrozenProxyIsLeftAloneWithoutPoolTaskOrWithAsyncOff() {
        app.withBean(Accounts.class, () -> frozen(new Plain(), false, new AsyncAnnotationAdvisor()))
                .run(context -> assertThat(
                                context.getBean(Accounts.class).post().get())
                        .isNotEqualTo(Thread.currentThread().getName()));
        Apps.STARTER
                .withBean(Accounts.class, () -> frozen(new Keyed(), false))
                .run(context -> assertThat(context).hasNotFailed());
    }
}
