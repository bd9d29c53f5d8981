package dev.pool.core.internal.sizing;

import dev.pool.core.internal.sizing.Load.Kind;
import dev.pool.core.internal.sizing.Simulation.Pool;
import dev.pool.core.internal.sizing.Simulation.Resource;
import java.util.SplittableRandom;

/** The experiments that the simulation runs, each on one random load. */
final class Scenario {
    /**
     * What came of one.
     *
     * @param load the load, or the last of two
     * @param score throughput as a share of the best, or the p99 wait as a share of that allowed
     * @param crowding threads as a share of those allowed, or 0 where any number is
     */
    record Result(Load load, double score, double crowding) {}

    private Scenario() {}

    /** The first 12 s of a cold pool. Threads are counted over the second half. */
    static Result cold(Kind kind, SplittableRandom random) {
        Load load = Load.random(kind, Load.randomNanos(random), random);
        Simulation simulation = new Simulation(random);
        Pool pool = simulation.new Pool(new Resource(load));
        simulation.runFor(6 * load.second());
        double ramp = pool.score();
        pool.startCounting();
        simulation.runFor(6 * load.second());
        return new Result(load, (ramp + pool.score()) / 2, crowding(load, pool.meanRunning(), 1));
    }

    /** From 6 s to 12 s after a change to any load whose tasks are up to four times shorter or longer. */
    static Result change(SplittableRandom random) {
        Load before = Load.random(anyKind(random), Load.randomNanos(random), random);
        Load after = Load.random(anyKind(random), before.nanos() * Load.logUniform(random, 0.25, 4), random);
        double second = Math.max(before.second(), after.second());
        Simulation simulation = new Simulation(random);
        Pool pool = simulation.new Pool(new Resource(before));
        simulation.runFor(random.nextDouble(3, 6) * before.second());
        pool.changeTo(new Resource(after));
        simulation.runFor(6 * second);
        pool.startCounting();
        simulation.runFor(6 * second);
        return new Result(after, pool.score(), crowding(after, pool.meanRunning(), 1));
    }

    /** The fifth minute of an overload, by when any drift would show. */
    static Result lasting(SplittableRandom random) {
        Load load = Load.random(Kind.PERMITS, Load.randomNanos(random), random);
        Simulation simulation = new Simulation(random);
        Pool pool = simulation.new Pool(new Resource(load));
        simulation.runFor(240 * load.second());
        pool.startCounting();
        simulation.runFor(60 * load.second());
        return new Result(load, pool.score(), crowding(load, pool.meanRunning(), 1));
    }

    /** Two pools on one resource, together, from 12 s to 24 s after the second has joined. */
    static Result shared(Kind kind, SplittableRandom random) {
        Load load = Load.random(kind, Load.randomNanos(random), random);
        Simulation simulation = new Simulation(random);
        Resource resource = new Resource(load);
        Pool first = simulation.new Pool(resource);
        simulation.runFor(random.nextDouble(3) * load.second());
        Pool second = simulation.new Pool(resource);
        simulation.runFor(12 * load.second());
        first.startCounting();
        second.startCounting();
        simulation.runFor(12 * load.second());
        double running = first.meanRunning() + second.meanRunning();
        return new Result(load, first.score() + second.score(), crowding(load, running, 2));
    }

    /** The first 12 s of a pool beside another that is backed up on something else. */
    static Result unrelated(SplittableRandom random) {
        Load load = Load.random(anyKind(random), Load.randomNanos(random), random);
        Simulation simulation = new Simulation(random);
        Pool pool = simulation.new Pool(new Resource(load));
        Pool unused = simulation.new Pool(new Resource(Load.random(Kind.LOCK, load.nanos(), random)));
        simulation.runFor(12 * load.second());
        return new Result(load, pool.score(), 0);
    }

    /** Random arrivals of remote calls, from 6 s to 18 s. The threads needed are the fewest that meet the wait. */
    static Result arrivals(SplittableRandom random) {
        Load load = Load.random(Kind.REMOTE, Load.logUniform(random, 2e6, 2e9), random);
        double busy = Load.logUniform(random, 0.5, 50);
        double allowed = Math.max(10e6, load.nanos());
        long seed = random.nextLong();
        int needed = (int) busy + 1;
        while (paced(load, busy, needed, seed).p99WaitNanos() > allowed) {
            needed += 1 + needed / 16;
        }
        Pool pool = paced(load, busy, 0, seed);
        return new Result(load, pool.p99WaitNanos() / allowed, pool.meanThreads() / (2 * needed));
    }

    private static Pool paced(Load load, double busy, int fixedSize, long seed) {
        Simulation simulation = new Simulation(new SplittableRandom(seed));
        Pool pool = simulation.new Pool(new Resource(load));
        pool.fixedAt(fixedSize).arrive(busy);
        simulation.runFor(6 * load.second());
        pool.startCounting();
        simulation.runFor(12 * load.second());
        return pool;
    }

    private static double crowding(Load load, double running, int pools) {
        return load.heldShare() == 1 ? running / (1.25 * load.servers() + pools) : 0;
    }

    private static Kind anyKind(SplittableRandom random) {
        Kind[] kinds = Kind.values();
        return kinds[random.nextInt(kinds.length)];
    }
}
