package dev.pool.spring.context;

import dev.pool.core.internal.context.ContextCarrier;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;
import org.springframework.security.core.context.SecurityContextImpl;

/**
 * Carries the user if the application has chosen {@code MODE_INHERITABLETHREADLOCAL}, and else does nothing. Inheritance
 * itself would give a pool's thread one user for life. The mode is read for each task, as it is often set after the pools
 * are made.
 */
final class SecurityCarrier implements ContextCarrier {
    /** The class is not public. */
    private static final String INHERITABLE =
            "org.springframework.security.core.context.InheritableThreadLocalSecurityContextHolderStrategy";

    private static @Nullable SecurityContextHolderStrategy inheritable() {
        SecurityContextHolderStrategy strategy = SecurityContextHolder.getContextHolderStrategy();
        return strategy.getClass().getName().equals(INHERITABLE) ? strategy : null;
    }

    /** A copy where that loses nothing, since the submitter may log out or change its user while the task waits. */
    @Override
    public @Nullable Object capture() {
        SecurityContextHolderStrategy holder = inheritable();
        SecurityContext context = holder == null ? null : holder.getContext();
        if (context == null || context.getClass() != SecurityContextImpl.class) {
            return context;
        }
        return context.getAuthentication() == null ? null : new SecurityContextImpl(context.getAuthentication());
    }

    @Override
    public @Nullable Object restore(@Nullable Object captured) {
        SecurityContextHolderStrategy holder = inheritable();
        if (holder == null) {
            return null;
        }
        SecurityContext own = holder.getContext();
        holder.setContext(captured == null ? holder.createEmptyContext() : (SecurityContext) captured);
        return own;
    }

    @Override
    public void reset(@Nullable Object previous) {
        if (previous != null) {
            SecurityContextHolder.setContext((SecurityContext) previous);
        }
    }
}
