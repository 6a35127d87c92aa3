package dev.rollstream.dashboard;

import dev.rollstream.audit.Briefing;
import dev.rollstream.audit.WaveRelease;
import dev.rollstream.runtime.Page;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.RolloutState;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The read-only JSON API that docs/reference/dashboard.md describes. */
record Api(
        LatestStates states,
        Confirmations confirmations,
        Function<RolloutKey, Optional<RecentHistory>> histories,
        Supplier<Optional<String>> kafkaTrouble,
        Supplier<List<String>> whyNotReady,
        InstantSource clock) {
    static final String ROOT = "/api/";
    private static final String ROLLOUTS = ROOT + "rollouts";
    private static final String WAVES = ROOT + "waves";
    private static final Pattern ONE = Pattern.compile(ROLLOUTS + "/([^/]+/[^/]+/[^/]*/[^/]+)(?:/(chart|audit))?");
    private static final Pattern SECONDS = Pattern.compile("(?:^|&)seconds=([^&]*)");
    private static final Duration USUAL_CHART = Duration.ofMinutes(15);
    private static final Duration BEHIND_AFTER = Duration.ofSeconds(5);

    /**
     * How far an answer can be trusted.
     *
     * @param currentAt when this process last had all of rollout-state
     * @param problem why it may not have all of it now
     * @param notReady the lines of this process's /readyz
     * @param unconfirmed the answer's rollouts that no orchestrator is known to be deciding for, and since when
     */
    private record View(
            Instant now,
            Instant currentAt,
            @Nullable String problem,
            List<String> notReady,
            Map<String, Instant> unconfirmed) {}

    private record All(View view, List<RolloutState> rollouts, Map<String, Briefing> briefings) {}

    private record Waves(View view, List<WaveRelease> releases) {}

    private record One(View view, RolloutState rollout, Briefing briefing, FleetWords words) {}

    Page answer(URI address) {
        String path = Page.pathOf(address);
        Matcher one = ONE.matcher(path);
        Optional<RolloutKey> key = one.matches() ? RolloutKey.parse(one.group(1)) : Optional.empty();
        if (key.isEmpty() && !List.of(ROLLOUTS, WAVES).contains(path)) {
            return refusal(
                    404,
                    "try " + ROLLOUTS + ", " + WAVES + ", or " + ROLLOUTS
                            + "/CLUSTER/KIND/NAMESPACE/NAME[/chart|/audit]");
        } else if (states.currentAt().isEmpty()) {
            return notYet(kafkaProblem());
        } else if (key.isEmpty()) {
            List<RolloutState> all = states.all();
            return json(200, path.equals(WAVES) ? new Waves(view(all), WaveRelease.all(all)) : list(all));
        }
        RolloutState state = states.of(key.get()).orElse(null);
        if (state == null) {
            return refusal(404, "there is no rollout " + key.get());
        }
        View view = view(List.of(state));
        if (one.group(2) == null) {
            return json(200, new One(view, state, briefing(state, view), FleetWords.of(state.getFleet())));
        } else if (one.group(2).equals("audit")) {
            return ofHistory(key.get(), RecentHistory::timeline);
        }
        Instant unconfirmedSince =
                view.unconfirmed().getOrDefault(key.get().toString(), view.problem() == null ? null : view.currentAt());
        return length(address.getRawQuery())
                .map(length -> ofHistory(
                        key.get(), history -> history.chart(view.now().minus(length), state, unconfirmedSince)))
                .orElseGet(() -> refusal(400, "expected ?seconds=N, with N from 1 to " + Samples.LONGEST.toSeconds()));
    }

    static Page notYet(String why) {
        return refusal(503, "rollout-state has not been read yet" + (why.isEmpty() ? "" : ": " + why));
    }

    private All list(List<RolloutState> all) {
        View view = view(all);
        Map<String, Briefing> briefings = new TreeMap<>();
        all.forEach(state -> briefings.put(RolloutKey.ofState(state).toString(), briefing(state, view)));
        return new All(view, all, briefings);
    }

    private static Briefing briefing(RolloutState state, View view) {
        if (view.problem() != null) {
            return Briefing.ofOutdated(state, view.now(), "Kafka cannot be read");
        }
        return state.getFresh()
                        && view.unconfirmed()
                                .containsKey(RolloutKey.ofState(state).toString())
                ? Briefing.ofOutdated(state, view.now(), "no orchestrator has lately been heard deciding for it")
                : Briefing.of(state, view.now());
    }

    private View view(List<RolloutState> shown) {
        Instant now = clock.instant();
        Instant currentAt = states.currentAt().orElseThrow();
        Map<String, Instant> unconfirmed = new TreeMap<>();
        shown.forEach(state -> confirmations
                .unconfirmedSince(state, now)
                .ifPresent(since -> unconfirmed.put(RolloutKey.ofState(state).toString(), since)));
        String problem = currentAt.plus(BEHIND_AFTER).isBefore(now) ? kafkaProblem() : null;
        return new View(now, currentAt, problem, whyNotReady.get(), unconfirmed);
    }

    private String kafkaProblem() {
        return kafkaTrouble.get().orElse("waiting for Kafka");
    }

    private static Optional<Duration> length(@Nullable String query) {
        Matcher seconds = SECONDS.matcher(query == null ? "" : query);
        if (!seconds.find()) {
            return Optional.of(USUAL_CHART);
        }
        return Optional.of(seconds.group(1))
                .filter(digits -> digits.matches("[1-9][0-9]{0,8}"))
                .map(digits -> Duration.ofSeconds(Long.parseLong(digits)))
                .filter(length -> length.compareTo(Samples.LONGEST) <= 0);
    }

    private Page ofHistory(RolloutKey key, Function<RecentHistory, Object> part) {
        return histories
                .apply(key)
                .map(history -> json(200, part.apply(history)))
                .orElseGet(() -> refusal(
                        429,
                        "the journals of " + RecentHistories.MOST_OPEN
                                + " other rollouts are being watched, which is the most"
                                + " that one process follows"));
    }

    private static Page refusal(int status, String why) {
        return json(status, Map.of("error", why));
    }

    private static Page json(int status, Object body) {
        return new Page(status, "application/json", Json.of(body) + "\n");
    }
}
