package dev.pool.spring.actuate;

import static dev.pool.core.settings.SettingText.quote;
import static org.springframework.boot.actuate.endpoint.annotation.Selector.Match.ALL_REMAINING;

import dev.pool.core.settings.InvalidSettingException;
import dev.pool.spring.Pools;
import dev.pool.spring.tuning.SettingsStacks;
import dev.pool.spring.watch.PoolWatcher;
import dev.pool.spring.watch.executors.WatchedExecutors;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
    private final WatchedExecutors watched;
    private final PoolJson json;
    private final LivePage page;

    /**
     * Makes the endpoint.
     *
     * @param pools the pools to show
     * @param stacks their overrides
     * @param watched the other executors to show
     * @param watcher the findings of both
     * @param access says whether writes are allowed
     * @param page the live page
     */
    public PoolsEndpoint(
            Pools pools,
            SettingsStacks stacks,
            WatchedExecutors watched,
            PoolWatcher watcher,
            WriteAccess access,
            LivePage page) {
        this.page = page;
        this.pools = pools;
        this.stacks = stacks;
        this.watched = watched;
        this.json = new PoolJson(watcher, access.isGranted());
    }

    @ReadOperation
    Map<String, Object> pools() {
        Map<String, Object> all = new LinkedHashMap<>();
        all.put("pools", byName(ours()));
        all.put("watched", byName(others()));
        return OperationResponseBody.of(all);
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
            ShownExecutor executor = find(request.pool());
            executor.override(request.values(), request.cause("POST"));
            return executor;
        });
    }

    @DeleteOperation
    WebEndpointResponse<Map<String, Object>> restore(
            @Selector(match = ALL_REMAINING) String[] poolPath, ChangeRequest request) {
        return answer(() -> {
            ShownExecutor executor = find(request.pool());
            executor.restore(request.cause("DELETE"));
            return executor;
        });
    }

    private List<ShownExecutor> ours() {
        return pools.all().stream()
                .<ShownExecutor>map(pool ->
                        new ShownExecutor.Ours(pool.getThreadPoolExecutor().view(), stacks.get(pool.getPoolName())))
                .toList();
    }

    private List<ShownExecutor> others() {
        return watched.discover().stream()
                .<ShownExecutor>map(executor -> new ShownExecutor.Watched(executor, watched.overrides(executor)))
                .toList();
    }

    private ShownExecutor find(String name) {
        List<ShownExecutor> all =
                Stream.concat(ours().stream(), others().stream()).toList();
        return all.stream()
                .filter(executor -> executor.view().name().equals(name))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("There is no pool " + quote(name) + ". The pools are "
                        + all.stream().map(executor -> executor.view().name()).toList() + "."));
    }

    private Map<String, Object> byName(List<ShownExecutor> executors) {
        Map<String, Object> byName = new LinkedHashMap<>();
        executors.forEach(executor -> byName.put(executor.view().name(), json.of(executor)));
        return byName;
    }

    /** Boot would hide the message of an exception, so a refusal is an ordinary response. */
    private WebEndpointResponse<Map<String, Object>> answer(Supplier<ShownExecutor> operation) {
        try {
            return response(WebEndpointResponse.STATUS_OK, json.of(operation.get()));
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
