package dev.pool.spring.actuate;

import static dev.pool.core.settings.SettingText.quote;
import static org.springframework.boot.actuate.endpoint.annotation.Selector.Match.ALL_REMAINING;

import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.Setting;
import dev.pool.spring.Pools;
import dev.pool.spring.tuning.SettingsStacks;
import dev.pool.spring.watch.Change;
import dev.pool.spring.watch.PoolWatcher;
import dev.pool.spring.watch.executors.WatchedExecutors;
import dev.pool.spring.watch.series.Series;
import dev.pool.spring.watch.series.Step;
import java.time.Instant;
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

/** {@code /actuator/pools}. Its API is HTTP, and the class is public only for the auto-configuration. */
@WebEndpoint(id = PoolsEndpoint.ID, defaultAccess = Access.READ_ONLY)
public class PoolsEndpoint {
    static final String ID = "pools";

    private final Pools pools;
    private final SettingsStacks stacks;
    private final WatchedExecutors watched;
    private final PoolWatcher watcher;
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
        this.watcher = watcher;
        this.json = new PoolJson(watcher, access.isGranted());
    }

    @ReadOperation
    WebEndpointResponse<Object> pools(ReadRequest request) {
        return answer(() -> {
            if (request.has("view", "overview")) {
                return new OverviewJson(watcher).of(all());
            }
            Map<String, Object> all = new LinkedHashMap<>();
            all.put("pools", byName(ours()));
            all.put("watched", byName(others()));
            return all;
        });
    }

    @ReadOperation
    WebEndpointResponse<Object> pool(@Selector String name) {
        boolean meansPage = name.equals(LivePage.FOLDER)
                && all().stream().noneMatch(executor -> executor.view().name().equals(name));
        return meansPage ? redirectToPage() : answer(() -> json.of(find(name)));
    }

    /** The page's files and a pool's series have paths of one shape, which only one operation can have. */
    @ReadOperation(
            produces = {
                "application/json",
                "application/vnd.spring-boot.actuator.v3+json",
                "text/html",
                "text/css",
                "text/javascript",
                "image/svg+xml",
                "text/plain"
            })
    WebEndpointResponse<Object> below(@Selector(match = ALL_REMAINING) String[] poolPath, ReadRequest request) {
        if (List.of(poolPath).equals(List.of(LivePage.FOLDER))) {
            return redirectToPage();
        }
        TrailingSlash.refuseOnMvc();
        if (poolPath.length != 2) {
            return new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND);
        }
        return poolPath[1].equals("series") ? answer(() -> series(request)) : page.serve(poolPath[0], poolPath[1]);
    }

    private static WebEndpointResponse<Object> redirectToPage() {
        PageRedirect.onServlets();
        return new WebEndpointResponse<>(PageRedirect.STATUS);
    }

    private Map<String, Object> series(ReadRequest request) {
        ShownExecutor executor = find(request.path().get(0));
        Series series = watcher.recording(executor.view().name()).series();
        List<Step> steps = request.has("range", "day") ? series.day(request.after()) : series.recent(request.after());
        return SeriesJson.of(steps, executor.builtPool().isPresent());
    }

    @WriteOperation
    WebEndpointResponse<Object> change(@Selector(match = ALL_REMAINING) String[] poolPath, ChangeRequest request) {
        return answer(() -> {
            ShownExecutor executor = find(request.pool());
            request.interrupt()
                    .ifPresentOrElse(
                            task -> interrupt(executor, task, request.cause("POST")),
                            () -> override(executor, request));
            return json.of(executor);
        });
    }

    private static void override(ShownExecutor executor, ChangeRequest request) {
        Map<Setting, Object> values = request.values();
        synchronized (executor.lock()) {
            request.premises().checkOverride(executor, values);
            executor.override(values, request.cause("POST"));
        }
    }

    private void interrupt(ShownExecutor executor, String task, String cause) {
        String name = executor.view().name();
        PoolExecutor pool = executor.builtPool()
                .orElseThrow(() -> Refusal.badRequest("Pool " + quote(name)
                        + " is only watched, so its tasks cannot be told apart and none can be interrupted."));
        watcher.recording(name).note(new Change(Instant.now(), StuckTasks.interrupt(pool, task, cause)));
    }

    @DeleteOperation
    WebEndpointResponse<Object> restore(@Selector(match = ALL_REMAINING) String[] poolPath, ChangeRequest request) {
        return answer(() -> {
            ShownExecutor executor = find(request.pool());
            synchronized (executor.lock()) {
                request.premises().checkRestore(executor);
                executor.restore(request.cause("DELETE"));
            }
            return json.of(executor);
        });
    }

    private List<ShownExecutor> all() {
        return Stream.concat(ours().stream(), others().stream()).toList();
    }

    private List<ShownExecutor> ours() {
        return pools.all().stream()
                .<ShownExecutor>map(
                        pool -> new ShownExecutor.Ours(pool.getThreadPoolExecutor(), stacks.get(pool.getPoolName())))
                .toList();
    }

    private List<ShownExecutor> others() {
        return watched.discover().stream()
                .<ShownExecutor>map(executor -> new ShownExecutor.Watched(executor, watched.overrides(executor)))
                .toList();
    }

    private ShownExecutor find(String name) {
        List<ShownExecutor> all = all();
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
    private WebEndpointResponse<Object> answer(Supplier<Map<String, Object>> operation) {
        try {
            return response(WebEndpointResponse.STATUS_OK, operation.get());
        } catch (Refusal refused) {
            Map<String, Object> body = new LinkedHashMap<>(refused.details);
            body.put("error", String.valueOf(refused.getMessage()));
            return response(refused.status, body);
        } catch (InvalidSettingException refused) {
            String setting = refused.setting().camelKey();
            return response(
                    WebEndpointResponse.STATUS_BAD_REQUEST,
                    Map.of("error", String.valueOf(refused.getMessage()), "setting", setting));
        }
    }

    /** The wrapper makes the actuator write it, whatever the application has done to its own JSON mapper. */
    private static WebEndpointResponse<Object> response(int status, Map<String, Object> body) {
        return new WebEndpointResponse<>(OperationResponseBody.of(body), status);
    }
}
