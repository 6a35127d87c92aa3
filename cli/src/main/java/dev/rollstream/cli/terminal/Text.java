package dev.rollstream.cli.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Lays out text that may have come from anyone. */
public final class Text {
    /** Control characters, and those that break or reorder a line. */
    static final String UNPRINTABLE = "[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+";

    private static final Pattern UNPRINTABLE_RUN = Pattern.compile(UNPRINTABLE);
    private static final int GAP = 2;

    private Text() {}

    /** One line that a terminal will only show. */
    public static String printable(String text) {
        return UNPRINTABLE_RUN.matcher(text).replaceAll(" ");
    }

    /** Printable lines with their cells aligned. Every row has the same number of cells. */
    public static List<String> columns(List<List<String>> rows) {
        List<StringBuilder> lines = new ArrayList<>();
        rows.forEach(row -> lines.add(new StringBuilder()));
        for (int column = 0; !rows.isEmpty() && column < rows.get(0).size(); column++) {
            int start = column == 0
                    ? 0
                    : GAP + lines.stream().mapToInt(StringBuilder::length).max().orElse(0);
            for (int row = 0; row < rows.size(); row++) {
                StringBuilder line = lines.get(row);
                line.append(" ".repeat(start - line.length()))
                        .append(printable(rows.get(row).get(column)));
            }
        }
        return lines.stream().map(line -> line.toString().stripTrailing()).toList();
    }
}
