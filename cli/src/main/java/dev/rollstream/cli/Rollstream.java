package dev.rollstream.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollstream.cli.options.Environment;
import dev.rollstream.cli.options.LogOptions;
import dev.rollstream.cli.terminal.Logging;
import dev.rollstream.cli.terminal.Text;
import dev.rollstream.runtime.Daemons;
import dev.rollstream.runtime.SetupException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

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
        footer = "%nA flag can also be set as a variable: --topic-prefix is ROLLSTREAM_TOPIC_PREFIX.")
public final class Rollstream {
    Rollstream() {}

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
        int status = run(out, new PrintWriter(System.err, true, UTF_8), arguments);
        Daemons.stopHttpClients();
        System.exit(status);
    }

    /** Gives the exit status: 1 when something around rollstream is wrong, and 2 when the arguments are. */
    public static int run(PrintWriter out, PrintWriter err, String... arguments) {
        var environment = new Environment(System.getenv());
        var tree = new CommandTree();
        List<String> words = withFlags(List.of(arguments));
        CommandLine command = tree.forRunning(words)
                .setDefaultValueProvider(environment)
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((mistake, all) -> explainUsage(mistake, environment, tree))
                .setExecutionStrategy(Rollstream::execute)
                .setExecutionExceptionHandler(Rollstream::explainFailure);
        try {
            return command.execute(words.toArray(String[]::new));
        } catch (OutOfMemoryError e) {
            complain(
                    command,
                    "its " + (Runtime.getRuntime().maxMemory() >> 20)
                            + " MiB of heap are not enough: give it more, as with JAVA_OPTS=-Xmx1g");
            return ExitCode.SOFTWARE;
        }
    }

    /** Every command of this build. */
    public static CommandLine commands() {
        return new CommandTree().whole();
    }

    /** {@code help} and {@code version} stand for their flags. */
    private static List<String> withFlags(List<String> words) {
        String first = words.isEmpty() ? "help" : words.get(0);
        if (!first.equals("help") && !first.equals("version")) {
            return words;
        }
        List<String> rest = new ArrayList<>(words);
        rest.removeAll(List.of("help", "version", "--" + first));
        rest.add("--" + first);
        return rest;
    }

    /** With --help, picocli overlooks a misspelt command, and shows the help of another. */
    private static int execute(ParseResult parsed) {
        for (CommandLine command : parsed.asCommandLineList()) {
            if (!command.getSubcommands().isEmpty()
                    && !command.getUnmatchedArguments().isEmpty()) {
                throw new UnmatchedArgumentException(command, command.getUnmatchedArguments());
            }
        }
        return new RunLast().execute(parsed);
    }

    private static int explainUsage(ParameterException mistake, Environment environment, CommandTree tree) {
        String source = Optional.ofNullable(mistake.getArgSpec())
                .flatMap(environment::variableFor)
                .map(variable -> " (" + variable + " is set)")
                .orElse("");
        CommandLine command = mistake.getCommandLine();
        String said = mistake instanceof UnmatchedArgumentException unknown
                ? Suggestions.explain(unknown)
                : String.valueOf(mistake.getMessage());
        if (command.getParent() == null && tree.hasOnlyTheServices()) {
            source += " (this build has no command that needs the embedded broker or the simulator)";
        }
        said += source;
        complain(
                command,
                said + (said.endsWith("?") ? " See `" : "; see `")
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
