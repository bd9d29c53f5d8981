package dev.pool.core.diagnosis.internal.threads;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the application's own frames in a stack. */
public final class Frames {
    private static final Pattern JDK = Pattern.compile("(java|jdk|sun|com\\.sun)\\.");

    /** This library's classes, where a wait ends up but never begins. */
    private static final Pattern POOL = Pattern.compile("dev\\.pool\\.(core\\.(internal\\.|[^.]*$)|spring\\.[^.]*$)");

    /** For a stack with no frame in the application's packages, or when those are unknown. */
    private static final Pattern FRAMEWORKS = Pattern.compile(
            "(javax|jakarta|kotlinx?|scala|reactor|feign|okhttp3|okio|oracle|redis|ch\\.qos|dev\\.pool\\.spring\\.(async|context)"
                    + "|org\\.(springframework|apache|eclipse|hibernate|postgresql|mariadb|h2|jooq|slf4j|aspectj)"
                    + "|com\\.(zaxxer|mysql|mongodb|microsoft|google|fasterxml|alibaba)"
                    + "|io\\.(micrometer|netty|lettuce|grpc|opentelemetry|github\\.resilience4j))\\.");

    /** Classes that call a task, a job or a controller. What lies beneath them, such as a filter, is not the task. */
    private static final Pattern TASK_CALLERS = Pattern.compile(
            ".*\\.(FutureTask|CompletableFuture\\$Async\\w+|ScheduledMethodRunnable|InvocableHandlerMethod)");

    private static final Pattern LAMBDA = Pattern.compile("lambda\\$(.+?)\\$.*");

    private final List<String> appPrefixes;

    public Frames(Collection<String> appPackages) {
        appPrefixes = appPackages.stream().map(name -> name + ".").toList();
    }

    /** Null if the stack has only frames of the JDK and of this library. */
    public @Nullable CallSite site(List<StackTraceElement> stack) {
        CallSite site = site(stack, frame -> appPrefixes.stream().anyMatch(frame.getClassName()::startsWith));
        if (site == null) {
            site = site(stack, frame -> !startsWith(FRAMEWORKS, frame));
        }
        return site != null ? site : site(stack, frame -> true);
    }

    private static @Nullable CallSite site(List<StackTraceElement> stack, Predicate<StackTraceElement> inApp) {
        int inner = -1;
        int outer = -1;
        for (int index = 0; index < stack.size(); index++) {
            StackTraceElement frame = stack.get(index);
            if (inApp.test(frame) && !isPlumbing(frame)) {
                inner = inner < 0 ? index : inner;
                outer = frame.getClassName().contains("Decorator") && outer >= 0 ? outer : index;
            } else if (inner >= 0 && TASK_CALLERS.matcher(frame.getClassName()).matches()) {
                break;
            }
        }
        if (inner < 0) {
            return null;
        }
        List<StackTraceElement> above = stack.subList(0, inner);
        KnownWait known = KnownWait.in(above);
        return new CallSite(
                method(stack.get(outer)),
                stack.get(inner),
                inner == 0 ? null : method(stack.get(inner - 1)),
                known == null && above.stream().allMatch(Frames::isPlumbing),
                known);
    }

    /** Generated classes, such as proxies and those of lambdas, have no line to point to. */
    private static boolean isPlumbing(StackTraceElement frame) {
        return isJdk(frame) || startsWith(POOL, frame) || frame.getClassName().contains("$$");
    }

    static boolean isJdk(StackTraceElement frame) {
        return startsWith(JDK, frame);
    }

    private static boolean startsWith(Pattern prefix, StackTraceElement frame) {
        return prefix.matcher(frame.getClassName()).lookingAt();
    }

    /** As in {@code Orders.place}, also for a lambda in that method. */
    static String method(StackTraceElement frame) {
        String type = frame.getClassName().replaceFirst("\\$\\$.*", "").replaceFirst(".*[.$](?=\\D)", "");
        return type + "." + LAMBDA.matcher(frame.getMethodName()).replaceFirst("$1");
    }

    /** Without the class loader and the module, which {@code toString} puts first. */
    public static String text(StackTraceElement frame) {
        return new StackTraceElement(
                        frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
                .toString();
    }
}
