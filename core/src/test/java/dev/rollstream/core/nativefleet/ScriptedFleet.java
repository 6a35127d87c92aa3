package dev.rollstream.core.nativefleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.core.fleet.status.FleetFigures;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.ReleaseSpecBuilder;
import dev.rollstream.core.fleet.view.Server;
import dev.rollstream.core.fleet.view.ServerSet;
import dev.rollstream.core.fleet.view.ServerStage;
import dev.rollstream.core.fleet.view.Sizing;
import dev.rollstream.core.fleet.view.Strategy;
import dev.rollstream.core.rollout.Action;
import dev.rollstream.core.rollout.Amount;
import dev.rollstream.core.rollout.Decision;
import dev.rollstream.core.rollout.Fact;
import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.core.rollout.Input;
import dev.rollstream.core.rollout.RolloutStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A native Fleet that does what a test says. It is decided for after each step, and then only when it asks to be. */
final class ScriptedFleet {
    final List<Action> actions = new ArrayList<>();
    Decision<NativeSummary> last;

    private final Map<String, Fact> objects = new LinkedHashMap<>();
    private NativeSummary summary = NativeSummary.EMPTY;
    private long now = 1_000_000;
    private long serial;
    private boolean asksForRepairs;

    /** At rest, with all its servers Ready in the set "a" of the revision "v1". */
    ScriptedFleet(int replicas) {
        edit("v1", replicas).scale("a", "v1", replicas).add(replicas, "a", ServerStage.READY);
        FactKind.ESSENTIAL.forEach(kind -> summary = summary.fold(new Input.Synced(now, kind, true)));
        fresh(true).after(2);
    }

    ScriptedFleet edit(String revision, int replicas) {
        var quarters = new Strategy.RollingUpdate(Amount.percent(25), Amount.percent(25));
        var rules = ReleaseSpecBuilder.builder()
                .steps(List.of())
                .progressDeadlineSeconds(600)
                .maxFailures(Amount.percent(25))
                .checks(List.of())
                .orders(List.of())
                .probationSeconds(3600)
                .nodeWaitSeconds(300)
                .build();
        return put(
                "fleet",
                new FleetSpec(
                        "uid",
                        ++serial,
                        revision,
                        List.of(),
                        new Sizing.Fixed(replicas),
                        quarters,
                        0,
                        rules,
                        10,
                        "",
                        false,
                        asksForRepairs,
                        false,
                        null,
                        null,
                        null,
                        Map.of(),
                        null));
    }

    ScriptedFleet askForRepairs(String revision, int replicas) {
        asksForRepairs = true;
        return edit(revision, replicas);
    }

    ScriptedFleet scale(String set, String revision, int replicas) {
        return put(set, new ServerSet(set, set, ++serial, revision, replicas, "", false, false, Map.of(), null));
    }

    ScriptedFleet add(int servers, String set, ServerStage stage) {
        for (int i = 0; i < servers; i++) {
            put("server-" + ++serial, server(set, stage));
        }
        return this;
    }

    /** To null, they are gone. */
    ScriptedFleet move(int servers, String set, ServerStage from, ServerStage to) {
        List<String> names = objects.keySet().stream()
                .filter(name -> objects.get(name) instanceof Server server
                        && server.revision().equals(set)
                        && server.stage() == from)
                .limit(servers)
                .toList();
        assertThat(names).hasSize(servers).allSatisfy(name -> put(name, to == null ? null : server(set, to)));
        return this;
    }

    ScriptedFleet put(String name, Fact fact) {
        summary = summary.fold(new Input.Changed(now, name, objects.put(name, fact), fact));
        return this;
    }

    ScriptedFleet fresh(boolean fresh) {
        summary = summary.fold(new Input.Freshness(now, fresh));
        return this;
    }

    /** The status that stands published after so long; null if there is none. */
    RolloutStatus<FleetFigures> after(int seconds) {
        long end = now + seconds * 1000L;
        for (long at = now; at <= end; at = Math.max(at + 1, last.wakeAt())) {
            last = summary.decide("", at, at);
            summary = last.next();
            last.commands().forEach(issued -> actions.add(issued.planned().action()));
        }
        now = end;
        return summary.common().status();
    }

    private Server server(String set, ServerStage stage) {
        return new Server(set, stage, set, false, false, false, true, now);
    }
}
