package dev.rollstream.cli.options;

import dev.rollstream.runtime.SetupException;
import dev.rollstream.schemas.RolloutKey;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A NAME on the command line, with the kinds that it may be of: the one before its slash, or both. */
public record RolloutName(List<String> kinds, String name) {
    public static final String FORMS = "NAME, fleetrollout/NAME or noderollout/NAME";
    private static final List<String> KINDS = List.of(RolloutKey.FLEET_ROLLOUT, RolloutKey.NODE_ROLLOUT);

    /** Also takes the plural, and the form with the group that {@code kubectl get -o name} prints. */
    public static final class Converter implements ITypeConverter<RolloutName> {
        @Override
        public RolloutName convert(String text) {
            String[] parts = text.split("/", 2);
            List<String> kinds = KINDS.stream()
                    .filter(kind -> parts.length == 1 || parts[0].matches("(?i)" + kind + "s?(\\.rollstream\\.dev)?"))
                    .toList();
            String name = parts[parts.length - 1];
            if (kinds.isEmpty() || name.isEmpty() || name.contains("/")) {
                throw new TypeConversionException("expected " + FORMS + ", not '" + text + "'");
            }
            return new RolloutName(kinds, name);
        }
    }

    /** A rollout among others of both kinds, for people. */
    public static String label(RolloutKey key) {
        return key.namespace() + "/" + (key.isNodes() ? qualified(key.kind(), key.name()) : key.name());
    }

    SetupException ambiguity() {
        return new SetupException("both a FleetRollout and a NodeRollout are named " + name + ": write `"
                + qualified(RolloutKey.FLEET_ROLLOUT, name) + "` or `" + qualified(RolloutKey.NODE_ROLLOUT, name)
                + "`");
    }

    @Override
    public String toString() {
        return kinds.size() == 1 ? qualified(kinds.get(0), name) : name;
    }

    private static String qualified(String kind, String name) {
        return kind.toLowerCase(Locale.ROOT) + "/" + name;
    }
}
