package dev.rollstream.orchestrator.wire;

import static dev.rollstream.core.node.run.ScalingProcess.AZ_REBALANCE;
import static dev.rollstream.core.node.run.ScalingProcess.INSTANCE_REFRESH;

import dev.rollstream.core.autoscale.Slots;
import dev.rollstream.core.fleet.view.Moments;
import dev.rollstream.core.fleet.view.PodEnd;
import dev.rollstream.core.fleet.view.Sizing;
import dev.rollstream.core.fleet.view.Strategy;
import dev.rollstream.core.node.run.ScalingProcess;
import dev.rollstream.core.rollout.Amount;
import dev.rollstream.runtime.Policies;
import dev.rollstream.schemas.avro.AutoscalerSpec;
import dev.rollstream.schemas.avro.CountOrPercent;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.MomentSpan;
import dev.rollstream.schemas.avro.ReleaseSummary;
import dev.rollstream.schemas.avro.SlotCount;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mapstruct.Named;
import org.mapstruct.ObjectFactory;

/** The values that differ in more than name. The mappers choose a method by its types, or by its {@link Named} name. */
final class Conversions {
    private static final CountOrPercent UNUSED = new CountOrPercent(0, false);

    private Conversions() {}

    static Instant instant(long millis) {
        return Instant.ofEpochMilli(millis);
    }

    static long millis(@Nullable Instant instant) {
        return instant == null ? 0 : instant.toEpochMilli();
    }

    /** The core has 0 for a time that Avro leaves out. */
    @Named("optional")
    static @Nullable Instant instantOrNull(long millis) {
        return millis == 0 ? null : instant(millis);
    }

    @Named("optional")
    static long millisOrZero(@Nullable Instant instant) {
        return millis(instant);
    }

    @Named("capped")
    static int capped(long count) {
        return (int) Math.min(Integer.MAX_VALUE, count);
    }

    /** A summary from before the clock was stored has seen at least the start of its step and of its bake. */
    @Named("seenUpTo")
    static long seenUpTo(ReleaseSummary stored) {
        return Math.max(stored.getClockSeenUpTo(), Math.max(stored.getStepReachedAt(), stored.getBakingSince()));
    }

    /** Maps are sorted, so that equal ones are written alike. */
    @ObjectFactory
    static <V> Map<String, V> newMap() {
        return new TreeMap<>();
    }

    static Map<String, Integer> sorted(Map<String, Integer> counts) {
        return new TreeMap<>(counts);
    }

    static Map<String, String> labels(Map<String, String> labels) {
        return each(labels, Function.identity());
    }

    /** Most servers have no slots, and share one empty map. */
    static Map<String, Slots> slots(Map<String, SlotCount> stored) {
        return each(stored, Policies::slots);
    }

    static Map<String, SlotCount> slotsToAvro(Map<String, Slots> slots) {
        return each(slots, Policies::slotsToAvro);
    }

    static List<MomentSpan> spans(Moments moments) {
        List<MomentSpan> spans = new ArrayList<>(moments.spans().size());
        for (Moments.Span span : moments.spans()) {
            spans.add(new MomentSpan(span.from(), span.to() - span.from(), span.count()));
        }
        return spans;
    }

    static Moments moments(List<MomentSpan> spans) {
        return new Moments(spans.stream()
                .map(span -> new Moments.Span(span.getStart(), span.getStart() + span.getLength(), span.getCount()))
                .toList());
    }

    /** An end that this version does not know is no evidence. */
    static PodEnd.@Nullable Cause podEnd(dev.rollstream.schemas.avro.@Nullable PodEnd end) {
        return end == null
                ? null
                : switch (end) {
                    case EXITED -> PodEnd.Cause.EXITED;
                    case FAILED -> PodEnd.Cause.FAILED;
                    case DISRUPTED -> PodEnd.Cause.DISRUPTED;
                    case UNKNOWN -> PodEnd.Cause.UNSEEN;
                };
    }

    static dev.rollstream.schemas.avro.@Nullable PodEnd podEndToAvro(PodEnd.@Nullable Cause cause) {
        return cause == null
                ? null
                : dev.rollstream.schemas.avro.PodEnd.valueOf(cause == PodEnd.Cause.UNSEEN ? "UNKNOWN" : cause.name());
    }

    static Sizing sizing(FleetRolloutState stored) {
        AutoscalerSpec autoscaler = stored.getAutoscaler();
        return autoscaler == null
                ? new Sizing.Fixed(stored.getReplicas())
                : new Sizing.Automatic(Policies.fromAvro(autoscaler), stored.getReplicas());
    }

    static int replicas(Sizing sizing) {
        return sizing.replicas();
    }

    static @Nullable AutoscalerSpec autoscaler(Sizing sizing) {
        return sizing instanceof Sizing.Automatic automatic ? Policies.toAvro(automatic.autoscaler()) : null;
    }

    static Strategy strategy(FleetRolloutState stored) {
        return stored.getRecreate()
                ? new Strategy.Recreate()
                : new Strategy.RollingUpdate(amount(stored.getMaxSurge()), amount(stored.getMaxUnavailable()));
    }

    static boolean recreate(Strategy strategy) {
        return strategy instanceof Strategy.Recreate;
    }

    @Named("maxSurge")
    static CountOrPercent maxSurge(Strategy strategy) {
        return strategy instanceof Strategy.RollingUpdate rolling ? amountToAvro(rolling.maxSurge()) : UNUSED;
    }

    @Named("maxUnavailable")
    static CountOrPercent maxUnavailable(Strategy strategy) {
        return strategy instanceof Strategy.RollingUpdate rolling ? amountToAvro(rolling.maxUnavailable()) : UNUSED;
    }

    static Amount amount(CountOrPercent amount) {
        return new Amount(amount.getValue(), amount.getPercent());
    }

    static CountOrPercent amountToAvro(Amount amount) {
        return new CountOrPercent(amount.value(), amount.percent());
    }

    static Set<ScalingProcess> processes(boolean rebalance, boolean refresh) {
        return Stream.of(ScalingProcess.values())
                .filter(process -> process == AZ_REBALANCE ? rebalance : refresh)
                .collect(Collectors.toUnmodifiableSet());
    }

    static boolean rebalance(Set<ScalingProcess> suspended) {
        return suspended.contains(AZ_REBALANCE);
    }

    @Named("refresh")
    static boolean refresh(Set<ScalingProcess> suspended) {
        return suspended.contains(INSTANCE_REFRESH);
    }

    private static <A, B> Map<String, B> each(Map<String, A> values, Function<A, B> convert) {
        if (values.isEmpty()) {
            return Map.of();
        }
        Map<String, B> converted = new TreeMap<>();
        values.forEach((key, value) -> converted.put(key, convert.apply(value)));
        return converted;
    }
}
