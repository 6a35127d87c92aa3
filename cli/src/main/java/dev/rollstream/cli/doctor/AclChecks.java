package dev.rollstream.cli.doctor;

import dev.rollstream.audit.Wording;
import dev.rollstream.cli.doctor.CheckReport.Status;
import dev.rollstream.notifier.receiver.Receiver;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.MetadataTopic;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.runtime.TopicAdmin;
import dev.rollstream.schemas.Topic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.DescribeTransactionsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;

/** Asks Kafka what this user may do, without doing it. */
record AclChecks(KafkaSettings settings, TopicAdmin admin, Map<String, TopicDescription> topics, CheckReport report) {
    static final String CHECK = "acls";

    /** The notifier reads the journal in a group for each of the {@code receivers}. */
    void checkRole(Role role, String actuatorGroup, List<Receiver> receivers) {
        List<String> lacking = new ArrayList<>();
        lacks(AclOperation.READ, "Read", described(role::reads)).ifPresent(lacking::add);
        lacks(AclOperation.WRITE, "Write", described(role::writes)).ifPresent(lacking::add);
        try (var metadata = new MetadataTopic(settings, admin)) {
            Collection<TopicDescription> shared = metadata.describe().values();
            lacks(AclOperation.READ, "Read", shared).ifPresent(lacking::add);
            lacks(AclOperation.WRITE, "Write", shared).ifPresent(lacking::add);
        }
        if (role == Role.ACTUATOR) {
            lacksGroup(actuatorGroup).ifPresent(lacking::add);
        } else if (role == Role.ORCHESTRATOR) {
            lacksGroup(settings.orchestratorGroup()).ifPresent(lacking::add);
            lacksTransactions().ifPresent(lacking::add);
            lacking.addAll(lackingOnChangelogs());
        }
        receivers.forEach(
                receiver -> lacksGroup(settings.notifierGroup(receiver.name())).ifPresent(lacking::add));
        if (lacking.isEmpty()) {
            report.add(
                    CHECK,
                    Status.OK,
                    "nothing that " + role
                            + (receivers.isEmpty()
                                    ? " needs"
                                    : " and its " + Wording.count(receivers.size(), "receiver") + " need")
                            + " was refused"
                            + (topics.size() < Topic.ALL.size() ? "; run this again once all topics exist" : ""));
        } else {
            report.add(
                    CHECK,
                    Status.FAIL,
                    role + " lacks " + String.join("; ", lacking) + ": grant the ACLs in docs/reference/kafka.md");
        }
    }

    /** For a user that no orchestrator runs as. */
    void checkCommandsAreOutOfReach() {
        described(Topic.COMMANDS::equals).stream()
                .filter(topic -> topic.authorizedOperations() != null
                        && topic.authorizedOperations().contains(AclOperation.WRITE))
                .forEach(topic -> report.add(
                        CHECK,
                        Status.WARN,
                        "this user may write to " + topic.name()
                                + ", and so change fleets and nodes: leave that to the orchestrator's"));
    }

    private List<TopicDescription> described(Predicate<Topic<?>> chosen) {
        return Topic.ALL.stream()
                .filter(chosen)
                .flatMap(topic -> Stream.ofNullable(topics.get(settings.name(topic))))
                .toList();
    }

    private static Optional<String> lacks(AclOperation operation, String word, Collection<TopicDescription> topics) {
        return topics.stream()
                .filter(topic -> TopicAdmin.denies(topic.authorizedOperations(), operation))
                .map(TopicDescription::name)
                .reduce((some, more) -> some + ", " + more)
                .map(names -> word + " on " + names);
    }

    private Optional<String> lacksGroup(String group) {
        var options = new DescribeConsumerGroupsOptions()
                .includeAuthorizedOperations(true)
                .timeoutMs(admin.answerMillis());
        var answer =
                admin.client().describeConsumerGroups(List.of(group), options).all();
        return isRefused(
                        () ->
                                admin
                                        .await(answer, GroupIdNotFoundException.class, "describe the group " + group)
                                        .stream()
                                        .flatMap(groups -> groups.values().stream())
                                        .anyMatch(found ->
                                                TopicAdmin.denies(found.authorizedOperations(), AclOperation.READ)),
                        "offsets.topic.replication.factor")
                ? Optional.of("Read on the group " + group)
                : Optional.empty();
    }

    private Optional<String> lacksTransactions() {
        String prefix = settings.orchestratorGroup() + "-";
        var answer = admin.client()
                .describeTransactions(
                        List.of(prefix + "doctor"), new DescribeTransactionsOptions().timeoutMs(admin.answerMillis()))
                .all();
        return isRefused(
                        () -> {
                            admin.await(answer, TransactionalIdNotFoundException.class, "describe a transaction");
                            return false;
                        },
                        "transaction.state.log.replication.factor")
                ? Optional.of("Write on the transactional ids " + prefix + "*")
                : Optional.empty();
    }

    /** A coordinator is missing for good when the brokers' own topic asks for more replicas than there are brokers. */
    private boolean isRefused(BooleanSupplier denied, String brokerProperty) {
        try {
            return denied.getAsBoolean();
        } catch (SetupException e) {
            if (e.getCause() instanceof AuthorizationException) {
                return true;
            }
            throw e.getCause() instanceof TimeoutException
                    ? new SetupException(
                            "Kafka has no coordinator ready: try again, and check that the brokers' " + brokerProperty
                                    + " is at most their number",
                            e)
                    : e;
        }
    }

    private List<String> lackingOnChangelogs() {
        Collection<TopicDescription> changelogs = admin.changelogs().values();
        if (!changelogs.isEmpty()) {
            return Stream.of(
                            lacks(AclOperation.READ, "Read", changelogs),
                            lacks(AclOperation.WRITE, "Write", changelogs))
                    .flatMap(Optional::stream)
                    .toList();
        }
        String prefix = settings.orchestratorGroup() + "-";
        var changelog = new NewTopic(prefix + "doctor-changelog", Optional.of(1), Optional.empty());
        var options = new CreateTopicsOptions().validateOnly(true).timeoutMs(admin.answerMillis());
        var answer =
                admin.client().createTopics(List.of(changelog), options).all().thenApply(nothing -> true);
        return admin.await(answer, AuthorizationException.class, "create a changelog")
                        .isPresent()
                ? List.of()
                : List.of("Create on the topics " + prefix + "*");
    }
}
