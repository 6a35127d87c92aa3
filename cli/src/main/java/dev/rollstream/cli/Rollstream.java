package dev.rollstream.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollstream.cli.completion.CompletionCommand;
import dev.rollstream.cli.convert.ConvertCommand;
import dev.rollstream.cli.doctor.DoctorCommand;
import dev.rollstream.cli.drain.DrainCommand;
import dev.rollstream.cli.history.HistoryCommand;
import dev.rollstream.cli.journal.AuditCommand;
import dev.rollstream.cli.journal.ReplayCommand;
import dev.rollstream.cli.notify.NotifyCommand;
import dev.rollstream.cli.options.Environment;
import dev.rollstream.cli.options.LogOptions;
import dev.rollstream.cli.orders.AbortCommand;
import dev.rollstream.cli.orders.CloseCommand;
import dev.rollstream.cli.orders.PauseCommand;
import dev.rollstream.cli.orders.PromoteCommand;
import dev.rollstream.cli.orders.ResumeCommand;
import dev.rollstream.cli.orders.UndoCommand;
import dev.rollstream.cli.plan.PlanCommand;
import dev.rollstream.cli.services.ActuatorCommand;
import dev.rollstream.cli.services.IngestCommand;
import dev.rollstream.cli.services.OrchestratorCommand;
import dev.rollstream.cli.status.StatusCommand;
import dev.rollstream.cli.status.WatchCommand;
import dev.rollstream.cli.status.WavesCommand;
import dev.rollstream.cli.terminal.Logging;
import dev.rollstream.cli.terminal.Text;
import dev.rollstream.runtime.SetupException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

@Command(
        name = "rollstream",
        description = "Rolls out Agones fleets, and replaces their nodes, without ending a match.",
        mixinStandardHelpOptions = true,
        versionProvider = Rollstream.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        usageHelpWidth = 100,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Done.",
            "1:Something is missing or wrong, and one line on stderr says what to do.",
            "2:The arguments are wrong.",
            "130, 143:Stopped by Ctrl-C or SIGTERM. Services and the broker close first, within 25 s."
        },
        footer = "%nA flag can also be set as a variable: --topic-prefix is ROLLSTREAM_TOPIC_PREFIX.",
        subcommands = {
            IngestCommand.class,
            OrchestratorCommand.class,
            ActuatorCommand.class,
            DoctorCommand.class,
            NotifyCommand.class,
            StatusCommand.class,
            WatchCommand.class,
            WavesCommand.class,
            AuditCommand.class,
            ReplayCommand.class,
            CompletionCommand.class,
            PlanCommand.class,
            DrainCommand.class,
            HistoryCommand.class,
            PauseCommand.class,
            ResumeCommand.class,
            PromoteCommand.class,
            AbortCommand.class,
            UndoCommand.class,
            CloseCommand.class,
            ConvertCommand.class
        })
public final class Rollstream {
    private Rollstream() {}

    public static void main(String[] arguments) {
        // On two cores or fewer, the JDK's HTTP client would otherwise start a thread for every reply.
        System.getProperties().putIfAbsent("java.util.concurrent.ForkJoinPool.common.parallelism", "4");
        // Otherwise the servers' threads would keep a process alive that does nothing.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            LoggerFactory.getLogger(Rollstream.class).error("cannot go on", error);
            System.exit(ExitCode.SOFTWARE);
        });
        // System.out would hide a closed pipe from those who write to it.
        var out = new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        System.exit(run(out, new PrintWriter(System.err, true, UTF_8), arguments));
    }

    /** Gives the exit status: 1 when something around rollstream is wrong, and 2 when the arguments are. */
    public static int run(PrintWriter out, PrintWriter err, String... arguments) {
        var environment = new Environment(System.getenv());
        return commands()
                .setDefaultValueProvider(environment)
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((mistake, all) -> explainUsage(mistake, environment))
                .setExecutionExceptionHandler(Rollstream::explainFailure)
                .execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
    }

    /** Every command of this build. */
    public static CommandLine commands() {
        var commands = new CommandLine(new Rollstream());
        ServiceLoader.load(MoreCommands.class).forEach(more -> more.commands().forEach(commands::addSubcommand));
        return commands;
    }

    private static int explainUsage(ParameterException mistake, Environment environment) {
        String source = Optional.ofNullable(mistake.getArgSpec())
                .flatMap(environment::variableFor)
                .map(variable -> " (" + variable + " is set)")
                .orElse("");
        CommandLine command = mistake.getCommandLine();
        if (command.getParent() == null
                && ServiceLoader.load(MoreCommands.class).findFirst().isEmpty()) {
            source += " (this build has no command that needs the embedded broker or the simulator)";
        }
        complain(
                command,
                mistake.getMessage() + source + "; see `"
                        + command.getCommandSpec().qualifiedName() + " --help`");
        return ExitCode.USAGE;
    }

    private static int explainFailure(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
        if (!(failure instanceof SetupException)) {
            throw failure;
        }
        if (LogOptions.isJson(command.getCommandSpec())) {
            Logging.useJson();
            LoggerFactory.getLogger(Rollstream.class).error("{}", failure.getMessage());
        } else {
            complain(command, String.valueOf(failure.getMessage()));
        }
        return command.getCommandSpec().exitCodeOnExecutionException();
    }

    private static void complain(CommandLine command, String line) {
        command.getErr().println("rollstream: " + Text.printable(line));
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Rollstream.class.getPackage().getImplementationVersion();
            return new String[] {"rollstream " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
