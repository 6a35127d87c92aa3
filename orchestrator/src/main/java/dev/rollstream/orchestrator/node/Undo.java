package dev.rollstream.orchestrator.node;

import dev.rollstream.orchestrator.fleet.Account;
import dev.rollstream.orchestrator.fleet.Status.Standing;
import dev.rollstream.orchestrator.node.NodeAction.GroupDeed;
import dev.rollstream.orchestrator.plan.Step;
import dev.rollstream.orchestrator.view.Host;
import dev.rollstream.orchestrator.view.Instance;
import dev.rollstream.orchestrator.view.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Plans how a deleted node rollout takes back its cordons, marks, Standby, claims and suspension, in that order. */
final class Undo {
    private Undo() {}

    static Work plan(Survey survey) {
        Traces traces = new Traces(survey);
        List<Step> steps = new ArrayList<>(traces.onNodes(instance -> Host.Marks.NONE));
        List<Instance> claimed = survey.staying().filter(survey::isOurs).toList();
        List<Instance> unmarked = claimed.stream()
                .filter(instance -> instance.host() == null || !instance.host().isMarked())
                .toList();
        add(
                steps,
                GroupDeed.EXIT_STANDBY,
                unmarked.stream().filter(Instance::isInStandby).toList());
        add(
                steps,
                GroupDeed.UNCLAIM,
                unmarked.stream()
                        .filter(instance -> !instance.isInOrEnteringStandby())
                        .toList());
        Optional<Account> danger = claimed.isEmpty() ? dangerInResuming(survey) : Optional.empty();
        if (claimed.isEmpty() && danger.isEmpty()) {
            traces.resumption().ifPresent(steps::add);
        }
        boolean finished = steps.isEmpty()
                && claimed.isEmpty()
                && danger.isEmpty()
                && traces.stillLeaving().isEmpty();
        steps.addAll(traces.onTheDead());
        List<Pick> picks = survey.run().picks().stream()
                .filter(pick ->
                        claimed.stream().anyMatch(instance -> instance.id().equals(pick.id())))
                .toList();
        String message = (finished ? "deleted, and all that it changed is undone" : "deleted; undoing its changes")
                + extra(survey);
        return new Work(
                steps,
                picks,
                List.of(),
                danger.orElse(new Account(Standing.PROGRESSING, message)),
                false,
                finished,
                Timeline.NEVER);
    }

    /** Instances that return from Standby join their replacements, in the same zones, and AZRebalance would undo that. */
    private static Optional<Account> dangerInResuming(Survey survey) {
        if (survey.run().returned() == 0
                || !survey.run().suspended()
                || !survey.group().rebalanceSuspended()) {
            return Optional.empty();
        }
        Map<String, List<Instance>> zones = survey.staying()
                .filter(instance -> !instance.isInOrEnteringStandby())
                .collect(Collectors.groupingBy(Instance::zone, TreeMap::new, Collectors.toList()));
        int fewest = zones.values().stream().mapToInt(List::size).min().orElse(0);
        return zones.entrySet().stream()
                .filter(zone -> zone.getValue().size() > fewest + 1)
                .filter(zone -> zone.getValue().stream().anyMatch(instance -> instance.matches() > 0))
                .findFirst()
                .map(zone -> new Account(
                        Standing.STALLED,
                        "deleted" + extra(survey) + "; AZRebalance stays suspended, as it would terminate one in "
                                + zone.getKey() + ", where matches are being played: remove an idle instance there,"
                                + " or resume the process yourself"));
    }

    private static void add(List<Step> steps, GroupDeed verb, List<Instance> instances) {
        if (!instances.isEmpty()) {
            steps.add(new Step(NodeAction.OnGroup.of(verb, instances), "the rollout has been deleted"));
        }
    }

    /** Lowering desired capacity again would let AWS pick a victim, matches and all. */
    private static String extra(Survey survey) {
        int returned = survey.run().returned();
        return returned == 0
                ? ""
                : "; leaving Standby has raised desired capacity to "
                        + survey.group().desired() + ", so the group has " + Account.count(returned, "extra instance");
    }
}
