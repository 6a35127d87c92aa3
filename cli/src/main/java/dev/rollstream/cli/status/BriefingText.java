package dev.rollstream.cli.status;

import dev.rollstream.audit.Briefing;
import dev.rollstream.cli.options.RolloutName;
import dev.rollstream.cli.terminal.Text;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.RolloutState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A {@link Briefing} as the first lines of {@code status}. */
final class BriefingText {
    /** An outage gives every rollout one, and they would push the table off the screen. */
    private static final int MOST_AFTER_A_TABLE = 3;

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

    static List<String> withoutKafka(String address, String origin) {
        return Text.columns(List.of(
                List.of(
                        "Players:",
                        "Not known. Without Kafka, running matches go on, and new players can join while servers are Ready."),
                List.of(
                        "Problem:",
                        "Kafka does not answer, so no state can be read. If it is down, rollouts stand still."),
                List.of("Address:", address + ", from " + origin),
                List.of("Do now:", "If that address is right, bring Kafka back. To see the servers meanwhile:"),
                List.of("", "  kubectl get gameservers --all-namespaces")));
    }

    /** What follows a table: the briefings of the rollouts that need a person, the most urgent first. */
    static List<String> ofThoseInNeed(List<RolloutState> states, Function<RolloutState, Briefing> briefings) {
        List<Map.Entry<RolloutState, Briefing>> inNeed = states.stream()
                .map(state -> Map.entry(state, briefings.apply(state)))
                .filter(entry -> entry.getValue().urgency() != Briefing.Urgency.OK)
                .sorted(Map.Entry.comparingByValue(
                        Comparator.comparing(Briefing::urgency).reversed()))
                .toList();
        List<String> lines = new ArrayList<>();
        for (var entry : inNeed.subList(0, Math.min(MOST_AFTER_A_TABLE, inNeed.size()))) {
            lines.add("");
            lines.addAll(of(RolloutKey.ofState(entry.getKey()), entry.getValue()));
        }
        if (inNeed.size() > MOST_AFTER_A_TABLE) {
            lines.addAll(
                    List.of("", "And " + (inNeed.size() - MOST_AFTER_A_TABLE) + " more: `status NAME` shows each."));
        }
        return lines;
    }
}
