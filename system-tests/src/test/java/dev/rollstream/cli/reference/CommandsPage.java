package dev.rollstream.cli.reference;

import static dev.rollstream.cli.reference.Page.code;

import dev.rollstream.cli.Rollstream;
import dev.rollstream.cli.options.Environment;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The page of the commands, from the model that also gives their --help. */
final class CommandsPage {
    private CommandsPage() {}

    static Page of() {
        CommandSpec root = Rollstream.commands().getCommandSpec();
        List<CommandSpec> commands = runnableUnder(root).toList();
        Page page = new Page("Commands", "the commands' own `--help`")
                .example("sh", """
                        rollstream status game --wait --timeout 15m
                        ROLLSTREAM_NAMESPACE=staging rollstream pause game --reason 'lag in eu'
                        """)
                .table(
                        List.of("Command", "What it does"),
                        commands.stream()
                                .map(command -> List.of(
                                        Page.linkToHeading(code(nameOf(command)), nameOf(command)),
                                        words(
                                                command.name(),
                                                command.usageMessage().description()[0])))
                                .toList())
                .add(
                        "Every command takes `--help` and `--version`, and the words `help` and `version` in place of a command do the same. A flag wins over its variable, and an empty variable counts as not set.")
                .add("## Exit status");
        exitStatuses(page, root);
        for (CommandSpec command : commands) {
            page.add("## " + nameOf(command))
                    .add(words(command.name(), command.usageMessage().description()))
                    .table(
                            List.of("Argument", "Default", "Variable", "Meaning"),
                            Stream.concat(
                                            command.positionalParameters().stream(),
                                            command.options().stream()
                                                    .filter(flag -> !flag.usageHelp() && !flag.versionHelp()))
                                    .map(CommandsPage::row)
                                    .toList());
            if (!command.usageMessage()
                    .exitCodeList()
                    .equals(root.usageMessage().exitCodeList())) {
                exitStatuses(page, command);
            }
        }
        return page;
    }

    private static Stream<CommandSpec> runnableUnder(CommandSpec parent) {
        return parent.subcommands().values().stream()
                .map(CommandLine::getCommandSpec)
                .flatMap(command -> command.subcommands().isEmpty() ? Stream.of(command) : runnableUnder(command));
    }

    private static String nameOf(CommandSpec command) {
        return command.qualifiedName().split(" ", 2)[1];
    }

    private static void exitStatuses(Page page, CommandSpec command) {
        Map<String, String> statuses = command.usageMessage().exitCodeList();
        page.table(
                List.of("Exit status", "Meaning"),
                statuses.entrySet().stream()
                        .map(status -> List.of(status.getKey().strip(), words(status.getKey(), status.getValue())))
                        .toList());
    }

    /** A description that has a default ends with it. */
    private static List<String> row(ArgSpec argument) {
        String name = code(argument.paramLabel() + (argument.isMultiValue() ? "..." : ""));
        String variable = "";
        if (argument instanceof OptionSpec flag) {
            String value = flag.arity().max() == 0 ? "" : " " + flag.paramLabel();
            name = Stream.of(flag.names()).map(it -> code(it + value)).collect(Collectors.joining(", "));
            variable = code(Environment.nameOf(flag));
        }
        String[] parts = words(name, argument.description()).split(" ?Default: ", 2);
        String fallback = parts.length == 2 ? parts[1].replaceFirst("\\.$", "") : "";
        return List.of(name, argument.required() ? "required" : fallback, variable, parts[0]);
    }

    private static String words(String subject, String... lines) {
        return Page.description(subject, String.join(" ", lines).replace("%%", "%"));
    }
}
