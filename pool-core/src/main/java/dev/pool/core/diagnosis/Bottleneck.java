package dev.pool.core.diagnosis;

import org.jspecify.annotations.Nullable;

/**
 * What holds up most of an executor's sampled threads.
 *
 * @param part the part of the samples that it holds up
 * @param computing the part of the samples that computed
 * @param task the task that most of the samples ran, as their stacks name it, if they do
 * @param sentence says it all, down the chain of executors
 * @param remedy if the threads queue for something shared, why more would not help and what would; else null
 */
record Bottleneck(
        Kind kind,
        double part,
        double computing,
        @Nullable String task,
        String sentence,
        @Nullable String remedy) {
    enum Kind {
        PROCESSORS,
        LOCK,
        PERMIT,
        /** Anything else of which there is too little to go round, such as a pool of connections. */
        RESOURCE,
        EXECUTOR,
        /** A wait of each thread's own, such as for the answer to a call. */
        CALL
    }
}
