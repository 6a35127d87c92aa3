package dev.rollstream.cli.orders;

import dev.rollstream.cli.cluster.Build;
import dev.rollstream.cli.cluster.KeptRevision;
import dev.rollstream.cli.cluster.Namespace;
import dev.rollstream.cli.cluster.NamespaceOptions;
import dev.rollstream.cli.cluster.WaveSearch;
import dev.rollstream.cli.terminal.Text;
import dev.rollstream.core.fleet.view.Images;
import dev.rollstream.core.rollout.Plural;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.avro.OrderVerb;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** An order that turns a release back, in one rollout or in all its waves. */
abstract class ReturnCommand extends OrderCommand {
    @Option(
            names = "--all-waves",
            description = "Also in each rollout that spec.after joins to NAME and that has NAME's images, in every"
                    + " context of the kubeconfig. It prints a line for each, and exits with 1 if it missed any.")
    private boolean allWaves;

    @Option(
            names = "--contexts",
            paramLabel = "NAME",
            split = ",",
            description = "With --all-waves, search only these contexts beside NAME's.")
    private List<String> contexts = new ArrayList<>();

    ReturnCommand(OrderVerb verb) {
        super(verb);
    }

    @Override
    void checkFlags(CommandLine command) {
        if (!allWaves && command.getParseResult().hasMatchedOption("--contexts")) {
            throw new ParameterException(command, "--contexts needs --all-waves");
        } else if (allWaves && !onlyLeavesTarget()) {
            throw new ParameterException(
                    command,
                    "--all-waves cannot be used with --to-revision or --to-image: each rollout has its own history");
        }
    }

    @Override
    void deliver(NamespaceOptions flags, Namespace home, String name, PrintWriter out) {
        if (!allWaves) {
            super.deliver(flags, home, name, out);
            return;
        }
        FleetRollout start = home.fleetRollout(name);
        Build release = meantBuild(home, start);
        boolean keepsImages = keepsImages(release, new ExpectedState(start), () -> home.history(start));
        Judge judge = (ofSpec, expected, history) -> Images.same(ofSpec.images(), release.images())
                ? judgeAlike(keepsImages, ofSpec, expected, history)
                : new Answer.AlreadySo("it has another build, " + ofSpec.label());
        WaveSearch search = WaveSearch.around(start, home, flags, contexts);
        List<OrderResult> results = new ArrayList<>();
        for (WaveSearch.Member member : search.members()) {
            OrderResult result = giveTo(member, judge, flags);
            results.add(result);
            if (!output.isJson()) {
                String failure = result.succeeded() ? "" : member.key().placedName() + ": FAILED: ";
                out.println(Text.printable(failure + lineOf(result)));
            }
        }
        long missed = results.stream().filter(result -> !result.succeeded()).count();
        boolean complete = missed == 0 && search.unread().isEmpty();
        if (output.isJson()) {
            out.println(Json.of(Json.object()
                    .put("verdict", complete ? "complete" : "incomplete")
                    .putPOJO("rollouts", results.stream().map(OrderResult::json).toList())
                    .putPOJO("unsearched", search.unread())));
        } else {
            search.unread().forEach(problem -> out.println(Text.printable(problem)));
        }
        if (!complete) {
            throw new SetupException("it failed for " + missed + " of "
                    + Plural.count(search.members().size(), "rollout") + ", and could not search "
                    + Plural.count(search.unread().size(), "context")
                    + ": see the lines above; it is safe to run again");
        }
    }

    /** Whether the rollout goes back, or has gone back, to a revision that differs only in its settings. */
    private boolean keepsImages(Build ofSpec, ExpectedState expected, Supplier<List<KeptRevision>> history) {
        String to = expected.isRolledBack()
                ? expected.target()
                : judge(expected, history) instanceof Answer.Give give ? give.toRevision() : null;
        return to != null && Images.same(Build.of(to, history.get()).images(), ofSpec.images());
    }

    /** Histories differ, so one step back can leave the images in one cluster, and only a setting in another. */
    private Answer judgeAlike(
            boolean keepsImages, Build ofSpec, ExpectedState expected, Supplier<List<KeptRevision>> history) {
        Answer answer = judgeItsOwn(ofSpec, expected, history);
        String to = answer instanceof Answer.Give give ? give.toRevision() : null;
        if (to == null || (keepsImages && to.equals(expected.stable))) {
            return answer;
        }
        Build back = Build.of(to, history.get());
        return Images.same(back.images(), ofSpec.images()) == keepsImages
                ? answer
                : new Answer.Refuse("unlike the rollout that was named, it would go back to "
                        + (keepsImages ? "other" : "the same") + " images, in " + back.label()
                        + ": see `history`, and undo it alone with --to-revision");
    }

    /** Contexts of one cluster can have different users, so each is tried. */
    private OrderResult giveTo(WaveSearch.Member member, Judge judge, NamespaceOptions flags) {
        if (member.sightings().stream().map(WaveSearch.Sighting::uid).distinct().count() > 1) {
            return OrderResult.failed(
                    member.key(),
                    "it is a different rollout in each of the contexts "
                            + member.sightings().stream()
                                    .map(WaveSearch.Sighting::context)
                                    .collect(Collectors.joining(", "))
                            + ": choose with --contexts");
        }
        OrderResult failure = null;
        for (WaveSearch.Sighting sighting : member.sightings()) {
            try (Namespace namespace =
                    flags.openIn(sighting.context(), member.key().namespace())) {
                OrderResult result = give(namespace, member.key().name(), judge);
                if (result.succeeded()) {
                    return result;
                }
                failure = Objects.requireNonNullElse(failure, result);
            } catch (SetupException e) {
                failure = Objects.requireNonNullElse(
                        failure, OrderResult.failed(member.key(), String.valueOf(e.getMessage())));
            }
        }
        return failure != null ? failure : OrderResult.failed(member.key(), "no context that was searched has it");
    }
}
