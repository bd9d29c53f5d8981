package dev.pool.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** What the pages of figures under docs/ have in common. */
public final class Page {
    public static final String CHART_STYLE = """
            <style>
            svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --grid: #d1d9e0; --met: #2f7ed8; --missed: #d4761a }
            @media (prefers-color-scheme: dark) {
              svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --grid: #3d444d }
            }
            text { font: 13px system-ui, sans-serif; fill: var(--ink) }
            .title { font-size: 16px; font-weight: 600 } .faint { font-size: 11px; fill: var(--faint) }
            .grid { stroke: var(--grid) } .range { stroke: var(--ink) } .target { stroke: var(--ink); stroke-width: 2 }
            .paper { fill: var(--paper) } .met { fill: var(--met) } .missed { fill: var(--missed) }
            </style>
            """;

    private Page() {}

    /** Rewrites what stands between each part's two markers. */
    public static void replaceParts(Path file, Map<String, String> parts) throws IOException {
        String page = Files.readString(file);
        for (Map.Entry<String, String> part : parts.entrySet()) {
            String open = "<!-- " + part.getKey() + " -->";
            String close = "<!-- /" + part.getKey() + " -->";
            int from = page.indexOf(open);
            int to = page.indexOf(close);
            if (from < 0 || to < from) {
                throw new IllegalStateException(file + " needs the markers " + open + " and " + close + ".");
            }
            page = page.substring(0, from) + open + "\n\n" + part.getValue() + "\n" + page.substring(to);
        }
        Files.writeString(file, page);
    }
}
