package dev.rollstream.cli;

import dev.rollstream.cli.completion.CompletionCommand;
import dev.rollstream.cli.convert.ConvertCommand;
import dev.rollstream.cli.doctor.DoctorCommand;
import dev.rollstream.cli.drain.DrainCommand;
import dev.rollstream.cli.history.HistoryCommand;
import dev.rollstream.cli.journal.AuditCommand;
import dev.rollstream.cli.journal.ReplayCommand;
import dev.rollstream.cli.notify.NotifyCommand;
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
import dev.rollstream.cli.validate.ValidateCommand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The commands of this build. Building the flags of them all takes most of a second, so a run builds only its own. */
final class CommandTree {
    private static final List<Class<?>> OWN = List.of(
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
            ConvertCommand.class,
            ValidateCommand.class);

    private final Map<String, Class<?>> types = new LinkedHashMap<>();

    CommandTree() {
        OWN.forEach(this::add);
        for (MoreCommands more : ServiceLoader.load(MoreCommands.class)) {
            more.commands().forEach(this::add);
        }
    }

    boolean hasOnlyTheServices() {
        return types.size() == OWN.size();
    }

    CommandLine whole() {
        var root = new CommandLine(new Rollstream());
        types.values().forEach(root::addSubcommand);
        return root;
    }

    /** As much of the tree as these arguments can reach. */
    CommandLine forRunning(List<String> arguments) {
        Class<?> named = types.get(arguments.get(0));
        if (named == CompletionCommand.class) {
            return whole();
        }
        var root = new CommandLine(new Rollstream());
        if (named != null) {
            return root.addSubcommand(named);
        }
        types.forEach((name, type) -> root.addSubcommand(name, arguments.contains(name) ? type : listing(type)));
        return root;
    }

    /** Enough of a command to list it in the help, or to suggest it. */
    private static CommandSpec listing(Class<?> type) {
        CommandSpec listed = CommandSpec.create();
        listed.usageMessage().description(type.getAnnotation(Command.class).description());
        return listed;
    }

    private void add(Class<?> type) {
        types.put(type.getAnnotation(Command.class).name(), type);
    }
}
