package dev.pool.spring.async;

import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** What the caller of an asynchronous method gets back. */
enum Submission {
    NOTHING,
    FUTURE,
    COMPLETABLE_FUTURE;

    /** Null for any other return type, which is left to Spring. */
    static @Nullable Submission of(Method method) {
        Class<?> type = method.getReturnType();
        if (type == void.class || type.getName().equals("kotlin.Unit")) {
            return NOTHING;
        }
        return type == Future.class ? FUTURE : type == CompletableFuture.class ? COMPLETABLE_FUTURE : null;
    }
}
