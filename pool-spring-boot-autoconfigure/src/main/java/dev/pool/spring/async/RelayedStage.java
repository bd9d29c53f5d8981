package dev.pool.spring.async;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Does for a {@code CompletableFuture} what {@link RelayedFuture} does. */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only complete futures.
final class RelayedStage<V extends @Nullable Object> extends CompletableFuture<V> {
    private final CompletableFuture<V> wrappers;

    RelayedStage(CompletableFuture<?> verdict, CompletableFuture<V> wrappers) {
        this.wrappers = wrappers;
        verdict.whenComplete((ignored, dropped) -> {
            if (dropped != null) {
                completeExceptionally(dropped);
            } else {
                wrappers.whenComplete(this::end);
            }
        });
        whenComplete((value, failure) -> wrappers.cancel(false));
    }

    private void end(V value, @Nullable Throwable failure) {
        if (failure == null) {
            complete(value);
        } else {
            completeExceptionally(failure);
        }
    }

    @Override
    public boolean cancel(boolean interrupt) {
        wrappers.cancel(interrupt);
        return super.cancel(interrupt);
    }
}
