package dev.pool.bench.contestant;

/** What is the same for every contestant. */
public final class Terms {
    /** The workers of a pool, unless a workload says otherwise. */
    public static final int WORKERS = 8;

    /** The capacity of each bounded queue: twice the most that a flood keeps in flight. */
    static final int CAPACITY = 262_144;

    private static final int KEYS = 997;
    private static final int PRIORITIES = 8;

    private Terms() {}

    /** The number of keys is prime, so that the last tasks of successive batches visit them all. */
    public static Integer key(int number) {
        return number % KEYS;
    }

    /** The last task of a flood's batch gets the lowest priority, or it would let the backlog grow without bound. */
    static int priority(int number) {
        return Math.floorMod((number + 1) * 5, PRIORITIES);
    }
}
