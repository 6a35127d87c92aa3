package dev.rollstream.cli.validate;

import dev.rollstream.cli.cluster.Namespace;
import dev.rollstream.cli.cluster.NamespaceOptions;
import dev.rollstream.cli.manifest.Manifest;
import dev.rollstream.cli.manifest.ManifestSources;
import dev.rollstream.cli.options.OutputOption;
import dev.rollstream.cli.terminal.Text;
import dev.rollstream.cli.validate.RolloutValidator.Problem;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.RolloutKey;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "validate",
        description = {
            "Ask the cluster and Agones whether they would take these rollouts. Changes nothing.",
            "`kubectl apply --dry-run=server` does not show a FleetRollout's template to Agones."
        },
        exitCodeList = {
            "0:All would be taken.",
            "1:Something is missing or wrong, and one line on stderr says what to do.",
            "2:The arguments are wrong.",
            "3:A rollout would be refused."
        })
public final class ValidateCommand implements Callable<Integer> {
    private static final int REFUSED = 3;
    private static final String API_VERSION = "rollstream.dev/v1";
    private static final List<String> KINDS = List.of(RolloutKey.FLEET_ROLLOUT, RolloutKey.NODE_ROLLOUT);

    /** The names of the components are field names of {@code validate -o json}. */
    record Validated(String source, String kind, String namespace, String name, List<Problem> problems) {}

    @Parameters(
            paramLabel = "FILE",
            description = "YAML or JSON, or a directory of them. Default: '-', which is standard input.")
    private List<String> inputs = new ArrayList<>();

    @Mixin
    private final ManifestSources sources = new ManifestSources();

    @Mixin
    private final NamespaceOptions cluster = new NamespaceOptions();

    @Mixin
    private final OutputOption output = new OutputOption();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() {
        PrintWriter err = spec.commandLine().getErr();
        List<Manifest> rollouts = sources.read(inputs, note -> err.println("note: " + Text.printable(note))).stream()
                .filter(manifest -> manifest.apiVersion().startsWith("rollstream.") || KINDS.contains(manifest.kind()))
                .toList();
        if (rollouts.isEmpty()) {
            throw new SetupException("the input has no FleetRollout or NodeRollout: `convert` makes one of a Fleet");
        }
        List<Validated> results;
        try (Namespace home = cluster.open()) {
            results = rollouts.stream().map(rollout -> validate(rollout, home)).toList();
        }
        boolean valid = results.stream().allMatch(result -> result.problems().isEmpty());
        PrintWriter out = spec.commandLine().getOut();
        if (output.isJson()) {
            out.println(Json.of(Json.object().put("ok", valid).putPOJO("rollouts", results)));
        } else {
            results.forEach(result -> print(result, out));
        }
        return valid ? ExitCode.OK : REFUSED;
    }

    private Validated validate(Manifest manifest, Namespace home) {
        String name = manifest.namespace().isEmpty() ? home.name() : manifest.namespace();
        List<Problem> problems;
        if (!manifest.apiVersion().equals(API_VERSION) || !KINDS.contains(manifest.kind())) {
            problems = own("expected " + String.join(" or ", KINDS) + " of " + API_VERSION + ", and found "
                    + manifest.kind() + " of " + manifest.apiVersion());
        } else if (!Namespace.isObjectName(name)) {
            problems = own("metadata.namespace is not the name of a namespace");
        } else if (cluster.given().filter(given -> !given.equals(name)).isPresent()) {
            problems = own("metadata.namespace is " + name + ", and --namespace is " + home.name());
        } else {
            Namespace namespace = home.beside(name);
            namespace.refuseAnotherCluster();
            problems = new RolloutValidator(namespace, manifest).problems();
        }
        return new Validated(manifest.source(), manifest.kind(), name, manifest.name(), problems);
    }

    private static List<Problem> own(String message) {
        return List.of(new Problem("rollstream", message));
    }

    private static void print(Validated result, PrintWriter out) {
        String rollout = "%s: %s %s/%s".formatted(result.source(), result.kind(), result.namespace(), result.name());
        if (result.problems().isEmpty()) {
            out.println(Text.printable(rollout + " is valid"));
        }
        result.problems()
                .forEach(problem -> out.println(
                        Text.printable(rollout + " is refused by " + problem.by() + ": " + problem.message())));
    }
}
