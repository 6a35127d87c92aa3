package dev.rollstream.cli.status;

import dev.rollstream.audit.Briefing;
import dev.rollstream.audit.StateAt;
import dev.rollstream.cli.journal.JournalSource;
import dev.rollstream.cli.journal.PastState;
import dev.rollstream.cli.options.Moment;
import dev.rollstream.dashboard.UnattendedStates;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.StateReader;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.avro.RolloutState;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(
        name = "status",
        description = "Show all rollouts, or one in detail, or wait for its release.",
        exitCodeList = {
            "0:Done. With --wait, the goal of --for is reached.",
            "1:Something is missing or wrong, and one line on stderr says what to do.",
            "2:The arguments are wrong.",
            "3:With --wait, the template or the spec was refused or rejected, or the undo that was waited for has failed.",
            "4:With --wait, --timeout has passed.",
            "5:With --wait, the release was superseded or deleted, or is not the one that was named."
        })
public final class StatusCommand extends ReadingCommand {
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    @Option(
            names = "--at",
            paramLabel = "TIME",
            converter = Moment.class,
            description = "Show NAME as it was then, from the journal: " + Moment.FORMS + ".")
    private @Nullable Instant at;

    @Mixin
    private final JournalSource journal = new JournalSource();

    @Mixin
    private final WaitOptions wait = new WaitOptions();

    @Override
    public Integer call() throws InterruptedException {
        if (wait.isWanted(spec.commandLine())) {
            return wait.await(spec.commandLine(), selection, output);
        }
        if (at == null && !journal.isFile()) {
            return super.call();
        }
        if (!selection.isNamed()) {
            throw new ParameterException(spec.commandLine(), "--at and --from need a NAME");
        }
        Instant moment = at == null ? Instant.now() : at;
        if (moment.isAfter(Instant.now().plus(CLOCK_SKEW))) {
            throw new ParameterException(spec.commandLine(), "--at " + moment + " is in the future");
        }
        StateAt.Found found = PastState.read(journal, kafka, selection, moment, spec.commandLine());
        RolloutState state = found.state();
        if (!journal.isFile()) {
            announce();
        }
        Briefing briefing = found.unattended()
                ? Briefing.ofOutdated(state, moment, "rollstream or Kafka was down at that time")
                : Briefing.of(state, moment);
        List<String> lines = output.isJson() ? List.of(Json.ascii(state)) : StateText.detail(state, briefing, moment);
        lines.forEach(spec.commandLine().getOut()::println);
        return ExitCode.OK;
    }

    @Override
    void read(KafkaSession session, StateReader reader) {
        List<RolloutState> states = selection.from(reader.readAll());
        if (!states.isEmpty()) {
            announce();
        }
        PrintWriter out = spec.commandLine().getOut();
        if (output.isJson()) {
            out.println(Json.ascii(selection.isNamed() ? states.get(0) : states));
        } else if (states.isEmpty()) {
            spec.commandLine().getErr().println("No rollouts in " + selection.place() + ".");
        } else {
            text(states, Set.copyOf(UnattendedStates.among(states, session)), Instant.now())
                    .forEach(out::println);
        }
    }

    @Override
    List<String> withoutKafka(KafkaSettings settings) {
        return BriefingText.withoutKafka(
                settings.bootstrapServers(), kafka.originOfBrokers(settings, spec.commandLine()));
    }

    private List<String> text(List<RolloutState> states, Set<RolloutState> unattended, Instant now) {
        Function<RolloutState, Briefing> briefings = state -> unattended.contains(state)
                ? Briefing.ofOutdated(state, now, "no orchestrator is deciding for it")
                : Briefing.of(state, now);
        if (selection.isNamed()) {
            return StateText.detail(states.get(0), briefings.apply(states.get(0)), now);
        }
        List<String> lines = new ArrayList<>(StateText.table(states, now));
        lines.addAll(BriefingText.ofThoseInNeed(states, briefings));
        return lines;
    }
}
