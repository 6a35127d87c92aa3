package dev.rollstream.orchestrator.node;

import dev.rollstream.orchestrator.fleet.Account;
import dev.rollstream.orchestrator.fleet.Status.Standing;
import dev.rollstream.orchestrator.view.Instance;
import dev.rollstream.orchestrator.view.NodeSpec;
import java.util.List;

/** Gathers a {@link GroupReport}. */
final class GroupReports {
    private static final int MOST_ROWS = 100;

    private GroupReports() {}

    static Account complete(Run run) {
        return new Account(Standing.COMPLETE, "no instance is outdated; " + run.replaced() + " replaced");
    }

    /** For a rollout that has no usable poll of its group. */
    static GroupReport of(NodeSpec spec, Run run, Account account, boolean fresh) {
        return report(
                spec,
                account,
                fresh,
                new GroupReport.Figures(
                        spec.asgName(),
                        0,
                        0,
                        0,
                        run.replaced(),
                        run.startedAt(),
                        run.begun(),
                        run.groupKnown(),
                        run.suspended(),
                        List.of(),
                        List.of()));
    }

    static GroupReport of(Survey survey, Run run, List<GroupReport.Row> rows, Account account, boolean fresh) {
        List<String> foreign = survey.staying()
                .filter(survey::isForeignStandby)
                .map(Instance::id)
                .limit(MOST_ROWS)
                .toList();
        String leftAlone = foreign.isEmpty()
                ? ""
                : "; left alone, as someone else has put it in Standby: " + String.join(", ", foreign);
        return report(
                survey.spec(),
                new Account(account.standing(), account.message() + leftAlone),
                fresh,
                new GroupReport.Figures(
                        survey.spec().asgName(),
                        survey.group().desired(),
                        (int) survey.staying().count(),
                        (int) survey.toReplace().count(),
                        run.replaced(),
                        run.startedAt(),
                        run.begun(),
                        run.groupKnown(),
                        run.suspended(),
                        rows.stream().limit(MOST_ROWS).toList(),
                        foreign));
    }

    private static GroupReport report(NodeSpec spec, Account account, boolean fresh, GroupReport.Figures figures) {
        String late = fresh ? "" : "news of the group is late, so nothing is changed; last seen: ";
        return new GroupReport(
                spec.uid(),
                spec.generation(),
                new Account(account.standing(), late + account.message()),
                fresh,
                spec.deleting(),
                figures);
    }
}
