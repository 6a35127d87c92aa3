package dev.rollstream.cli.status;

import dev.rollstream.audit.Briefing;
import dev.rollstream.cli.options.RolloutName;
import dev.rollstream.cli.terminal.Text;
import dev.rollstream.schemas.RolloutKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A {@link Briefing} as the first lines of {@code status}. */
final class BriefingText {
    private BriefingText() {}

    static List<String> of(RolloutKey key, Briefing briefing) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Rollout:", RolloutName.label(key)));
        rows.add(List.of("Players:", briefing.players()));
        rows.add(List.of("Serving:", briefing.serving()));
        Optional.ofNullable(briefing.problem()).ifPresent(problem -> rows.add(List.of("Problem:", problem)));
        rows.add(List.of("Do now:", briefing.next()));
        Optional.ofNullable(briefing.command()).ifPresent(command -> rows.add(List.of("", "  " + command)));
        return Text.columns(rows);
    }
}
