package dev.pool.core;

import static dev.pool.core.testing.Waits.awaitTerminated;
import static dev.pool.core.testing.Waits.soon;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor.AbortPolicy;
import java.util.concurrent.ThreadPoolExecutor.CallerRunsPolicy;
import java.util.concurrent.ThreadPoolExecutor.DiscardOldestPolicy;
import java.util.concurrent.ThreadPoolExecutor.DiscardPolicy;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.stream.Stream;

/** One side of the {@link DifferentialTest}: a pool whose tasks end only when told to. */
final class ScriptedPool {
    private final class Held implements Runnable {
        final int id;
        final Semaphore released = new Semaphore(0);
        volatile boolean fails;

        Held(int id) {
            this.id = id;
        }

        @Override
        public void run() {
            if (driver.equals(Thread.currentThread())) {
                events.add("caller ran " + id);
                return;
            }
            running.add(id);
            while (!awaitRelease()) {
                events.add("interrupted " + id);
            }
            running.remove(id);
            if (fails) {
                throw new IllegalStateException("failure of " + id);
            }
        }

        private boolean awaitRelease() {
            try {
                released.acquire();
                return true;
            } catch (InterruptedException e) {
                return false;
            }
        }

        @Override
        public String toString() {
            return "task " + id;
        }
    }

    final ThreadPoolExecutor pool;
    private final Thread driver = Thread.currentThread();
    private final Map<Integer, Held> tasks = new HashMap<>();
    private final Map<Integer, Future<?>> futures = new TreeMap<>();
    private final Set<Integer> running = new ConcurrentSkipListSet<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final Map<Runnable, String> names = new ConcurrentHashMap<>();

    /** Those of the present step. Threads report in any order, so they are compared sorted. */
    private final Queue<String> events = new ConcurrentLinkedQueue<>();

    ScriptedPool(SplittableRandom random, boolean ours) {
        int max = random.nextInt(1, 5);
        int core = random.nextInt(max + 1);
        int capacity = random.nextInt(1, 5);
        BlockingQueue<Runnable> queue = switch (random.nextInt(6)) {
            case 0 -> new ArrayBlockingQueue<>(capacity);
            case 1 -> new LinkedBlockingQueue<>();
            case 2 -> new SynchronousQueue<>();
            case 3 ->
                new PriorityBlockingQueue<>(
                        1, Comparator.comparing(this::nameOf).reversed());
            default -> ours ? new TaskQueue<>(capacity) : new LinkedBlockingQueue<>(capacity);
        };
        // The JDK's discard-oldest recurses for ever on a queue that holds nothing.
        RejectedExecutionHandler policy = List.of(
                        new AbortPolicy(), new CallerRunsPolicy(), new DiscardPolicy(), new DiscardOldestPolicy())
                .get(random.nextInt(queue instanceof SynchronousQueue ? 3 : 4));
        RejectedExecutionHandler handler = (task, from) -> {
            events.add("rejected " + nameOf(task));
            policy.rejectedExecution(task, from);
        };
        pool = ours ? ours(core, max, queue, handler) : jdks(core, max, queue, handler);
    }

    private ThreadPoolExecutor jdks(
            int core, int max, BlockingQueue<Runnable> queue, RejectedExecutionHandler handler) {
        return new ThreadPoolExecutor(core, max, 1, HOURS, queue, this::newThread, handler) {
            @Override
            protected <T> RunnableFuture<T> newTaskFor(Runnable task, T result) {
                return named(super.newTaskFor(task, result), task);
            }

            @Override
            protected void beforeExecute(Thread worker, Runnable task) {
                events.add("before " + nameOf(task));
            }

            @Override
            protected void afterExecute(Runnable task, Throwable thrown) {
                events.add("after " + nameOf(task) + " " + thrown);
            }

            @Override
            protected void terminated() {
                events.add("terminated");
            }
        };
    }

    private ThreadPoolExecutor ours(
            int core, int max, BlockingQueue<Runnable> queue, RejectedExecutionHandler handler) {
        return new PoolExecutor(core, max, 1, HOURS, queue, this::newThread, handler) {
            @Override
            protected <T> RunnableFuture<T> newTaskFor(Runnable task, T result) {
                return named(super.newTaskFor(task, result), task);
            }

            @Override
            protected void beforeExecute(Thread worker, Runnable task) {
                events.add("before " + nameOf(task));
            }

            @Override
            protected void afterExecute(Runnable task, Throwable thrown) {
                events.add("after " + nameOf(task) + " " + thrown);
            }

            @Override
            protected void terminated() {
                events.add("terminated");
            }
        };
    }

    private Thread newThread(Runnable body) {
        Thread thread = new Thread(body);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, failure) -> events.add("uncaught " + failure));
        threads.add(thread);
        return thread;
    }

    private <T> RunnableFuture<T> named(RunnableFuture<T> future, Runnable task) {
        names.put(future, task + " in a future");
        futures.put(((Held) task).id, future);
        return future;
    }

    private String nameOf(Runnable task) {
        return task instanceof Held ? task.toString() : names.get(task);
    }

    // ---- Steps. Each returns what the caller saw.

    Object perform(Function<ScriptedPool, Object> step) {
        events.clear();
        Object result;
        try {
            result = step.apply(this);
        } catch (IllegalArgumentException refused) {
            result = IllegalArgumentException.class;
        } catch (RuntimeException other) {
            result = other.getClass();
        }
        assertThat(soon(() -> threadsSleep() && countsAgree() && threadsSleep()))
                .as("%s came to rest", pool)
                .isTrue();
        return result;
    }

    Object execute(int id) {
        pool.execute(tasks.computeIfAbsent(id, Held::new));
        return arrived(id);
    }

    Object submit(int id) {
        pool.submit(tasks.computeIfAbsent(id, Held::new));
        return arrived(id);
    }

    Object offer(int id) {
        return pool.getQueue().offer(tasks.computeIfAbsent(id, Held::new)) && arrived(id);
    }

    /** A task in the middle of a hand-off shows in no count, so the pool would seem to be at rest. */
    private boolean arrived(int id) {
        boolean refused = events.stream().anyMatch(event -> event.startsWith("rejected"));
        return refused || !(pool.getQueue() instanceof SynchronousQueue) || soon(() -> running.contains(id));
    }

    Object release(int any, boolean fails) {
        Integer id = pick(running, any);
        if (id != null) {
            tasks.get(id).fails = fails;
            tasks.get(id).released.release();
        }
        return id != null && soon(() -> !running.contains(id));
    }

    Object cancel(int any, boolean interrupt) {
        Future<?> future = pick(futures.values(), any);
        return future != null && future.cancel(interrupt);
    }

    Object remove(int any) {
        Runnable task = pick(tasks.values(), any);
        return task != null && pool.remove(task);
    }

    Object poll() {
        return Optional.ofNullable(pool.getQueue().poll()).map(this::nameOf);
    }

    Object shutdownNow() {
        return pool.shutdownNow().stream().map(this::nameOf).toList();
    }

    Object end() {
        Object unstarted = shutdownNow();
        assertThat(soon(this::threadsSleep)).isTrue();
        tasks.values().forEach(task -> task.released.release());
        awaitTerminated(pool);
        return unstarted;
    }

    private static <T> T pick(Collection<T> choices, int any) {
        return choices.isEmpty() ? null : List.copyOf(choices).get(any % choices.size());
    }

    // ---- Observing.

    /** Every thread is dead or waits for a task or a release: not for a lock, and not with an interrupt pending. */
    private boolean threadsSleep() {
        return threads.stream().allMatch(thread -> {
            boolean interrupted = thread.isInterrupted();
            Object blocker = LockSupport.getBlocker(thread);
            return switch (thread.getState()) {
                case TERMINATED -> true;
                case WAITING, TIMED_WAITING ->
                    !interrupted && blocker != null && blocker.getClass().getEnclosingClass() != ReentrantLock.class;
                default -> false;
            };
        });
    }

    private boolean countsAgree() {
        int busy = running.size();
        int size = pool.getPoolSize();
        boolean noneMayIdle = !pool.getQueue().isEmpty() || pool.isShutdown() || size > pool.getMaximumPoolSize();
        return (busy == size || !noneMayIdle)
                && pool.getActiveCount() == busy
                && threads.stream().filter(Thread::isAlive).count() == size;
    }

    Map<String, Object> observe() {
        Map<String, Object> seen = new TreeMap<>();
        seen.put("events", events.stream().sorted().toList());
        seen.put("running", List.copyOf(running));
        Stream<String> queued = pool.getQueue().stream().map(this::nameOf);
        // A heap promises no order of iteration. Its order of service shows in what runs next.
        seen.put("queue", (pool.getQueue() instanceof PriorityBlockingQueue ? queued.sorted() : queued).toList());
        seen.put("room", pool.getQueue().remainingCapacity());
        seen.put(
                "threads",
                List.of(pool.getPoolSize(), pool.getActiveCount(), pool.getLargestPoolSize(), threads.size()));
        seen.put("tasks", List.of(pool.getTaskCount(), pool.getCompletedTaskCount()));
        seen.put("state", List.of(pool.isShutdown(), pool.isTerminating(), pool.isTerminated()));
        seen.put("sizes", List.of(pool.getCorePoolSize(), pool.getMaximumPoolSize()));
        seen.put("keep-alive", List.of(pool.getKeepAliveTime(SECONDS), pool.allowsCoreThreadTimeOut()));
        seen.put(
                "futures",
                futures.values().stream()
                        .map(future -> List.of(future.isDone(), future.isCancelled()))
                        .toList());
        return seen;
    }
}
