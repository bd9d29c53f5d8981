package dev.pool.bench.sizing;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Which trials there are. */
final class Plan {
    /** The fixed sizes that run on every compared load. Stock Boot's default stands for 8. */
    static final List<String> COMMON_SIZES = List.of("16", "32", "64", "200");

    static final List<String> RIVALS = List.of(Entrant.STOCK, Entrant.VIRTUAL, Entrant.VEGAS, Entrant.GRADIENT);
    static final List<Load> SHARED = List.of(Load.COMPUTES, Load.PERMITS, Load.COLLAPSES);

    private Plan() {}

    /** The entrants of one size on a load, of which the best is the measure of all. */
    static List<String> fixed(Load load) {
        Stream<String> common = Load.COMPARED.contains(load)
                ? Stream.concat(Stream.of(Entrant.STOCK), COMMON_SIZES.stream())
                : Stream.of();
        return Stream.concat(load.goodSizes.stream().map(String::valueOf), common)
                .distinct()
                .toList();
    }

    static List<List<String>> trials() {
        List<List<String>> trials = new ArrayList<>();
        for (Load load : Load.values()) {
            List<String> entrants = new ArrayList<>(List.of(Entrant.ADAPTIVE));
            entrants.addAll(fixed(load));
            if (Load.COMPARED.contains(load)) {
                entrants.add(Entrant.ADAPTIVE_VIRTUAL);
                entrants.addAll(RIVALS);
            }
            entrants.stream().distinct().forEach(entrant -> trials.add(Trial.steady(load, entrant)));
        }
        for (Load from : Load.CHANGING) {
            Load.CHANGING.stream().filter(to -> to != from).forEach(to -> trials.add(Trial.change(from, to)));
        }
        SHARED.forEach(load -> trials.add(Trial.twoPools(load)));
        trials.add(Trial.paced());
        return trials;
    }

    /** Thousands of virtual threads that wake every 20 ms need the processors too. */
    static boolean needsProcessors(List<String> trial) {
        return (trial.contains(Load.REMOTE.name())
                        && trial.get(trial.size() - 1).endsWith(Entrant.VIRTUAL))
                || Stream.of(Load.values()).anyMatch(load -> load.needsProcessors && trial.contains(load.name()));
    }
}
