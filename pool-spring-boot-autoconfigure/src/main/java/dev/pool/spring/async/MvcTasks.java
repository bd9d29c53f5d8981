package dev.pool.spring.async;

import static org.springframework.web.context.request.RequestAttributes.SCOPE_REQUEST;

import dev.pool.core.TaskOptions;
import dev.pool.core.internal.context.Handover;
import dev.pool.core.starter.Internals;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.async.CallableProcessingInterceptor;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.config.annotation.AsyncSupportConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Names the task of a controller's {@code Callable} for the controller's method, and counts it as failed if it throws,
 * which Spring MVC hides from the executor. Public only for the auto-configuration.
 */
public final class MvcTasks implements WebMvcConfigurer {
    /** For the auto-configuration. */
    public MvcTasks() {}

    @Override
    public void configureAsyncSupport(AsyncSupportConfigurer configurer) {
        configurer.registerCallableInterceptors(new Interceptor());
    }

    private static final class Interceptor implements CallableProcessingInterceptor {
        /** Runs on the request's thread, which submits the task next. */
        @Override
        public <T> void beforeConcurrentHandling(NativeWebRequest request, Callable<T> task) {
            RequestAttributes dispatch = RequestContextHolder.getRequestAttributes();
            if (dispatch != null
                    && request.getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE, SCOPE_REQUEST)
                            instanceof HandlerMethod handler) {
                // MVC never reads the future, so it would not hear of an expiry.
                TaskOptions options = TaskOptions.named(TaskControls.label(handler.getBeanType(), handler.getMethod()))
                        .withQueueTimeout(Duration.ZERO);
                Handover handover = Handover.open(options, null);
                dispatch.registerDestructionCallback(MvcTasks.class.getName(), handover::close, SCOPE_REQUEST);
            }
        }

        @Override
        public <T> void preProcess(NativeWebRequest request, Callable<T> task) {
            Handover.withdraw();
        }

        /** If the executor has refused the task, this runs on the request's thread, which may be a pool's too. */
        @Override
        public <T> void postProcess(NativeWebRequest request, Callable<T> task, @Nullable Object result) {
            if (result instanceof Throwable && !Handover.isOpen()) {
                Internals.markFailed();
            }
        }
    }
}
