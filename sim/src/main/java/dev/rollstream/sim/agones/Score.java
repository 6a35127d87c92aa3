package dev.rollstream.sim.agones;

/**
 * What players felt since scoring began.
 *
 * @param peakServers the most servers that were neither shut down nor deleted
 * @param allocations players who asked for a server
 * @param failedAllocations those who found none Ready
 * @param killedMatches held servers that were removed, in the whole run
 * @param oldVersionBoots servers started on another image than the target
 */
public record Score(
        int readyBefore,
        int lowestReady,
        int peakServers,
        int allocations,
        int failedAllocations,
        int killedMatches,
        int oldVersionBoots) {}
