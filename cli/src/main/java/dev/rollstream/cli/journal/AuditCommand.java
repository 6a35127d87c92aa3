package dev.rollstream.cli.journal;

import dev.rollstream.audit.Audit;
import dev.rollstream.audit.Window;
import dev.rollstream.cli.cluster.Selection;
import dev.rollstream.cli.options.KafkaOptions;
import dev.rollstream.cli.options.Moment;
import dev.rollstream.cli.options.OutputOption;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.RolloutKey;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "audit", description = "Show a rollout's milestones, or each command with its reason and its result.")
public final class AuditCommand implements Runnable {
    @Mixin
    private final Selection.One selection = new Selection.One();

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Moment.class,
            description = "The start: " + Moment.FORMS + ".")
    private Instant since = Window.ALWAYS.since();

    @Option(
            names = "--until",
            paramLabel = "TIME",
            converter = Moment.class,
            description = "The end, in the same forms.")
    private Instant until = Window.ALWAYS.until();

    @Option(
            names = "--details",
            description = "Also show the commands, with their reasons and results, and what the servers did. JSON"
                    + " always has them.")
    private boolean details;

    @Option(names = "--all", description = "Show everything: also each server's change, scaling step and status write.")
    private boolean all;

    @Mixin
    private final OutputOption output = new OutputOption();

    @Mixin
    private final JournalSource journal = new JournalSource();

    @Mixin
    private final KafkaOptions kafka = new KafkaOptions();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        if (since.isAfter(until)) {
            throw new ParameterException(
                    spec.commandLine(), "--since " + Json.time(since) + " is after --until " + Json.time(until));
        }
        PrintWriter out = spec.commandLine().getOut();
        Audit.Depth depth =
                all ? Audit.Depth.EVERYTHING : details || output.isJson() ? Audit.Depth.DIGEST : Audit.Depth.MILESTONES;
        AuditOutput printer = output.isJson() ? new AuditJson(out) : new AuditText(out, depth);
        var audit = new Audit(new Window(since, until), depth, printer::event);
        var found = new AtomicReference<RolloutKey>();
        // The error is a closed pipe: whoever was reading has had enough.
        long unreadable = journal.read(spec.commandLine(), kafka, selection, (key, entry) -> {
            if (found.getAndSet(key) == null && !output.isJson() && !journal.isFile()) {
                selection.announce(spec.commandLine());
            }
            return audit.accept(entry) && !out.checkError();
        });
        printer.finish(Objects.requireNonNull(found.get()), audit.finish(), unreadable);
    }
}
