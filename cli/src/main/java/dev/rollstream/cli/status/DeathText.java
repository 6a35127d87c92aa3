package dev.rollstream.cli.status;

import dev.rollstream.cli.terminal.Text;
import dev.rollstream.schemas.DeathWording;
import dev.rollstream.schemas.avro.DeathCounts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Why a fleet's servers have died, for people. */
public final class DeathText {
    private DeathText() {}

    /** The totals, then a row for each cause. No lines at all when none has died. */
    public static List<String> table(@Nullable DeathCounts deaths, Function<Instant, String> time) {
        if (deaths == null) {
            return List.of();
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("REVISION", "DIED OF", "SERVERS", "MID-MATCH", "LATEST"));
        deaths.getCauses()
                .forEach(group -> rows.add(List.of(
                        group.getRevision(),
                        DeathWording.cause(group),
                        Long.toString(group.getServers()),
                        Long.toString(group.getMatches()),
                        group.getLastServer() + ", " + time.apply(group.getLastAt()))));
        List<String> lines = new ArrayList<>(Text.columns(rows));
        lines.add("In all, since " + time.apply(deaths.getSince()) + ": " + DeathWording.totals(deaths));
        return lines;
    }
}
