package dev.pool.bench.report;

import static dev.pool.bench.contestant.Contestant.BUILDER;
import static dev.pool.bench.contestant.Contestant.DYNAMIC_TP_ARRAY;
import static dev.pool.bench.contestant.Contestant.DYNAMIC_TP_LINKED;
import static dev.pool.bench.contestant.Contestant.DYNAMIC_TP_ORDERED;
import static dev.pool.bench.contestant.Contestant.FORK_JOIN;
import static dev.pool.bench.contestant.Contestant.FORK_JOIN_MICROMETER;
import static dev.pool.bench.contestant.Contestant.JBOSS;
import static dev.pool.bench.contestant.Contestant.JDK_ARRAY;
import static dev.pool.bench.contestant.Contestant.JDK_ARRAY_MICROMETER;
import static dev.pool.bench.contestant.Contestant.JDK_LINKED;
import static dev.pool.bench.contestant.Contestant.JDK_LINKED_MICROMETER;
import static dev.pool.bench.contestant.Contestant.JDK_PRIORITY;
import static dev.pool.bench.contestant.Contestant.JETTY;
import static dev.pool.bench.contestant.Contestant.STOCK_BOOT;
import static dev.pool.bench.contestant.Contestant.VIRTUAL;

import dev.pool.bench.contestant.Contestant;
import java.util.List;

/** The groups of peers that rows are held against. The best of a group sets the mark. */
public enum Field {
    NOBODY,
    ALL_PEERS(JDK_LINKED, JDK_ARRAY, FORK_JOIN, JBOSS, JETTY, VIRTUAL),
    PLATFORM_POOLS(JDK_LINKED, JDK_ARRAY, FORK_JOIN, JBOSS, JETTY),
    INSTRUMENTED(
            JDK_LINKED_MICROMETER, JDK_ARRAY_MICROMETER, FORK_JOIN_MICROMETER, DYNAMIC_TP_LINKED, DYNAMIC_TP_ARRAY),
    JDK_POOL(JDK_LINKED, JDK_ARRAY),
    JDK_ON_LINKED(JDK_LINKED),
    ORDERED_POOL(DYNAMIC_TP_ORDERED),
    PRIORITY_POOL(JDK_PRIORITY),
    UNLIMITED_VIRTUAL(VIRTUAL),
    OURS_WITHOUT(BUILDER),
    JDK_TIMERS(Contestant.JDK_SCHEDULER),
    FASTEST_TIMERS(Contestant.FORK_JOIN_SCHEDULER, Contestant.NETTY_WHEEL),
    BOOT(STOCK_BOOT);

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    public final List<Contestant> members;

    Field(Contestant... members) {
        this.members = List.of(members);
    }
}
