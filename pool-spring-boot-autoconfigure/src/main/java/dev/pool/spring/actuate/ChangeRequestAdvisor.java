package dev.pool.spring.actuate;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.InvocationContext;
import org.springframework.boot.actuate.endpoint.OperationArgumentResolver;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvoker;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameters;

/**
 * Hands the endpoint's operations their whole request. Boot would pass only the keys that they declare, and drop a misspelt
 * one in silence. Public only for the auto-configuration.
 */
public final class ChangeRequestAdvisor implements OperationInvokerAdvisor {
    /** Makes the advisor. */
    public ChangeRequestAdvisor() {}

    @Override
    public OperationInvoker apply(
            EndpointId endpoint, OperationType type, OperationParameters parameters, OperationInvoker invoker) {
        if (takes(parameters, ReadRequest.class)) {
            return context -> invoke(invoker, context, ReadRequest.class, new ReadRequest(context.getArguments()));
        }
        if (!takes(parameters, ChangeRequest.class)) {
            return invoker;
        }
        return context -> {
            TrailingSlash.refuseOnMvc();
            SecurityContext security = context.resolveArgument(SecurityContext.class);
            return invoke(
                    invoker,
                    context,
                    ChangeRequest.class,
                    new ChangeRequest(context.getArguments(), security.getPrincipal()));
        };
    }

    private static boolean takes(OperationParameters parameters, Class<?> type) {
        return parameters.stream().anyMatch(parameter -> parameter.getType() == type);
    }

    private static <T> @Nullable Object invoke(
            OperationInvoker invoker, InvocationContext context, Class<T> type, T request) {
        return invoker.invoke(new InvocationContext(
                context.resolveArgument(SecurityContext.class),
                context.getArguments(),
                OperationArgumentResolver.of(type, () -> request)));
    }
}
