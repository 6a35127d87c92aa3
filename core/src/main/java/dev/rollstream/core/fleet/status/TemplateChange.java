package dev.rollstream.core.fleet.status;

import dev.rollstream.core.fleet.census.RevisionServers;
import dev.rollstream.core.fleet.plan.Situation;
import dev.rollstream.core.fleet.release.ReleaseEvaluation;
import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.StableHistory;
import dev.rollstream.core.fleet.view.TemplateOutline;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the spec's template differs from that of the revision that it replaces, or was rolled back to. */
public record TemplateChange(
        String fromRevision,
        String toRevision,
        List<String> fromImages,
        List<String> toImages,
        List<String> parts,
        @Nullable String changeCause) {
    /** Null when there is nothing to compare it with. */
    static @Nullable TemplateChange of(FleetView view, ReleaseEvaluation evaluation) {
        Situation situation = evaluation.situation();
        String to = situation.spec().revision();
        Stream<String> old = situation.census().whole().old().stream()
                .filter(servers -> servers.all().live() > 0)
                .sorted(Comparator.comparingInt(servers -> -servers.all().live()))
                .map(RevisionServers::revision);
        return Stream.concat(
                        Stream.concat(
                                Stream.of(situation.progress().target()),
                                Stream.ofNullable(situation.progress().stable())),
                        old)
                .filter(from -> !from.equals(to))
                .findFirst()
                .map(from -> {
                    StableHistory history = evaluation.report().stableHistory();
                    TemplateOutline was = view.outlineOf(from, history);
                    TemplateOutline is = view.outlineOf(to, history);
                    return new TemplateChange(
                            from, to, was.images(), is.images(), is.partsThatDifferFrom(was), is.changeCause());
                })
                .orElse(null);
    }
}
