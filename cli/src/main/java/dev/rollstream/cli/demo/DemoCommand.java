package dev.rollstream.cli.demo;

import dev.rollstream.cli.services.UntilStopped;
import dev.rollstream.cli.terminal.Logging;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "demo", description = "Play a rollout on a simulated cluster, with the real services and Kafka.")
public final class DemoCommand implements Callable<Integer> {
    private static final int INTERRUPTED = 130;

    private enum Title {
        fleet,
        nodes
    }

    @Parameters(
            arity = "0..1",
            paramLabel = "STORY",
            description = "One of: ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
    private Title title = Title.fleet;

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    private CommandSpec spec;

    @Override
    public Integer call() {
        Story story = switch (title) {
            case fleet -> new FleetStory();
            case nodes -> new NodeStory();
        };
        Logging.keepToOwnErrors();
        boolean terminal = Ansi.AUTO.enabled() && !"dumb".equals(System.getenv("TERM"));
        var screen = new Screen(spec.commandLine().getOut(), terminal);
        screen.say("Starting Kafka and the three services, against a simulated cluster.");
        try (var stop = new UntilStopped();
                var sandbox = Sandbox.open(() -> stop.wasAsked() || screen.isGone())) {
            story.play(sandbox, screen);
            return ExitCode.OK;
        } catch (CancellationException stopped) {
            return INTERRUPTED;
        }
    }
}
