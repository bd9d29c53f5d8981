package dev.pool.core.starter;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.internal.pool.BuiltPool;
import dev.pool.core.internal.pool.Pool;
import dev.pool.core.internal.pool.PoolDefinition;
import dev.pool.core.internal.support.Handles;
import dev.pool.core.internal.task.TaskWorkerState;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** The way from the public faces to what is behind them. It reads private fields, so that they need no method for it. */
public final class Internals {
    private static final VarHandle POOL = privateField(PoolExecutor.class, "pool", Pool.class);
    private static final VarHandle DEFINITION = privateField(PoolBuilder.class, "definition", PoolDefinition.class);

    private Internals() {}

    private static VarHandle privateField(Class<?> owner, String name, Class<?> type) {
        try {
            return Handles.field(MethodHandles.privateLookupIn(owner, MethodHandles.lookup()), name, type);
        } catch (IllegalAccessException e) {
            throw new LinkageError(name, e);
        }
    }

    /** Throws {@code IllegalStateException} for a pool from a constructor. */
    public static BuiltPool of(PoolExecutor executor) {
        return ((Pool) POOL.get(executor)).built();
    }

    public static PoolDefinition of(PoolBuilder builder) {
        return (PoolDefinition) DEFINITION.get(builder);
    }

    /** Makes the task that this thread is running count as failed, although it will return. Nothing is logged. */
    public static void markFailed() {
        TaskWorkerState.markCurrentFailed();
    }
}
