package dev.rollstream.cli.status;

import dev.rollstream.audit.Briefing;
import dev.rollstream.audit.ChangeWording;
import dev.rollstream.audit.RevisionEnds;
import dev.rollstream.audit.Wording;
import dev.rollstream.cli.options.RolloutName;
import dev.rollstream.cli.terminal.Text;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.RevisionStatus;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rollouts' states as lines for people. No line holds a control character. */
public final class StateText {
    private static final String NONE = "-";

    private StateText() {}

    /** A row for each rollout: a table of the fleets, then one of the node rollouts. */
    public static List<String> table(List<RolloutState> states, Instant now) {
        List<RolloutState> fleets = states.stream()
                .filter(state -> !RolloutKey.ofState(state).isNodes())
                .toList();
        List<RolloutState> nodes = states.stream()
                .filter(state -> RolloutKey.ofState(state).isNodes())
                .toList();
        if (nodes.isEmpty() || fleets.isEmpty()) {
            return nodes.isEmpty() ? fleetTable(fleets, now) : NodeText.table(nodes, now);
        }
        return Stream.of(fleetTable(fleets, now), List.of(""), NodeText.table(nodes, now))
                .flatMap(List::stream)
                .toList();
    }

    private static List<String> fleetTable(List<RolloutState> states, Instant now) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                "NAMESPACE",
                "NAME",
                "PHASE",
                "REVISION",
                "DESIRED",
                "UPDATED",
                "READY",
                "ALLOCATED",
                "CHANGED",
                "MESSAGE"));
        for (RolloutState state : states) {
            rows.add(List.of(
                    state.getNamespace(),
                    RolloutName.inNamespace(RolloutKey.ofState(state)),
                    phase(state),
                    cell(state, FleetStatus::getTargetRevision),
                    cell(state, FleetStatus::getDesired),
                    cell(state, StateText::updated),
                    cell(state, FleetStatus::getReadyReplicas),
                    cell(state, FleetStatus::getAllocatedReplicas),
                    ago(state.getUpdatedAt(), now),
                    state.getMessage() + overdueCount(state)));
        }
        return Text.columns(rows);
    }

    /** One rollout: its briefing, then its budget, a row for each revision, and how their servers have ended. */
    public static List<String> detail(RolloutState state, Instant now) {
        return detail(state, Briefing.of(state, now), now);
    }

    static List<String> detail(RolloutState state, Briefing briefing, Instant now) {
        return Stream.of(
                        BriefingText.of(RolloutKey.ofState(state), briefing),
                        List.of(""),
                        figures(state, briefing, now))
                .flatMap(List::stream)
                .toList();
    }

    private static List<String> figures(RolloutState state, Briefing briefing, Instant now) {
        List<List<String>> facts = new ArrayList<>();
        facts.add(List.of("Phase:", phase(state)));
        String message = briefing.restOf(state.getMessage());
        if (!message.isEmpty()) {
            facts.add(List.of("Message:", message));
        }
        facts.add(List.of(
                "Changed:", ago(state.getUpdatedAt(), now) + ", at generation " + state.getObservedGeneration()));
        FleetStatus fleet = state.getFleet();
        if (fleet == null) {
            return state.getNodes() == null ? Text.columns(facts) : NodeText.detail(facts, state.getNodes(), now);
        }
        Optional.ofNullable(fleet.getChange())
                .ifPresent(change -> facts.add(List.of(
                        ReleaseText.isRejected(change.getToRevision(), fleet) ? "Rejected:" : "Release:",
                        ChangeWording.of(change))));
        facts.add(List.of(
                "Began:",
                "%s, with %s Ready; the fewest %s was %s"
                        .formatted(
                                ago(fleet.getStartedAt(), now),
                                fleet.getReadyAtStart(),
                                RevisionEnds.endedARelease(fleet) ? "since the rejected release began" : "since",
                                fleet.getLowestReady())));
        facts.add(List.of(
                "Servers:",
                "%s of %s desired: %s booting, %s Ready, %s Reserved, %s Allocated"
                        .formatted(
                                fleet.getReplicas(),
                                fleet.getDesired(),
                                fleet.getRevisions().stream()
                                        .mapToInt(RevisionStatus::getBooting)
                                        .sum(),
                                fleet.getReadyReplicas(),
                                fleet.getReservedReplicas(),
                                fleet.getAllocatedReplicas())));
        facts.add(List.of(
                "Budget:",
                (RolloutKey.ofState(state).isNativeFleet()
                                ? "%s spare; a FleetRollout would keep a floor of %s Ready, and a surge of %s"
                                : "%s spare, a floor of %s Ready, a surge of %s")
                        .formatted(fleet.getSpare(), fleet.getFloor(), fleet.getSurge())));
        facts.addAll(ReleaseText.facts(fleet, now, state.getFresh() ? now : state.getUpdatedAt()));
        if (fleet.getOverdue() > 0) {
            facts.add(List.of(
                    "Overdue:", Wording.count(fleet.getOverdue(), "server") + " still held after the close-by"));
        }
        List<String> lines = new ArrayList<>(Text.columns(facts));
        for (List<String> table : List.of(
                revisions(fleet),
                DeathText.table(fleet.getDeaths(), at -> ago(at, now)),
                KeptText.table(fleet, now),
                overdue(fleet, now),
                EvidenceText.tableOnceAnyEnded(fleet))) {
            if (!table.isEmpty()) {
                lines.add("");
                lines.addAll(table);
            }
        }
        return lines;
    }

    /** One state, for a log of changes. */
    public static String line(RolloutState state) {
        FleetStatus fleet = state.getFleet();
        String counts = fleet == null
                ? Optional.ofNullable(state.getNodes()).map(NodeText::counts).orElse("")
                : "updated %s/%s  ready %s%s  allocated %s  "
                        .formatted(
                                updated(fleet),
                                fleet.getDesired(),
                                fleet.getReadyReplicas(),
                                // Agones keeps to no floor.
                                RolloutKey.ofState(state).isNativeFleet() ? "" : " (floor " + fleet.getFloor() + ")",
                                fleet.getAllocatedReplicas());
        return Text.printable("%s  %s  %-11s  %s%s"
                .formatted(
                        state.getUpdatedAt().truncatedTo(ChronoUnit.SECONDS),
                        RolloutName.label(RolloutKey.ofState(state)),
                        phase(state),
                        counts,
                        state.getMessage()
                                + overdueCount(state)
                                + (fleet == null ? "" : ReleaseText.failures(fleet) + EvidenceText.brief(fleet))));
    }

    public static String deletion(RolloutKey key, Instant now) {
        return Text.printable("%s  %s  deleted".formatted(now.truncatedTo(ChronoUnit.SECONDS), RolloutName.label(key)));
    }

    private static List<String> revisions(FleetStatus fleet) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("REVISION", "ROLE", "SET", "BOOTING", "READY", "RESERVED", "ALLOCATED", "LEAVING", "IMAGES"));
        for (RevisionStatus revision : fleet.getRevisions()) {
            rows.add(Stream.<@Nullable Object>of(
                            revision.getRevision(),
                            role(revision.getRevision(), fleet),
                            revision.getSetReplicas(),
                            revision.getBooting(),
                            revision.getReady(),
                            revision.getReserved(),
                            revision.getAllocated(),
                            revision.getLeaving(),
                            revision.getImages().isEmpty() ? NONE : String.join(",", revision.getImages()))
                    .map(value -> Objects.toString(value, NONE))
                    .toList());
        }
        return Text.columns(rows);
    }

    private static List<String> overdue(FleetStatus fleet, Instant now) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("OVERDUE SERVER", "REASON", "CLOSE BY"));
        fleet.getOverdueMatches()
                .forEach(match ->
                        rows.add(List.of(match.getServer(), match.getReason().name(), ago(match.getCloseBy(), now))));
        return rows.size() == 1 ? List.of() : Text.columns(rows);
    }

    /** For the end of a message. */
    private static String overdueCount(RolloutState state) {
        FleetStatus fleet = state.getFleet();
        return fleet == null || fleet.getOverdue() == 0 ? "" : "; " + fleet.getOverdue() + " overdue";
    }

    private static String role(String revision, FleetStatus fleet) {
        boolean stable = revision.equals(fleet.getStableRevision());
        if (revision.equals(fleet.getTargetRevision())) {
            return stable ? "target,stable" : "target";
        }
        String roles = Stream.of(
                        stable ? "stable" : "",
                        ReleaseText.isRejected(revision, fleet) ? "rejected" : "",
                        KeptText.isKept(revision, fleet) ? "kept" : "")
                .filter(role -> !role.isEmpty())
                .collect(Collectors.joining(","));
        return roles.isEmpty() ? "old" : roles;
    }

    /** The target revision's servers that are Ready or in use. */
    private static int updated(FleetStatus fleet) {
        return fleet.getRevisions().stream()
                .filter(revision -> revision.getRevision().equals(fleet.getTargetRevision()))
                .mapToInt(revision -> revision.getReady() + revision.getReserved() + revision.getAllocated())
                .sum();
    }

    static String phase(RolloutState state) {
        return state.getPhase() + (state.getDeleting() ? ",deleting" : "") + (state.getFresh() ? "" : ",stale");
    }

    private static String cell(RolloutState state, Function<FleetStatus, Object> value) {
        FleetStatus fleet = state.getFleet();
        return fleet == null ? NONE : value.apply(fleet).toString();
    }

    public static String ago(Instant then, Instant now) {
        return roughly(Duration.between(then, now)) + " ago";
    }

    static String roughly(Duration length) {
        if (length.toMinutes() < 2) {
            return Math.max(0, length.toSeconds()) + "s";
        }
        if (length.toHours() < 2) {
            return length.toMinutes() + "m";
        }
        return length.toDays() < 2 ? length.toHours() + "h" : length.toDays() + "d";
    }
}
