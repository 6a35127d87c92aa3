package dev.rollstream.audit;

import dev.rollstream.core.fleet.view.TemplateOutline;
import dev.rollstream.schemas.avro.AutoscalerSpec;
import dev.rollstream.schemas.avro.CountOrPercent;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.KnownObject;
import dev.rollstream.schemas.avro.PrePullRules;
import dev.rollstream.schemas.avro.ReleaseRules;
import dev.rollstream.schemas.avro.TemplateSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says how a rollout's resource was edited. */
final class SpecEdits {
    /**
     * A resource of either kind.
     *
     * @param found whether it has a status already
     * @param terms the spec's fields in words
     * @param settings a hash of the fields that only a fleet's sets use
     */
    record Version(
            String uid,
            long generation,
            boolean found,
            boolean deleting,
            @Nullable String problem,
            SpecTerms terms,
            String settings) {}

    private SpecEdits() {}

    /** For a FleetRollout. */
    static Optional<String> between(@Nullable KnownObject before, @Nullable KnownObject after) {
        return between(versionOf(before), versionOf(after))
                .map(text -> text + ofTheTemplate(specOf(before), specOf(after)));
    }

    /** What the revision and its images do not show. */
    private static String ofTheTemplate(@Nullable FleetRolloutState was, @Nullable FleetRolloutState is) {
        TemplateSummary to = is == null ? null : is.getOutline();
        if (is == null || to == null || (was != null && was.getRevision().equals(is.getRevision()))) {
            return "";
        }
        TemplateSummary from = was == null ? null : was.getOutline();
        List<String> parts = from == null ? List.of() : outline(to).partsThatDifferFrom(outline(from));
        return (parts.isEmpty() ? "" : "; the template differs in " + String.join(", ", parts))
                + ChangeWording.cause(to.getChangeCause());
    }

    private static TemplateOutline outline(TemplateSummary template) {
        return new TemplateOutline(template.getImages(), template.getChangeCause(), template.getParts());
    }

    private static @Nullable FleetRolloutState specOf(@Nullable KnownObject object) {
        return object == null ? null : object.getState().getFleetRollout();
    }

    /** Empty when only its status or its finalizer has changed. */
    static Optional<String> between(@Nullable Version was, @Nullable Version is) {
        if (is == null) {
            return Optional.of("the resource is gone");
        }
        String generation = "generation " + is.generation();
        if (was == null || !was.uid().equals(is.uid())) {
            String verb = was != null ? "created again" : is.found() ? "found" : "created";
            return Optional.of(verb + " at " + generation + ": " + whole(is));
        }
        if (is.deleting() && !was.deleting()) {
            return Optional.of("the resource was deleted");
        }
        if (is.problem() != null || was.problem() != null) {
            return is.generation() == was.generation() ? Optional.empty() : Optional.of(generation + ": " + whole(is));
        }
        List<String> changes = new ArrayList<>(is.terms().changesFrom(was.terms()));
        if (!is.settings().equals(was.settings())) {
            changes.add("scheduling, priorities or allocationOverflow changed");
        }
        if (changes.isEmpty() && is.generation() == was.generation()) {
            return Optional.empty();
        }
        return Optional.of(
                generation + ": " + (changes.isEmpty() ? "nothing that decisions use" : String.join("; ", changes)));
    }

    private static String whole(Version spec) {
        return spec.problem() != null
                ? "the spec cannot be used: " + spec.problem()
                : spec.terms().whole();
    }

    private static @Nullable Version versionOf(@Nullable KnownObject object) {
        FleetRolloutState spec = specOf(object);
        return object == null || spec == null
                ? null
                : new Version(
                        object.getUid(),
                        spec.getGeneration(),
                        spec.getRecorded() != null,
                        spec.getDeleting(),
                        spec.getProblem() != null ? spec.getProblem() : spec.getEditProblem(),
                        terms(spec),
                        spec.getSettings());
    }

    private static SpecTerms terms(FleetRolloutState spec) {
        AutoscalerSpec autoscaler = spec.getAutoscaler();
        var terms = new SpecTerms();
        terms.put("revision", spec.getRevision() + " (" + String.join(", ", spec.getImages()) + ")");
        terms.put("replicas", autoscaler == null ? Integer.toString(spec.getReplicas()) : PolicyWording.of(autoscaler));
        terms.put(
                "strategy",
                spec.getRecreate()
                        ? "Recreate"
                        : "maxSurge " + amount(spec.getMaxSurge()) + ", maxUnavailable "
                                + amount(spec.getMaxUnavailable()));
        terms.put("minReadySeconds", spec.getMinReadySeconds());
        ReleaseRules rules = spec.getRules();
        terms.put("paused", rules.getPaused(), false);
        terms.put("steps", listed(rules.getSteps().stream().map(ReleaseWording::of)), "[]");
        terms.put("bakeSeconds", rules.getBakeSeconds(), 0);
        terms.put("probationSeconds", rules.getProbationSeconds(), 3600);
        terms.put("nodeWaitSeconds", rules.getNodeWaitSeconds(), 300);
        terms.put("progressDeadlineSeconds", rules.getProgressDeadlineSeconds(), 600);
        terms.put("maxFailures", rules.getMaxFailures(), "25%");
        terms.put("analysis", listed(rules.getAnalysis().stream().map(ReleaseWording::of)), "[]");
        terms.put(
                "oldClients",
                Optional.ofNullable(rules.getOldClients())
                        .map(ReleaseWording::of)
                        .orElse(null),
                null);
        terms.put("revisionHistoryLimit", spec.getRevisionHistoryLimit(), 10);
        terms.put("after", listed(rules.getAfter().stream().map(WaveWording::of)), "[]");
        PrePullRules prePull = rules.getPrePull();
        terms.put("prePull", prePull == null ? "off" : ReleaseWording.of(prePull), "off");
        terms.putOthers(rules, "orders");
        terms.putOthers(
                spec,
                "images",
                "autoscaler",
                "recreate",
                "maxSurge",
                "maxUnavailable",
                "rules",
                "settings",
                "overflow",
                "editProblem",
                "outline");
        return terms;
    }

    private static String listed(Stream<String> items) {
        return items.collect(Collectors.joining(", ", "[", "]"));
    }

    static String amount(CountOrPercent amount) {
        return amount.getValue() + (amount.getPercent() ? "%" : "");
    }
}
