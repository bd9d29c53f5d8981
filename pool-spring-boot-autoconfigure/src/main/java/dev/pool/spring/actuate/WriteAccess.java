package dev.pool.spring.actuate;

import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.OperationFilter;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.web.WebOperation;
import org.springframework.core.env.PropertyResolver;

/**
 * Keeps the endpoint read-only unless an {@code access} key opens it. Boot reads its old {@code enabled} keys as
 * unrestricted access, which nobody who set them has asked for. Public only for the auto-configuration.
 */
public final class WriteAccess implements OperationFilter<WebOperation> {
    private static final EndpointId POOLS = EndpointId.of(PoolsEndpoint.ID);

    private final boolean granted;

    /**
     * Decides once, as Boot does.
     *
     * @param boots what Boot would allow, which this never exceeds
     * @param keys the application's configuration
     */
    public WriteAccess(EndpointAccessResolver boots, PropertyResolver keys) {
        boolean oldKey = keys.getProperty("management.endpoint.pools.enabled", Boolean.class, false)
                || keys.getProperty("management.endpoints.enabled-by-default", Boolean.class, false);
        Access byDefault = keys.getProperty("management.endpoints.access.default", Access.class, Access.READ_ONLY);
        Access asked = keys.getProperty("management.endpoint.pools.access", Access.class, byDefault);
        granted = boots.accessFor(POOLS, Access.READ_ONLY) == Access.UNRESTRICTED
                && (!oldKey || asked == Access.UNRESTRICTED);
    }

    boolean isGranted() {
        return granted;
    }

    @Override
    public boolean match(WebOperation operation, EndpointId endpoint, Access defaultAccess) {
        return granted || operation.getType() == OperationType.READ || !endpoint.equals(POOLS);
    }
}
