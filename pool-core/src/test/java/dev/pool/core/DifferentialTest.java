package dev.pool.core;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.pool.core.testing.Invariants;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Drives the JDK's pool and ours with the same random script. Tasks hold their threads until the script releases them,
 * and both pools come to rest after each step, so every step has one right result.
 */
class DifferentialTest {
    private static final int STEPS = 50;

    private record Step(String name, Function<ScriptedPool, Object> action) {}

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("pool.differential.scripts", 100));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nothingThatCanBeObservedDiffers(long seed) {
        ScriptedPool jdk = new ScriptedPool(new SplittableRandom(seed), false);
        ScriptedPool ours = new ScriptedPool(new SplittableRandom(seed), true);
        SplittableRandom random = new SplittableRandom(~seed);
        List<String> script = new ArrayList<>();
        try {
            for (int id = 0; id <= STEPS; id++) {
                Step step = id < STEPS ? step(random, id) : new Step("end", ScriptedPool::end);
                script.add(step.name());

                Object expected = jdk.perform(step.action());
                Object actual = ours.perform(step.action());

                assertEquals(expected, actual, () -> "the result of the last of " + script);
                assertEquals(jdk.observe(), ours.observe(), () -> "the state after " + script);
            }
            Invariants.check((PoolExecutor) ours.pool);
        } finally {
            jdk.end();
            ours.end();
        }
    }

    private static Step step(SplittableRandom random, int id) {
        int any = random.nextInt(1000);
        int size = random.nextInt(-1, 6);
        boolean flag = random.nextBoolean();
        return switch (random.nextInt(id > STEPS / 2 ? 26 : 24)) {
            case 0, 1, 2, 3, 4 -> new Step("execute " + id, side -> side.execute(id));
            case 5, 6, 7 -> new Step("submit " + id, side -> side.submit(id));
            case 8 -> new Step("offer " + id, side -> side.offer(id));
            case 9, 10, 11, 12 -> new Step("release", side -> side.release(any, false));
            case 13 -> new Step("fail", side -> side.release(any, true));
            case 14 -> new Step("cancel " + flag, side -> side.cancel(any, flag));
            case 15 -> new Step("remove", side -> side.remove(any));
            case 16 -> new Step("poll", ScriptedPool::poll);
            case 17 -> onPool("purge", ThreadPoolExecutor::purge);
            // How many threads start for cancelled tasks depends on how fast the first of them skips those.
            case 18, 19 ->
                onPool("core " + size, pool -> {
                    pool.purge();
                    pool.setCorePoolSize(size);
                });
            case 20 -> onPool("max " + size, pool -> pool.setMaximumPoolSize(size));
            case 21 -> onPool("keep-alive " + size, pool -> pool.setKeepAliveTime(size > 0 ? size : -1, HOURS));
            case 22 -> onPool("core timeout " + flag, pool -> pool.allowCoreThreadTimeOut(flag));
            case 23 ->
                new Step(
                        "prestart " + flag,
                        side -> flag ? side.pool.prestartCoreThread() : side.pool.prestartAllCoreThreads());
            case 24 -> onPool("shutdown", ThreadPoolExecutor::shutdown);
            default ->
                flag ? new Step("shutdownNow", ScriptedPool::shutdownNow) : onPool("null", pool -> pool.execute(null));
        };
    }

    private static Step onPool(String name, Consumer<ThreadPoolExecutor> action) {
        return new Step(name, side -> {
            action.accept(side.pool);
            return null;
        });
    }
}
