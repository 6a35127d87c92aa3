package dev.rollstream.cli.doctor;

import dev.rollstream.cli.doctor.CheckReport.Status;
import dev.rollstream.cli.doctor.Permission.Reach;
import dev.rollstream.kubernetes.lease.SoleControl;
import dev.rollstream.runtime.SetupException;
import io.fabric8.kubernetes.api.model.authorization.v1.ResourceAttributes;
import io.fabric8.kubernetes.api.model.authorization.v1.ResourceAttributesBuilder;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Asks the API server what the credentials may do. A review is answered, and not stored.
 *
 * <p>Several purposes need the same right. So all the needs are gathered first, and a right that is lacking gets the
 * worst status that any of them gives it.
 */
final class AccessChecks {
    static final String CHECK = "rbac";
    private static final String ALL_NAMESPACES = "";
    private static final String GRANT = ": grant that, as the chart does";

    /**
     * The rights for one purpose. A lack reads as {@code subject}, "may not", the rights, and {@code advice}.
     *
     * @param holder whose rights they are; one that fails has no purpose called well
     * @param well what to say when none is lacking, if anything
     */
    private record Need(
            String holder,
            List<ResourceAttributes> rights,
            Status status,
            String subject,
            String advice,
            @Nullable String well) {}

    private final KubernetesClient client;
    private final Set<String> namespaces;
    private final List<Need> needs = new ArrayList<>();
    private final Map<ResourceAttributes, Boolean> answers = new HashMap<>();

    AccessChecks(KubernetesClient client, Set<String> namespaces) {
        this.client = client;
        this.namespaces = new TreeSet<>(namespaces);
    }

    void addObserver() {
        addFleets("standalone --read-only", Permission.OF_OBSERVER, "");
    }

    /**
     * @param hasNodeRollouts the rules for those may be withheld on purpose, so their lack is otherwise a warning
     * @param prePulling those rights are off by default, so they are asked for only where a rollout has spec.prePull
     */
    void addRole(Role role, boolean hasNodeRollouts, Set<String> prePulling) {
        String name = role.toString();
        List<Permission> permissions = Permission.of(role);
        addFleets(
                name,
                permissions,
                role == Role.INGEST && isOfATrial() ? ". To check a trial's role, give --read-only" : "");
        needs.add(new Need(
                name,
                requests(permissions, Reach.NODE_ROLLOUTS, Set.of(ALL_NAMESPACES)),
                hasNodeRollouts ? Status.FAIL : Status.WARN,
                "for NodeRollouts, " + name,
                ": set the chart's nodeRollouts to true",
                name + " has what NodeRollouts need"));
        needs.add(new Need(
                name,
                requests(permissions, Reach.PRE_PULL, prePulling),
                Status.FAIL,
                "for spec.prePull, " + name,
                ": set the chart's prePull to true",
                name + " has what spec.prePull needs"));
        needs.add(new Need(
                name,
                guards(role),
                Status.WARN,
                name,
                ", so a second cluster or install can go unnoticed" + GRANT,
                null));
    }

    void addLease(String namespace, String name) {
        needs.add(new Need(
                name,
                toHold(namespace, name),
                Status.FAIL,
                "for the Lease " + name + ", these credentials",
                GRANT,
                "the Lease " + namespace + "/" + name + " may be held"));
    }

    void reportTo(CheckReport report) {
        Set<ResourceAttributes> essential = needs.stream()
                .filter(need -> need.status() == Status.FAIL)
                .flatMap(need -> need.rights().stream())
                .collect(Collectors.toSet());
        Map<String, Set<ResourceAttributes>> told = new HashMap<>();
        Set<String> failed = new HashSet<>();
        for (Need need : needs) {
            List<ResourceAttributes> lacking =
                    need.rights().stream().filter(right -> !isAllowed(right)).toList();
            List<ResourceAttributes> news = new ArrayList<>();
            for (ResourceAttributes right : lacking) {
                if ((need.status() == Status.FAIL || !essential.contains(right))
                        && told.computeIfAbsent(need.holder(), holder -> new HashSet<>())
                                .add(right)) {
                    news.add(right);
                }
            }
            if (!news.isEmpty()) {
                report.add(CHECK, need.status(), need.subject() + " may not " + describe(news) + need.advice());
            }
            if (!lacking.isEmpty() && need.status() == Status.FAIL) {
                failed.add(need.holder());
            }
            if (need.well() != null
                    && !need.rights().isEmpty()
                    && lacking.isEmpty()
                    && !failed.contains(need.holder())) {
                report.add(CHECK, Status.OK, need.well());
            }
        }
    }

    private void addFleets(String holder, List<Permission> permissions, String hint) {
        needs.add(new Need(
                holder,
                forFleets(permissions),
                Status.FAIL,
                holder,
                GRANT + ", or narrow --namespace" + hint,
                holder + " has what fleets need"));
    }

    private boolean isOfATrial() {
        List<ResourceAttributes> ofRollouts = forFleets(Permission.of(Role.INGEST)).stream()
                .filter(right -> right.getResource().endsWith("rollouts"))
                .toList();
        return ofRollouts.stream().noneMatch(this::isAllowed)
                && forFleets(Permission.OF_OBSERVER).stream().allMatch(this::isAllowed);
    }

    private List<ResourceAttributes> forFleets(List<Permission> permissions) {
        List<ResourceAttributes> rights = new ArrayList<>(
                requests(permissions, Reach.SERVED, namespaces.isEmpty() ? Set.of(ALL_NAMESPACES) : namespaces));
        rights.addAll(requests(permissions, Reach.CLUSTER, Set.of(ALL_NAMESPACES)));
        return rights;
    }

    /** The services run without these, but then cannot see a second cluster or install. */
    private List<ResourceAttributes> guards(Role role) {
        List<ResourceAttributes> requests = new ArrayList<>();
        requests.add(named(new Permission(Reach.CLUSTER, "", "namespaces", "get"), ALL_NAMESPACES, "kube-system"));
        if (role == Role.ACTUATOR && namespaces.isEmpty()) {
            requests.addAll(toHold(SoleControl.CLUSTER_LEASE_NAMESPACE, SoleControl.CLUSTER_LEASE));
            requests.add(named(onLeases("list"), ALL_NAMESPACES, SoleControl.NAMESPACE_LEASE));
        } else if (role == Role.ACTUATOR) {
            namespaces.forEach(namespace -> requests.addAll(toHold(namespace, SoleControl.NAMESPACE_LEASE)));
            requests.add(named(onLeases("get"), SoleControl.CLUSTER_LEASE_NAMESPACE, SoleControl.CLUSTER_LEASE));
        }
        return requests;
    }

    private static List<ResourceAttributes> requests(List<Permission> permissions, Reach reach, Set<String> places) {
        return permissions.stream()
                .filter(permission -> permission.reach() == reach)
                .flatMap(permission -> places.stream().map(place -> request(permission, place)))
                .toList();
    }

    private static Permission onLeases(String verb) {
        return new Permission(Reach.CLUSTER, "coordination.k8s.io", "leases", verb);
    }

    private static List<ResourceAttributes> toHold(String namespace, String lease) {
        return Permission.FOR_A_LEASE.stream()
                .map(permission -> named(permission, namespace, lease))
                .toList();
    }

    /** RBAC cannot limit a creation to one name. */
    private static ResourceAttributes named(Permission permission, String namespace, String name) {
        return request(permission, namespace)
                .edit()
                .withName(permission.verb().equals("create") ? null : name)
                .build();
    }

    private static ResourceAttributes request(Permission permission, String namespace) {
        String[] resource = permission.resource().split("/", 2);
        return new ResourceAttributesBuilder()
                .withGroup(permission.group())
                .withResource(resource[0])
                .withSubresource(resource.length > 1 ? resource[1] : null)
                .withVerb(permission.verb())
                .withNamespace(namespace)
                .build();
    }

    /** Such as "get, list pods in games; delete nodes". */
    private static String describe(List<ResourceAttributes> requests) {
        return requests.stream()
                .collect(Collectors.groupingBy(
                        AccessChecks::target,
                        LinkedHashMap::new,
                        Collectors.mapping(ResourceAttributes::getVerb, Collectors.joining(", "))))
                .entrySet()
                .stream()
                .map(verbs -> verbs.getValue() + " " + verbs.getKey())
                .collect(Collectors.joining("; "));
    }

    private static String target(ResourceAttributes request) {
        return request.getResource()
                + (request.getSubresource() == null ? "" : "/" + request.getSubresource())
                + (request.getNamespace().isEmpty() ? "" : " in " + request.getNamespace());
    }

    private boolean isAllowed(ResourceAttributes request) {
        return answers.computeIfAbsent(request, this::review);
    }

    private boolean review(ResourceAttributes request) {
        var review = new SelfSubjectAccessReviewBuilder()
                .withNewSpec()
                .withResourceAttributes(request)
                .endSpec()
                .build();
        try {
            return client.authorization()
                    .v1()
                    .selfSubjectAccessReview()
                    .create(review)
                    .getStatus()
                    .getAllowed();
        } catch (KubernetesClientException e) {
            throw new SetupException(
                    "the cluster does not say what these credentials may do (HTTP " + e.getCode()
                            + "): check with `kubectl auth can-i --list`",
                    e);
        }
    }
}
