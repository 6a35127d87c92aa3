package dev.rollstream.cli.doctor;

import dev.rollstream.audit.Wording;
import dev.rollstream.aws.AwsClients;
import dev.rollstream.cli.doctor.CheckReport.Status;
import dev.rollstream.cli.options.Checked;
import dev.rollstream.cli.options.ClusterOptions;
import dev.rollstream.cli.options.KafkaReading;
import dev.rollstream.cli.options.NotificationOptions;
import dev.rollstream.cli.options.OutputOption;
import dev.rollstream.cli.options.OutsideKafkaOptions;
import dev.rollstream.kubernetes.ClusterIdentity;
import dev.rollstream.orchestrator.stream.StoreVersions;
import dev.rollstream.runtime.ClusterClaim;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.MetadataTopic;
import dev.rollstream.runtime.TopicAdmin;
import dev.rollstream.schemas.Topic;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.TopicDescription;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "doctor",
        description = {
            "Check the cluster, CRDs, nodes, RBAC, Kafka, the registry and AWS, and say what to fix.",
            "It tries the credentials that it is run with, changes nothing, and exits with 1 if a check fails."
        })
public final class DoctorCommand implements Callable<Integer> {
    private enum Area {
        CLUSTER,
        KAFKA,
        REGISTRY,
        AWS
    }

    @Option(
            names = "--service",
            paramLabel = "NAME",
            split = ",",
            description = "Check only what ingest, orchestrator or actuator needs. Default: all three.")
    private Set<Role> roles = EnumSet.noneOf(Role.class);

    @Option(names = "--read-only", description = "Check only what `standalone --read-only` needs.")
    private boolean readOnly;

    @Option(
            names = "--skip",
            paramLabel = "AREA",
            split = ",",
            description = "Leave out cluster, kafka, registry or aws. Before standalone has started, skip"
                    + " kafka,registry.")
    private Set<Area> skipped = EnumSet.noneOf(Area.class);

    @Option(
            names = "--lease",
            paramLabel = "NAMESPACE/NAME",
            converter = Checked.LeaseName.class,
            description = "A Lease that the service must be able to hold.")
    private @Nullable String lease;

    @Option(
            names = "--asg",
            paramLabel = "NAME",
            description = "An Auto Scaling group to read, beside those that NodeRollouts name.")
    private List<String> namedGroups = new ArrayList<>();

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private final OutsideKafkaOptions kafka = new OutsideKafkaOptions();

    @Mixin
    private final NotificationOptions notifications = new NotificationOptions();

    @Mixin
    private final OutputOption output = new OutputOption();

    @Spec
    private @Nullable CommandSpec spec;

    /** What the cluster would ask of Kafka, once the cluster has been checked. */
    private Optional<ClusterClaim> claim = Optional.empty();

    @Override
    public Integer call() {

        PrintWriter out = Objects.requireNonNull(spec).commandLine().getOut();
        var report = new CheckReport(finding -> {
            if (!output.isJson()) {
                out.println(CheckReport.line(finding));
            }
        });
        if (readOnly) {
            check(Area.CLUSTER, report, () -> checkObserver(report));
        } else {
            checkServices(report);
        }
        out.println(
                output.isJson()
                        ? report.json()
                        : "%n%s, %s."
                                .formatted(
                                        Wording.count(report.count(Status.FAIL), "failure"),
                                        Wording.count(report.count(Status.WARN), "warning")));
        return report.count(Status.FAIL) == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private void checkServices(CheckReport report) {
        Set<Role> services = roles.isEmpty() ? EnumSet.allOf(Role.class) : EnumSet.copyOf(roles);
        boolean reachesOut = !services.equals(Set.of(Role.ORCHESTRATOR));
        Set<String> groups = new TreeSet<>(namedGroups);
        if (reachesOut) {
            check(Area.CLUSTER, report, () -> checkCluster(services, groups, report));
        }
        check(Area.KAFKA, report, () -> checkKafka(kafka.settings(), services, report));
        check(Area.REGISTRY, report, () -> new RegistryCheck(kafka.settings(), report).run());
        if (reachesOut) {
            check(Area.AWS, report, () -> {
                try (var aws = AwsClients.fromEnvironment()) {
                    new AwsChecks(aws, report).run(groups);
                }
            });
        }
    }

    private void checkObserver(CheckReport report) {
        try (KubernetesClient client = cluster.connect()) {
            new ClusterChecks(client, report).checkAgones();
            var access = new AccessChecks(client, cluster.namespaces());
            access.addObserver();
            access.reportTo(report);
        }
    }

    private void check(Area area, CheckReport report, Runnable checks) {
        if (skipped.contains(area)) {
            report.add(CheckReport.label(area), Status.SKIP, "left out by --skip");
        } else {
            report.attempt(CheckReport.label(area), checks);
        }
    }

    /** Adds the groups that NodeRollouts name to {@code groups}. */
    private void checkCluster(Set<Role> services, Set<String> groups, CheckReport report) {
        try (KubernetesClient client = cluster.connect()) {
            var checks = new ClusterChecks(client, report);
            checks.checkAgones();
            checks.checkOwnCrds();
            checks.checkSpecs(cluster.namespaces());
            new NodeChecks(client, cluster.namespaces(), report).run();
            groups.addAll(checks.groups(cluster.namespaces()));
            boolean hasNodeRollouts = !groups.isEmpty() || checks.hasNodeRollouts(cluster.namespaces());
            Set<String> prePulling = checks.prePullNamespaces(cluster.namespaces());
            claim = new ClusterIdentity(client, cluster.name()).claim();
            var access = new AccessChecks(client, cluster.namespaces());
            report.attempt(AccessChecks.CHECK, () -> {
                services.stream()
                        .filter(role -> role != Role.ORCHESTRATOR)
                        .forEach(role -> access.addRole(role, hasNodeRollouts, prePulling));
                if (lease != null) {
                    access.addLease(lease.substring(0, lease.indexOf('/')), lease.substring(lease.indexOf('/') + 1));
                }
                access.reportTo(report);
            });
        }
    }

    private void checkKafka(KafkaSettings settings, Set<Role> services, CheckReport report) {
        KafkaReading.requireListener(settings);
        try (var admin = new TopicAdmin(settings)) {
            report.add(
                    CheckReport.label(Area.KAFKA),
                    Status.OK,
                    settings.bootstrapServers() + " answers, with " + Wording.count(admin.brokers(), "broker"));
            report.attempt(TopicChecks.CHECK, () -> {
                Map<String, TopicDescription> found = admin.describe(Topic.ALL);
                report.attempt(TopicChecks.CHECK, () -> new TopicChecks(settings, admin, report).run(found));
                report.attempt(TopicChecks.CHECK, () -> {
                    try (var metadata = new MetadataTopic(settings, admin)) {
                        claim.ifPresent(wanted -> wanted.check(metadata, settings));
                        new StoreVersions(metadata, admin.changelogs().values()).check();
                    }
                });
                var acls = new AclChecks(settings, admin, found, report);
                String actuatorGroup = settings.actuatorGroup(cluster.name(), cluster.namespaces());
                report.attempt(
                        AclChecks.CHECK,
                        () -> services.forEach(role -> acls.checkRole(
                                role,
                                actuatorGroup,
                                role == Role.ORCHESTRATOR ? notifications.receivers() : List.of())));
                if (!services.contains(Role.ORCHESTRATOR)) {
                    acls.checkCommandsAreOutOfReach();
                }
            });
        }
    }
}
