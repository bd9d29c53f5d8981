package dev.pool.core.internal.stats;

import dev.pool.core.stats.TaskStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** Opens an account for each task name as it appears, and numbers them. Reading takes no lock. */
final class Accounts {
    /** Those of {@link TaskStats#UNNAMED} and {@link TaskStats#OTHER} come on top of the limit. */
    static final int MOST = TaskStats.MOST_NAMES + 2;

    private static final int OTHER = 1;

    /** Guards the observers, and writes to the other two fields. */
    private final ReentrantLock lock = new ReentrantLock();

    private final List<Consumer<String>> observers = new ArrayList<>();

    /** The names in use. */
    private final Map<String, Integer> numbers = new ConcurrentHashMap<>(Map.of(TaskStats.UNNAMED, Statistics.UNNAMED));

    /** Indexed by number, and copied on write. */
    private volatile Account[] all = {new Account(TaskStats.UNNAMED), new Account(TaskStats.OTHER)};

    Account[] all() {
        return all;
    }

    int number(String name) {
        Integer known = numbers.get(name);
        if (known == null && all.length == MOST) {
            known = numbers.get(TaskStats.OTHER);
        }
        return known != null ? known : open(name);
    }

    private int open(String wanted) {
        String name;
        int number;
        List<Consumer<String>> toTell;
        lock.lock();
        try {
            name = all.length < MOST || numbers.containsKey(wanted) ? wanted : TaskStats.OTHER;
            Integer known = numbers.get(name);
            if (known != null) {
                return known;
            }
            number = name.equals(TaskStats.OTHER) ? OTHER : all.length;
            if (number != OTHER) {
                Account[] grown = Arrays.copyOf(all, number + 1);
                grown[number] = new Account(name);
                all = grown;
            }
            numbers.put(name, number); // Last, since whoever finds the number goes on to read the account.
            toTell = List.copyOf(observers);
        } finally {
            lock.unlock();
        }
        toTell.forEach(observer -> observer.accept(name));
        return number;
    }

    void observe(Consumer<String> observer) {
        List<String> inUse;
        lock.lock();
        try {
            observers.add(observer);
            inUse = Arrays.stream(all)
                    .map(account -> account.name)
                    .filter(numbers::containsKey)
                    .toList();
        } finally {
            lock.unlock();
        }
        inUse.forEach(observer);
    }
}
