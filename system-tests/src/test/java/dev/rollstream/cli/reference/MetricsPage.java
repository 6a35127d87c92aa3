package dev.rollstream.cli.reference;

import static dev.rollstream.cli.reference.Page.code;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The page of the metrics that the services serve, and of the alerts on them. */
final class MetricsPage {
    private static final String ALERTS = "k8s/monitoring/alerts.yaml";
    private static final Pattern FAMILY = Pattern.compile(
            "(?m)^# HELP ((?:rollstream|agones)_\\w+)(?<!_seconds_max) ?(.*)\\n# TYPE \\1 (\\w+)\\n((?:\\1.*\\n)*)");
    private static final Pattern LABEL = Pattern.compile("[{,](?!le=)(\\w+)=\"");
    private static final Pattern COMMENTED_ALERT = Pattern.compile("(?m)((?:^ *#.*\\n)+) *- alert: (\\w+)");

    private record Metric(String type, String help, Set<String> labels, Set<String> services) {}

    private MetricsPage() {}

    /** Takes what each service answers at /metrics, by the service's name. */
    static Page of(Map<String, String> scrapes) throws IOException {
        return new Page("Metrics and alerts", "what the running services serve, and " + Page.linkToFile(ALERTS) + ",")
                .add(
                        "Each service serves Prometheus' text format at `/metrics`, on port 8470. This is each fleet's Ready servers:")
                .example("promql", """
                        sum by (namespace, name) (max by (namespace, name, revision) (rollstream_fleet_servers{state="ready"}))
                        """)
                .add("## Metrics")
                .add("""
                        The actuator counts `rollstream_fleet_*` and Agones' gauge from its own watches every 5 s, so they stay true while Kafka is down.
                        Every orchestrator reports `rollstream_rollout_*` for every rollout, native Fleets included, so join those with `max`. They come
                        from `rollout-state`, and keep their last values while Kafka is down. A series goes when its rollout or revision does.
                        There are also the JVM's memory, threads and uptime.
                        """)
                .table(List.of("Metric", "Type", "From", "Labels", "Meaning"), metrics(scrapes))
                .add("## Alerts")
                .table(List.of("Alert", "Severity", "After", "Fires when", "What it means"), alerts());
    }

    private static List<List<String>> metrics(Map<String, String> scrapes) {
        Map<String, Metric> metrics = new TreeMap<>();
        scrapes.forEach((service, scrape) -> FAMILY.matcher(scrape).results().forEach(family -> {
            Metric metric = metrics.computeIfAbsent(
                    family.group(1),
                    name -> new Metric(family.group(3), family.group(2), new TreeSet<>(), new TreeSet<>()));
            metric.services().add(service);
            LABEL.matcher(family.group(4))
                    .results()
                    .forEach(label -> metric.labels().add(code(label.group(1))));
        }));
        List<List<String>> rows = new ArrayList<>();
        metrics.forEach((name, metric) -> rows.add(List.of(
                code(name),
                metric.type(),
                String.join(", ", metric.services()),
                String.join(", ", metric.labels()),
                Page.description(name, metric.help()))));
        return rows;
    }

    private static List<List<String>> alerts() throws IOException {
        Map<String, String> comments = COMMENTED_ALERT
                .matcher(Page.read(ALERTS))
                .results()
                .collect(Collectors.toMap(it -> it.group(2), it -> it.group(1).replaceAll("(?m)^ *#", "")));
        List<List<String>> rows = new ArrayList<>();
        for (JsonNode group : Page.tree(ALERTS).get("groups")) {
            for (JsonNode rule : group.get("rules")) {
                String name = rule.get("alert").asString();
                rows.add(List.of(
                        "[%s](../when-things-go-wrong.md#%s)".formatted(code(name), Page.anchorOf(name)),
                        rule.at("/labels/severity").asString(),
                        rule.path("for").asString(""),
                        Page.description(name, comments.getOrDefault(name, "")),
                        Page.description(
                                name, rule.at("/annotations/description").asString(""))));
            }
        }
        return rows;
    }
}
