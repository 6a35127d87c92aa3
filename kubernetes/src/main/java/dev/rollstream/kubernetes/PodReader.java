package dev.rollstream.kubernetes;

import static dev.rollstream.kubernetes.Reductions.each;

import dev.rollstream.schemas.avro.PodEnd;
import dev.rollstream.schemas.avro.PodState;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a game server's pod waits for, and how its game has ended. */
final class PodReader {
    /** Every container passes through these, so they explain no wait. A kubelet gives no other while it pulls. */
    private static final Set<String> ORDINARY_WAITS = Set.of("ContainerCreating", "PodInitializing");

    /** What a kubelet says of a container that it cannot find again, as after its node has restarted. */
    private static final Set<String> VANISHED = Set.of("ContainerStatusUnknown", "Unknown");

    private static final Pattern OVER_ITS_LIMIT = Pattern.compile("exceed\\w* [^.]*limit");

    /** Under pressure a kubelet names each container that is above its request, which all are that have made none. */
    private static final Pattern OVER_ITS_REQUEST =
            Pattern.compile("Container (\\S+) was using \\S+ (?:request is|which exceeds its request of) [1-9]");

    private static final String GAME_CONTAINER = "agones.dev/container";
    private static final String READY_CONTAINER_ID = "agones.dev/ready-container-id";

    private PodReader() {}

    static PodState state(Pod pod) {
        PodStatus status = Objects.requireNonNullElseGet(pod.getStatus(), PodStatus::new);
        boolean placed = !Reductions.nodeName(pod).isEmpty();
        // A pod that has been nominated for a node is about to get the room of those that it preempts.
        boolean unschedulable = text(status.getNominatedNodeName()).isEmpty()
                && condition(status, "PodScheduled", "False")
                        .filter(found -> "Unschedulable".equals(found.getReason()))
                        .isPresent();
        List<String> waits = Stream.concat(each(status.getInitContainerStatuses()), each(status.getContainerStatuses()))
                .flatMap(
                        container -> Optional.ofNullable(container.getState()).map(ContainerState::getWaiting).stream())
                .map(waiting -> text(waiting.getReason()))
                .toList();
        String waitingReason = waits.stream()
                .filter(reason -> !reason.isEmpty() && !ORDINARY_WAITS.contains(reason))
                .map(Reductions::word)
                .findFirst()
                .orElse(null);
        Optional<ContainerStateTerminated> exit = unaskedExit(pod, status);
        return new PodState(
                Marks.label(pod, Marks.REVISION),
                placed,
                !placed && unschedulable,
                pod.isMarkedForDeletion(),
                waitingReason,
                waitingReason == null
                        && !pod.isMarkedForDeletion()
                        && waits.stream().anyMatch(ORDINARY_WAITS::contains),
                end(pod, status),
                exit.map(ContainerStateTerminated::getExitCode).orElse(null),
                Stream.of(
                                Optional.ofNullable(status.getReason()),
                                condition(status, "DisruptionTarget", "True").map(PodCondition::getReason),
                                exit.map(ContainerStateTerminated::getReason))
                        .flatMap(Optional::stream)
                        .filter(reason -> !reason.isEmpty())
                        .map(Reductions::word)
                        .findFirst()
                        .orElse(null));
    }

    /**
     * A kubelet can start a game again before its exit has been seen. An earlier run explains the server's end if it was
     * the one that got Ready, or if none has.
     */
    private static Optional<ContainerStateTerminated> unaskedExit(Pod pod, PodStatus status) {
        String readyRun = Marks.annotation(pod, READY_CONTAINER_ID);
        return games(pod, status)
                .flatMap(game -> exit(game)
                        .filter(exit -> !pod.isMarkedForDeletion())
                        .or(() -> Optional.ofNullable(game.getLastState())
                                .map(ContainerState::getTerminated)
                                .filter(earlier -> readyRun.isEmpty() || readyRun.equals(earlier.getContainerID())))
                        .stream())
                .findFirst();
    }

    private static Stream<ContainerStatus> games(Pod pod, PodStatus status) {
        String game = Marks.annotation(pod, GAME_CONTAINER);
        return each(status.getContainerStatuses())
                .filter(container -> game.isEmpty() || game.equals(container.getName()));
    }

    private static @Nullable PodEnd end(Pod pod, PodStatus status) {
        String reason = text(status.getReason());
        String game = Marks.annotation(pod, GAME_CONTAINER);
        if (reason.equals("Evicted") && blames(text(status.getMessage()), game)) {
            return PodEnd.FAILED;
        } else if (!reason.isEmpty()
                || condition(status, "DisruptionTarget", "True").isPresent()) {
            // A pod has a reason of its own only when its node has evicted it, refused it or gone.
            return PodEnd.DISRUPTED;
        } else if (pod.isMarkedForDeletion()) {
            // A game that has been told to stop exits as it likes.
            return null;
        }
        return games(pod, status)
                .flatMap(container -> exit(container).stream())
                .map(PodReader::end)
                .findFirst()
                .orElse("Failed".equals(status.getPhase()) ? PodEnd.FAILED : null);
    }

    private static boolean blames(String eviction, String game) {
        return OVER_ITS_LIMIT.matcher(eviction).find()
                || OVER_ITS_REQUEST
                        .matcher(eviction)
                        .results()
                        .anyMatch(found -> found.group(1).equals(game));
    }

    /** Not an earlier run's: without sidecar containers, Agones lets a game restart until it has been Ready. */
    private static Optional<ContainerStateTerminated> exit(ContainerStatus container) {
        return Optional.ofNullable(container.getState()).map(ContainerState::getTerminated);
    }

    private static PodEnd end(ContainerStateTerminated exit) {
        if (VANISHED.contains(text(exit.getReason()))) {
            return PodEnd.DISRUPTED;
        }
        return Objects.equals(exit.getExitCode(), 0) ? PodEnd.EXITED : PodEnd.FAILED;
    }

    private static Optional<PodCondition> condition(PodStatus status, String type, String value) {
        return each(status.getConditions())
                .filter(condition -> type.equals(condition.getType()) && value.equals(condition.getStatus()))
                .findFirst();
    }

    private static String text(@Nullable String field) {
        return Objects.requireNonNullElse(field, "");
    }
}
