package dev.rollstream.bench.lab;

import dev.rollstream.cli.Rollstream;
import dev.rollstream.runtime.KafkaSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;

/** A broker in a process of its own, and the folder and the processes of all that is run beside it. */
public final class Lab implements AutoCloseable {
    private static final String SERVICE_HEAP = "-Xmx512m";

    private final Path directory;
    private final boolean profile;
    private final List<Program> programs = new CopyOnWriteArrayList<>();
    private final int kafkaPort = freePort();
    private final int registryPort = freePort();
    private final Admin admin;

    public Lab(Path directory, boolean profile) throws Exception {
        this.directory = directory;
        this.profile = profile;
        Runtime.getRuntime().addShutdownHook(new Thread(this::killAll));
        Program broker = start(
                "broker",
                Collector.SERIAL,
                List.of("-Xmx1g"),
                Rollstream.class,
                List.of(
                        "broker",
                        "--data-dir=" + resolve("broker"),
                        "--kafka-port=" + kafkaPort,
                        "--registry-port=" + registryPort));
        Checks.require(broker.prints("Kafka at"), "the broker has failed: see " + resolve("broker.log"));
        admin = Admin.create(Map.<String, Object>of("bootstrap.servers", bootstrapServers()));
        flushAsAClusterDoes();
    }

    /** This broker stands for a cluster, which has replicas where the embedded one forces each write to the disk. */
    private void flushAsAClusterDoes() throws Exception {
        var never = new ConfigEntry("log.flush.interval.messages", Long.toString(Long.MAX_VALUE));
        admin.incrementalAlterConfigs(Map.of(
                        new ConfigResource(ConfigResource.Type.BROKER, ""),
                        List.of(new AlterConfigOp(never, AlterConfigOp.OpType.SET))))
                .all()
                .get();
    }

    public Path resolve(String file) {
        return directory.resolve(file);
    }

    public Admin admin() {
        return admin;
    }

    /** The size on the disk of each topic that has the prefix, by the rest of its name. */
    public Map<String, Long> bytesByTopic(String prefix) throws ExecutionException, InterruptedException {
        return admin.describeLogDirs(List.of(1)).allDescriptions().get().values().stream()
                .flatMap(directories -> directories.values().stream())
                .flatMap(logs -> logs.replicaInfos().entrySet().stream())
                .filter(replica -> replica.getKey().topic().startsWith(prefix))
                .collect(Collectors.toMap(
                        replica -> replica.getKey().topic().substring(prefix.length()),
                        replica -> replica.getValue().size(),
                        Long::sum));
    }

    KafkaSettings settings(String topicPrefix, int partitions) {
        return new KafkaSettings(
                bootstrapServers(), URI.create("http://127.0.0.1:" + registryPort), topicPrefix, partitions, Map.of());
    }

    /** With the heap that a service must fit in, unless the flags give another. */
    public Program measured(String name, Collector collector, List<String> flags, Class<?> main, List<String> arguments)
            throws IOException {
        List<String> all = new ArrayList<>(List.of(SERVICE_HEAP));
        // A compiler thread that ended would take its share of the CPU time into the program's.
        all.add("-XX:-UseDynamicNumberOfCompilerThreads");
        all.addAll(flags);
        if (profile) {
            all.add("-XX:StartFlightRecording=settings=profile,filename=" + resolve(name + ".jfr"));
            all.addAll(List.of("-Xlog:jfr+startup=off", "-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"));
        }
        return start(name, collector, all, main, arguments);
    }

    /** It has the launcher's flags. */
    private Program start(String name, Collector collector, List<String> flags, Class<?> main, List<String> arguments)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Program.jdkTool("java"),
                "-Xlog:gc:file=" + resolve(name + ".gc"),
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError",
                "-Djava.io.tmpdir=" + directory));
        command.addAll(collector.flags());
        command.addAll(flags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(arguments);
        return start(name, command);
    }

    /** It knows no cluster and no AWS but what is on loopback. */
    public Program start(String name, List<String> command) throws IOException {
        Path log = resolve(name + ".log");
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(variable -> variable.matches("(AWS|KUBERNETES|ROLLSTREAM)_.*"));
        builder.environment()
                .putAll(Map.of(
                        "KUBECONFIG", kubeconfig().toString(),
                        "AWS_ACCESS_KEY_ID", "bench",
                        "AWS_SECRET_ACCESS_KEY", "bench",
                        "AWS_ENDPOINT_URL", "http://127.0.0.1:" + freePort(),
                        "AWS_EC2_METADATA_DISABLED", "true"));
        var program = new Program(name, log, builder.start());
        programs.add(program);
        return program;
    }

    /** Where the services look for their cluster. */
    public Path kubeconfig() {
        return resolve("kubeconfig");
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private String bootstrapServers() {
        return "127.0.0.1:" + kafkaPort;
    }

    private void killAll() {
        programs.forEach(Program::close);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        killAll();
    }
}
