package dev.rollstream.actuator.node;

import dev.rollstream.actuator.fleet.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Records the fakes' writes, and lets a test come between a read and a write, or fail one. Each fault strikes once. */
final class Faults {
    final List<String> writes = new ArrayList<>();
    final Map<String, Runnable> before = new HashMap<>();
    final Map<String, Write.Cause> refusing = new HashMap<>();
    final Set<String> losingTheReply = new HashSet<>();

    void read(String call) {
        Optional.ofNullable(before.remove(call)).ifPresent(Runnable::run);
    }

    <T> Write<T> write(String call, Object subject, Supplier<Write<T>> effect) {
        read(call);
        writes.add(call + " " + subject);
        Write.Cause cause = refusing.remove(call);
        if (cause != null) {
            return Write.notDone(cause, "no " + call);
        }
        Write<T> write = effect.get();
        return losingTheReply.remove(call) ? Write.notDone(Write.Cause.FAILED, "timed out") : write;
    }
}
