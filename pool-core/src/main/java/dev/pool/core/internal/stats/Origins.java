package dev.pool.core.internal.stats;

import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a task without a name by its class. The class alone decides, and for good, so a bare entry needs to carry
 * nothing: whoever holds it finds the same number.
 */
final class Origins extends ClassValue<Integer> {
    /** Leaves most of a pool's names to the tasks that were given one. */
    private static final int MOST = 25;

    private final Accounts accounts;

    /** Guarded by itself. */
    private final Set<String> names = new HashSet<>();

    Origins(Accounts accounts) {
        this.accounts = accounts;
    }

    @Override
    protected Integer computeValue(Class<?> type) {
        String name = nameOf(type);
        return name != null && hasRoomFor(name) ? accounts.number(name) : Statistics.UNNAMED;
    }

    private boolean hasRoomFor(String name) {
        synchronized (names) {
            return names.contains(name) || (names.size() < MOST && names.add(name));
        }
    }

    /** Null if the class says nothing of the work. */
    private static @Nullable String nameOf(Class<?> type) {
        if (type == FutureTask.class || Proxy.isProxyClass(type)) {
            return null;
        }
        Class<?> host = type.getNestHost();
        if (host == CompletableFuture.class) {
            return switch (type.getSimpleName()) {
                case "AsyncSupply" -> "CompletableFuture.supplyAsync";
                case "AsyncRun" -> "CompletableFuture.runAsync";
                default -> "CompletableFuture";
            };
        }
        // The binary name, as getSimpleName() can fail to link. What follows $$ is a generator's, and differs by run.
        String name = type.isHidden() ? host.getName() : type.getName();
        String own = name.substring(name.lastIndexOf('.') + 1).split("\\$\\$", -1)[0];
        String innermost = own.substring(own.lastIndexOf('$') + 1);
        boolean anonymous = innermost.isEmpty() || Character.isDigit(innermost.charAt(0));
        String simple = anonymous ? own.split("\\$", -1)[0] : innermost;
        return simple.isEmpty() ? null : simple;
    }
}
