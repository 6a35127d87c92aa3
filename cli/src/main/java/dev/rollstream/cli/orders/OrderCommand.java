package dev.rollstream.cli.orders;

import dev.rollstream.cli.cluster.Build;
import dev.rollstream.cli.cluster.FleetRolloutName;
import dev.rollstream.cli.cluster.KeptRevision;
import dev.rollstream.cli.cluster.NamedRevision;
import dev.rollstream.cli.cluster.Namespace;
import dev.rollstream.cli.cluster.NamespaceOptions;
import dev.rollstream.cli.options.OutputOption;
import dev.rollstream.cli.orders.OrderResult.Verdict;
import dev.rollstream.cli.terminal.Text;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.Orders;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.OrderVerb;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * Gives one order. It is written only onto the version of the rollout that it was judged by, so two operators never
 * take one serial, and no order lands on a template that the command did not see, or was not meant for.
 */
abstract class OrderCommand implements Runnable {
    private static final int MOST_ATTEMPTS = 20;

    interface Judge {
        Answer of(Build ofSpec, ExpectedState expected, Supplier<List<KeptRevision>> history);
    }

    @Parameters(paramLabel = "NAME", converter = FleetRolloutName.class, description = "The FleetRollout.")
    private String name = "";

    @Option(
            names = "--reason",
            paramLabel = "TEXT",
            description = "Why, for the status and the audit, in up to 255 characters.")
    private String reason = "";

    @Mixin
    private final NamedRevision meant = new NamedRevision();

    @Mixin
    private final NamespaceOptions cluster = new NamespaceOptions();

    @Mixin
    final OutputOption output = new OutputOption();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    private final OrderVerb verb;

    OrderCommand(OrderVerb verb) {
        this.verb = verb;
    }

    abstract Answer judge(ExpectedState expected, Supplier<List<KeptRevision>> history);

    /** Whether all that the order asks is to give up the target, which after a rollback is not the spec's revision. */
    boolean onlyLeavesTarget() {
        return false;
    }

    /** Refuses flags that do not go together. */
    void checkFlags(CommandLine command) {}

    @Override
    public final void run() {
        if (reason.length() > Orders.LONGEST_TEXT) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--reason may have " + Orders.LONGEST_TEXT + " characters, and has " + reason.length());
        }
        checkFlags(spec.commandLine());
        try (Namespace namespace = cluster.open()) {
            deliver(cluster, namespace, name, spec.commandLine().getOut());
        }
    }

    void deliver(NamespaceOptions flags, Namespace home, String rollout, PrintWriter out) {
        OrderResult result = give(home, rollout, this::judgeIfMeant);
        if (output.isJson()) {
            out.println(Json.of(result.json()));
        } else if (result.succeeded()) {
            out.println(Text.printable(lineOf(result)));
        }
        if (!result.succeeded()) {
            throw new SetupException(lineOf(result));
        }
    }

    final String lineOf(OrderResult result) {
        return result.line(spec.name());
    }

    /** The build of the rollout's spec. It is refused if the flags name another. */
    final Build meantBuild(Namespace namespace, FleetRollout rollout) {
        Build build = buildOf(rollout, new ExpectedState(rollout));
        if (!meant.matches(build, () -> namespace.history(rollout))) {
            throw new SetupException(
                    "cannot " + spec.name() + " " + namespace.label(rollout) + ": " + meant.mismatch(build));
        }
        return build;
    }

    /** A failure to ask the cluster is a {@link SetupException}. */
    final OrderResult give(Namespace namespace, String name, Judge judge) {
        String user = namespace.user();
        Answer first = null;
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            FleetRollout rollout = namespace.fleetRollout(name);
            var expected = new ExpectedState(rollout);
            Answer answer = rollout.isMarkedForDeletion()
                    ? new Answer.Refuse("it is being deleted")
                    : judge.of(buildOf(rollout, expected), expected, () -> namespace.history(rollout));
            if (answer instanceof Answer.AlreadySo already) {
                return OrderResult.of(Verdict.UNCHANGED, already.how(), namespace, rollout, null);
            } else if (answer instanceof Answer.Refuse refuse) {
                return OrderResult.of(Verdict.REFUSED, refuse.why(), namespace, rollout, null);
            } else if (first != null && !first.equals(answer)) {
                // Two operators who promote at once mean one step, not two.
                String why = "it has just changed: look at it, and give the order again";
                return OrderResult.of(Verdict.REFUSED, why, namespace, rollout, null);
            } else if (answer instanceof Answer.Give give) {
                var order = new OperatorOrder(
                        expected.nextSerial(),
                        verb,
                        expected.spec.getRevision(),
                        user,
                        reason,
                        give.step(),
                        give.toRevision(),
                        give.protocols());
                OrderMarks marks = OrderMarks.of(rollout, order);
                if (namespace.mark(rollout, marks.metadata())) {
                    String problem = expected.spec.getProblem();
                    String effect = give.effect()
                            + (problem == null ? "" : ", once the spec is put right (" + problem + ")")
                            + marks.loss();
                    return OrderResult.of(Verdict.GIVEN, effect, namespace, rollout, marks.order());
                }
            }
            first = answer;
        }
        throw new SetupException("cannot " + spec.name() + " " + name + ": others wrote to it first, " + MOST_ATTEMPTS
                + " times: try again");
    }

    /** A job that takes its own build back, late or twice, must not take back the one that replaced it. */
    final Answer judgeItsOwn(Build ofSpec, ExpectedState expected, Supplier<List<KeptRevision>> history) {
        return !expected.target().equals(ofSpec.revision()) && onlyLeavesTarget()
                ? new Answer.AlreadySo(ofSpec.label() + " is already rolled back to " + expected.target())
                : judge(expected, history);
    }

    private static Build buildOf(FleetRollout rollout, ExpectedState expected) {
        return expected.spec.getEditProblem() == null
                ? Build.ofSpec(rollout)
                : new Build(expected.spec.getRevision(), expected.spec.getImages());
    }

    private Answer judgeIfMeant(Build ofSpec, ExpectedState expected, Supplier<List<KeptRevision>> history) {
        boolean rolledBack = meant.isGiven() && !expected.target().equals(ofSpec.revision());
        if (meant.matches(ofSpec, history)) {
            return meant.isGiven() ? judgeItsOwn(ofSpec, expected, history) : judge(expected, history);
        }
        boolean turnsBack = verb == OrderVerb.ABORT || verb == OrderVerb.UNDO;
        return rolledBack && turnsBack && meant.matches(Build.of(expected.target(), history.get()), history)
                ? judge(expected, history)
                : new Answer.Refuse(meant.mismatch(ofSpec)
                        + (expected.isRolledBack() ? ", rolled back to " + expected.target() : ""));
    }
}
