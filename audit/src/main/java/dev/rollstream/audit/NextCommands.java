package dev.rollstream.audit;

import dev.rollstream.schemas.RolloutKey;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Commands that can be pasted into a shell. Each names its cluster, so an order is refused in another's context. */
public record NextCommands(RolloutKey key) {
    public String of(String verb, String... flags) {
        String name = key.kind().toLowerCase(Locale.ROOT) + "/" + key.name();
        return Stream.concat(
                        Stream.of("rollstream", verb, name, "-n", key.namespace(), "--cluster=" + key.cluster()),
                        Stream.of(flags))
                .map(NextCommands::quoted)
                .collect(Collectors.joining(" "));
    }

    private static String quoted(String word) {
        return word.matches("[-\\w./:=]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
