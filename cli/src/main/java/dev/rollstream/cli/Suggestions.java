package dev.rollstream.cli;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what an unknown command or flag may have been meant as. picocli's own guesses include any word with a like pair of letters. */
final class Suggestions {
    private static final int SHORTEST_PREFIX = 3;

    private Suggestions() {}

    static String explain(UnmatchedArgumentException mistake) {
        CommandSpec command = mistake.getCommandLine().getCommandSpec();
        String word = mistake.getUnmatched().stream().findFirst().orElse("");
        if (!word.startsWith("-")) {
            return command.subcommands().isEmpty()
                    ? String.valueOf(mistake.getMessage())
                    : "there is no command '" + word + "'"
                            + among(command.subcommands().keySet(), word);
        }
        return Optional.ofNullable(mistake.getCommandLine().getParseResult().subcommand())
                .map(meant -> mistake.getMessage() + ", since the command goes first: "
                        + meant.commandSpec().qualifiedName() + " [FLAGS]")
                .orElseGet(() ->
                        mistake.getMessage() + among(command.optionsMap().keySet(), word.replaceFirst("(?s)=.*", "")));
    }

    private static String among(Collection<String> names, String word) {
        String typed = bare(word);
        int tolerated = Math.min(2, typed.length() / 3);
        int fewest =
                names.stream().mapToInt(name -> slips(typed, bare(name))).min().orElse(0);
        List<String> near = names.stream()
                .filter(name -> fewest <= tolerated
                        ? slips(typed, bare(name)) == fewest
                        : typed.length() >= SHORTEST_PREFIX && bare(name).startsWith(typed))
                .toList();
        return near.isEmpty() ? "" : ": did you mean " + String.join(" or ", near) + "?";
    }

    private static String bare(String word) {
        return word.replaceFirst("^-+", "").toLowerCase(Locale.ROOT);
    }

    /** The fewest letters to add, drop, change or swap with a neighbour. */
    private static int slips(String typed, String name) {
        int[][] cost = new int[typed.length() + 1][name.length() + 1];
        for (int i = 0; i <= typed.length(); i++) {
            for (int j = 0; j <= name.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int changed = cost[i - 1][j - 1] + (typed.charAt(i - 1) == name.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(changed, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
                if (i > 1
                        && j > 1
                        && typed.charAt(i - 1) == name.charAt(j - 2)
                        && typed.charAt(i - 2) == name.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[typed.length()][name.length()];
    }
}
