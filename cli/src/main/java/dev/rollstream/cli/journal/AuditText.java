package dev.rollstream.cli.journal;

import dev.rollstream.audit.Audit;
import dev.rollstream.audit.AuditEvent;
import dev.rollstream.audit.AuditedRelease;
import dev.rollstream.audit.Wording;
import dev.rollstream.cli.options.RolloutName;
import dev.rollstream.cli.status.DeathText;
import dev.rollstream.cli.terminal.Text;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.Phase;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An audit for people. No line holds a control character. */
final class AuditText implements AuditOutput {
    private static final String INDENT = " ".repeat("2026-03-01T12:00:00.000Z  lifeline  ".length());
    private static final String UNKNOWN = "-";

    private final PrintWriter out;
    private final boolean onlyMilestones;
    private boolean silent = true;

    AuditText(PrintWriter out, Audit.Depth depth) {
        this.out = out;
        this.onlyMilestones = depth == Audit.Depth.MILESTONES;
    }

    @Override
    public void event(AuditEvent event) {
        silent = false;
        print("%s  %-8s  %s".formatted(Json.time(event.at()), AuditOutput.nameOf(event.type()), event.text()));
        if (event.detail() instanceof AuditEvent.Order order) {
            CommandResult result = order.result();
            print(INDENT + "why: " + order.command().getReason());
            if (result != null) {
                String delay = Wording.span(order.command().getIssuedAt(), result.getAt());
                print(INDENT + Wording.of(result.getOutcome()) + " after " + delay + ": " + result.getDetail());
            } else if (order.lacksAnswer()) {
                print(INDENT + "no result came");
            }
        }
    }

    @Override
    public void finish(RolloutKey key, Audit.Ending ending, long unreadable) {
        Audit.Hidden hidden = ending.hidden();
        if (hidden.commands() > 0) {
            print("Left out " + Wording.count(hidden.commands(), "command")
                    + (hidden.failed() == 0 ? "" : ", of which " + hidden.failed() + " failed or had no answer")
                    + ": --details shows each with its reason.");
        } else if (silent) {
            print((onlyMilestones ? "No milestone was passed by " : "Nothing happened to ")
                    + RolloutName.inNamespace(key) + " in that time.");
        }
        if (!ending.releases().isEmpty()) {
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of(
                    "REVISION",
                    "BEGAN",
                    "READY THEN",
                    "LOWEST READY",
                    "REPLACED IN",
                    "COMPLETE IN",
                    "OUTCOME",
                    "IMAGES"));
            ending.releases().forEach(release -> rows.add(row(release)));
            out.println();
            Text.columns(rows).forEach(out::println);
        }
        List<String> evidence = EvidenceTable.of(ending.releases());
        if (!evidence.isEmpty()) {
            out.println();
            evidence.forEach(out::println);
        }
        if (ending.deaths() != null) {
            out.println();
            DeathText.table(ending.deaths(), Json::time).forEach(out::println);
        }
        if (!ending.departures().isEmpty()) {
            out.println();
            InstanceTimesTable.of(ending.departures()).forEach(out::println);
        }
        if (ending.leftOut() > 0) {
            String noun = key.isNodes() ? "earlier instance" : "earlier revision";
            print("Left out " + Wording.count(ending.leftOut(), noun) + ": use --until to see them.");
        }
        JournalSource.warnOfUnreadable(unreadable, out);
    }

    private static List<String> row(AuditedRelease release) {
        boolean cutOff = release.endedAt() != null && release.phase() != Phase.Complete;
        String how = release.phase() == Phase.RolledBack ? " after " : ", cut off after ";
        return List.of(
                release.revision(),
                Json.time(release.startedAt()),
                Integer.toString(release.readyAtStart()),
                Integer.toString(release.lowestReady()),
                taken(release, release.replacedAt()),
                taken(release, release.completedAt()),
                release.phase() + (cutOff ? how + taken(release, release.endedAt()) : ""),
                String.join(",", release.images()));
    }

    private static String taken(AuditedRelease release, @Nullable Instant until) {
        return until == null ? UNKNOWN : Wording.span(release.startedAt(), until);
    }

    private void print(String line) {
        out.println(Text.printable(line));
    }
}
