package dev.pool.core.internal.timer;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A hierarchical timing wheel that is exact to the nanosecond and has no tick. Times count from the timer's origin.
 *
 * <p>Each level is a ring of 64 buckets, and each bucket a circular list in order of arrival. A bucket is 1 ns wide on
 * level 0, and 32 times as wide on each level above. An alarm goes to the lowest level that reaches from the
 * <em>cursor</em> to its time. A bucket <em>cascades</em> by placing its alarms again once the cursor is near, which
 * takes each at least one level down. Only level 0 rings, so the wheel is a lazy radix sort, and an alarm that is
 * cancelled in good time is never sorted at all.
 *
 * <p>A bucket cascades when its first alarm is due, so a lone alarm costs one wake-up. That would make the alarms of a
 * <em>crowded</em> bucket late, so such a one cascades a bucket's width ahead, while nothing is due. There is room for
 * it, since a level spans two buckets of the level above.
 *
 * <p>Invariants, under the lock: {@code cursor <= floors[b] <=} the time of each alarm in bucket b; {@link #nextDue} is
 * at most every floor; and a level's buckets lie within 64 of the cursor's. Cancelling raises no floor, so the timer
 * may wake for nothing. No method allocates, or holds the lock for more than {@link #BATCH} alarms.
 */
@SuppressWarnings("serial")
final class Wheel extends SpinLock {
    static final long NEVER = Long.MAX_VALUE;

    // An alarm's place is one of these two, or its bucket plus one.
    static final int IDLE = 0;
    private static final int RINGING = -1;

    private static final int BUCKETS = Long.SIZE;
    private static final int BITS_PER_LEVEL = 5;
    private static final int LEVELS = 13;
    private static final int BATCH = 64;
    private static final int NONE = -1;

    final Timer timer;

    /** No alarm is due before this. Written under the lock. */
    volatile long nextDue = NEVER;

    /** No crowded bucket can cascade before this. Written under the lock. */
    volatile long nextCascade = NEVER;

    private final @Nullable Alarm[] heads = new Alarm[LEVELS * BUCKETS];
    private final long[] floors = new long[LEVELS * BUCKETS];
    private final int[] sizes = new int[LEVELS * BUCKETS];

    // For each level, a bit for each bucket. A bucket stays crowded until it is empty.
    private final long[] occupied = new long[LEVELS];
    private final long[] crowded = new long[LEVELS];

    private long cursor;
    private int size;

    Wheel(Timer timer) {
        this.timer = timer;
    }

    /** Adds or moves an alarm. */
    void add(Alarm alarm, long time) {
        lock();
        try {
            if (alarm.place > IDLE) {
                unlink(alarm);
            }
            link(alarm, time);
        } finally {
            unlock();
        }
    }

    /** Adds an alarm that {@link #poll} gave, unless it has been set or cancelled since. */
    void putBack(Alarm alarm, long time) {
        lock();
        try {
            if (alarm.place == RINGING) {
                link(alarm, time);
            }
        } finally {
            unlock();
        }
    }

    /** Returns whether that was the wheel's last alarm. */
    boolean remove(Alarm alarm) {
        lock();
        try {
            boolean pending = alarm.place > IDLE;
            if (pending) {
                unlink(alarm);
            }
            alarm.place = IDLE;
            return pending && size == 0;
        } finally {
            unlock();
        }
    }

    /**
     * Takes the first alarm if it is due by {@code limit}, which must have passed. Null may also mean that there is more
     * to cascade, and then {@link #nextDue} is still within the limit.
     */
    @Nullable
    Alarm poll(long limit) {
        lock();
        try {
            Alarm due = null;
            int bucket = firstBucket();
            if (bucket != NONE && floors[bucket] <= limit) {
                cursor = floors[bucket];
                if (bucket >= BUCKETS) {
                    cascade(bucket);
                } else {
                    due = requireNonNull(heads[bucket]);
                    unlink(due);
                    due.place = RINGING;
                }
            }
            nextDue = firstFloor();
            return due;
        } finally {
            unlock();
        }
    }

    /** Cascades a batch from the crowded bucket that is most pressing, if its time has come. */
    void cascadeAhead(long now) {
        lock();
        try {
            cursor = Math.max(cursor, Math.min(now, firstFloor()));
            long soonest = NEVER;
            for (int level = 1; level < LEVELS; level++) {
                if (crowded[level] != 0) {
                    int bucket = firstOf(crowded, level);
                    long time = cascadeTime(floors[bucket], level);
                    if (time <= cursor) {
                        cascade(bucket);
                        return;
                    }
                    soonest = Math.min(soonest, time);
                }
            }
            nextCascade = soonest;
        } finally {
            unlock();
        }
    }

    /** Also forgets the times of cancelled alarms, if none is left. */
    boolean isEmpty() {
        lock();
        try {
            if (size == 0) {
                nextDue = NEVER;
                nextCascade = NEVER;
            }
            return size == 0;
        } finally {
            unlock();
        }
    }

    private void cascade(int bucket) {
        for (int moved = 0; moved < BATCH; moved++) {
            Alarm alarm = heads[bucket];
            if (alarm == null) {
                return;
            }
            unlink(alarm);
            link(alarm, alarm.time);
        }
    }

    private void link(Alarm alarm, long wanted) {
        long time = Math.max(wanted, cursor);
        int level = levelOf(time);
        int index = (int) (time >>> (level * BITS_PER_LEVEL)) & (BUCKETS - 1);
        int bucket = level * BUCKETS + index;
        Alarm head = heads[bucket];
        if (head == null) {
            alarm.previous = alarm;
            alarm.next = alarm;
            heads[bucket] = alarm;
            floors[bucket] = time;
            occupied[level] |= 1L << index;
        } else {
            Alarm tail = requireNonNull(head.previous);
            alarm.previous = tail;
            alarm.next = head;
            tail.next = alarm;
            head.previous = alarm;
            if (time < floors[bucket]) {
                floors[bucket] = time;
            }
        }
        alarm.time = time;
        alarm.place = bucket + 1;
        size++;
        if (time < nextDue) {
            nextDue = time;
        }
        if (++sizes[bucket] == BATCH && level > 0) {
            crowded[level] |= 1L << index;
            nextCascade = Math.min(nextCascade, cascadeTime(time, level));
        }
    }

    /** Leaves the alarm's place for the caller to write, so that one that only moves is never seen idle. */
    private void unlink(Alarm alarm) {
        int bucket = alarm.place - 1;
        Alarm previous = requireNonNull(alarm.previous);
        Alarm next = requireNonNull(alarm.next);
        if (next == alarm) {
            long others = ~(1L << (bucket % BUCKETS));
            heads[bucket] = null;
            occupied[bucket / BUCKETS] &= others;
            crowded[bucket / BUCKETS] &= others;
        } else {
            previous.next = next;
            next.previous = previous;
            if (heads[bucket] == alarm) {
                heads[bucket] = next;
            }
        }
        alarm.previous = null;
        alarm.next = null;
        sizes[bucket]--;
        size--;
    }

    private int levelOf(long time) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros((time - cursor) | (BUCKETS - 1));
        int level = (bits - 2) / BITS_PER_LEVEL;
        int shift = level * BITS_PER_LEVEL;
        // A distance of just under 64 buckets can still end in the 65th.
        return (time >>> shift) - (cursor >>> shift) < BUCKETS ? level : level + 1;
    }

    /** The start of the bucket before the one that holds {@code time}. */
    private static long cascadeTime(long time, int level) {
        int shift = level * BITS_PER_LEVEL;
        return ((time >>> shift) - 1) << shift;
    }

    private long firstFloor() {
        int bucket = firstBucket();
        return bucket == NONE ? NEVER : floors[bucket];
    }

    /** The bucket with the lowest floor. A tie goes to the higher level, whose alarms were set earlier. */
    private int firstBucket() {
        int first = NONE;
        for (int level = 0; level < LEVELS; level++) {
            if (occupied[level] != 0) {
                int bucket = firstOf(occupied, level);
                if (first == NONE || floors[bucket] <= floors[first]) {
                    first = bucket;
                }
            }
        }
        return first;
    }

    /** The first marked bucket of a level, going round from the cursor. */
    private int firstOf(long[] marks, int level) {
        int start = (int) (cursor >>> (level * BITS_PER_LEVEL)) & (BUCKETS - 1);
        int ahead = Long.numberOfTrailingZeros(Long.rotateRight(marks[level], start));
        return level * BUCKETS + ((start + ahead) & (BUCKETS - 1));
    }
}
