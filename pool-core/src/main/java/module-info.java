/** A {@code ThreadPoolExecutor} on its own engine, with statistics and diagnosis. */
@SuppressWarnings("module") // The starter is built later.
module dev.pool.core {
    requires java.management;
    requires static org.jspecify;

    exports dev.pool.core;
    exports dev.pool.core.diagnosis;
    exports dev.pool.core.settings;
    exports dev.pool.core.stats;
    exports dev.pool.core.starter to
            dev.pool.spring;
    exports dev.pool.core.internal.context to
            dev.pool.spring;
    exports dev.pool.core.internal.pool to
            dev.pool.spring;
    exports dev.pool.core.internal.schedule to
            dev.pool.spring;
}
