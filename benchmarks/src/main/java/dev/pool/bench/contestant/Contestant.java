package dev.pool.bench.contestant;

/** Everything that gets measured. Each runs in JVMs of its own. */
public enum Contestant {
    CONSTRUCTOR("Pool, constructor with TaskQueue"),
    CONSTRUCTOR_LINKED("Pool, constructor with LinkedBlockingQueue"),
    BUILDER("Pool, builder"),
    BUILDER_LARGEST("Pool, builder with the largest capacity"),
    POOL_TIMEOUTS("Pool, timeouts on the pool"),
    TASK_TIMEOUTS("Pool, timeouts on each task"),
    KEYED("Pool, ordered by key"),
    PRIORITISED("Pool, priority queue"),
    BUILDER_VIRTUAL("Pool, virtual threads"),
    SCHEDULER("Pool, scheduler"),
    STARTER("Pool's starter"),
    JDK_LINKED("JDK pool, linked queue"),
    JDK_ARRAY("JDK pool, array queue"),
    JDK_PRIORITY("JDK pool, PriorityBlockingQueue"),
    FORK_JOIN("ForkJoinPool"),
    JBOSS("JBoss Threads"),
    JETTY("Jetty"),
    VIRTUAL("JDK virtual threads"),
    JDK_LINKED_MICROMETER("JDK pool, linked queue, Micrometer"),
    JDK_ARRAY_MICROMETER("JDK pool, array queue, Micrometer"),
    FORK_JOIN_MICROMETER("ForkJoinPool, Micrometer"),
    DYNAMIC_TP_LINKED("dynamic-tp, linked queue"),
    DYNAMIC_TP_ARRAY("dynamic-tp, array queue"),
    DYNAMIC_TP_ORDERED("dynamic-tp, ordered"),
    JDK_SCHEDULER("JDK scheduler, remove on cancel"),
    FORK_JOIN_SCHEDULER("ForkJoinPool as a scheduler"),
    NETTY_WHEEL("Netty's wheel"),
    STOCK_BOOT("stock Boot");

    public final String title;

    Contestant(String title) {
        this.title = title;
    }

    public OpenPool open(int workers) throws ReflectiveOperationException {
        return switch (this) {
            case CONSTRUCTOR -> Ours.onTaskQueue(workers);
            case CONSTRUCTOR_LINKED -> Ours.onLinkedQueue(workers);
            case BUILDER -> Ours.built(workers);
            case BUILDER_LARGEST -> Ours.withLargestQueue(workers);
            case POOL_TIMEOUTS -> Ours.withPoolTimeouts(workers);
            case TASK_TIMEOUTS -> Ours.withTaskTimeouts(workers);
            case KEYED -> Ours.keyed(workers);
            case PRIORITISED -> Ours.prioritised(workers);
            case BUILDER_VIRTUAL -> Ours.virtual(workers);
            case JDK_LINKED -> Peers.jdkLinked(workers);
            case JDK_ARRAY -> Peers.jdkArray(workers);
            case JDK_PRIORITY -> Peers.jdkPriority(workers);
            case FORK_JOIN -> Peers.forkJoin(workers);
            case JBOSS -> Peers.jboss(workers);
            case JETTY -> Peers.jetty(workers);
            case VIRTUAL -> Peers.virtual();
            case JDK_LINKED_MICROMETER -> Peers.monitored(Peers.jdkLinked(workers));
            case JDK_ARRAY_MICROMETER -> Peers.monitored(Peers.jdkArray(workers));
            case FORK_JOIN_MICROMETER -> Peers.monitored(Peers.forkJoin(workers));
            case DYNAMIC_TP_LINKED -> Peers.dynamicTpLinked(workers);
            case DYNAMIC_TP_ARRAY -> Peers.dynamicTpArray(workers);
            case DYNAMIC_TP_ORDERED -> Peers.dynamicTpOrdered(workers);
            case SCHEDULER, JDK_SCHEDULER, FORK_JOIN_SCHEDULER, NETTY_WHEEL ->
                throw new IllegalArgumentException(title + " is measured as a scheduler.");
            case STARTER, STOCK_BOOT -> throw new IllegalArgumentException(title + " is an app, not a pool.");
        };
    }

    public Stage stage() {
        return switch (this) {
            case STARTER -> Stage.STARTER;
            case STOCK_BOOT -> Stage.STOCK;
            default -> Stage.PLAIN;
        };
    }

    public boolean isScheduler() {
        return this == SCHEDULER || this == JDK_SCHEDULER || this == FORK_JOIN_SCHEDULER || this == NETTY_WHEEL;
    }

    public boolean runsOnThisJvm() {
        return Runtime.version().feature()
                >= switch (this) {
                    case VIRTUAL, BUILDER_VIRTUAL -> 21;
                    case FORK_JOIN_SCHEDULER -> 25;
                    default -> 17;
                };
    }
}
