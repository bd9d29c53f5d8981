package dev.pool.spring.actuate;

import static dev.pool.core.settings.SettingText.quote;
import static org.springframework.boot.actuate.endpoint.annotation.Selector.Match.ALL_REMAINING;

import dev.pool.core.settings.InvalidSettingException;
import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.Pools;
import dev.pool.spring.tuning.SettingsStacks;
import dev.pool.spring.watch.PoolWatcher;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.core.io.Resource;

/** {@code /actuator/pools}. Its API is HTTP, and the class is public only for the auto-configuration. */
@WebEndpoint(id = PoolsEndpoint.ID, defaultAccess = Access.READ_ONLY)
public class PoolsEndpoint {
    static final String ID = "pools";

    private final Pools pools;
    private final SettingsStacks stacks;
    private final PoolJson json;
    private final LivePage page;

    /**
     * Makes the endpoint.
     *
     * @param pools the pools to show
     * @param stacks their overrides
     * @param watcher their findings
     * @param access says whether writes are allowed
     * @param page the live page
     */
    public PoolsEndpoint(Pools pools, SettingsStacks stacks, PoolWatcher watcher, WriteAccess access, LivePage page) {
        this.page = page;
        this.pools = pools;
        this.stacks = stacks;
        this.json = new PoolJson(watcher, access.isGranted());
    }

    @ReadOperation
    Map<String, Object> pools() {
        Map<String, Object> byName = new LinkedHashMap<>();
        pools.all().forEach(pool -> byName.put(pool.getPoolName(), describe(pool)));
        return OperationResponseBody.of(Map.of("pools", byName));
    }

    @ReadOperation
    WebEndpointResponse<Map<String, Object>> pool(@Selector String name) {
        return answer(() -> find(name));
    }

    @ReadOperation(produces = {"text/html", "text/css", "text/javascript", "image/svg+xml", "text/plain"})
    WebEndpointResponse<Resource> page(@Selector String folder, @Selector String file) {
        return page.serve(folder, file);
    }

    @WriteOperation
    WebEndpointResponse<Map<String, Object>> override(
            @Selector(match = ALL_REMAINING) String[] poolPath, ChangeRequest request) {
        return answer(() -> {
            PoolTaskExecutor pool = find(request.pool());
            stacks.get(pool.getPoolName()).override(request.values(), request.cause("POST"));
            return pool;
        });
    }

    @DeleteOperation
    WebEndpointResponse<Map<String, Object>> restore(
            @Selector(match = ALL_REMAINING) String[] poolPath, ChangeRequest request) {
        return answer(() -> {
            PoolTaskExecutor pool = find(request.pool());
            stacks.get(pool.getPoolName()).restore(request.cause("DELETE"));
            return pool;
        });
    }

    private PoolTaskExecutor find(String name) {
        return pools.find(name)
                .orElseThrow(() -> Refusal.notFound("There is no pool " + quote(name) + ". The pools are "
                        + pools.all().stream()
                                .map(PoolTaskExecutor::getPoolName)
                                .toList() + "."));
    }

    private Map<String, Object> describe(PoolTaskExecutor pool) {
        return json.of(
                pool.getThreadPoolExecutor().snapshot(),
                stacks.get(pool.getPoolName()).overridden());
    }

    /** Boot would hide the message of an exception, so a refusal is an ordinary response. */
    private WebEndpointResponse<Map<String, Object>> answer(Supplier<PoolTaskExecutor> operation) {
        try {
            return response(WebEndpointResponse.STATUS_OK, describe(operation.get()));
        } catch (Refusal refused) {
            return response(refused.status, Map.of("error", String.valueOf(refused.getMessage())));
        } catch (InvalidSettingException refused) {
            String setting = refused.setting().camelKey();
            return response(
                    WebEndpointResponse.STATUS_BAD_REQUEST,
                    Map.of("error", String.valueOf(refused.getMessage()), "setting", setting));
        }
    }

    /** The wrapper makes the actuator write it, whatever the application has done to its own JSON mapper. */
    private static WebEndpointResponse<Map<String, Object>> response(int status, Map<String, Object> body) {
        return new WebEndpointResponse<>(OperationResponseBody.of(body), status);
    }
}
