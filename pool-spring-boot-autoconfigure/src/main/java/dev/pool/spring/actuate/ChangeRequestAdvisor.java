package dev.pool.spring.actuate;

import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.InvocationContext;
import org.springframework.boot.actuate.endpoint.OperationArgumentResolver;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvoker;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameters;

/**
 * Hands the endpoint's writes their whole request. Boot would pass only the keys that they declare, and drop a misspelt
 * one in silence. Public only for the auto-configuration.
 */
public final class ChangeRequestAdvisor implements OperationInvokerAdvisor {
    /** Makes the advisor. */
    public ChangeRequestAdvisor() {}

    @Override
    public OperationInvoker apply(
            EndpointId endpoint, OperationType type, OperationParameters parameters, OperationInvoker invoker) {
        if (parameters.stream().noneMatch(parameter -> parameter.getType() == ChangeRequest.class)) {
            return invoker;
        }
        return context -> {
            TrailingSlash.refuseOnMvc();
            SecurityContext security = context.resolveArgument(SecurityContext.class);
            ChangeRequest request = new ChangeRequest(context.getArguments(), security.getPrincipal());
            return invoker.invoke(new InvocationContext(
                    security,
                    context.getArguments(),
                    OperationArgumentResolver.of(ChangeRequest.class, () -> request)));
        };
    }
}
