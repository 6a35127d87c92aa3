package dev.rollstream.orchestrator.view;

/** How many servers a fleet should have. */
public sealed interface Sizing {
    int desired(int allocated);

    record Fixed(int replicas) implements Sizing {
        @Override
        public int desired(int allocated) {
            return replicas;
        }
    }

    /** Agones' Buffer policy. Reserved servers use up the buffer, and a percentage is of the resulting fleet. */
    record Buffer(Amount size, int minReplicas, int maxReplicas) implements Sizing {
        @Override
        public int desired(int allocated) {
            long wanted = size.percent()
                    ? ceilingOf(allocated * 100L, Math.max(1, 100 - size.value()))
                    : (long) allocated + size.value();
            return (int) Math.min(maxReplicas, Math.max(minReplicas, wanted));
        }

        private static long ceilingOf(long dividend, long divisor) {
            return (dividend + divisor - 1) / divisor;
        }
    }
}
