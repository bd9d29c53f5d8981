package dev.pool.spring.watch.executors;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Lists the JVM's platform threads, which stops none of them. */
final class LiveThreads {
    private LiveThreads() {}

    /** Those whose name is the prefix and a number. */
    static List<Thread> numbered(String prefix) {
        Pattern name = Pattern.compile(Pattern.quote(prefix) + "\\d*");
        return matching(thread -> name.matcher(thread.getName()).matches());
    }

    static List<Thread> matching(Predicate<Thread> test) {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount() + 16];
        return Arrays.stream(threads, 0, root.enumerate(threads)).filter(test).toList();
    }
}
