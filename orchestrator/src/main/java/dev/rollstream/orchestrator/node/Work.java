package dev.rollstream.orchestrator.node;

import dev.rollstream.orchestrator.fleet.Account;
import dev.rollstream.orchestrator.plan.Step;
import dev.rollstream.orchestrator.view.Timeline;
import java.util.List;

/**
 * What a node rollout should do now.
 *
 * @param begins whether there is anything to change in the group
 * @param finished whether nothing is left to do, and nothing is left behind
 */
record Work(
        List<Step> steps,
        List<Pick> picks,
        List<GroupReport.Row> rows,
        Account account,
        boolean begins,
        boolean finished,
        long wakeAt) {

    /** On a stale view nothing is done, and a drain's clocks start again. */
    static Work stale(Run run, Work planned) {
        List<Pick> picks = run.picks().stream().map(Pick::notDrained).toList();
        return new Work(List.of(), picks, planned.rows, planned.account, false, false, Timeline.NEVER);
    }
}
